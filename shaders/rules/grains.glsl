// The sprites of a simulated particle as it is. It needs paint.glsl.

// Each grain's own looks come from its id, by these random streams.
CONST uint kTurnTrait = 204U;
CONST uint kStretchTrait = 205U;
CONST uint kFirstCutTrait = 206U;
CONST uint kSecondCutTrait = 207U;
CONST uint kTiltTrait = 208U;

// In pixels. A smaller grain is drawn this large, and as much fainter.
CONST float kFinestRadius = 0.6F;
CONST float kFinestFlatRadius = 0.7F;
CONST float kFinestFacets = 1.1F;

CONST float kSharpBelow = 0.9F;    // radii of blur
CONST float kDensestBlur = 0.66F;  // a denser one would be more than opaque along its middle
CONST float kLongestBlur = 0.06F;  // heights
CONST float kHeldBlurGain = 1.7F;  // packed grains blur into each other, and hide more than each would alone

// Of flat grains, in radii.
CONST float kFlatSharpBelow = 0.4F;
CONST float kLongestDash = 7;
CONST float kLongestTrailPiece = 12;

CONST float kFacetContrast = 0.8F;
CONST float kContactShadowRadii = 2.5F;
CONST float kGlintLight = 5;
CONST float kGlintRadii = 3;
CONST float kLargestGlint = 0.008F;  // of the picture's height

SHARED vec2 place_of(vec2 position) PURE { return position * style.scale + style.origin; }
SHARED float radius_of(REF(Particle) particle) PURE { return particle.radius * style.drawn_size * -style.scale.y; }
SHARED vec3 sun_in_pixels() PURE { return vec3(style.sun.x, -style.sun.y, style.sun.z); }

// A streak or a dash with no length or colour yet.
SHARED Sprite plain_sprite(vec2 head, float radius) PURE {
  Sprite sprite = {vec3(0.0F), 0.0F, vec3(style.disc_light), radius, head, vec2(1.0F, 0.0F), vec2(0.0F), 1.0F,
                   is_lit() ? kStreakShape : kDashShape};
  return sprite;
}

// A cone with a rounded base.
SHARED Sprite dart(Sprite sprite, float blur) PURE {
  float shortest = (is_lit() ? 3.4F : 3.2F) * sprite.radius;
  float streak = max(is_lit() ? blur : min(blur, 2.0F * kLongestDash * sprite.radius), shortest);
  sprite.head += sprite.heading * (0.6F * (is_lit() ? streak : shortest));
  sprite.form = vec2(streak, (is_lit() ? 0.72F : 0.65F) * sprite.radius / streak);
  sprite.radius *= 0.05F;
  return sprite;
}

// Loose sand is in the shade of the picture, and blurs more, so that it does not hide it. `look` is its
// brightness, its exposure over `shutter`, and its fading for each radius of its length.
SHARED Sprite dash(Sprite sprite, float blur, int layer) PURE {
  vec3 look = layer == kHeldLayer || style.closing != 0 ? vec3(1.0F, 1.0F, 0.05F) : layer == kPouredLayer ? vec3(0.8F, 3.0F, 0.08F) : vec3(0.66F, 3.0F, 0.12F);
  sprite.form.x = clamp(blur * look.y - kFlatSharpBelow * sprite.radius, 0.0F, kLongestDash * look.y * sprite.radius);
  sprite.opacity *= look.x * sprite.radius / (sprite.radius + look.z * sprite.form.x);
  sprite.shape = sprite.form.x > 0.0F ? kDashShape : kDiscShape;
  return sprite;
}

SHARED Sprite mineral(Sprite sprite, REF(Particle) particle, float sun) PURE {
  float angle = particle.angle + kHalfTurn * signed_trait(particle.id, kTurnTrait);
  sprite.shape = kMineralShape;
  vec2 along = vec2(cos(angle), -sin(angle));
  float widening = 1.0F + 0.16F * signed_trait(particle.id, kStretchTrait);
  sprite.heading = along / (0.95F * sprite.radius * widening);
  sprite.stretch = widening * widening;
  sprite.form = 0.16F * vec2(signed_trait(particle.id, kFirstCutTrait), signed_trait(particle.id, kSecondCutTrait));
  vec2 slant = style.sunlit != 0 ? vec2(sun_in_pixels()) : vec2(0.0F);
  vec2 side = vec2(dot(slant, along), dot(slant, vec2(-along.y, along.x)));
  sprite.sun = kFacetContrast * (0.35F + 0.65F * min(sun, 1.0F)) * vec3(side, 0.3F * signed_trait(particle.id, kTiltTrait) * side.x);
  return sprite;
}

