// How boids fly, in any consistent units. boids.glsl has the laws, and `flock_rules` in solver/flock.cpp sets these.
UNIFORM_STRUCT FlockRules {
  vec2 box INITIALLY(vec2(1));
  float perception INITIALLY(0);      // how far a boid sees the others
  float personal_space INITIALLY(0);  // how near it lets them, or a side, come

  // The most speed that each of the three rules adds to the velocity that a boid wants.
  float separation INITIALLY(0);
  float alignment INITIALLY(0);
  float cohesion INITIALLY(0);

  float cruise_speed INITIALLY(0);  // the minimum speed
  float top_speed INITIALLY(1e9F);
  float turn_rate INITIALLY(1e9F);  // radians in a unit of time
  float steering INITIALLY(1e9F);   // the greatest acceleration
  float reaction INITIALLY(0);      // the time that it takes to reach the velocity that it wants
  float heading_time INITIALLY(0);  // the time over which its heading is averaged
};

// In place of its guide, for a boid that has been kicked loose. It would steer out of its kick at once otherwise.
CONST float kCoastingDrag = 8;  // 1/s
SHARED vec2 coasting(vec2 velocity, float dt) { return exp(-kCoastingDrag * dt) * velocity; }
