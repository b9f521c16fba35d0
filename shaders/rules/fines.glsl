// The sprites of the fine sand that is drawn for a grain. It needs grains.glsl, and `cover_at(body, position)`.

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
  sprite.sun = vec3(0.28F + 0.36F * filled, doublings == 0 ? 0.02F : 0.08F * filled, float(variant));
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
  if (style.lightbox != 0 || (style.tones != 0 && layer == kHeldLayer)) {
    float cover = cover_at(kHeldBody, particle.position) * (0.6F + 0.8F * hash_unit(particle.id, kBreakTrait));
    float thinnest = style.lightbox != 0 ? 0.09F : 0.24F;
    return parcel(faint_sprite(particle), particle.id, speed, 1.0F, cover > 0.38F ? 0 : cover > thinnest ? 1 : 2);
  }
  // In a heap of many colours, each grain's fines mingle with its neighbours'.
  int openings = style.own_colours != 0 && layer == kHeapedLayer && lit.cover > kOutlineCover ? 1 : 0;
  if (lit.cover > (layer == kHeldLayer ? (speed < kFlying ? 0.0F : 0.3F) : 0.5F)) return parcel(faint_sprite(particle), particle.id, speed, lit.sun, openings);
  // Some of it is deeper in the shade than the rest.
  Sprite sprite = spray(faint_sprite(particle), particle.id, particle.velocity);
  float chance = hash_unit(particle.id, kDustTrait);
  sprite.opacity *= min((style.closing != 0 ? 1.0F : 0.55F) + 2.5F * chance * chance * chance * chance, 1.0F / lit.opacity);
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
