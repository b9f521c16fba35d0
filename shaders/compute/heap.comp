// The heap: its surface, its frozen bed, and landing. Heights are from the floor.
#include "compute/pool.glsl"
#include "compute/air.glsl"

GIVEN(Pouring, pour);

layout(std430) restrict buffer range_block {
  Bed bed;
  HeapColumn range[];
};

uniform ivec2 heap_grid;

ivec2 heap_cell_of(vec2 at) { return ivec2(column_of(pour, at.x), clamp(int(at.y / pour.heap_cell), 0, heap_grid.y - 1)); }

// Landing grains are sorted into lanes, after the cells. Those of two lanes hardly overlap. The lanes
// shift at each update, or the heap would grow in columns.
uniform int lanes;
int first_lane() { return heap_grid.x * heap_grid.y; }
float lane_width() { return pour.floor_width / float(lanes - 1); }
int lane_of(float x) { return clamp(int(x / lane_width() + hash_unit(tick, 0u)), 0, lanes - 1); }
float middle_of(int lane) { return (float(lane) + 0.5 - hash_unit(tick, 0u)) * lane_width(); }

ONE(Counts, counts);

#ifdef KERNEL_weigh
READ(vec4, motion);
READ(Body, bodies);

void main() {
  EACH(slot);
  if (bodies[slot].state != kHeapedState) return;
  vec2 at = motion[slot].xy - pour.floor_origin;
  for (int part = 0; part < kWeighedParts; ++part) {
    int column = column_of_part(pour, at.x, part);
    atomicAdd(range[column].weight, weight_of_part(pour, range[column].surface, at.y, bodies[slot].radius));
  }
}
#endif

#ifdef KERNEL_survey
void main() {
  EACH(k);
  HeapColumn column = range[k];
  survey_column(pour, bed, k, column);
  range[k] = column;
  atomicAdd(bed.total_surface, int(column.surface * kHeightUnit));
  atomicAdd(bed.total_crest, int(column.crest * kHeightUnit));
  atomicMax(bed.most_excess, int(excess_height(pour, column) * kHeightUnit));
}
#endif

#ifdef KERNEL_freeze
void main() {
  EACH(k);
  vec2 below = vec2(pour.highest_heap);
  for (int other = max(k - kBurialColumns, 0); other <= min(k + kBurialColumns, pour.columns - 1); ++other)
    below = min(below, frozen_below(pour, range[other].surface, other - k));
  HeapColumn column = range[k];
  freeze_column(pour, below, column);
  range[k].pinned_below = column.pinned_below;
  range[k].buried_below = column.buried_below;
  if (k > 0) return;
  Bed now = bed;
  sink_bed(pour, now);
  bed = now;
  if (now.sinking > 0.0) counts.heap_disturbed = 1;
}
#endif

#if defined(KERNEL_refit) || defined(KERNEL_settle)
WRITE(vec4, motion);
WRITE(Body, bodies);
WRITE(Life, lives);

void spill(int slot) {
  bodies[slot] = Body(bodies[slot].id, kSpilledState, bodies[slot].radius, 1.0);
  lives[slot].spin = 0.0;
  atomicAdd(counts.heaped, -1);
  atomicAdd(counts.in_air, 1);
  counts.heap_disturbed = 1;
}
#endif

// After a change of the parameters or the frame.
#ifdef KERNEL_refit
uniform bool spilling_all;
uniform bool floor_moved;

void main() {
  EACH(slot);
  if (!is_heaped(bodies[slot].state)) return;
  counts.heap_disturbed = 1;
  if (spilling_all || (floor_moved && !has_place(pour, motion[slot].xy - pour.floor_origin, bodies[slot].radius))) spill(slot);
}
#endif

// Sinks, freezes and thaws the grains, and measures how far they have moved.
#ifdef KERNEL_settle
WRITE(Record, records);

uniform bool checking_rest;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  if (!is_heaped(body.state)) return;
  motion[slot].y -= bed.sinking;
  vec2 at = motion[slot].xy - pour.floor_origin;
  if ((bed.sinking > 0.0 && at.y < 0.0) || is_swept_from_heap(pour.sweep, motion[slot].xy)) {
    spill(slot);
    return;
  }
  HeapColumn column = range[column_of(pour, at.x)];
  bool buried = at.y < column.buried_below;
  bodies[slot] = Body(body.id, buried ? kBuriedState : kHeapedState, body.radius, heap_coupling(bed, column, at.y, body.radius, body.coupling));
  lives[slot].age = older(lives[slot].age, seconds);
  if (buried) lives[slot].spin = kNoSpin;
  if (buried || (counts.heap_awake == 0 && counts.heap_moved == 0u)) motion[slot].zw = vec2(0.0);
  if (counts.heap_awake == 0) return;
  if (lives[slot].spin != kNoSpin) records[slot].angle += lives[slot].spin * seconds / body.radius;
  if (!checking_rest) return;
  float moved = distance(records[slot].anchor, motion[slot].xy) / pour.heap_diameter;
  records[slot].anchor = motion[slot].xy;
  if (moved > kRestingMost) counts.heap_disturbed = 1;
  atomicAdd(counts.heap_moved, uint(min(moved, kRestingMost) * 1024.0 + 0.5));
}
#endif