// With no colour yet. A fast grain spreads its own area along its path.
SHARED Sprite body_of(REF(Particle) particle, float sun) PURE {
  float radius = max(radius_of(particle), is_lit() ? kFinestRadius : kFinestFlatRadius);
  float fineness = radius_of(particle) / radius;
  vec2 velocity = particle.velocity * style.scale;
  float speed = length(velocity);
  float blur = is_lit() ? min(speed * style.shutter, kLongestBlur * -style.scale.y) : speed * style.shutter;
  Sprite sprite = plain_sprite(place_of(particle.position), radius);
  sprite.opacity = style.dimming * particle.opacity * fineness * (!is_lit() && style.darts != 0 ? 1.0F : fineness);
  if (speed > 1e-6F) sprite.heading = velocity / speed;
  if (style.darts != 0) return dart(sprite, blur);
  if (!is_lit()) return dash(sprite, blur, int(particle.layer));

  bool shaded = style.glowing == 0 && radius > kFinestFacets;
  float streak = max(blur - kSharpBelow * radius, 0.0F);
  if (shaded && streak == 0.0F && style.balls == 0) return mineral(sprite, particle, sun);
  float spread = kHalfTurn * radius / (kHalfTurn * radius + 2.0F * streak);
  sprite.opacity *= min(spread * (int(particle.layer) == kHeldLayer && style.sunlit != 0 ? kHeldBlurGain : 1.0F), 1.0F);
  sprite.head += sprite.heading * (streak / 2.0F);
  sprite.form.x = streak;
  sprite.sun = sun_in_pixels() * min(sun, 1.0F);
  if (sprite.opacity < kDensestBlur && streak > 0.0F) {
    sprite.shape = kBlurShape;
  } else if (shaded && style.balls != 0) {
    sprite.shape = kBallShape;
  }
  return sprite;
}

// A facet mirrors the sun at some angles and places only, so it flashes as it moves, and is steady at rest.
SHARED Sprite glint(REF(Particle) particle, REF(Illumination) lit) PURE {
  float phase = 3.0F * particle.angle + dot(particle.position, vec2(47.0F, 31.0F)) + 0.1F * style.sun_angle +
                kHalfTurn * signed_trait(particle.id, kTiltTrait);
  float radius = style.fines != 0 ? 0.25F * style.material.spacing * style.fine_contrast : radius_of(particle);
  float blur = length(particle.velocity * style.scale) * style.shutter;
  float strength = pow(max(cos(phase), 0.0F), 4.0F) * min(lit.sun, 1.2F) * particle.opacity * radius / (radius + blur + 1e-6F);
  float reach = max(min(kGlintRadii * radius, max(kLargestGlint * style.picture_height, 0.7F * radius)), 1.5F);
  Sprite sprite = plain_sprite(place_of(particle.position) + 0.3F * radius * vec2(sun_in_pixels()), reach);
  sprite.shape = kHaloShape;
  sprite.colour = graded(lit.light, style.grade) * (kGlintLight * strength * min(radius * radius, 1.0F) * 0.3F);
  return sprite;
}

// On the grains behind it. It is worth drawing only under a grain that is large and sharp.
SHARED Sprite contact_shadow(REF(Particle) particle, REF(Illumination) lit) PURE {
  float radius = radius_of(particle);
  float blur = length(particle.velocity * style.scale) * style.shutter;
  Sprite sprite = plain_sprite(place_of(particle.position) - 0.45F * radius * vec2(sun_in_pixels()), kContactShadowRadii * radius);
  sprite.shape = kHaloShape;
  sprite.opacity = particle.opacity * lit.opacity * (1.0F - style.least_shadowed / particle.radius) * max(1.0F - blur / (2.0F * radius), 0.0F);
  return sprite;
}
