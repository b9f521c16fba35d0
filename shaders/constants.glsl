// For shading.glsl, and for the C++ that makes its sprites.
const float kMineralReach = 1.2F;  // of a chip's corners, over its radius
const float kShoulder = 0.8F;      // brighter light than this is compressed

// The shapes of a LitSprite.
const int kMineralShape = 0;
const int kBallShape = 1;
const int kStreakShape = 2;
const int kBlurShape = 3;
const int kHaloShape = 4;
