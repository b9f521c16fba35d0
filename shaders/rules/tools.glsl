// How the tools and the beat kick particles and edit the target, on either solver. In heights and seconds.
CONST int kPloughCause = 0;
CONST int kBlastCause = 1;
CONST int kBeatCause = 2;

UNIFORM_STRUCT Blow {
  vec2 centre;
  vec2 heading;  // of the plough
  int cause;
  float radius;
  float speed;
  float probability;  // that the plough or a beat takes a particle
};

// An impulse, and the seconds for which it leaves a particle loose. With 0 seconds, it is no kick.
struct Kick {
  vec2 velocity;
  float seconds;
};

CONST float kBeatDepth = 0.03F;

SHARED vec2 direction_of(vec2 offset) { return offset / max(length(offset), 1e-6F); }

// A tool kicks nothing that is further from its centre.
SHARED float reach_of(REF(Blow) blow) { return blow.cause == kPloughCause ? 1.3F * blow.radius : blow.radius; }

// `chance` is a random number from 0 to 1. Only a beat needs the signed distance there, and its rise.
SHARED Kick kick_of(REF(Blow) blow, vec2 position, float chance, float outside, vec2 outward) {
  Kick kick = {vec2(0.0F), 0.0F};
  if (blow.cause == kBeatCause) chance /= blow.probability;
  vec2 offset = position - blow.centre;
  float strength = fract(64.0F * chance);
  if (blow.cause == kPloughCause) {
    if (chance > blow.probability || length(offset) > reach_of(blow)) return kick;
    kick.velocity = blow.speed * (blow.heading + direction_of(offset));
    kick.seconds = 0.2F + 0.4F * chance / blow.probability;
  } else if (blow.cause == kBlastCause) {
    float nearness = 1.0F - length(offset) / blow.radius;
    if (nearness < 0.3F * chance) return kick;
    kick.velocity = blow.speed * (0.3F + nearness) * (0.4F + chance) * direction_of(offset);
    kick.seconds = 0.3F + 0.9F * strength;
  } else {
    // Deep inside, and where there is no outline, a few hop up.
    if (chance > max(1.0F + outside / kBeatDepth, 0.06F)) return kick;
    kick.velocity = blow.speed * (0.15F + strength * strength) * (direction_of(outward) + vec2(0.0F, 0.5F));
    kick.seconds = 0.08F + 0.12F * strength;
  }
  return kick;
}

// A cell's cover and signed distance, after a disc that it is so far `outside` has been added or taken out.
SHARED vec2 stamped(vec2 before, float outside, float cell_height, bool fills) {
  float inside = clamp(0.5F - outside / cell_height, 0.0F, 1.0F);
  return fills ? vec2(max(before.x, inside), min(before.y, outside)) : vec2(min(before.x, 1.0F - inside), max(before.y, -outside));
}
