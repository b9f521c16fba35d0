// Turns particles into sprites. It needs paint.glsl, `put(place, sprite)`, and `trail_offset(index, point)`,
// which is from the particle to a point of its trail.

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
  vec3 look = layer == kHeldLayer ? vec3(1.0F, 1.0F, 0.05F) : layer == kPouredLayer ? vec3(0.8F, 3.0F, 0.08F) : vec3(0.66F, 3.0F, 0.12F);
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

// --- Fines. Lengths are in radii of the simulated grain, unless they say otherwise ---

CONST uint kSeedTrait = 210U;
CONST uint kDustTrait = 211U;

CONST float kSprayWidth = 1.9F;        // over a parcel's
CONST float kSpreadSeconds = 0.008F;    // of its path, each way
CONST float kSlowestSpray = 0.22F;      // heights/s. Its speeds double from this
CONST float kFarQuarters = 4096;  // of a pixel, before the picture: nothing further is seen
CONST float kCreeping = 0.003F;  // heights/s
CONST float kFlying = 0.3F;             // heights/s: a lone grain that is faster is spray
CONST float kStrayReach = 0.008F;  // heights

CONST float kOutlineCover = 0.93F;

CONST float kPuffArea = 3e-4F;  // square heights of landing sand that raise one puff of dust

// Moves it to one of 16 places within its pixel, and returns which. Sand that creeps would twinkle as it jumped
// between them, so it slides over the last of the way, and has no stamp meanwhile.
SHARED int snap_to_quarters(INOUT(vec2) head, float speed) PURE {
  vec2 quarters = 4.0F * head + (kFarQuarters + 0.5F);
  int across = int(quarters.x);
  int down = int(quarters.y);
  vec2 snapped = vec2(float(across), float(down));
  vec2 off = quarters - snapped - 0.5F;
  bool sliding = speed < kCreeping && max(abs(off.x), abs(off.y)) > 0.45F;
  if (sliding) snapped += 10.0F * (off - clamp(off, -0.45F, 0.45F));
  head = (snapped - kFarQuarters) / 4.0F;
  return sliding ? -kStamps : (across & 3) + 4 * (down & 3);
}

// Its reach is doubled `openings` times, up to twice, and its fines are as many.
SHARED Sprite parcel(Sprite sprite, Id id, float speed, float sun, int openings) PURE {
  float spacing = style.material.spacing;
  // Those that lie in front may have a coarse grain.
  float chance = hash_unit(id, kSeedTrait);
  int variant = hash_unit(id, kGlintTrait) < kMostGlints ? kPlainParcels + int(8.0F * chance) : int(float(kPlainParcels) * chance);
  float blur = speed * -style.scale.y * style.shutter / spacing;
  sprite.radius = float(1 << openings) * style.material.reach + 0.5F * spacing - 0.5F;
  sprite.heading = vec2(style.turns[variant & 31]);
  vec2 to_sun = 1.5F * style.material.to_sun;
  sprite.sun = vec3(dot(to_sun, sprite.heading), dot(to_sun, vec2(-sprite.heading.y, sprite.heading.x)), 1.1F);
  sprite.form = vec2(float(variant) * kSeedsApart, style.fine_contrast * (0.55F + 0.45F / (1.0F + blur)) * (0.7F + 0.3F * min(sun, 1.0F)));
  sprite.stretch = float(16 * (variant + 64 * openings) + snap_to_quarters(sprite.head, speed));
  sprite.shape = kParcelShape;
  return sprite;
}

