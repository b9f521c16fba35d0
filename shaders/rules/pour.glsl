// The rules of the pour, on either solver. docs/physics.md describes them. It needs `AirGrain` and sweep.glsl.

// What the rules know of the parameters, the frame and the time. pour/pour.cpp sets it.
UNIFORM_STRUCT Pouring {
  Sweep sweep;
  vec2 box;
  vec2 stage_min;
  vec2 stage_max;
  vec2 floor_origin;  // its left end
  vec2 fraying;       // how far in from the sides, and from the top and bottom, the picture crumbles
  float seconds;      // of this update
  uint tick;          // differs for each
  uint whole_seconds;
  int pouring;  // 0 while the last loose sand falls out
  int moving;   // 0 while the picture is still
  int dyes;     // then each grain that is poured ahead has a height to stop at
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
  float flow_time;

  int has_floor;
  int columns;
  float floor_width;
  float floor_depth;    // below the frame
  float highest_heap;   // under any picture
  float heap_diameter;  // the mean
  float heap_largest_radius;
  float heap_cell;        // no grain in it is wider
  float hardest_landing;  // a faster one would drive its grains through each other
  float landing_share;    // of the sand that the picture drops

  int dunes;
  int feeding;  // whether sand is poured onto those that are low
  float dune_height;
  float dune_gain;    // they may be so many times as high, while they hide nothing
  uint dune_colour;   // of what is poured onto them, if it is dyed
  int sticky;         // such grains would stand in towers under a trickle
  int freezes;
  float thaw_centre;  // along the floor
  float thaw_reach;   // negative for none
};

// What dye.glsl knows of a step, and of its horizon.
UNIFORM_STRUCT Dyeing {
  vec2 pixels_per_height;
  float seconds;
  float skipped;  // seconds of the video before this step, which no step covered
  float lead;
  float head_start;  // of the sand that falls, over that which takes its place
  int afresh;
  int settled;  // the picture has long been still, so that only holes are filled, and it comes to rest
  int pouring;  // 0 if the picture is not to be made good
};

SHARED float fall_seconds(float speed, float gravity, float drop) {
  return 2.0F * drop / (speed + sqrt(speed * speed + 2.0F * gravity * max(drop, 0.0F)));
}

SHARED bool is_in_box(REF(Pouring) pour, vec2 at) { return is_within(at, vec2(0.0F), pour.box); }
SHARED float full_radius(REF(Pouring) pour, float size) { return pour.mean_radius * (1.0F + pour.size_spread * size); }

// --- The air ---

CONST float kHeadroom = 2;       // heights above the stage, beyond which a grain rises no further
CONST float kWeightless = 0.5F;  // heights/s²
CONST float kAdrift = 0.05F;     // heights/s
CONST float kSideBounce = 0.4F;
CONST float kFastestFlight = 25;  // heights/s

SHARED bool is_aimed(REF(Pouring) pour, int state) { return pour.dyes != 0 && state == kAheadState; }

// The air moves sideways in two sine waves that travel across each other. These are their phases, in turns.
SHARED vec2 gust_turns(REF(Pouring) pour, vec2 at) {
  return vec2(1.9F * at.y + 1.3F * at.x + pour.gust_phase, 3.1F * at.y - 2.3F * at.x - 2.0F * pour.gust_phase);
}

// Returns whether a closing's wind or its blade has the grain. Sand in the ridge stays young, and so is drawn as a body.
SHARED bool drive_out(REF(Pouring) pour, INOUT(AirGrain) grain) {
  if (pour.sweep.kind < kBlowSweep || (is_poured(grain.state) && pour.sweep.replenishes != 0)) return false;
  if (pour.sweep.kind == kBlowSweep) {
    grain.velocity = blown(pour.sweep, pour.seconds, grain.position, grain.velocity, grain.drag);
    grain.age = older(grain.age, pour.seconds);
  } else {
    if (grain.state != kSpilledState && !is_swept(pour.sweep, grain.position)) return false;
    grain.velocity = pushed(pour.sweep, pour.seconds, grain.id, grain.position, lag_in_ridge(pour.sweep, grain.id, grain.position));
    grain.age = 0.0F;
  }
  grain.position += grain.velocity * pour.seconds;
  grain.angle += grain.spin * length(grain.velocity) * pour.seconds;
  grain.state = kSpilledState;
  return true;
}

// `waves` are the sines of the gusts' turns.
SHARED void fly_grain(REF(Pouring) pour, vec2 waves, INOUT(AirGrain) grain) {
  if (drive_out(pour, grain)) return;
  vec2 before = grain.velocity;
  vec2 gusts = pour.turbulence / 2.0F * waves;
  float kept = 1.0F / (1.0F + pour.air_drag * pour.seconds * grain.drag);
  if (!is_aimed(pour, grain.state)) grain.velocity.x = mix(gusts.x + gusts.y, before.x, kept);
  // A poured stream takes its air down with it.
  grain.velocity.y = max((before.y - pour.gravity * pour.seconds) * (is_poured(grain.state) ? 1.0F : kept), -kFastestFlight);
  grain.position += (before + grain.velocity) * (pour.seconds / 2.0F);
  if (is_aimed(pour, grain.state)) grain.position.y = max(grain.position.y, grain.aim);
  grain.angle += grain.spin * pour.seconds;
  grain.age = older(grain.age, pour.seconds);
  if (grain.position.y > pour.stage_max.y + kHeadroom) grain.velocity.y = min(grain.velocity.y, 0.0F);
  // Or the air would fill with grains that nothing takes.
  if (grain.state == kKnockedState && pour.gravity < kWeightless && abs(grain.velocity.y) < kAdrift) grain.state = kLetGoState;
  float within = clamp(grain.position.x, pour.stage_min.x, pour.stage_max.x);
  if (within == grain.position.x || (pour.sweep.kind != kNoSweep && grain.state == kSpilledState)) return;
  grain.velocity.x = (within > grain.position.x ? kSideBounce : -kSideBounce) * abs(grain.velocity.x);
  grain.position.x = within;
}

