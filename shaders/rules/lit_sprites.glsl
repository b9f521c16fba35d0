// Turns particles into the LitSprites of draw/lit_sprites.hpp. It needs placing.glsl, light.glsl, and
// `shade_at(tone)`, which is the palette in linear light.

// Each grain's own looks come from its id, by these random streams.
CONST uint kMineralTrait = 203U;
CONST uint kTurnTrait = 204U;
CONST uint kStretchTrait = 205U;
CONST uint kFirstCutTrait = 206U;
CONST uint kSecondCutTrait = 207U;
CONST uint kTiltTrait = 208U;

// In pixels. A smaller grain is drawn this large, and as much fainter.
CONST float kFinestRadius = 0.6F;
CONST float kFinestFacets = 1.1F;

CONST float kSharpBelow = 0.9F;    // radii of blur
CONST float kDensestBlur = 0.66F;  // a denser one would be more than opaque along its middle
CONST float kLongestBlur = 0.06F;  // heights
CONST float kHeldBlurGain = 1.7F;  // packed grains blur into each other, and hide more than each would alone

CONST float kDarkMinerals = 0.025F;
CONST float kPaleMinerals = 0.03F;
CONST float kFacetContrast = 0.8F;

CONST float kContactShadowRadii = 2.5F;
CONST float kDeepestLight = 0.76F;  // of the grains at the back, over the mean

CONST float kMeanShading = 0.88F;  // of a grain, so that it is as bright when it is too fast or small to shade
CONST float kGlintLight = 5;
CONST float kGlintRadii = 3;
CONST float kLargestGlint = 0.008F;  // of the picture's height

CONST float kFaintestGlow = 0.6F;
CONST float kBrightestGlow = 7;

// In radii, as for flat darts.
CONST float kLitDartLength = 3.4F;
CONST float kLitDartBase = 0.72F;
CONST float kLitTrailWidth = 0.45F;

CONST float kHalfTurn = 3.14159265F;

SHARED float signed_trait(Id id, uint trait) PURE { return 2.0F * hash_unit(id, trait) - 1.0F; }
SHARED vec3 sun_in_pixels() PURE { return vec3(style.sun.x, -style.sun.y, style.sun.z); }
SHARED bool flashes(Id id) PURE { return hash_unit(id, kGlintTrait) < kMostGlints * style.glints; }

SHARED LitSprite blank_sprite(vec2 head, float radius, int shape) PURE {
  LitSprite sprite = {head, radius, vec4(0.0F), vec3(0.0F), 0.0F, vec3(0.0F), vec2(0.0F), shape};
  return sprite;
}

// With no sun, the palest particles shine brightest.
SHARED Illumination light_on(REF(Particle) particle) PURE {
  if (style.sunlit != 0) return sunlight_at(particle.position, int(particle.layer));
  float tone = tone_of(particle);
  Illumination glow = {vec3(mix(kFaintestGlow, kBrightestGlow, tone * tone)), 1.0F, 1.0F};
  return glow;
}

SHARED vec3 palette_colour(REF(Particle) particle) PURE {
  vec3 shade = shade_at(tone_of(particle));
  if (style.by_palette == 0 || style.balls != 0 || style.boids != 0) return shade;
  float mineral = hash_unit(particle.id, kMineralTrait);
  if (mineral < kDarkMinerals) return shade_at(0.0F) * (1.0F - 0.5F * style.shade_variety);
  if (mineral > 1.0F - kPaleMinerals) return shade_at(1.0F);
  vec3 stratum_tint = vec3(0.3F, 0.45F, 0.63F);
  return shade * (1.0F + (1.0F - kDeepestLight) * style.shade_variety * signed_trait(particle.id, kDepthTrait)) *
         (1.0F + style.shade_variety * (particle.stratum - 0.6F) * stratum_tint);
}

SHARED LitSprite mineral(REF(Particle) particle, float sun, float radius, float opacity) PURE {
  float angle = particle.angle + kHalfTurn * signed_trait(particle.id, kTurnTrait);
  vec2 along = vec2(cos(angle), -sin(angle));
  vec2 across = vec2(-along.y, along.x);
  float stretch = 1.0F + 0.16F * signed_trait(particle.id, kStretchTrait);
  LitSprite sprite = blank_sprite(place_of(particle.position), radius, kMineralShape);
  sprite.opacity = opacity;
  sprite.form = vec4(along * stretch, across / stretch) / (0.95F * radius);
  sprite.cuts = 0.16F * vec2(signed_trait(particle.id, kFirstCutTrait), signed_trait(particle.id, kSecondCutTrait));
  vec2 slant = style.sunlit != 0 ? vec2(sun_in_pixels()) : vec2(0.0F);
  vec2 side = vec2(dot(slant, along), dot(slant, across));
  sprite.sun = kFacetContrast * (0.35F + 0.65F * min(sun, 1.0F)) * vec3(side, 0.3F * signed_trait(particle.id, kTiltTrait) * side.x);
  return sprite;
}

