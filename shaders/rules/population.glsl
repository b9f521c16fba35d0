// The life of a particle, on either solver.

// Each purpose has its own stream of random numbers.
CONST uint kSizeStream = 0U;
CONST uint kToneStream = 1U;
CONST uint kAcrossStream = 2U;
CONST uint kUpStream = 3U;
CONST uint kOrderStream = 4U;
CONST uint kStreams = 5U;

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

// For the sum of a grain's overlaps.
SHARED float tone_of_load(float load) { return load / (load + 0.06F); }

// Large grains fall faster and last longer than small ones, so that dust disperses as it falls.
SHARED float dust_weight(float size) { return 1.0F + 0.9F * size; }
SHARED float dust_swell(float dust_size, float opacity) { return dust_size * (0.6F + 0.4F * opacity); }

// How well a particle can be spared: by how far `outside` the shape it is, and by the surplus there.
SHARED float excess_of(float outside, float shortage) { return 30.0F * max(outside, 0.0F) - shortage; }

// A low-discrepancy dither spreads the births evenly among cells that are equally short. It is less than one
// particle adds.
SHARED float birth_dither(float shift, vec2 cell, float cells_each) {
  return 0.7F * min(cells_each, 1.0F) * fract(shift + 0.7548777F * cell.x + 0.5698403F * cell.y);
}
