// The order in which particles are drawn. It comes from their ids, so that grains which overlap do not flicker as
// the solver reorders them.

// As snapshot/snapshot.hpp's Layer.
CONST int kHeldLayer = 0;
CONST int kPouredLayer = 1;
CONST int kFallingLayer = 2;
CONST int kHeapedLayer = 3;

// From the back: falling, held, poured, heaped.
SHARED int place_of_layer(int layer) { return layer == kHeapedLayer ? 3 : (layer + 1) % 3; }

// Random streams.
CONST uint kDepthTrait = 201U;
CONST uint kGlintTrait = 202U;

CONST float kMostGlints = 0.02F;  // of the grains

// Within its layer, from 0 at the back to 1. The grains that can glint lie in front.
SHARED float depth_of(Id id) {
  float chance = hash_unit(id, kGlintTrait);
  return chance < kMostGlints ? 1.0F - chance : (1.0F - kMostGlints) * hash_unit(id, kDepthTrait);
}