// With no colour yet. A fast grain spreads its own area along its path.
SHARED LitSprite lit_body(REF(Particle) particle, float sun) PURE {
  float true_radius = radius_of(particle);
  float radius = max(true_radius, kFinestRadius);
  vec2 velocity = particle.velocity * style.scale;
  float speed = length(velocity);
  float blur = min(speed * style.shutter, kLongestBlur * -style.scale.y);
  float opacity = particle.opacity * true_radius * true_radius / (radius * radius);
  bool shaded = style.glowing == 0 && radius > kFinestFacets;
  float streak = max(blur - kSharpBelow * radius, 0.0F);
  if (shaded && streak == 0.0F && style.balls == 0 && style.darts == 0) return mineral(particle, sun, radius, opacity);

  vec2 heading = speed > 1e-6F ? velocity / speed : vec2(1.0F, 0.0F);
  LitSprite sprite = blank_sprite(place_of(particle.position), radius, kStreakShape);
  sprite.opacity = opacity;
  if (style.darts != 0) {
    streak = max(blur, kLitDartLength * radius);
    sprite.head += heading * (0.6F * streak);
    sprite.form = vec4(heading, streak, kLitDartBase * radius / streak);
    sprite.radius = 0.05F * radius;
    return sprite;
  }
  float spread = kHalfTurn * radius / (kHalfTurn * radius + 2.0F * streak);
  sprite.opacity *= min(spread * (int(particle.layer) == kHeldLayer && style.sunlit != 0 ? kHeldBlurGain : 1.0F), 1.0F);
  sprite.head += heading * (streak / 2.0F);
  sprite.form = vec4(heading, streak, 0.0F);
  sprite.sun = sun_in_pixels() * min(sun, 1.0F);
  if (sprite.opacity < kDensestBlur && streak > 0.0F) {
    sprite.shape = kBlurShape;
  } else if (shaded && style.balls != 0) {
    sprite.shape = kBallShape;
  }
  return sprite;
}

// With no colour yet, between two points of a trail.
SHARED LitSprite lit_trail_piece(REF(Particle) particle, vec2 from, vec2 to, int piece) PURE {
  vec2 direction = place_of(from) - place_of(to);
  float apart = max(length(direction), 1e-3F);
  float radius = radius_of(particle);
  LitSprite sprite = blank_sprite(place_of(from), kLitTrailWidth * radius, kStreakShape);
  sprite.form = vec4(direction / apart, min(apart, kLongestBlur * -style.scale.y), 0.0F);
  sprite.opacity = particle.opacity * 0.4F * (1.0F - float(piece) / 3.0F) * apart / (apart + 2.0F * radius);
  return sprite;
}

// The colour and the opacity of a body or a piece of a trail.
SHARED vec4 paint_of(REF(LitSprite) sprite, vec3 colour, REF(Illumination) lit) PURE {
  float opacity = sprite.opacity * lit.opacity;
  if (style.lightbox != 0) return vec4(opacity * (1.0F - exp(-absorption_of(colour))), opacity);
  bool unshaded = style.sunlit != 0 && (sprite.shape == kStreakShape || sprite.shape == kBlurShape);
  return vec4(opacity * graded_light(colour * lit.light * (unshaded ? kMeanShading : 1.0F)), style.glowing != 0 ? 0.0F : opacity);
}

// A facet mirrors the sun at some angles and places only, so it flashes as it moves, and is steady at rest.
SHARED LitSprite glint(REF(Particle) particle, REF(Illumination) lit) PURE {
  float phase = 3.0F * particle.angle + dot(particle.position, vec2(47.0F, 31.0F)) + 0.1F * style.sun_angle +
                kHalfTurn * signed_trait(particle.id, kTiltTrait);
  float radius = radius_of(particle);
  float blur = length(particle.velocity * style.scale) * style.shutter;
  float strength = pow(max(cos(phase), 0.0F), 4.0F) * min(lit.sun, 1.2F) * particle.opacity * radius / (radius + blur + 1e-6F);
  float reach = max(min(kGlintRadii * radius, max(kLargestGlint * style.picture_height, 0.7F * radius)), 1.5F);
  LitSprite sprite = blank_sprite(place_of(particle.position) + 0.3F * radius * vec2(sun_in_pixels()), reach, kHaloShape);
  sprite.colour = graded_light(lit.light) * (kGlintLight * strength * min(radius * radius, 1.0F) * 0.3F);
  return sprite;
}

// On the grains behind it. It is worth drawing only under a grain that is large and sharp.
SHARED LitSprite contact_shadow(REF(Particle) particle, REF(Illumination) lit) PURE {
  float least = style.least_shadowed * style.drawn_size * -style.scale.y;
  float radius = max(radius_of(particle), least);
  float blur = length(particle.velocity * style.scale) * style.shutter;
  LitSprite sprite = blank_sprite(place_of(particle.position) - 0.45F * radius * vec2(sun_in_pixels()), kContactShadowRadii * radius, kHaloShape);
  sprite.opacity = particle.opacity * lit.opacity * (1.0F - least / radius) * max(1.0F - blur / (2.0F * radius), 0.0F);
  return sprite;
}

// For the bloom: where a sprite lies on the light map, and how many of its cells it covers.
SHARED vec3 footprint_of(REF(LitSprite) sprite) PURE {
  float streak = sprite.shape == kMineralShape ? 0.0F : sprite.form.z;
  float area = (2.0F * sprite.radius + streak * sprite.form.w) * (kHalfTurn / 2.0F * sprite.radius + streak);
  return vec3(((sprite.head - style.origin) / style.scale - style.stage_min) * style.cells_per_height,
              area * style.cells_per_height.x * style.cells_per_height.y / (style.scale.x * -style.scale.y));
}
