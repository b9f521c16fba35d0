// The rules of the pour, on either solver. docs/physics.md describes them. It needs `AirGrain`.

// What the rules know of the parameters, the frame and the time. pour/pour.cpp sets it.
UNIFORM_STRUCT Pouring {
  vec2 box;
  vec2 stage_min;
  vec2 stage_max;
  vec2 floor_origin;  // its left end
  float seconds;      // of this update
  uint tick;          // differs for each
  uint whole_seconds;
  int pouring;  // 0 while the last loose sand falls out
  float mean_radius;
  float size_spread;

  float gravity;
  float air_drag;
  float turbulence;
  float gust_phase;

  float grains;     // that a white picture holds
  float reach;      // heights outside the shape, to which it holds them
  float crumbling;  // the mean chance that a grain of an underside falls
  float contact_damping;
  float bed_drift;
  int clods;

  int spouts;
  float speed;
  float packed_flow;  // the grains of a spout's stream that enter in this update, if it is packed
  float most_in_air;
  float stratum;  // the height of birthplace that tints what is poured
  uint luck_turn;
  float luck_phase;

  int has_floor;
  int hatches;
  float floor_width;
  float highest_heap;   // under any picture
  float heap_diameter;  // the mean
  float heap_largest_radius;
  float heap_cell;        // no grain in it is wider
  float hardest_landing;  // a faster one would drive its grains through each other
};

SHARED float full_radius(REF(Pouring) pour, float size) { return pour.mean_radius * (1.0F + pour.size_spread * size); }

// --- The air ---

CONST float kHeadroom = 2;       // heights above the stage, beyond which a grain rises no further
CONST float kWeightless = 0.5F;  // heights/s²
CONST float kAdrift = 0.05F;     // heights/s
CONST float kSideBounce = 0.4F;
CONST float kFastestFlight = 25;  // heights/s

// The air moves sideways in two sine waves that travel across each other. These are their phases, in turns.
SHARED vec2 gust_turns(REF(Pouring) pour, vec2 at) {
  return vec2(1.9F * at.y + 1.3F * at.x + pour.gust_phase, 3.1F * at.y - 2.3F * at.x - 2.0F * pour.gust_phase);
}

// `waves` are the sines of those.
SHARED void fly_grain(REF(Pouring) pour, vec2 waves, INOUT(AirGrain) grain) {
  vec2 before = grain.velocity;
  vec2 gusts = pour.turbulence / 2.0F * waves;
  float kept = 1.0F / (1.0F + pour.air_drag * pour.seconds * grain.drag);
  grain.velocity.x = mix(gusts.x + gusts.y, before.x, kept);
  // A poured stream takes its air down with it.
  grain.velocity.y = max((before.y - pour.gravity * pour.seconds) * (is_poured(grain.state) ? 1.0F : kept), -kFastestFlight);
  grain.position += (before + grain.velocity) * (pour.seconds / 2.0F);
  grain.angle += grain.spin * pour.seconds;
  grain.age = older(grain.age, pour.seconds);
  if (grain.position.y > pour.stage_max.y + kHeadroom) grain.velocity.y = min(grain.velocity.y, 0.0F);
  // Or the air would fill with grains that nothing takes.
  if (grain.state == kKnockedState && pour.gravity < kWeightless && abs(grain.velocity.y) < kAdrift) grain.state = kLetGoState;
  float within = clamp(grain.position.x, pour.stage_min.x, pour.stage_max.x);
  if (within == grain.position.x) return;
  grain.velocity.x = (within > grain.position.x ? kSideBounce : -kSideBounce) * abs(grain.velocity.x);
  grain.position.x = within;
}

// Where the picture is cropped, a grain that it may yet catch lasts until it is below the picture too.
SHARED bool has_left(REF(Pouring) pour, REF(AirGrain) grain) {
  return grain.position.y + grain.radius < (can_be_caught(grain.state) ? min(pour.stage_min.y, 0.0F) : pour.stage_min.y);
}

