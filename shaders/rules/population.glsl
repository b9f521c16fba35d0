// The life of a particle, on either solver. It needs `Life`.

// What a particle is doing. Of those in the air, the later in this list, the fewer layers may take it.
CONST int kFreeState = 0;     // a slot with no particle
CONST int kActiveState = 1;   // it counts towards the picture
CONST int kLeavingState = 2;  // released, and fading
CONST int kAheadState = 3;    // poured for a frame to come
CONST int kRefillState = 4;   // poured for a shortfall that is there already
CONST int kLetGoState = 5;    // the picture may catch it again
CONST int kKnockedState = 6;  // only the heap takes it
CONST int kSpilledState = 7;  // nothing takes it
CONST int kHeapedState = 8;
CONST int kBuriedState = 9;   // deep in the heap, where it touches nothing

SHARED bool is_held(int state) { return state == kActiveState || state == kLeavingState; }
SHARED bool is_poured(int state) { return state == kAheadState || state == kRefillState; }
SHARED bool can_be_caught(int state) { return state >= kAheadState && state <= kLetGoState; }
SHARED bool is_in_air(int state) { return state >= kAheadState && state <= kSpilledState; }
SHARED bool is_heaped(int state) { return state >= kHeapedState; }

// Each purpose has its own stream of random numbers.
CONST uint kSizeStream = 0U;
CONST uint kToneStream = 1U;
CONST uint kAcrossStream = 2U;
CONST uint kUpStream = 3U;
CONST uint kOrderStream = 4U;
CONST uint kStreams = 5U;

CONST float kNever = 1e9F;  // seconds: no step makes it less

CONST float kNewbornSwell = 0.3F;
CONST float kAdoptedSwell = 0.6F;

// A released grain soon shrinks to dust, and loses its coupling to the air so that it can fall.
CONST float kReleaseSeconds = 0.012F;
CONST float kBurialSeconds = 0.015F;

// One that is kicked loose is smaller, so that it can slip between the others.
CONST float kLooseSwell = 0.6F;
CONST float kLooseDrag = 2.5F;  // 1/s
CONST float kLoosestCoupling = 0.9F;

// Most grains are small and a few are large. From -1 to 1, with a mean of 0.
SHARED float grain_size(float chance) {
  return chance < 0.6F ? -0.67F * (1.0F - chance / 0.6F) : (chance - 0.6F) / 0.4F;
}

// A random tone, plus faint strata by birthplace, which the flow later folds into marbling.
SHARED float grain_tone(float chance, vec2 birthplace) {
  float strata = sin(23.0F * birthplace.y + 2.2F * sin(7.0F * birthplace.x)) +
                 0.6F * sin(61.0F * birthplace.y - 17.0F * birthplace.x);
  return clamp(0.08F + 0.84F * chance + 0.06F * strata, 0.0F, 1.0F);
}

// Bands that run up through the palette and down again.
SHARED float stratum_of(vec2 birthplace) { return abs(2.0F * fract(1.5F * birthplace.y) - 1.0F); }

// From -1 to 1, at the corners of unit cells.
SHARED float lattice_value(vec2 corner) {
  uint bits = uint(int(corner.x)) * 0x9E3779B1U + uint(int(corner.y)) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15U) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 13U) * 0x297A2D39U;
  return float(int(bits >> 8U)) / 8388608.0F - 1.0F;
}

SHARED float value_noise(vec2 at) {
  vec2 corner = floor(at);
  vec2 part = at - corner;
  part *= part * (3.0F - 2.0F * part);
  return mix(mix(lattice_value(corner), lattice_value(corner + vec2(1.0F, 0.0F)), part.x),
             mix(lattice_value(corner + vec2(0.0F, 1.0F)), lattice_value(corner + 1.0F), part.x), part.y);
}

