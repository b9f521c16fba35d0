// The heap, its surface and its hatches. Heights are from the floor.
#include "compute/pool.glsl"
#include "compute/air.glsl"

GIVEN(Pouring, pour);

uniform ivec2 heap_grid;

// Of the surface.
struct Column {
  uint height;  // in kHeightUnit of a cell
  uint top;     // a float's bits
  int gap;      // the first row of the first gap, counted down from the top of the grid
};
const float kHeightUnit = 4096.0;

WRITE(Column, surface);

int column_of(float x) { return clamp(int(x / pour.heap_cell), 0, heap_grid.x - 1); }
ivec2 heap_cell_of(vec2 at) { return ivec2(column_of(at.x), clamp(int(at.y / pour.heap_cell), 0, heap_grid.y - 1)); }
float height_of(int column) { return float(surface[column].height) * pour.heap_cell / kHeightUnit; }
float top_at(float x) { return min(height_of(column_of(x)), uintBitsToFloat(surface[column_of(x)].top)); }

// Landing grains are sorted into lanes, after the cells. Those of two lanes hardly overlap. The lanes
// shift at each update, or the heap would grow in columns.
uniform int lanes;
int first_lane() { return heap_grid.x * heap_grid.y; }
float lane_width() { return pour.floor_width / float(lanes - 1); }
int lane_of(float x) { return clamp(int(x / lane_width() + hash_unit(tick, 0u)), 0, lanes - 1); }
float middle_of(int lane) { return (float(lane) + 0.5 - hash_unit(tick, 0u)) * lane_width(); }

ONE(Counts, counts);

#if defined(KERNEL_drain) || defined(KERNEL_settle)
WRITE(Hatch, hatch_row);
#endif

#ifdef KERNEL_drain
uniform float limit;

void main() {
  EACH(k);
  float stretch = hatch_stretch(pour);
  float highest = 0.0;
  for (int column = column_of(stretch * float(k)); column <= column_of(stretch * float(k + 1)); ++column)
    highest = max(highest, height_of(column));
  Hatch hatch = hatch_row[k];
  move_hatch(pour, k, highest - limit, hash_unit(tick, uint(k)), hatch);
  hatch_row[k] = hatch;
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
  if (bodies[slot].state != kHeapedState) return;
  counts.heap_disturbed = 1;
  if (spilling_all || (floor_moved && !has_place(pour, motion[slot].xy - pour.floor_origin, bodies[slot].radius))) spill(slot);
}
#endif

// Spills what drains, sets the drag of the panes, and measures how far the rest have moved.
#ifdef KERNEL_settle
WRITE(Record, records);

uniform bool checking_rest;
uniform float free_coupling;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  if (body.state != kHeapedState) return;
  vec2 at = motion[slot].xy - pour.floor_origin;
  for (int k = 0; k < pour.hatches && on_floor(pour, at); ++k) {
    if (!over_hatch(hatch_row[k], at)) continue;
    spill(slot);
    return;
  }
  lives[slot].age = older(lives[slot].age, seconds);
  if (counts.heap_awake == 0) {
    if (counts.heap_moved == 0u) motion[slot].zw = vec2(0.0);
    return;
  }
  bodies[slot].coupling = at.y < top_at(at.x) ? 1.0 : free_coupling;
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

#ifdef KERNEL_bin
READ(vec4, motion);
READ(Body, bodies);
WRITE(int, keys);
WRITE(int, tallies);

uniform float highest;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  vec2 at = motion[slot].xy - pour.floor_origin;
  int bin = kNoKey;
  if (body.state == kHeapedState) {
    bin = index_of(heap_cell_of(at), heap_grid);
  } else if (may_land(pour, grain_of(body, motion[slot]), highest) && at.y < highest_landing(top_at(at.x), body.radius) &&
             at.y - motion[slot].w * kLongestBacktrack > lowest_landing(top_at(at.x), body.radius) && height_of(column_of(at.x)) <= highest) {
    bin = first_lane() + 1 + lane_of(at.x);
  }
  keys[slot] = bin;
  if (bin != kNoKey) atomicAdd(tallies[bin], 1);
}
#endif

#ifdef KERNEL_find_gaps
READ(int, starts);

void main() {
  EACH(k);
  ivec2 cell = cell_of(k, heap_grid);
  // Only the first empty cell of a run need speak.
  for (int row = cell.y - 1; row <= min(cell.y + kBridgedCells, heap_grid.y - 1); ++row) {
    int bin = max(row, 0) * heap_grid.x + cell.x;
    if (row >= 0 && (starts[bin + 1] > starts[bin]) != (row < cell.y)) return;
  }
  atomicMax(surface[cell.x].gap, heap_grid.y - cell.y);
}
#endif

#ifdef KERNEL_raise
#include "compute/sorted.glsl"
READ(vec4, motion);
READ(Body, bodies);

void main() {
  EACH_OF(entry, sorted.w);
  Body body = bodies[order[entry]];
  vec2 at = motion[order[entry]].xy - pour.floor_origin;
  ivec2 cell = heap_cell_of(at);
  if (body.state != kHeapedState || cell.y >= heap_grid.y - surface[cell.x].gap) return;
  float rise = kPi * pow(body.radius / pour.heap_cell, 2.0) / kSettledPacking;
  for (int side = 0; side < 4; ++side) {
    int column = column_of(at.x + (float(side) / 1.5 - 1.0) * pour.heap_cell);
    atomicAdd(surface[column].height, uint(rise / 4.0 * kHeightUnit + 0.5));
    atomicMax(surface[column].top, floatBitsToUint(max(at.y + body.radius, 0.0)));
  }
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
  at.y = alone ? max(lowest_landing(top_at(at.x), body.radius), at.y) : max(top_at(at.x) - 2.0 * pour.heap_largest_radius, kLandingMargin * pour.heap_largest_radius);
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
  motion[slot] = vec4(pour.floor_origin + at, landing_velocity(pour, velocity));
  bodies[slot].state = kHeapedState;
  lives[slot].spin = kNoSpin;
  lives[slot].age = 0.0;
  records[slot].tints = pack_tints(vec3(unpack_tints(records[slot].tints).xy, lump_at(at)));
  records[slot].anchor = pour.floor_origin + at;
  atomicAdd(counts.heaped, 1);
  atomicAdd(counts.in_air, -1);
  counts.heap_awake = counts.heap_disturbed = 1;
}
#endif
