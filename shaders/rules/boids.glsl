// The steering of boids. docs/boids.md gives the equations, and flock.glsl the strengths. Real is as in dem.glsl.
CONST float kTinySpeed = 1e-6F;
CONST float kSideAvoidance = 2;  // a side is avoided more strongly than a boid, since it does not move away

struct Boid {
  Real2 position;
  Real2 velocity;
  Real2 mean_heading;  // 0 if it has not flown
};

// Sums over the neighbours that a boid sees.
struct NeighbourSums {
  Real2 crowding;  // away from each that is too near, from 1 when it touches to 0
  Real2 mean_heading;
  Real2 offset;
  Real count;
};

LANEWISE Real length_of(Real2 vector) { return sqrt(dot(vector, vector) + kTinySquare); }
LANEWISE Real2 unit(Real2 vector) { return vector * (1.0F / length_of(vector)); }
LANEWISE Real2 limited(Real2 vector, float most) { return vector * min(most / length_of(vector), 1.0F); }

LANEWISE void add_neighbour(REF(FlockRules) rules, Real2 offset, Real2 mean_heading, INOUT(NeighbourSums) sums) {
  Real squared = nonzero_square(offset);
  Real seen = where(squared < rules.perception * rules.perception, 1.0F);
  sums.crowding += offset * min(1.0F / max(rules.personal_space, 1e-9F) - rough_inverse_root(squared), 0.0F);
  sums.mean_heading += mean_heading * seen;
  sums.offset += offset * seen;
  sums.count += seen;
}

LANEWISE Real away_from_sides(REF(FlockRules) rules, Real position, float side) {
  Real inverse_margin = 2.0F / max(rules.personal_space, 1e-9F);
  return max(1.0F - position * inverse_margin, 0.0F) - max(1.0F - (side - position) * inverse_margin, 0.0F);
}

// A new rule of the flock goes here.
LANEWISE Real2 wanted_velocity(REF(FlockRules) rules, REF(Boid) boid, REF(NeighbourSums) sums, Real2 guide) {
  Real2 wanted = guide + boid.mean_heading * rules.cruise_speed;
  wanted += limited(sums.crowding, 1.0F) * rules.separation;
  wanted += (unit(sums.mean_heading + boid.mean_heading * kTinySpeed) - boid.mean_heading) * rules.alignment;
  wanted += sums.offset * (rules.cohesion / (sums.count * rules.perception + kTinySquare));
  Real2 inwards = Real2(away_from_sides(rules, boid.position.x, rules.box.x), away_from_sides(rules, boid.position.y, rules.box.y));
  return wanted + inwards * (kSideAvoidance * max(rules.cruise_speed, rules.separation));
}

// `guide` is the velocity that the field asks of it, and `tightest_turn` a cosine and a sine. A boid that stands
// still takes `any_direction`.
LANEWISE void steer(REF(FlockRules) rules, float dt, vec2 tightest_turn, REF(NeighbourSums) sums, Real2 guide, Real2 any_direction,
                    INOUT(Boid) boid) {
  Mask still = length_of(boid.velocity) < kTinySpeed;
  Real2 heading = unit(choose(still, any_direction, boid.velocity));
  boid.mean_heading = choose(dot(boid.mean_heading, boid.mean_heading) > 0.0F, boid.mean_heading, heading);
  Real2 change = (wanted_velocity(rules, boid, sums, guide) - boid.velocity) * (dt / max(rules.reaction, dt));
  Real2 steered = boid.velocity + limited(change, rules.steering * dt);

  // It turns that way as far as it can, and keeps the part of that velocity which lies along its new heading.
  Real2 left = Real2(-heading.y, heading.x);
  Real2 towards = unit(steered + heading * (kTinySpeed / 100.0F));
  Real2 tightest = left * with_sign_of(dot(towards, left), tightest_turn.y) + heading * tightest_turn.x;
  Real2 direction = choose(still, towards, choose(dot(towards, heading) > tightest_turn.x, towards, tightest));
  boid.velocity = direction * clamp(dot(steered, direction), rules.cruise_speed, rules.top_speed);

  boid.mean_heading = unit(boid.mean_heading + (unit(boid.velocity) - boid.mean_heading) * (dt / max(rules.heading_time, dt)));
  Real2 moved = boid.position + boid.velocity * dt;
  boid.position = Real2(clamp(moved.x, 0.0F, rules.box.x), clamp(moved.y, 0.0F, rules.box.y));
}