// Its speed and its heading are rounded, to one of 6 and of 32.
SHARED Sprite spray(Sprite sprite, Id id, vec2 velocity) PURE {
  float spacing = style.material.spacing;
  int variant = int(hash_unit(id, kSeedTrait) * 32.0F);
  float speed = length(velocity);
  int doublings = 0;
  for (int k = 0; k < 5; ++k) doublings += int(speed >= kSlowestSpray * float(1 << k));
  int kind = 0;
  if (doublings == 0) {
    sprite.heading = vec2(style.turns[variant]);
    kind = snap_to_quarters(sprite.head, speed);
  } else {
    int turn = int((velocity.y > 0.0F ? -velocity.x : velocity.x) / (abs(velocity.x) + abs(velocity.y)) * 15.0F + 15.5F);
    float aside = float(turn - 15) / 15.0F;
    sprite.heading = normalize(vec2(aside, 1.0F - abs(aside)));
    sprite.head = floor(sprite.head) + 0.5F;
    kind = 32 * doublings - 16 + turn;
  }
  float pixels = doublings == 0 ? 0.0F : 0.7F * kSlowestSpray * float(1 << doublings) * -style.scale.y;
  sprite.radius = max(kSprayWidth * style.material.reach, spacing);
  sprite.form = vec2(min(pixels * kSpreadSeconds, 0.016F * -style.scale.y), min(0.5F * pixels * style.shutter, 0.01F * -style.scale.y));
  float filled = sprite.radius / (sprite.radius + sprite.form.x);
  sprite.sun = vec3(0.28F + 0.36F * filled, 0.08F * filled, float(variant));
  sprite.stretch = float(kParcelStamps + 32 * kind + variant);
  sprite.shape = kSprayShape;
  return sprite;
}

// A grain that is still growing, or is smaller than a fine, is as much fainter.
SHARED Sprite faint_sprite(REF(Particle) particle) PURE {
  Sprite sprite = plain_sprite(place_of(particle.position), 0.0F);
  float size = min(1.8F * particle.radius / style.mean_radius, 1.0F);
  sprite.opacity = particle.opacity * size * size * style.parcel_opacity;
  return sprite;
}

SHARED Sprite fines_of(REF(Particle) particle, REF(Illumination) lit) PURE {
  int layer = int(particle.layer);
  float speed = length(particle.velocity);
  if (style.lightbox != 0) {
    float cover = cover_at(kHeldBody, particle.position) * (0.6F + 0.8F * hash_unit(particle.id, kBreakTrait));
    return parcel(faint_sprite(particle), particle.id, speed, 1.0F, cover > 0.38F ? 0 : cover > 0.09F ? 1 : 2);
  }
  if (lit.cover > (layer == kHeldLayer ? (speed < kFlying ? 0.0F : 0.3F) : 0.5F)) return parcel(faint_sprite(particle), particle.id, speed, lit.sun, 0);
  // Some of it is deeper in the shade than the rest.
  Sprite sprite = spray(faint_sprite(particle), particle.id, particle.velocity);
  float chance = hash_unit(particle.id, kDustTrait);
  sprite.opacity *= min(0.55F + 2.5F * chance * chance * chance * chance, 1.0F / lit.opacity);
  return sprite;
}

// The fines that have rolled away from a grain on an outline.
SHARED Sprite strays(REF(Particle) particle, REF(Illumination) lit) PURE {
  Sprite sprite = faint_sprite(particle);
  vec2 away = vec2(signed_trait(particle.id, kTurnTrait), signed_trait(particle.id, kTiltTrait));
  sprite.head += away * (dot(away, away) + 0.4F) * kStrayReach * -style.scale.y;
  sprite.opacity *= clamp(4.0F * (kOutlineCover - lit.cover), 0.0F, 1.0F);
  return spray(sprite, particle.id, vec2(0.0F));
}

SHARED bool raises_dust(REF(Particle) particle) PURE {
  return int(particle.layer) == kHeapedLayer && particle.age < 1.0F && style.fines != 0 && style.sunlit != 0 &&
         hash_unit(particle.id, kDustTrait) * kPuffArea < kHalfTurn * style.mean_radius * style.mean_radius;
}