SHARED float radius_in_air(REF(Pouring) pour, REF(AirGrain) grain) {
  return pour.pouring != 0 && grain.state != kSpilledState ? full_radius(pour, grain.size) : grain.radius;
}

// --- The held sand. Its trade with the air is in trade.glsl ---

CONST float kUndersideDepth = 0.015F;
CONST float kThinnest = 0.94F;  // the density to which the wind may thin the sand to fill a hole

// The part of a cell's shortage that the wind leaves for the pour to fill.
SHARED float hole_in(float cover, float shortage) {
  return clamp(shortage - (1.0F - kThinnest) * cover, 0.0F, kThinnest * cover);
}

// --- The spouts ---

CONST int kMostSpouts = 256;  // on the GPU they share one group

CONST float kLeastShortfall = 0.004F;  // of the wanted number: less is not refilled
CONST float kRefillRate = 14;          // 1/s
CONST float kDensestRefill = 0.6F;     // over packed sand
CONST float kClearShortage = 0.2F;     // less than this is mostly the gaps between grains

// A trickle gathers the sand of spouts up to this many heights apart, until it is as dense as this.
CONST float kWidestGathering = 0.25F;
CONST float kTrickleDensity = 0.45F;
CONST float kTrickleWidth = 0.35F;  // over that of a spout
CONST float kMemorySeconds = 0.25F;

CONST float kSpeedScatter = 0.03F;  // over the speed
CONST float kSideScatter = 0.008F;

SHARED int spout_above(REF(Pouring) pour, float x) { return clamp(int(x / pour.box.x * float(pour.spouts)), 0, pour.spouts - 1); }
SHARED float clear_shortage(float shortage) { return max(shortage - kClearShortage, 0.02F * shortage); }
SHARED bool needs_refill(float shortfall, float wanted) { return shortfall > max(kLeastShortfall * wanted, 1.0F); }
SHARED float refill_now(REF(Pouring) pour, float shortfall) { return shortfall * (1.0F - exp(-kRefillRate * pour.seconds)); }

// Of the spouts near each other, the one with the highest claim pours for all. `recent` is its orders, smoothed
// over time; `flowing` is 1 while it pours, and then falls; `chance` is always the same for one spout.
SHARED float spout_claim(REF(Pouring) pour, int spout, float ordered, float chance, INOUT(float) recent, INOUT(float) flowing) {
  float kept = exp(-pour.seconds / kMemorySeconds);
  recent = mix(ordered, recent, kept);
  flowing *= kept;
  float luck = hash_unit(pour.luck_turn + uint(pour.luck_phase + chance), uint(spout));
  return recent * (0.2F + luck) * (1.0F + 4.0F * flowing);
}

// What one spout pours in an update.
struct Stream {
  int spout;
  int count;     // of whole grains
  float amount;  // that was ordered
  float ahead;   // the part of that which is for coming frames
};

// `chances` are the grain's from kAcrossStream, kUpStream and kOrderStream.
SHARED vec2 birthplace_in_stream(REF(Pouring) pour, REF(Stream) stream, vec3 chances) {
  float width = clamp(stream.amount / pour.packed_flow * 1.5F, kTrickleWidth, 1.0F);
  return vec2(pour.box.x / float(pour.spouts) * (float(stream.spout) + 0.5F + width * (chances.x - 0.5F)), pour.stratum);
}

// The grains of a stream cross the top one after another during the update, and this is the one at `place`.
SHARED void launch(REF(Pouring) pour, REF(Stream) stream, int place, vec3 chances, INOUT(AirGrain) grain) {
  float above = (float(place) + chances.y) / float(stream.count);
  grain.radius = full_radius(pour, grain.size);
  grain.position = vec2(birthplace_in_stream(pour, stream, chances).x,
                        pour.stage_max.y + 2.0F * grain.radius + above * pour.speed * pour.seconds);
  grain.velocity = pour.speed * vec2(2.0F * kSideScatter * (chances.x - 0.5F), kSpeedScatter * (2.0F * chances.z - 1.0F) - 1.0F);
  grain.state = fract(64.0F * chances.z) * stream.amount < stream.ahead ? kAheadState : kRefillState;
}

