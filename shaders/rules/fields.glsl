// The multigrid.
CONST float kJacobiDamping = 0.85F;
CONST int kCoarsestSide = 4;
CONST int kCoarsestSweeps = 24;

// How a pressure and a signed distance become an acceleration.
UNIFORM_STRUCT DriveRule {
  float wind_gain;       // 1 / the wind's response time
  float wind_speed;      // the cap on that speed
  float damping;         // turns a wind speed into an acceleration
  float boundary;        // acceleration for a unit of distance outside
  float boundary_reach;  // the cap on that distance
};

// For a cell of the size `side`, that is so far `outside` the shape. The drops are from the cell before it to the
// one after it, along each axis.
SHARED vec2 drive_of(REF(DriveRule) rule, vec2 side, vec2 pressure_drop, vec2 distance_drop, float outside) {
  vec2 wind = pressure_drop * (rule.wind_gain * side / 2.0F);
  vec2 drag = rule.damping * rule.wind_speed / max(length(wind), rule.wind_speed) * wind;
  float push = rule.boundary * clamp(outside, 0.0F, rule.boundary_reach);
  return drag + push * (0.5F / side) * distance_drop;
}
