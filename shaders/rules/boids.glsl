CONST float kTinySpeed = 1e-6F;
CONST float kWallAvoidance = 2;  // a wall is avoided more strongly than a boid, since it does not move away
CONST float kCoastingDrag = 8;   // 1/s, on a boid that was kicked loose
