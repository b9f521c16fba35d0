// Turns particles into the Sprites of draw/sprites.hpp. It needs placing.glsl.
CONST float kSmallestRadius = 0.7F;  // pixels: a smaller grain is drawn this large, and dimmer
CONST float kLongestStreak = 7;      // radii
CONST float kIgnoredStreak = 0.4F;   // radii that are left off, so that slow grains are plain discs

// In radii: a dart is a cone with a rounded base, and a trail thins out behind it.
CONST float kDartLength = 3.2F;
CONST float kDartPoint = 0.05F;
CONST float kDartBase = 0.7F;
CONST float kTrailWidth = 0.3F;
CONST float kTrailBrightness = 0.6F;
CONST float kLongestTrailPiece = 12;

SHARED Sprite flat_body(REF(Particle) particle, vec3 colour) PURE {
  float true_radius = radius_of(particle);
  float radius = max(true_radius, kSmallestRadius);
  vec2 velocity = particle.velocity * style.scale;
  float speed = length(velocity);
  if (style.darts != 0) {
    vec2 heading = speed > 1e-6F ? velocity / speed : vec2(1.0F, 0.0F);
    float streak = clamp(speed * style.shutter, kDartLength * radius, 2.0F * kLongestStreak * radius);
    Sprite dart = {place_of(particle.position) + heading * (0.6F * kDartLength * radius), heading, streak, kDartPoint * radius,
                   colour * (particle.opacity * true_radius / radius), (kDartBase - kDartPoint) * radius / streak};
    return dart;
  }
  // Loose sand is in the shade of the picture, and blurs more, so that it does not hide it. These are its
  // brightness, its exposure over `shutter`, and its fading for each radius of a streak.
  int layer = int(particle.layer);
  vec3 look = layer == kHeldLayer ? vec3(1.0F, 1.0F, 0.05F) : layer == kPouredLayer ? vec3(0.8F, 3.0F, 0.08F) : vec3(0.66F, 3.0F, 0.12F);
  float streak = clamp(speed * style.shutter * look.y - kIgnoredStreak * radius, 0.0F, kLongestStreak * look.y * radius);
  // A streak spreads the grain's light, and so does a disc that was made larger.
  float brightness = look.x * particle.opacity * true_radius * true_radius / (radius * (radius + look.z * streak));
  Sprite disc = {place_of(particle.position), velocity / max(speed, 1e-6F), streak, radius, colour * brightness, 0.0F};
  return disc;
}

// A piece of a trail, from the pixel `head` towards a `point` of it. With no length, the trail has ended.
SHARED Sprite flat_trail_piece(REF(Particle) particle, vec3 colour, vec2 head, vec2 point, int piece) PURE {
  float radius = radius_of(particle);
  vec2 direction = head - place_of(point);
  float apart = length(direction);
  Sprite sprite = {head, direction / max(apart, 1e-6F), apart < 0.5F * radius + 1e-3F ? 0.0F : min(apart, kLongestTrailPiece * radius),
                   kTrailWidth * radius, colour * (kTrailBrightness * (1.0F - float(piece) / 4.0F)), 0.0F};
  return sprite;
}
