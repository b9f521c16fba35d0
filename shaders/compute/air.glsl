// The rules of the pour, and a slot as they see it.
struct AirGrain {
  uint id;
  float size;
  vec2 position;
  vec2 velocity;
  float radius;
  float drag;
  int state;

  // A kernel that needs these fetches them itself.
  float spin;
  float angle;
  float stratum;
  float lump;
  float age;
  uint colour;
  float aim;
  vec2 foreseen;
};
#include "rules/sweep.glsl"
#include "rules/pour.glsl"
#include "rules/heap.glsl"

AirGrain grain_of(Body body, vec4 now) {
  return AirGrain(body.id, size_of(body.id), now.xy, now.zw, body.radius, body.coupling, body.state, 0.0, 0.0, 0.0, 0.0, 0.0, 0u, 0.0, vec2(0.0));
}
Body body_of(AirGrain grain) { return Body(grain.id, grain.state, grain.radius, grain.drag); }
vec4 motion_of(AirGrain grain) { return vec4(grain.position, grain.velocity); }
