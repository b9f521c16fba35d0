// A row of spouts above the frame, and after them those that feed the dunes.
#include "compute/pool.glsl"
#include "compute/air.glsl"
#include "compute/fields.glsl"

struct Spout {
  float recent;
  float flowing;
  int on_the_way;  // refills

  // What it pours in this update.
  int first;
  Stream stream;
};

const int kAllSpouts = kMostSpouts + kMostDunes;

layout(std430) restrict buffer spout_row_block {
  ivec4 births;  // from dispatch_for
  Spout spout_row[];
};
ONE(Counts, counts);
GIVEN(Pouring, pour);

#ifdef KERNEL_count_refills
READ(vec4, motion);
READ(Body, bodies);

void main() {
  EACH(slot);
  if (bodies[slot].state != kRefillState || motion[slot].y < 0.0) return;
  atomicAdd(spout_row[spout_above(pour, motion[slot].x)].on_the_way, 1);
}
#endif

// One group, with an invocation for each spout.
#ifdef KERNEL_order
READ(float, ordered_ahead);
ONE(Sums, sums);
layout(std430) restrict readonly buffer range_block {
  Bed bed;
  HeapColumn range[];
};

shared vec4 values[kAllSpouts];

// The sum over some spouts, in x and y; in z, the number of the one with the highest z.
vec3 over(vec3 own, int first, int last) {
  values[gl_LocalInvocationID.x] = vec4(own, 0.0);
  barrier();
  vec2 sum = vec2(0.0);
  int best = first;
  for (int k = first; k < last; ++k) {
    sum += values[k].xy;
    if (values[k].z > values[best].z) best = k;
  }
  barrier();
  return vec3(sum, float(best));
}

float refill_of(int here, Counts now, int on_the_way) {
  float shortfall = float(now.wanted - now.held);
  float owed = max(float(sums.columns[here]), 0.0);
  vec3 totals = over(vec3(owed, float(on_the_way), 0.0), 0, pour.spouts);
  owed = max(owed * shortfall / max(totals.x, 1e-6) - float(on_the_way), 0.0);
  float share = owed / max(over(vec3(owed, 0.0, 0.0), 0, pour.spouts).x, 1e-6);
  if (pour.dyes != 0 || !needs_refill(shortfall, float(now.wanted))) return 0.0;
  return min(share * refill_now(pour, max(shortfall - totals.y, 0.0)), kDensestRefill * pour.packed_flow);
}

void main() {
  int here = item_index();
  Counts now = counts;
  Spout spout = spout_row[here];
  vec2 orders = vec2(ordered_ahead[min(here, pour.spouts - 1)], refill_of(here, now, spout.on_the_way));

  float claim = spout_claim(pour, here, orders.x + orders.y, random(uint(here), kUpStream), spout.recent, spout.flowing);
  bool gathered = false;
  for (int width = kNarrowestGathering; width <= int(kWidestGathering / box.x * float(pour.spouts)); width *= 2) {
    int first = here / width * width;
    vec3 total = over(vec3(orders, claim), first, min(first + width, pour.spouts));
    if (total.x + total.y <= kTrickleDensity * pour.packed_flow) {
      orders = here == int(total.z) ? total.xy : vec2(0.0);
      gathered = true;
    }
  }

  int dune = max(here - pour.spouts, 0);
  vec2 heights = vec2(0.0);
  for (int k = first_column_of(pour, dune); k < first_column_of(pour, dune + 1); ++k) heights += vec2(range[k].surface, range[k].crest);
  spout.stream = here < pour.spouts ? spout_stream(pour, here, gathered, orders.x, orders.y) : dune_stream(pour, bed, dune, heights);
  int used = pour.spouts + pour.dunes;
  float amount = here < used && float(now.in_air) <= pour.most_in_air ? spout.stream.amount : 0.0;

  // What the pool has no room for is not poured.
  float total = over(vec3(amount, 0.0, 0.0), 0, used).x;
  float room = min(max(float(now.free_slots - used), 0.0) / max(total, 1e-6), 1.0);
  int count = int(amount * room + 0.999 * hash_unit(tick, uint(here)));
  if (count > 0) spout.flowing = 1.0;
  spout.first = int(over(vec3(float(count), 0.0, 0.0), 0, min(here, used)).x);
  spout.on_the_way = 0;
  spout_row[here] = spout;
  if (here != kAllSpouts - 1) return;
  int born = spout.first + count;
  births = dispatch_for(born);
  counts.in_air += born;
  counts.came_in += uint(born);
  TAKE_SLOTS(born);
}
#endif

#ifdef KERNEL_pour
READ(int, free_slots);
WRITE(vec4, motion);
WRITE(Body, bodies);
WRITE(Life, lives);
WRITE(Record, records);

void main() {
  EACH_OF(birth, births.w);
  int column = 0;
  for (int stride = kAllSpouts / 2; stride > 0; stride /= 2) column += spout_row[column + stride].first <= birth ? stride : 0;
  Spout spout = spout_row[column];
  int count = (column + 1 < kAllSpouts ? spout_row[column + 1].first : births.w) - spout.first;
  uint id = counts.next_id - uint(births.w - birth);
  int slot = free_slots[counts.free_slots + births.w - 1 - birth];

  vec3 chances = vec3(random(id, kAcrossStream), random(id, kUpStream), random(id, kOrderStream));
  AirGrain grain = grain_of(Body(id, kAheadState, 0.0, 1.0), vec4(0.0));
  vec2 birthplace = birthplace_in_stream(pour, spout.stream, chances);
  launch(pour, spout.stream, birthplace.x, birth - spout.first, count, chances, grain);
  Record record = new_record(id, birthplace);
  record.start_position = grain.position;
  record.start_radius = grain.radius;
  record.colour = grain.colour;
  records[slot] = record;
  motion[slot] = motion_of(grain);
  bodies[slot] = body_of(grain);
  lives[slot] = Life(1.0, 1.0, 0.0, 0.0, grain.age);
}
#endif
