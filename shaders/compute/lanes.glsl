// For the rules that the CPU runs on vectors of particles, as particles/simd_inl.hpp. Here a lane is an invocation.
#define LANEWISE
#define PRECISE precise
#define Real float
#define Real2 vec2
#define Mask bool
#define cross(a, b) ((a).x * (b).y - (a).y * (b).x)
#define inverse_root inversesqrt
#define rough_inverse_root inversesqrt

const float kTinySquare = 1e-20;

bool any_lane(bool mask) { return mask; }
float where(bool mask, float value) { return mask ? value : 0.0; }
float unless(bool mask, float value) { return mask ? 0.0 : value; }
vec2 choose(bool mask, vec2 yes, vec2 no) { return mask ? yes : no; }
float with_sign_of(float model, float size) { return model < 0.0 ? -size : size; }
float nonzero_square(vec2 vector) { return dot(vector, vector) + kTinySquare; }
