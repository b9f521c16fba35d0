// As pour/heap.cpp, pour/surface.cpp and pour/drain.cpp. Heights are from the floor.
#include "compute/pool.glsl"
#include "rules/pour.glsl"

uniform vec2 floor_origin;
uniform float floor_width;
uniform float heap_cell;
uniform ivec2 heap_grid;
uniform float largest_radius;

// Of the surface.
struct Column {
  uint height;  // in kHeightUnit of a cell
  uint top;     // a float's bits
  int gap;      // the first row of the first gap, counted down from the top of the grid
};
const float kHeightUnit = 4096.0;

struct Hatch {
  float centre;
  float width;
  float open_seconds;
};

WRITE(Column, surface);

int column_of(float x) { return clamp(int(x / heap_cell), 0, heap_grid.x - 1); }
ivec2 heap_cell_of(vec2 at) { return ivec2(column_of(at.x), clamp(int(at.y / heap_cell), 0, heap_grid.y - 1)); }
float height_of(int column) { return float(surface[column].height) * heap_cell / kHeightUnit; }
float top_at(float x) { return min(height_of(column_of(x)), uintBitsToFloat(surface[column_of(x)].top)); }

// Landing grains are sorted into lanes, after the cells. Those of two lanes hardly overlap. The lanes
// shift at each update, or the heap would grow in columns.
uniform int lanes;
int first_lane() { return heap_grid.x * heap_grid.y; }
float lane_width() { return floor_width / float(lanes - 1); }
int lane_of(float x) { return clamp(int(x / lane_width() + hash_unit(tick, 0u)), 0, lanes - 1); }
float middle_of(int lane) { return (float(lane) + 0.5 - hash_unit(tick, 0u)) * lane_width(); }

#if defined(KERNEL_drain) || defined(KERNEL_settle)
WRITE(Hatch, hatch_row);
ONE(Counts, counts);

uniform int hatches;
uniform bool checking_rest;
#endif

#ifdef KERNEL_drain
uniform float limit;
uniform float diameter;

void main() {
  EACH(k);
  float stretch = floor_width / float(hatches);
  float highest = 0.0;
  for (int column = column_of(stretch * float(k)); column <= column_of(stretch * float(k + 1)); ++column)
    highest = max(highest, height_of(column));
  Hatch hatch = hatch_row[k];
  if (highest > limit) {
    if (hatch.open_seconds == 0.0) hatch.centre = stretch * (float(k) + 0.25 + 0.5 * hash_unit(tick, uint(k)));
    hatch.open_seconds += seconds;
    hatch.width = hatch_width(hatch.width, highest - limit, hatch.open_seconds, diameter, stretch, seconds);
  } else {
    hatch = Hatch(hatch.centre, 0.0, max(hatch.open_seconds - kHatchForgetting * seconds, 0.0));
  }
  hatch_row[k] = hatch;
}
#endif

// Spills what drains or has no place, sets the drag of the panes, and measures how far the rest have moved.
#ifdef KERNEL_settle
WRITE(vec4, motion);
WRITE(Body, bodies);
WRITE(Life, lives);
WRITE(Record, records);

uniform bool spilling_all;
uniform bool draining;
uniform float free_coupling;
uniform float diameter;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  if (body.state != kHeapedState) return;
  vec2 at = motion[slot].xy - floor_origin;
  bool spilled = spilling_all || min(min(at.x, at.y), floor_width - at.x) < -0.01 * body.radius;
  for (int k = 0; k < hatches && draining && at.y < kDrainedBelow * largest_radius; ++k)
    spilled = spilled || 2.0 * abs(at.x - hatch_row[k].centre) < hatch_row[k].width;
  if (spilled) {
    bodies[slot] = Body(body.id, kSpilledState, body.radius, 1.0);
    lives[slot].spin = 0.0;
    atomicAdd(counts.heaped, -1);
    atomicAdd(counts.in_air, 1);
    counts.heap_disturbed = 1;
    return;
  }
  if (counts.heap_awake == 0) {
    if (counts.heap_moved == 0u) motion[slot].zw = vec2(0.0);
    return;
  }
  bodies[slot].coupling = at.y < top_at(at.x) ? 1.0 : free_coupling;
  if (lives[slot].spin != kNoSpin) records[slot].angle += lives[slot].spin * seconds / body.radius;
  if (!checking_rest) return;
  float moved = distance(records[slot].anchor, motion[slot].xy) / diameter;
  records[slot].anchor = motion[slot].xy;
  if (moved > kRestingMost) counts.heap_disturbed = 1;
  atomicAdd(counts.heap_moved, uint(min(moved, kRestingMost) * 1024.0 + 0.5));
}
#endif