// --- The heap. Places are from the floor's origin ---

CONST float kOtherSize = 0.1F;             // grains that differ by more cannot share a heap
CONST float kLongestBacktrack = 1.F / 30;  // seconds
CONST float kLandingOverlap = 0.12F;       // over the sum of the radii
CONST float kLandingMargin = 0.9F;         // radii, to the floor and the sides
CONST int kBridgedCells = 2;
CONST float kSettledPacking = 0.76F;

// It sleeps when, in so many seconds, its grains move less than this on average and at most, in diameters.
CONST float kRestSeconds = 0.25F;
CONST float kRestingMean = 0.01F;
CONST float kRestingMost = 0.5F;

SHARED bool has_place(REF(Pouring) pour, vec2 at, float radius) {
  return pour.has_floor != 0 && min(min(at.x, at.y), pour.floor_width - at.x) >= radius / 2.0F && 2.0F * radius <= pour.heap_cell;
}

SHARED bool may_land(REF(Pouring) pour, REF(AirGrain) grain, float highest) {
  // Where the picture is cropped, part of it lies below the floor.
  bool passing = !is_in_air(grain.state) || grain.state == kSpilledState || (is_poured(grain.state) && pour.stage_min.y > 0.0F);
  return !passing && grain.position.y - pour.floor_origin.y < highest && grain.velocity.y < 0.0F &&
         grain.radius <= (1.0F + kOtherSize) * pour.heap_largest_radius;
}

// A grain lands between these heights, where the heap reaches to `top`.
SHARED float highest_landing(float top, float radius) { return top + 3.0F * radius; }
SHARED float lowest_landing(float top, float radius) { return max(kLandingMargin * radius, top - 6.0F * radius); }
SHARED vec2 landing_velocity(REF(Pouring) pour, vec2 velocity) { return velocity * min(pour.hardest_landing / length(velocity), 1.0F); }

// Hatches in the floor open under a heap that is too high. Between them the sand stands at its angle of repose,
// as dunes. There is one in each equal stretch of the floor.
struct Hatch {
  float centre;
  float width;
  float open_seconds;  // lately
};

CONST int kMostHatches = 64;
CONST float kDrainedBelow = 1.5F;    // largest radii above the floor
CONST float kNarrowestHatch = 5;     // diameters: a narrower one would jam
CONST float kWidthPerExcess = 1.6F;  // heights of width for each height over the limit
CONST float kHatchSpeed = 0.4F;      // heights/s at which it widens
CONST float kUnjamming = 0.02F;      // likewise, for as long as the heap stays too high
CONST float kHatchForgetting = 4;    // how much faster than it counts the time that it was open

SHARED float hatch_stretch(REF(Pouring) pour) { return pour.floor_width / float(pour.hatches); }

// The heap in its stretch is too high by `excess`. `chance` places a hatch that opens anew.
SHARED void move_hatch(REF(Pouring) pour, int index, float excess, float chance, INOUT(Hatch) hatch) {
  if (excess <= 0.0F) {
    hatch.width = 0.0F;
    hatch.open_seconds = max(hatch.open_seconds - kHatchForgetting * pour.seconds, 0.0F);
    return;
  }
  float stretch = hatch_stretch(pour);
  if (hatch.open_seconds == 0.0F) hatch.centre = stretch * float(index) + stretch * (0.25F + 0.5F * chance);
  hatch.open_seconds += pour.seconds;
  float narrowest = kNarrowestHatch * pour.heap_diameter;
  float wanted = narrowest + kWidthPerExcess * excess + kUnjamming * hatch.open_seconds;
  hatch.width = min(min(max(hatch.width, narrowest) + kHatchSpeed * pour.seconds, wanted), 1.5F * stretch);
}

SHARED bool on_floor(REF(Pouring) pour, vec2 at) { return pour.gravity > 0.0F && at.y < kDrainedBelow * pour.heap_largest_radius; }
SHARED bool over_hatch(REF(Hatch) hatch, vec2 at) { return 2.0F * abs(at.x - hatch.centre) < hatch.width; }
