// A counting sort. Its user gives each slot a bin in `keys`, and adds it to `tallies`, which end as 0 again.
#include "compute/pool.glsl"



#if defined(KERNEL_sum_blocks) || defined(KERNEL_scan)
READ(ivec4, tallies);
WRITE(int, block_sums);

shared int runs[kGroupSize];
shared int sixteens[16];

// Of the values of the earlier invocations of the group, and of them all.
ivec2 sums_in_group(int value) {
  int here = int(gl_LocalInvocationID.x);
  runs[here] = value;
  barrier();
  int before = 0;
  for (int k = 0; k < 16; ++k) before += k < here % 16 ? runs[here - here % 16 + k] : 0;
  if (here % 16 == 15) sixteens[here / 16] = before + value;
  barrier();
  int total = 0;
  for (int k = 0; k < 16; ++k) {
    before += k < here / 16 ? sixteens[k] : 0;
    total += sixteens[k];
  }
  barrier();
  return ivec2(before, total);
}

int sum_of_run() {
  ivec4 sum = ivec4(0);
  for (int k = 0; k < kScanRun / 4; ++k) sum += tallies[item_index() * (kScanRun / 4) + k];
  return sum.x + sum.y + sum.z + sum.w;
}
#endif

#ifdef KERNEL_sum_blocks
void main() {
  int total = sums_in_group(sum_of_run()).y;
  if (gl_LocalInvocationID.x == 0u) block_sums[group_index()] = total;
}
#endif

#ifdef KERNEL_scan
WRITE(ivec4, starts);
WRITE(ivec4, order);

void main() {
  int earlier = 0;
  for (int k = int(gl_LocalInvocationID.x); k < group_index(); k += kGroupSize) earlier += block_sums[k];
  int start = sums_in_group(earlier).y;
  start += sums_in_group(sum_of_run()).x;
  for (int k = 0; k < kScanRun / 4; ++k) {
    ivec4 four = tallies[item_index() * (kScanRun / 4) + k];
    starts[item_index() * (kScanRun / 4) + k] = start + ivec4(0, four.x, four.x + four.y, four.x + four.y + four.z);
    start += four.x + four.y + four.z + four.w;
  }
  if (item_index() == items - 1) order[0] = dispatch_for(start);
}
#endif

#ifdef KERNEL_place
#include "compute/sorted.glsl"
READ(int, keys);
READ(int, starts);
READ(Body, bodies);
WRITE(int, tallies);
WRITE(uvec2, spare);

uniform bool again;  // the slots are those of the last sort

void main() {
  EACH_OF(item, again ? sorted.w : items);
  int slot = again ? order[item] : item;
  int bin = keys[slot];
  if (bin != kNoKey) spare[starts[bin] + atomicAdd(tallies[bin], -1) - 1] = uvec2(bodies[slot].id, slot);
}
#endif

#ifdef KERNEL_order_by_id
layout(std430) restrict buffer order_block {
  ivec4 sorted;
  int order[];
};
READ(int, keys);
READ(int, starts);
READ(uvec2, spare);

const int kLargestOrderedBin = 8192;

void main() {
  EACH_OF(entry, sorted.w);
  uvec2 placed = spare[entry];
  int bin = keys[placed.y];
  int first = starts[bin];
  int last = starts[bin + 1];
  int rank = entry;
  if (last - first <= kLargestOrderedBin) {
    rank = first;
    for (int other = first; other < last; ++other) rank += spare[other].x < placed.x ? 1 : 0;
  }
  order[rank] = int(placed.y);
}
#endif
