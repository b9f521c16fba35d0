// The flight of boids, on a sorted copy of them. rules/boids.glsl has the laws.
#include "compute/pool.glsl"
#include "compute/near.glsl"
#include "compute/sorted.glsl"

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
#include "compute/lanes.glsl"
#include "rules/flock.glsl"
#include "rules/boids.glsl"
READ(int, starts);
READ(Near, near);
READ(vec4, near_motion);
READ(Body, bodies);
WRITE(vec4, motion);
WRITE(Life, lives);
GIVEN(FlockRules, rules);

uniform vec2 tightest_turn;
uniform float dt;

const int kMostInRow = 1024;

void main() {
  EACH_OF(entry, sorted.w);
  Boid boid = Boid(near_motion[entry].xy, near_motion[entry].zw, near[entry].mean_heading);
  NeighbourSums sums = NeighbourSums(vec2(0.0), vec2(0.0), vec2(0.0), 0.0);
  for (int row = 0; row < 3; ++row) {
    int bin = near_row(near[entry].bin, row);
    ivec2 others = bounded_range(starts[bin - 1], starts[bin + 2], entry, kMostInRow);
    for (int other = others.x; other < others.y; ++other) {
      vec2 offset = near_motion[other].xy - boid.position;
      // No rule reaches further than a cell, and most of the others are further away than that.
      if (other != entry && dot(offset, offset) < near_cell * near_cell) add_neighbour(rules, offset, near[other].mean_heading, sums);
    }
  }
  int slot = order[entry];
  Body body = bodies[slot];
  vec2 guide = body.coupling == 1.0 ? drive_at(boid.position) : vec2(0.0);
  if (near[entry].loose > 0.0) guide = coasting(boid.velocity, dt);
  steer(rules, dt, tightest_turn, sums, guide, vec2(uvec2(773u, 583u) * body.id & 1023u) - 511.5, boid);
  motion[slot] = vec4(boid.position, boid.velocity);
  lives[slot].spin = boid.mean_heading == vec2(0.0) ? kNoSpin : atan(boid.mean_heading.y, boid.mean_heading.x);
}
#endif