#ifdef KERNEL_wake_or_sleep
ONE(Counts, counts);

uniform bool checking_rest;
uniform bool waking;

void main() {
  EACH(k);
  if (waking) counts.heap_disturbed = 1;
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
uniform bool takes_poured;

void main() {
  EACH(slot);
  Body body = bodies[slot];
  vec2 at = motion[slot].xy - floor_origin;
  int bin = kNoKey;
  if (body.state == kHeapedState) {
    bin = index_of(heap_cell_of(at), heap_grid);
  } else if (is_in_air(body.state) && body.state != kSpilledState && (takes_poured || !is_poured(body.state)) &&
             motion[slot].w < 0.0 && at.y < min(highest, top_at(at.x) + 3.0 * body.radius) &&
             at.y - motion[slot].w * kLongestBacktrack > top_at(at.x) - 6.0 * body.radius &&
             height_of(column_of(at.x)) <= highest && body.radius <= (1.0 + kOtherSize) * largest_radius) {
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
  vec2 at = motion[order[entry]].xy - floor_origin;
  ivec2 cell = heap_cell_of(at);
  if (body.state != kHeapedState || cell.y >= heap_grid.y - surface[cell.x].gap) return;
  float rise = kPi * pow(body.radius / heap_cell, 2.0) / kSettledPacking;
  for (int side = 0; side < 4; ++side) {
    int column = column_of(at.x + (float(side) / 1.5 - 1.0) * heap_cell);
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
ONE(Counts, counts);
WRITE(vec4, motion);
WRITE(Body, bodies);
WRITE(Life, lives);
WRITE(Record, records);

uniform float hardest;

const int kMostTries = 384;
const int kMostInRow = 24;

bool has_room(vec2 at, float radius) {
  ivec2 cell = heap_cell_of(at);
  for (int row = max(cell.y - 1, 0); row <= min(cell.y + 1, heap_grid.y - 1); ++row) {
    int first = starts[index_of(ivec2(cell.x - 1, row), heap_grid)];
    int last = min(starts[index_of(ivec2(cell.x + 1, row), heap_grid) + 1], first + kMostInRow);
    for (int other = first; other < last; ++other) {
      int slot = order[other];
      if (distance(motion[slot].xy - floor_origin, at) < (1.0 - kLandingOverlap) * (radius + bodies[slot].radius)) return false;
    }
  }
  return true;
}

void main() {
  EACH_OF(entry, sorted.w);
  if (entry < starts[first_lane()]) return;
  int slot = order[entry];
  Body body = bodies[slot];
  vec2 at = motion[slot].xy - floor_origin;
  vec2 velocity = motion[slot].zw;
  int bin = first_lane() + 1 + lane_of(at.x);
  if (entry < starts[bin] || entry >= starts[bin + 1]) return;
  bool alone = starts[bin + 2] - starts[bin - 1] == 1;
  float margin = 0.9 * body.radius;
  float last = at.y + length(velocity) * kLongestBacktrack + (alone ? 0.0 : 2.0 * lane_width());
  at.x = alone ? clamp(at.x, margin, floor_width - margin) : middle_of(lane_of(at.x));
  if (at.x < margin || at.x > floor_width - margin) return;
  at.y = alone ? max(max(top_at(at.x) - 6.0 * body.radius, margin), at.y) : max(top_at(at.x) - 2.0 * largest_radius, 0.9 * largest_radius);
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
  motion[slot] = vec4(floor_origin + at, velocity * min(hardest / length(velocity), 1.0));
  bodies[slot].state = kHeapedState;
  lives[slot].spin = kNoSpin;
  records[slot].anchor = floor_origin + at;
  atomicAdd(counts.heaped, 1);
  atomicAdd(counts.in_air, -1);
  counts.heap_awake = counts.heap_disturbed = 1;
}
#endif
