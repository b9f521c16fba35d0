// A heavy ball among the grains of one layer, on either solver. It needs forces.glsl.

struct Ball {
  vec2 position;
  vec2 velocity;
  vec2 least;  // its centre stays between these
  vec2 most;
  float radius;
  float mass;  // a grain's is 1
  float gravity;
  int near_sand;  // 1 once a grain has been in its way
};

CONST float kBallLookout = 0.06F;  // heights below it: further than it falls in a step
CONST float kBallTopSpeed = 1.6F;
CONST float kBallRestitution = 0.4F;  // on the floor and the sides

// Every grain that touches it is.
SHARED bool is_in_ball_way(REF(Ball) ball, vec2 position, float radius) {
  vec2 reach = vec2(ball.radius + radius);
  return is_within(position - ball.position, -reach - vec2(0.0F, kBallLookout), reach);
}

// What it gives to a grain in a substep, by the linear law. It takes the opposite itself.
SHARED vec2 ball_impulse(REF(Ball) ball, REF(ContactLaw) law, float dt, vec2 position, vec2 velocity, float radius) {
  float gap = distance(position, ball.position);
  float overlap = ball.radius + radius - gap;
  if (overlap <= 0.0F || gap == 0.0F) return vec2(0.0F);
  vec2 normal = (position - ball.position) / gap;
  return normal * (dt * max(law.stiffness * overlap - law.dashpot * dot(velocity - ball.velocity, normal), 0.0F));
}

// Symplectic Euler, as for a grain. The air does not slow it.
SHARED void move_ball(float dt, vec2 velocity_lost, INOUT(Ball) ball) {
  ball.velocity -= velocity_lost + vec2(0.0F, ball.gravity * dt);
  ball.velocity *= kBallTopSpeed / max(length(ball.velocity), kBallTopSpeed);
  ball.position += ball.velocity * dt;
  for (int axis = 0; axis < 2; ++axis) {
    bool leaving = ball.velocity[axis] < 0.0F ? ball.position[axis] < ball.least[axis] : ball.position[axis] > ball.most[axis];
    if (leaving) ball.velocity[axis] *= -kBallRestitution;
  }
  ball.position = min(max(ball.position, ball.least), ball.most);
}
