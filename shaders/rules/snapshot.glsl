// A snapshot on the GPU is an array of uvec4. The first holds the number of particles, a spare word,
// and the next id's two words. The particles follow from back to front, each as a StoredParticle and then, if
// there are trails, two more uvec4 that begin with its three points.
struct StoredParticle {
  vec2 position;
  vec2 start_position;
  vec2 velocity;
  float radius;
  float angle;
  uint id;
  uint starts;  // half floats: 1024 times its radius at the start, and how far it has turned since
  uint traits;  // bytes: its tone, stratum and opacity out of 255; then its layer in 2 bits, and its age out of 63
  uint colour;  // in three bytes; then its lump, signed, out of 127
};

CONST int kStoredSize = 3;  // in uvec4
CONST int kTrailSize = 2;