// Where the picture is cropped, a grain that it may yet catch lasts until it is below the picture too.
SHARED bool has_left(REF(Pouring) pour, REF(AirGrain) grain) {
  if (pour.sweep.kind != kNoSweep && grain.position.x > pour.stage_max.x + kSweptMargin) return true;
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

CONST int kMostSpouts = 192;  // on the GPU they share one group with those of the dunes

CONST float kLeastShortfall = 0.004F;  // of the wanted number: less is not refilled
CONST float kRefillRate = 14;          // 1/s
CONST float kDensestRefill = 0.6F;     // over packed sand
CONST float kClearShortage = 0.2F;     // less than this is mostly the gaps between grains

// A trickle gathers the sand of at least so many spouts, up to this many heights apart, until it is as dense as this.
// Trickles that stood closer would look like a comb.
CONST int kNarrowestGathering = 8;
CONST float kWidestGathering = 0.25F;
CONST float kTrickleDensity = 0.75F;
CONST float kTrickleWidth = 0.25F;  // over that of a spout
CONST float kMemorySeconds = 0.25F;

// Over the speed.
CONST float kSpeedScatter = 0.025F;
CONST float kSideScatter = 0.008F;
CONST float kSurging = 0.07F;
CONST float kStraggling = 0.25F;

SHARED float spout_width(REF(Pouring) pour) { return pour.box.x / float(pour.spouts); }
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
  float centre;
  float reach;   // to each side
  float veiled;  // the share of its sand that spreads over a whole dune instead
  float amount;  // of grains
  float ahead;   // the part of that which is for coming frames
  int state;     // of the rest
};

// Spouts that have not `gathered` their neighbours' sand overlap, and so pour one sheet.
SHARED Stream spout_stream(REF(Pouring) pour, int spout, bool gathered, float ahead, float refill) {
  float reach = gathered ? max(0.8F * (ahead + refill) / pour.packed_flow, kTrickleWidth) : 1.0F;
  Stream stream = {spout_width(pour) * (float(spout) + 0.5F), spout_width(pour) * reach, 0.0F, ahead + refill, ahead, kRefillState};
  return stream;
}

// `chances` are the grain's from kAcrossStream, kUpStream and kOrderStream. The sheet has folds, which drift.
SHARED vec2 birthplace_in_stream(REF(Pouring) pour, REF(Stream) stream, vec3 chances) {
  float reach = chances.z < stream.veiled ? pour.floor_width / float(pour.dunes) : stream.reach;
  float x = stream.centre + reach * (chances.x + fract(256.0F * chances.x) - 1.0F);
  x += 0.012F * value_noise(vec2(19.0F * x, 1.1F * pour.flow_time)) + 0.0035F * value_noise(vec2(71.0F * x, 2.7F * pour.flow_time));
  vec2 ends = stream.state == kRefillState ? vec2(0.0F, pour.box.x) : vec2(pour.stage_min.x, pour.stage_max.x);
  return vec2(ends.y - abs(ends.y - ends.x - abs(x - ends.x)), pour.stratum);
}

// The `count` grains of a stream cross the top one after another during the update, and this is the one at `place`.
// Surges bunch them as they fall, and a few straggle, so that no stream ends square.
SHARED void launch(REF(Pouring) pour, REF(Stream) stream, float x, int place, int count, vec3 chances, INOUT(AirGrain) grain) {
  float delay = (float(place) + chances.y) / float(count) * pour.seconds;
  float surge = value_noise(vec2(37.0F * x, 17.0F * (pour.flow_time + delay)));
  float straggling = pow(fract(256.0F * chances.y), 7.0F);
  float speed = 1.0F + kSpeedScatter * (2.0F * chances.z - 1.0F) + kSurging * surge + kStraggling * (0.125F - straggling);
  float aside = (kSideScatter + 0.06F * straggling) * (2.0F * fract(256.0F * chances.x) - 1.0F);
  grain.radius = full_radius(pour, grain.size);
  grain.colour = pour.dune_colour;
  grain.age = pour.dyes != 0 ? 1.0F : 0.0F;  // or it would be drawn as a clod
  grain.position = vec2(x, pour.stage_max.y + 2.0F * grain.radius + delay * pour.speed);
  grain.velocity = pour.speed * vec2(aside, -speed);
  grain.state = fract(64.0F * chances.z) * stream.amount < stream.ahead ? kAheadState : stream.state;
}
