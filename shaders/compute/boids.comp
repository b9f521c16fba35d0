// The flight of boids, on a sorted copy of them. docs/boids.md gives the equations.
#include "compute/pool.glsl"
#include "compute/near.glsl"
#include "compute/sorted.glsl"
#include "rules/boids.glsl"

struct Near {
  vec2 mean_heading;  // 0 if it has not flown
  int bin;
  float loose;
};

#ifdef KERNEL_gather
READ(vec4, motion);
READ(Life, lives);
READ(int, keys);
WRITE(vec4, near_motion);
WRITE(Near, near);

void main() {
  EACH_OF(entry, sorted.w);
  int slot = order[entry];
  Life life = lives[slot];
  near_motion[entry] = motion[slot];
  near[entry] = Near(life.spin == kNoSpin ? vec2(0.0) : vec2(cos(life.spin), sin(life.spin)), keys[slot], life.loose);
}
#endif

#ifdef KERNEL_steer
#include "compute/drive.glsl"
READ(int, starts);
READ(Near, near);
READ(vec4, near_motion);
READ(Body, bodies);
WRITE(vec4, motion);
WRITE(Life, lives);

uniform float perception;
uniform float personal_space;
uniform float separation;
uniform float alignment;
uniform float cohesion;
uniform float cruise_speed;
uniform float top_speed;
uniform vec2 tightest_turn;  // its cosine and sine
uniform float steering;
uniform float response;
uniform float smoothing;
uniform float dt;

const int kMostInRow = 1024;

float length_of(vec2 vector) { return sqrt(dot(vector, vector) + 1e-20); }
vec2 unit(vec2 vector) { return vector / length_of(vector); }
vec2 limited(vec2 vector, float most) { return vector * min(most / length_of(vector), 1.0); }

vec2 wanted_of_neighbours(int entry, vec2 at, vec2 mean_heading) {
  vec2 crowding = vec2(0.0);
  vec2 headings = vec2(0.0);
  vec2 offsets = vec2(0.0);
  float seen = 0.0;
  for (int row = 0; row < 3; ++row) {
    int bin = near_row(near[entry].bin, row);
    ivec2 others = bounded_range(starts[bin - 1], starts[bin + 2], entry, kMostInRow);
    for (int other = others.x; other < others.y; ++other) {
      vec2 offset = near_motion[other].xy - at;
      float apart = length_of(offset);
      if (other == entry) continue;
      crowding += offset * min(1.0 / personal_space - 1.0 / apart, 0.0);
      if (apart >= perception) continue;
      headings += near[other].mean_heading;
      offsets += offset;
      seen += 1.0;
    }
  }
  return separation * limited(crowding, 1.0) + alignment * (unit(headings + kTinySpeed * mean_heading) - mean_heading) +
         cohesion / (seen * perception + 1e-20) * offsets;
}

void main() {
  EACH_OF(entry, sorted.w);
  int slot = order[entry];
  vec2 at = near_motion[entry].xy;
  vec2 velocity = near_motion[entry].zw;
  Body body = bodies[slot];
  bool still = length_of(velocity) < kTinySpeed;
  vec2 heading = unit(still ? vec2(uvec2(773u, 583u) * body.id & 1023u) - 511.5 : velocity);
  vec2 mean_heading = near[entry].mean_heading == vec2(0.0) ? heading : near[entry].mean_heading;

  vec2 guide = body.coupling == 1.0 ? drive_at(at) : vec2(0.0);
  if (near[entry].loose > 0.0) guide = exp(-kCoastingDrag * dt) * velocity;
  vec4 nearness = max(1.0 - 2.0 * vec4(at, box - at) / personal_space, 0.0);
  vec2 wanted = guide + cruise_speed * mean_heading + wanted_of_neighbours(entry, at, mean_heading) +
                kWallAvoidance * max(cruise_speed, separation) * (nearness.xy - nearness.zw);
  vec2 steered = velocity + limited((wanted - velocity) * response, steering * dt);

  vec2 left = vec2(-heading.y, heading.x);
  vec2 direction = unit(steered + kTinySpeed / 100.0 * heading);
  if (!still && dot(direction, heading) <= tightest_turn.x)
    direction = heading * tightest_turn.x + left * (dot(direction, left) < 0.0 ? -tightest_turn.y : tightest_turn.y);
  velocity = direction * clamp(dot(steered, direction), cruise_speed, top_speed);
  mean_heading = mix(mean_heading, unit(velocity), smoothing);
  motion[slot] = vec4(clamp(at + dt * velocity, vec2(0.0), box), velocity);
  lives[slot].spin = mean_heading == vec2(0.0) ? kNoSpin : atan(mean_heading.y, mean_heading.x);
}
#endif