// It swells and rises from a grain that has just landed.
SHARED Sprite dust(REF(Particle) particle) PURE {
  float swell = sqrt(particle.age);
  vec2 drift = swell * vec2(0.03F * signed_trait(particle.id, kTurnTrait), 0.022F + 0.018F * signed_trait(particle.id, kTiltTrait));
  Sprite sprite = plain_sprite(place_of(particle.position + drift), (0.008F + 0.022F * swell) * -style.scale.y);
  sprite.shape = kHaloShape;
  sprite.opacity = 0.12F * swell * (1.0F - particle.age) * (1.0F - particle.age);
  sprite.colour = sprite.opacity * graded(vec3(style.mean_colour) * vec3(style.sky_colour + 0.6F * style.sun_colour), style.grade);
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

SHARED bool casts_shadow(REF(Particle) particle) PURE { return is_lit() && particle.radius > style.least_shadowed; }
SHARED bool flashes(Id id) PURE { return is_lit() && hash_unit(id, kGlintTrait) < kMostGlints * style.glints; }
SHARED bool has_fines() PURE { return is_lit() && style.fines != 0; }

// Fines have gaps, through which the heap would show what is behind it.
SHARED bool is_hidden(REF(Particle) particle) PURE {
  return has_fines() && style.sunlit != 0 && int(particle.layer) != kHeapedLayer && cover_at(kHeapBody, particle.position) > 0.8F;
}

SHARED bool is_on_outline(REF(Particle) particle) PURE {
  int layer = int(particle.layer);
  return has_fines() && style.sunlit != 0 && (layer == kHeldLayer || layer == kHeapedLayer) &&
         cover_at(layer == kHeldLayer ? kHeldBody : kHeapBody, particle.position) < kOutlineCover;
}

SHARED int sprite_count(REF(Particle) particle) PURE {
  return 1 + int(casts_shadow(particle) || raises_dust(particle) || is_on_outline(particle)) + int(flashes(particle.id));
}

// Puts `sprite_count` sprites from `place` on, and returns their end.
SHARED int put_particle(REF(Particle) particle, REF(Illumination) lit, int index, int place) PURE {
  vec3 colour = colour_of(particle, index);
  if (casts_shadow(particle)) put(place++, contact_shadow(particle, lit));
  put(place++, painted(has_fines() ? fines_of(particle, lit) : body_of(particle, lit.sun), colour, lit));
  if (raises_dust(particle)) {
    put(place++, dust(particle));
  } else if (is_on_outline(particle)) {
    put(place++, painted(strays(particle, lit), colour, lit));
  }
  if (flashes(particle.id)) put(place++, glint(particle, lit));
  return place;
}

// The same for up to kTrailPieces, each fainter than the last. A flat trail ends where the particle was slow.
SHARED int put_trail(REF(Particle) particle, int index, int place) PURE {
  Illumination lit = light_on(particle);
  vec3 colour = colour_of(particle, index);
  float radius = radius_of(particle);
  float opacity = is_lit() ? 0.4F * particle.opacity : 0.6F * body_of(particle, lit.sun).opacity;
  Sprite sprite = plain_sprite(place_of(particle.position), (is_lit() ? 0.45F : 0.3F) * radius);
  for (int piece = 0; piece < kTrailPieces && int(particle.layer) == kHeldLayer; ++piece) {
    vec2 direction = sprite.head - place_of(particle.position + trail_offset(index, piece));
    float apart = max(length(direction), 1e-3F);
    if (!is_lit() && apart <= 0.5F * radius + 1e-3F) break;
    sprite.heading = direction / apart;
    sprite.form.x = min(apart, is_lit() ? kLongestBlur * -style.scale.y : kLongestTrailPiece * radius);
    sprite.opacity = opacity * (is_lit() ? (1.0F - float(piece) / 3.0F) * apart / (apart + 2.0F * radius) : 1.0F - float(piece) / 4.0F);
    put(place++, painted(sprite, colour, lit));
    sprite.head -= sprite.heading * sprite.form.x;
  }
  return place;
}
