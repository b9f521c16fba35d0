// The rules of the pour, on either solver. docs/physics.md describes them.

// --- The air ---

CONST float kHeadroom = 2;  // heights above the stage, beyond which a grain rises no further
CONST float kWeightless = 0.5F;  // heights/s²
CONST float kAdrift = 0.05F;     // heights/s
CONST float kSideBounce = 0.4F;
CONST float kFastestFlight = 25;  // heights/s

// The air moves sideways in two waves that travel across each other. These are their phases, in turns.
SHARED vec2 gust_turns(vec2 position, float phase) {
  return vec2(1.9F * position.y + 1.3F * position.x + phase, 3.1F * position.y - 2.3F * position.x - 2.0F * phase);
}

// --- The wall ---

// Random streams, beside the population's.
CONST uint kReachStream = 101U;
CONST uint kDragStream = 102U;
CONST uint kGlanceStream = 103U;
CONST uint kScatterStream = 104U;
CONST uint kLiftStream = 105U;
CONST uint kSpinStream = 106U;

CONST float kSurplus = 0.01F;        // of the wanted number, that may stay
CONST float kFastestRelease = 0.7F;  // heights/s that a grain keeps of the wind's speed
CONST float kDragSpread = 0.5F;
CONST float kScatter = 0.16F;     // heights/s
CONST float kFastestTumble = 14;  // rad/s
CONST float kClodSize = 0.035F;   // heights
CONST float kClodCohesion = 30;   // from which sand falls in clods

// Below this hold the undersides of the picture crumble, at up to this many heights a second.
CONST float kCrumblingHold = 0.85F;
CONST float kFastestCrumbling = 1.2F;
CONST float kUndersideDepth = 0.015F;

// A grain sticks where the shortage is over the first while any are missing, and over the second in any case.
CONST float kSlightShortage = 0;
CONST float kDeepShortage = 0.55F;
CONST float kCaughtSpeed = 0.2F;  // the part of it that is kept

CONST float kGlancing = 0.08F;  // of the poured grains
CONST float kThinnest = 0.94F;  // the density to which the wind may thin the sand to fill a hole
CONST float kGlanceStep = 0.01F;  // heights to each side, over which an edge's slope is found
CONST float kSureReach = 0.6F;    // of the reach: within it, every grain is held

SHARED Id patch_of(vec2 position, float size) { return uint(position.x / size) << 16U | uint(position.y / size); }

// Each grain has its own reach, or they would let go in bands.
SHARED bool left_behind(Id id, float outside, float reach) {
  return outside - kSureReach * reach > 0.8F * reach * hash_unit(id, kReachStream);
}

// Some places crumble far more than others, so that it runs off in trickles. The mean is 1.
SHARED float weakness_at(float x, uint whole_seconds) {
  return 5.0F * pow(hash_unit(patch_of(vec2(x, 0.0F), kUndersideDepth), whole_seconds), 4.0F);
}

struct Departure {
  vec2 velocity;
  float drag;
  float spin;
};

SHARED float either_way(Id key, uint stream) { return 2.0F * hash_unit(key, stream) - 1.0F; }

// Grains that differ in drag disperse as they fall. Those of a clod have the same `key`.
SHARED Departure departure(Id key, vec2 velocity, bool knocked) {
  vec2 kept = knocked ? velocity : velocity / (1.0F + length(velocity) / kFastestRelease);
  Departure leaving = {kept + kScatter * vec2(0.5F * either_way(key, kScatterStream), either_way(key, kLiftStream) - 0.6F),
                       1.0F + kDragSpread * either_way(key, kDragStream), kFastestTumble * either_way(key, kSpinStream)};
  return leaving;
}

// Held sand stands out from the wall, so a few poured grains bounce off its upper edges. `rise` is that of the
// signed distance, across the grain.
SHARED bool glances(Id id) { return hash_unit(id, kGlanceStream) < kGlancing; }
SHARED vec2 glanced(Id id, vec2 velocity, float rise, float contact_damping) {
  float chance = hash_unit(id, kDragStream);
  vec2 normal = normalize(vec2(rise / (2.0F * kGlanceStep) + chance - 0.5F, 0.8F));
  return reflect(velocity, normal) * (exp(-3.0F * contact_damping) * (0.3F + 0.7F * fract(64.0F * chance))) * 0.7F;
}

