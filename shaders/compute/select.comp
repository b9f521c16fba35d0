// Finds the threshold that at most `counts.to_pick` of the keys are above, a byte at a time.
#include "compute/pool.glsl"

ONE(Counts, counts);
WRITE(int, histogram);

uniform int byte;  // from 3 down to 0

shared int tallies[kGroupSize];

#ifdef KERNEL_tally
READ(uint, keys);

uniform int key_count;

void main() {
  int here = int(gl_LocalInvocationID.x);
  tallies[here] = 0;
  barrier();
  uint shift = 8u * uint(byte);
  uint known = byte == 3 ? 0u : 0xFFFFFF00u << shift;
  uint threshold = counts.threshold;
  int first = group_index() * kGroupSize * kKeysEach;
  int last = counts.to_pick > 0 ? min(first + kGroupSize * kKeysEach, key_count) : 0;
  for (int k = first + here; k < last; k += kGroupSize) {
    uint key = keys[k];
    if (key != 0u && ((key ^ threshold) & known) == 0u) atomicAdd(tallies[key >> shift & 255u], 1);
  }
  barrier();
  if (tallies[here] > 0) atomicAdd(histogram[here], tallies[here]);
}
#endif

#ifdef KERNEL_narrow
void main() {
  int here = int(gl_LocalInvocationID.x);
  tallies[here] = histogram[here];
  histogram[here] = 0;
  barrier();
  if (here != 0) return;
  int left = counts.to_pick;
  int bin = 255;
  for (; bin > 0 && left > 0 && tallies[bin] <= left; --bin) left -= tallies[bin];
  counts.threshold = (byte == 3 ? 0u : counts.threshold) | uint(bin) << (8u * uint(byte));
  counts.to_pick = left;
}
#endif
