// A substep of the ball, before that of the sorted grains in dem.comp.
#include "rules/forces.glsl"
#include "rules/ball.glsl"

layout(std430) restrict buffer ball_block {
  Ball ball;
  ivec2 velocity_lost;  // in kSpeedUnit, so that the order of the sum does not matter
};

uniform float dt;

const float kSpeedUnit = 1048576.0;

#ifdef KERNEL_push
#include "compute/sorted.glsl"
READ(vec4, near);  // the radius comes first
WRITE(vec4, near_motion);
GIVEN(Forces, forces);

void main() {
  EACH_OF(entry, sorted.w);
  vec4 now = near_motion[entry];
  if (!is_in_ball_way(ball, now.xy, near[entry].x)) return;
  ball.near_sand = 1;
  vec2 impulse = ball_impulse(ball, forces.side, dt, now.xy, now.zw, near[entry].x);
  near_motion[entry].zw += impulse;
  ivec2 lost = ivec2(round(clamp(impulse / ball.mass, -1.0, 1.0) * kSpeedUnit));
  atomicAdd(velocity_lost.x, lost.x);
  atomicAdd(velocity_lost.y, lost.y);
}
#endif

#ifdef KERNEL_move
void main() {
  EACH(k);
  Ball moved = ball;
  move_ball(dt, vec2(velocity_lost) / kSpeedUnit, moved);
  ball = moved;
  velocity_lost = ivec2(0);
}
#endif