// Ripples about 0.045 heights apart, which wander, fork and fade; over lumps with wavelengths of 0.2 and 0.03.
SHARED float lump_at(vec2 at) {
  vec2 turned = vec2(0.8F * at.x + 0.6F * at.y, 0.8F * at.y - 0.6F * at.x);
  float broad = value_noise(9.0F * turned);
  float phase = fract(22.0F * (0.9F * at.x - 0.44F * at.y) + 0.9F * value_noise(7.0F * at) + 0.3F * value_noise(21.0F * turned));
  float ripple = 2.0F * min(phase / 0.68F, (1.0F - phase) / 0.32F) - 1.0F;
  float sum = (0.36F + 0.3F * broad) * ripple + 0.45F * broad + 0.25F * value_noise(65.0F * at);
  return clamp(sum, -1.0F, 1.0F);
}

// With `colouring=picture`, a grain that is not dyed takes the colour of the `pixel` that it lies on, until it leaves
// the shape. 0 stands for no colour.
SHARED uint colour_taken(uint colour, uint pixel, float outside) {
  return colour != 0U && outside > -0.004F ? colour : max(pixel & 0xFFFFFFU, 1U);
}

SHARED float older(float age, float seconds) { return min(age + seconds, 1.0F); }

// For the sum of a grain's overlaps.
SHARED float tone_of_load(float load) { return load / (load + 0.06F); }

// `chances` are the particle's from kAcrossStream and kUpStream.
SHARED vec2 birthplace_in_cell(vec2 cell, vec2 chances, vec2 box_size, vec2 cells) {
  return (cell + (0.1F + 0.8F * chances)) * box_size / cells;
}

// What an update does to every life. The three parts are of the way that is left, or of a whole fade.
UNIFORM_STRUCT Ageing {
  float seconds;
  float swelling;
  float releasing;
  float fading;
  float loose_coupling;
  float dust_size;
  float dust_drag;
  float damping;
  float rippling;  // of the way to the lump of its place, that a grain goes when it is its turn
};

// The flow stretches the ripples and would stir them away, so they grow back. Grains take turns.
CONST uint kRippleTurns = 16U;
CONST float kRippleSeconds = 0.35F;
SHARED float rippled(REF(Ageing) ageing, float lump, vec2 at) { return mix(lump, lump_at(at), ageing.rippling); }

// These two return the particle's coupling to the air.
SHARED float age_active(REF(Ageing) ageing, INOUT(Life) life) {
  life.opacity = mix(life.opacity, 1.0F, ageing.swelling);
  life.age = older(life.age, ageing.seconds);
  life.loose = max(life.loose - ageing.seconds, 0.0F);
  life.swell = life.loose > 0.0F ? mix(life.swell, kLooseSwell, ageing.releasing) : mix(life.swell, 1.0F, ageing.swelling);
  return life.loose > 0.0F ? ageing.loose_coupling : 1.0F;
}

// One that is buried in sand fades quickly. Large grains fall faster and last longer than small ones, so that dust
// disperses as it falls.
SHARED float age_leaving(REF(Ageing) ageing, float size, float buried, float coupling, INOUT(Life) life) {
  float weight = 1.0F + 0.9F * size;
  float lost = ageing.fading / sqrt(weight) + min(buried, 1.0F) * ageing.seconds / kBurialSeconds;
  life.swell = mix(life.swell, min(life.swell, ageing.dust_size * (0.6F + 0.4F * life.opacity)), ageing.releasing);
  life.opacity = max(life.opacity - lost, 0.0F);
  return mix(coupling, min(ageing.dust_drag / (weight * ageing.damping), kLoosestCoupling), ageing.releasing);
}

SHARED bool is_changing(float opacity, float radius, float start_radius) { return opacity < 0.99F || radius > 1.001F * start_radius; }

// How well a particle can be spared: by how far `outside` the shape it is, and by the surplus there.
SHARED float excess_of(float outside, float shortage) { return 30.0F * max(outside, 0.0F) - shortage; }

// A low-discrepancy dither spreads the births evenly among cells that are equally short. It is less than one
// particle adds.
SHARED float birth_dither(float shift, vec2 cell, float cells_each) {
  return 0.7F * min(cells_each, 1.0F) * fract(shift + 0.7548777F * cell.x + 0.5698403F * cell.y);
}
