// The colours of particles. It needs `style`, `is_lit()`, `sunlight_at` from light.glsl, and `cover_at(body, position)`.
CONST uint kMineralTrait = 203U;
CONST float kDarkMinerals = 0.025F;
CONST float kPaleMinerals = 0.03F;
CONST float kDeepestLight = 0.76F;  // of the grains at the back, over the mean
CONST float kMeanShading = 0.88F;   // of a grain, so that it is as bright when it is too fast or small to shade
CONST float kBlackestDye = 0.012F;  // darker sand would show no grain
CONST float kFaintestGlow = 0.6F;
CONST float kBrightestGlow = 7;

SHARED float signed_trait(Id id, uint trait) PURE { return 2.0F * hash_unit(id, trait) - 1.0F; }

// A tone that was stored in a byte gets that byte's shade, however it is rounded.
SHARED vec3 shade_at(float tone) PURE { return vec3(style.shades[int(tone * 255.0F + 0.001F)]); }

// Embers that draw tones are hotter where they lie thickly.
SHARED float heat_at(vec2 position) PURE {
  if (style.glowing == 0 || style.tones == 0) return 0.0F;
  float cover = min(cover_at(kHeldBody, position), 1.0F);
  return 0.62F * cover * cover;
}

// The particle's place in the palette as it is drawn, which may follow its speed, or a boid's heading.
SHARED float tone_of(REF(Particle) particle) PURE {
  if (style.by_speed == 0 && (style.boids == 0 || style.by_palette == 0)) return particle.tone;
  float speed = length(particle.velocity);
  float mid_speed = 0.5F;  // heights/s: it gets the middle of the palette
  if (style.by_speed != 0) return mix(mix(speed / (speed + mid_speed), particle.tone, 0.08F), 1.0F, heat_at(particle.position));
  vec2 heading = speed > 1e-9F ? particle.velocity / speed : vec2(1.0F, 0.0F);
  vec2 to_the_light = vec2(-0.58F, 0.81F);
  return clamp(mix(particle.tone, 0.5F + 0.5F * dot(heading, to_the_light), style.sheen), 0.0F, 1.0F);
}

// Before any light falls on it, and in the same terms as `style.shades`.
SHARED vec3 colour_of(REF(Particle) particle) PURE {
  if (style.own_colours != 0 && particle.colour != 0U) {
    if (is_lit()) return max(linear_colour(particle.colour), style.dyed != 0 ? kBlackestDye : 0.0F);
    return inverted_if(style.negative != 0, graded_colour(unpack(particle.colour), style.grade));
  }
  vec3 shade = shade_at(tone_of(particle));
  // A parcel is a mixture, and its fines differ.
  if (is_lit() && style.fines != 0 && style.by_palette != 0)
    return mix(vec3(style.mean_colour), shade, 0.1F) * (1.0F + 0.06F * style.shade_variety * particle.lump * vec3(0.6F, 0.8F, 1.1F));
  if (!is_lit() || style.fines != 0 || style.by_palette == 0 || style.balls != 0 || style.boids != 0) return shade;
  float mineral = hash_unit(particle.id, kMineralTrait);
  if (mineral < kDarkMinerals) return shade_at(0.0F) * (1.0F - 0.5F * style.shade_variety);
  if (mineral > 1.0F - kPaleMinerals) return shade_at(1.0F);
  vec3 stratum_tint = vec3(0.3F, 0.45F, 0.63F);
  return shade * (1.0F + (1.0F - kDeepestLight) * style.shade_variety * signed_trait(particle.id, kDepthTrait)) *
         (1.0F + style.shade_variety * (particle.stratum - 0.6F) * stratum_tint);
}

// In a glow, the palest particles shine brightest.
SHARED Illumination light_on(REF(Particle) particle) PURE {
  int layer = int(particle.layer);
  if (is_lit() && style.sunlit != 0)
    return sunlight_at(particle.position, layer, is_unbroken(layer, particle.id, particle.age, particle.lump, style.dyed != 0));
  float tone = style.glowing != 0 ? tone_of(particle) : 0.0F;
  Illumination glow = {vec3(mix(kFaintestGlow, kBrightestGlow, tone * tone)), 1.0F, 1.0F, 1.0F};
  return glow;
}

// Gives a body or a piece of a trail its colour. A lightbox's is the part of the light that it takes away.
SHARED Sprite painted(Sprite sprite, vec3 colour, REF(Illumination) lit) PURE {
  if (is_lit()) {
    bool unshaded = style.sunlit != 0 && (sprite.shape == kStreakShape || sprite.shape == kBlurShape);
    colour = style.lightbox != 0 ? 1.0F - exp(-absorption_of(colour, style.grade))
                                 : graded(colour * lit.light * (unshaded ? kMeanShading : 1.0F), style.grade);
    sprite.opacity *= lit.opacity;
  }
  sprite.colour = sprite.opacity * colour;
  if (is_lit() && style.glowing != 0) sprite.opacity = 0.0F;
  return sprite;
}
