// Which sprites a particle gets. It needs fines.glsl, `put(place, sprite)`, and `trail_offset(index, point)`,
// which is from the particle to a point of its trail.

SHARED bool casts_shadow(REF(Particle) particle) PURE { return is_lit() && particle.radius > style.least_shadowed; }
SHARED bool flashes(Id id) PURE { return is_lit() && hash_unit(id, kGlintTrait) < kMostGlints * style.glints; }
SHARED bool has_fines() PURE { return is_lit() && style.fines != 0; }

// Of the loose grains of dyed sand. The others pass behind the picture.
CONST float kPouredInFront = 0.06F;
CONST float kSprayInFront = 0.25F;

// Fines have gaps, through which a body would show what is behind it.
SHARED bool is_hidden(REF(Particle) particle) PURE {
  int layer = int(particle.layer);
  if (!has_fines() || style.sunlit == 0 || layer == kHeapedLayer) return false;
  if (cover_at(kHeapBody, particle.position) > 0.8F) return true;
  if (style.dyed == 0 || layer == kHeldLayer || is_unbroken(layer, particle.id, particle.age, particle.lump, true)) return false;
  float seen = layer == kPouredLayer ? kPouredInFront : kSprayInFront;
  return hash_unit(particle.id, kTiltTrait) > seen && cover_at(kHeldBody, particle.position) > 0.5F;
}

SHARED bool is_on_outline(REF(Particle) particle, REF(Illumination) lit) PURE {
  int layer = int(particle.layer);
  return has_fines() && style.sunlit != 0 && ((layer == kHeldLayer && style.tones == 0) || layer == kHeapedLayer) && lit.cover < kOutlineCover;
}

CONST int kMostSprites = 3;  // of one particle

// Puts its sprites from `place` on, and returns their end.
SHARED int put_particle(REF(Particle) particle, REF(Illumination) lit, int place) PURE {
  vec3 colour = colour_of(particle);
  if (casts_shadow(particle)) put(place++, contact_shadow(particle, lit));
  put(place++, painted(has_fines() ? fines_of(particle, lit) : body_of(particle, lit.sun), colour, lit));
  if (raises_dust(particle)) {
    put(place++, dust(particle));
  } else if (is_on_outline(particle, lit)) {
    put(place++, painted(strays(particle, lit), colour, lit));
  }
  if (flashes(particle.id)) put(place++, glint(particle, lit));
  return place;
}

// The same for up to kTrailPieces, each fainter than the last. A flat trail ends where the particle was slow.
SHARED int put_trail(REF(Particle) particle, int index, int place) PURE {
  Illumination lit = light_on(particle);
  vec3 colour = colour_of(particle);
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
