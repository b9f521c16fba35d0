// What flat and lit sprites have in common. It needs `style`.
SHARED vec2 place_of(vec2 position) PURE { return position * style.scale + style.origin; }
SHARED float radius_of(REF(Particle) particle) PURE { return particle.radius * style.drawn_size * -style.scale.y; }

// The particle's place in the palette as it is drawn, which may follow its speed, or a boid's heading.
SHARED float tone_of(REF(Particle) particle) PURE {
  if (style.by_speed == 0 && (style.boids == 0 || style.by_palette == 0)) return particle.tone;
  float speed = length(particle.velocity);
  float mid_speed = 0.5F;  // heights/s: it gets the middle of the palette
  if (style.by_speed != 0) return mix(speed / (speed + mid_speed), particle.tone, 0.08F);
  vec2 heading = speed > 1e-9F ? particle.velocity / speed : vec2(1.0F, 0.0F);
  vec2 to_the_light = vec2(-0.58F, 0.81F);
  return clamp(mix(particle.tone, 0.5F + 0.5F * dot(heading, to_the_light), style.sheen), 0.0F, 1.0F);
}