// Sand settles in wavy beds, which the wind later folds. This is the birthplace that gives it its stratum.
SHARED vec2 bed_at(vec2 position, float drift) {
  return vec2(0.0F, 3.0F * (position.y + drift) + 0.1F * sin(4.0F * position.x + 9.0F * position.y) + 0.4F * position.x);
}

// The part of a cell's shortage that the wind leaves for the pour to fill.
SHARED float hole_in(float cover, float shortage) {
  return clamp(shortage - (1.0F - kThinnest) * cover, 0.0F, kThinnest * cover);
}

// --- The spouts ---

CONST float kLeastShortfall = 0.004F;  // of the wanted number: less is not refilled
CONST float kMostInAir = 2;            // white pictures of sand: without gravity, none would ever leave
CONST float kOversupply = 1.08F;    // some of it misses
CONST float kRefillRate = 14;       // 1/s
CONST float kDensestRefill = 0.6F;  // over packed sand
CONST float kClearShortage = 0.2F;  // less than this is mostly the gaps between grains

// A trickle gathers the sand of spouts up to this many heights apart, until it is as dense as this.
CONST float kWidestGathering = 0.25F;
CONST float kTrickleDensity = 0.45F;
CONST float kTrickleWidth = 0.35F;  // over that of a spout
CONST float kMemorySeconds = 0.25F;
CONST float kLuckSeconds = 1.3F;

CONST float kSpeedScatter = 0.03F;  // over the speed
CONST float kSideScatter = 0.008F;

SHARED float clear_shortage(float shortage) { return max(shortage - kClearShortage, 0.02F * shortage); }

// Of the spouts near each other, the one with the highest pours for all.
SHARED float spout_claim(float recent, float luck, float flowing) { return recent * (0.2F + luck) * (1.0F + 4.0F * flowing); }

// Over that of a spout, for a stream of a density over that of packed sand.
SHARED float stream_width(float density) { return clamp(density * 1.5F, kTrickleWidth, 1.0F); }
SHARED vec2 stream_direction(float across, float chance) {
  return vec2(2.0F * kSideScatter * across, kSpeedScatter * (2.0F * chance - 1.0F) - 1.0F);
}

// --- The heap ---

CONST float kFloorDepth = 3.2F;    // largest radii below the frame, so that grains drain unseen
CONST float kDrainedBelow = 1.5F;  // likewise, above the floor
CONST float kOtherSize = 0.1F;     // grains that differ by more cannot share a heap
CONST float kOverflow = 1.4F;      // over the limit: higher up, sand falls behind the heap

CONST float kHardestLanding = 0.2F;        // over the speed of sound in the heap
CONST float kLongestBacktrack = 1.F / 30;  // seconds
CONST float kPaneDrag = 5;                 // 1/s, for a friction of 1
CONST float kHeapTopSpeed = 8;             // heights/s

// It sleeps when, in so many seconds, its grains move less than this on average and at most, in diameters.
CONST float kRestSeconds = 0.25F;
CONST float kRestingMean = 0.01F;
CONST float kRestingMost = 0.5F;

CONST float kLandingOverlap = 0.12F;  // over the sum of the radii
CONST int kBridgedCells = 2;
CONST float kSettledPacking = 0.76F;

CONST float kHatchSpacing = 0.44F;   // heights
CONST float kNarrowestHatch = 5;     // diameters: a narrower one would jam
CONST float kWidthPerExcess = 1.6F;  // heights of width for each height over the limit
CONST float kHatchSpeed = 0.4F;      // heights/s at which it widens
CONST float kUnjamming = 0.02F;      // likewise, for as long as the heap stays too high
CONST float kHatchForgetting = 4;     // how much faster than it counts the time that it was open

// For a hatch in a `stretch` of floor where the heap is too high by `excess`.
SHARED float hatch_width(float width, float excess, float open_seconds, float diameter, float stretch, float seconds) {
  float narrowest = kNarrowestHatch * diameter;
  float wanted = narrowest + kWidthPerExcess * excess + kUnjamming * open_seconds;
  return min(min(max(width, narrowest) + kHatchSpeed * seconds, wanted), 1.5F * stretch);
}