#ifdef KERNEL_wake_or_sleep
uniform bool checking_rest;

void main() {
  EACH(k);
  bool moving = checking_rest ? float(counts.heap_moved) / 1024.0 > kRestingMean * float(counts.heaped) : counts.heap_awake != 0;
  counts.heap_awake = counts.heaped > 0 && (moving || counts.heap_disturbed != 0) ? 1 : 0;
  counts.heap_moved = 0u;
  if (checking_rest) counts.heap_disturbed = 0;
}
#endif

#ifdef KERNEL_wake
void main() {
  EACH(k);
  counts.heap_awake = counts.heap_disturbed = 1;
}
#endif

#ifdef KERNEL_bin
READ(vec4, motion);
READ(Body, bodies);
WRITE(int, keys);
WRITE(int, tallies);

void main() {
  EACH(slot);
  Body body = bodies[slot];
  vec2 at = motion[slot].xy - pour.floor_origin;
  AirGrain grain = grain_of(body, motion[slot]);
  int bin = kNoKey;
  if (body.state == kHeapedState) {
    bin = index_of(heap_cell_of(at), heap_grid);
  } else if (may_land(pour, grain) && reaches(range[column_of(pour, at.x)], at.y, grain)) {
    bin = first_lane() + 1 + lane_of(at.x);
  }
  keys[slot] = bin;
  if (bin != kNoKey) atomicAdd(tallies[bin], 1);
}
#endif

// A grain that lands alone backs up its own path until it has room. Those in a crowd are stacked in their lane
// in order of id. Each works out the places of those before it, so that no two can choose one.
#ifdef KERNEL_land
#include "compute/sorted.glsl"
READ(int, starts);
WRITE(vec4, motion);
WRITE(Body, bodies);
WRITE(Life, lives);
WRITE(Record, records);

const int kMostTries = 384;
const int kMostInRow = 24;

bool has_room(vec2 at, float radius) {
  ivec2 cell = heap_cell_of(at);
  for (int row = max(cell.y - 1, 0); row <= min(cell.y + 1, heap_grid.y - 1); ++row) {
    int first = starts[index_of(ivec2(cell.x - 1, row), heap_grid)];
    int last = min(starts[index_of(ivec2(cell.x + 1, row), heap_grid) + 1], first + kMostInRow);
    for (int other = first; other < last; ++other) {
      int slot = order[other];
      if (distance(motion[slot].xy - pour.floor_origin, at) < (1.0 - kLandingOverlap) * (radius + bodies[slot].radius)) return false;
    }
  }
  return true;
}

void main() {
  EACH_OF(entry, sorted.w);
  if (entry < starts[first_lane()]) return;
  int slot = order[entry];
  Body body = bodies[slot];
  vec2 at = motion[slot].xy - pour.floor_origin;
  vec2 velocity = motion[slot].zw;
  int bin = first_lane() + 1 + lane_of(at.x);
  if (entry < starts[bin] || entry >= starts[bin + 1]) return;
  bool alone = starts[bin + 2] - starts[bin - 1] == 1;
  float margin = kLandingMargin * body.radius;
  float last = at.y + length(velocity) * kLongestBacktrack + (alone ? 0.0 : 2.0 * lane_width());
  at.x = alone ? clamp(at.x, margin, pour.floor_width - margin) : middle_of(lane_of(at.x));
  if (at.x < margin || at.x > pour.floor_width - margin) return;
  HeapColumn column = range[column_of(pour, at.x)];
  at.y = alone ? max(lowest_landing(column, body.radius), at.y) : max(column.surface - 2.0 * pour.heap_largest_radius, kLandingMargin * pour.heap_largest_radius);
  int next = starts[bin];
  float radius = bodies[order[next]].radius;
  for (int tries = 0; tries < kMostTries && at.y <= last; ++tries) {
    if (!has_room(at, radius)) {
      at.y += radius / 2.0;
      continue;
    }
    if (++next > entry) break;
    at.y += (1.0 - kLandingOverlap / 2.0) * (radius + bodies[order[next]].radius);
    radius = bodies[order[next]].radius;
  }
  if (next <= entry) return;
  if (!alone) at.x += kLandingOverlap * radius * (hash_unit(body.id, tick) - 0.5);  // or a stack would never topple
  AirGrain grain = grain_of(body, motion[slot]);
  land_grain(pour, bed, at, grain);
  motion[slot] = motion_of(grain);
  bodies[slot].state = grain.state;
  lives[slot].spin = kNoSpin;
  lives[slot].age = grain.age;
  records[slot].tints = pack_tints(vec3(unpack_tints(records[slot].tints).xy, grain.lump));
  records[slot].anchor = grain.position;
  atomicAdd(counts.heaped, 1);
  atomicAdd(counts.in_air, -1);
  counts.heap_awake = counts.heap_disturbed = 1;
}
#endif
