// The order in which particles are drawn. It comes from their ids, so that grains which overlap do not flicker as
// the solver reorders them.

// As snapshot/snapshot.hpp's Layer.
CONST int kHeldLayer = 0;
CONST int kPouredLayer = 1;
CONST int kFallingLayer = 2;
CONST int kHeapedLayer = 3;

// From the back: falling, held, poured, heaped. Dyed sand leaves no bare wall to fall down, so it falls in front of both.
SHARED int place_of_layer(int layer, bool dyed) { return dyed || layer == kHeapedLayer ? layer : (layer + 1) % 3; }

// The two bodies of sand that have a relief.
CONST int kHeldBody = 0;
CONST int kHeapBody = 1;

// Random streams.
CONST uint kDepthTrait = 201U;
CONST uint kGlintTrait = 202U;
CONST uint kBreakTrait = 209U;
CONST uint kRoughTrait = 212U;

CONST float kMostGlints = 0.02F;  // of the grains

// Within its layer, from 0 at the back to 1. The grains that can glint lie in front.
SHARED float depth_of(Id id) {
  float chance = hash_unit(id, kGlintTrait);
  return chance < kMostGlints ? 1.0F - chance : (1.0F - kMostGlints) * hash_unit(id, kDepthTrait);
}

// Sand that is let go keeps its shape for a moment, and its lumps for longest. Of dyed sand, only the clods do.
SHARED bool is_unbroken(int layer, Id id, float age, float lump, bool dyed) {
  if (layer != kFallingLayer) return false;
  float chance = hash_unit(id, kBreakTrait);
  return age < (dyed ? (0.36F + 0.14F * chance) * lump : 0.08F + 0.16F * chance + 0.3F * max(lump, 0.0F));
}

// Each grain also lies a little higher or lower than its neighbours, which no flow can stir away.
SHARED float rough_lump(Id id, float lump) { return lump + 0.7F * (hash_unit(id, kRoughTrait) - 0.5F); }
