// The rules of the heap, on either solver. It needs pour.glsl. Places are from the floor's origin.

CONST float kOtherSize = 0.1F;  // grains that differ by more cannot share a heap

// It sleeps when, in so many seconds, its grains move less than this on average and at most, in diameters.
CONST float kRestSeconds = 0.25F;
CONST float kRestingMean = 0.01F;
CONST float kRestingMost = 0.5F;

SHARED bool has_place(REF(Pouring) pour, vec2 at, float radius) {
  return pour.has_floor != 0 && min(at.x, pour.floor_width - at.x) >= radius / 2.0F && at.y >= 0.0F && 2.0F * radius <= pour.heap_cell;
}

// One of the strips that the floor is divided into. All zeros is a column that has just thawed.
struct HeapColumn {
  float surface;  // where its sand would end, if it lay packed
  float crest;    // sand lands only while the surface is lower
  float frost;    // nothing is frozen above this, less kThawMargin
  float pinned_below;
  float buried_below;
  int weight;  // of the sand near the surface, in kHeightUnit of a cell's height
};

// The heap as a whole.
struct Bed {
  float sunk;     // in all
  float sinking;  // in this update
  float mean_crest;  // above the frame's bottom

  // Gathered from the columns, in kHeightUnit of a height.
  int total_surface;
  int total_crest;
  int most_excess;
};

CONST float kHeightUnit = 4096;

SHARED float column_width(REF(Pouring) pour) { return pour.floor_width / float(pour.columns); }
SHARED int column_of(REF(Pouring) pour, float x) { return clamp(int(x / column_width(pour)), 0, pour.columns - 1); }

// --- The range. Its dunes wander, grow and wane as the bed sinks ---

CONST int kMostDunes = 64;
CONST float kWindwardSlope = 0.44F;
CONST float kLeeSlope = 0.58F;

// Over the dunes' height.
CONST float kMeanPeak = 0.95F;
CONST float kPeakSpread = 0.4F;
CONST float kLowestSaddle = 0.38F;
CONST float kHighestPeak = 1.45F;
CONST float kMostOverCrest = 0.5F;

// The mean surface over the mean crest.
CONST float kFull = 0.85F;
CONST float kLow = 0.7F;

CONST float kSlowestSinking = 0.006F;  // heights/s
CONST float kFastestSinking = 0.4F;
CONST float kSinkingRate = 1.5F;      // 1/s
CONST float kUrgentExcess = 0.04F;    // heights, at which that rate has doubled
CONST float kFeedingSeconds = 0.8F;  // in which a stream would pour what its dune lacks

// Its height is above the frame's bottom.
SHARED vec2 peak_of_dune(REF(Pouring) pour, REF(Bed) bed, int dune) {
  float passed = bed.sunk / pour.dune_height;
  float shift = value_noise(vec2(float(dune + kMostDunes), 0.07F * passed));
  float growth = sin(2.3F * float(dune) + 0.45F * passed + 1.5F * value_noise(vec2(float(dune + 3 * kMostDunes), 0.2F * passed)));
  return vec2(pour.floor_width / float(pour.dunes) * (float(dune) + 0.5F + 0.4F * shift), pour.dune_height * (kMeanPeak + kPeakSpread * growth));
}

SHARED float crest_at(REF(Pouring) pour, REF(Bed) bed, float x) {
  int nearest = int(x / pour.floor_width * float(pour.dunes));
  float crest = kLowestSaddle * pour.dune_height;
  for (int dune = nearest - 1; dune <= nearest + 1; ++dune) {
    vec2 peak = peak_of_dune(pour, bed, dune);
    crest = max(crest, peak.y - max(kWindwardSlope * (peak.x - x), kLeeSlope * (x - peak.x)));
  }
  return pour.floor_depth + pour.dune_gain * crest;
}

SHARED int first_column_of(REF(Pouring) pour, int dune) { return min(dune, pour.dunes) * pour.columns / pour.dunes; }

// What is poured onto a dune that the picture's sand has not built. `sums` are of the surfaces and the crests of its
// columns. None is fed so high that a level bed would sink, since smooth grains lie level.
SHARED Stream dune_stream(REF(Pouring) pour, REF(Bed) bed, int dune, vec2 sums) {
  vec2 means = sums / float(max(first_column_of(pour, dune + 1) - first_column_of(pour, dune), 1)) - pour.floor_depth;
  float wanted = kLow * min(means.y, 1.15F * bed.mean_crest) / pour.dune_gain;
  float stretch = pour.floor_width / float(pour.dunes);
  float depth = pour.feeding != 0 && means.x < wanted ? wanted - means.x + 0.1F * pour.dune_height : 0.0F;
  float x = pour.floor_origin.x + peak_of_dune(pour, bed, dune).x + 0.1F * stretch * value_noise(vec2(float(dune), 0.5F * pour.flow_time));
  float amount = depth * stretch * pour.grains / pour.box.x * pour.seconds / kFeedingSeconds;
  // A veil covers the floor, and a trickle builds the peak.
  float veiled = pour.sticky != 0 ? 1.0F : mix(0.8F, 0.3F, clamp(means.x / (0.5F * wanted), 0.0F, 1.0F));
  Stream stream = {x, kTrickleWidth * spout_width(pour), veiled, amount, 0.0F, kKnockedState};
  return stream;
}

// By how much a column is too high, even for a bed that is not full.
SHARED float excess_height(REF(Pouring) pour, REF(HeapColumn) column) {
  float height = pour.dune_gain * pour.dune_height;
  return column.surface - pour.heap_diameter - min(column.crest + kMostOverCrest * height, pour.floor_depth + kHighestPeak * height);
}

// After the columns are surveyed. The bed sinks by its mean: by its peaks alone, it would leave the saddles bare.
SHARED void sink_bed(REF(Pouring) pour, INOUT(Bed) bed) {
  float mean = float(bed.total_surface) / kHeightUnit / float(pour.columns) - pour.floor_depth;
  bed.mean_crest = float(bed.total_crest) / kHeightUnit / float(pour.columns) - pour.floor_depth;
  float excess = max(mean - kFull * bed.mean_crest, float(bed.most_excess) / kHeightUnit);
  float speed = min(kSlowestSinking + kSinkingRate * excess * (1.0F + excess / kUrgentExcess), kFastestSinking);
  bed.sinking = excess > 0.0F && pour.gravity > 0.0F ? speed * pour.seconds : 0.0F;
  if (pour.sweep.kind == kFallSweep && pour.sweep.playing != 0)
    bed.sinking = 2.0F * pour.highest_heap * pour.sweep.time / pow(pour.sweep.releasing + 0.5F * pour.sweep.flight, 2.0F) * pour.seconds;
  bed.sunk = 256.0F * fract((bed.sunk + bed.sinking) / 256.0F);
  bed.total_surface = 0;
  bed.total_crest = 0;
  bed.most_excess = 0;
}

// --- The frozen bed. Only the skin flows, on grains that are pinned; those below them are buried, and cost nothing ---

// In diameters, from the nearest part of the surface.
CONST float kSkinDepth = 3.2F;
CONST float kBurialDepth = 5.3F;
CONST int kBurialColumns = 4;

CONST float kSettledPacking = 0.79F;
CONST float kPinnedCoupling = 1e14F;  // the drag holds it still

CONST float kFreezingSpeed = 0.3F;  // heights/s at which a thawed bed freezes again, from below
CONST float kThawMargin = 0.25F;    // so that it has time to settle first

// Only sand near the last surface is weighed, so neither the deep bed nor grains that fly far above it matter.
SHARED float weighed_from(REF(Pouring) pour, float surface) { return max(surface - kSkinDepth * pour.heap_diameter, 0.0F); }

// A grain counts in the columns of four `part`s of itself.
CONST int kWeighedParts = 4;
SHARED int column_of_part(REF(Pouring) pour, float x, int part) { return column_of(pour, x + (float(part) / 1.5F - 1.0F) * column_width(pour)); }

SHARED int weight_of_part(REF(Pouring) pour, float surface, float height, float radius) {
  float from = weighed_from(pour, surface);
  float above = (height - from) / pour.heap_diameter;
  float within = clamp(min(above + 0.5F, 2.0F * kSkinDepth - above), 0.0F, 1.0F);
  float rise = 3.1416F * radius * radius / (kSettledPacking * column_width(pour) * float(kWeighedParts));
  return int(within * rise / pour.heap_cell * kHeightUnit + 0.5F);
}

SHARED void survey_column(REF(Pouring) pour, REF(Bed) bed, int index, INOUT(HeapColumn) column) {
  float x = (float(index) + 0.5F) * column_width(pour);
  float weighed = min(float(column.weight) / kHeightUnit * pour.heap_cell, 2.0F * kSkinDepth * pour.heap_diameter);
  column.surface = mix(column.surface, weighed_from(pour, column.surface) + weighed, 0.7F);
  column.weight = 0;
  column.crest = crest_at(pour, bed, x);
  bool thawed = pour.freezes == 0 || abs(x - pour.thaw_centre) <= pour.thaw_reach;
  column.frost = thawed ? 0.0F : min(column.frost + kFreezingSpeed * pour.seconds, kThawMargin + pour.highest_heap);
}

// The heights below which sand is pinned and buried, as far as one `surface` says that is so many columns `away`.
SHARED vec2 frozen_below(REF(Pouring) pour, float surface, int away) {
  vec2 depths = vec2(kSkinDepth, kBurialDepth) * pour.heap_diameter;
  float aside = float(away) * column_width(pour);
  vec2 squares = depths * depths - aside * aside;
  return vec2(squares.x > 0.0F ? surface - sqrt(squares.x) : 1e9F, squares.y > 0.0F ? surface - sqrt(squares.y) : 1e9F);
}

// `below` is the least of those.
SHARED void freeze_column(REF(Pouring) pour, vec2 below, INOUT(HeapColumn) column) {
  float frozen = column.frost - kThawMargin;
  column.pinned_below = min(below.x, frozen);
  column.buried_below = min(below.y, frozen - (kBurialDepth - kSkinDepth) * pour.heap_diameter);
}

// A sinking bed takes the grains that touch the floor down through it.
SHARED float heap_coupling(REF(Bed) bed, REF(HeapColumn) column, float height, float radius, float coupling) {
  bool in_floor = height < radius && (bed.sinking > 0.0F || coupling == kPinnedCoupling);
  return in_floor || height < column.pinned_below ? kPinnedCoupling : 1.0F;
}

// --- Landing ---

CONST uint kLandingStream = 107U;
CONST float kLongestBacktrack = 1.F / 30;  // seconds
CONST float kLandingOverlap = 0.12F;       // over the sum of the radii
CONST float kLandingMargin = 0.9F;         // radii, to the floor and the sides

// Of the sand that the picture drops or misses, most falls behind the heap.
SHARED bool may_land(REF(Pouring) pour, REF(AirGrain) grain) {
  if (grain.position.y - pour.floor_origin.y >= pour.highest_heap || grain.velocity.y >= 0.0F || pour.sweep.kind != kNoSweep) return false;
  // Where the picture is cropped, part of it lies below the floor.
  bool passing = !is_in_air(grain.state) || grain.state == kSpilledState || is_aimed(pour, grain.state) ||
                 (is_poured(grain.state) && pour.stage_min.y > 0.0F);
  return !passing && grain.radius <= (1.0F + kOtherSize) * pour.heap_largest_radius &&
         (grain.state == kKnockedState || hash_unit(grain.id, kLandingStream) < pour.landing_share);
}

SHARED float lowest_landing(REF(HeapColumn) column, float radius) { return max(kLandingMargin * radius, column.surface - 5.0F * radius); }

// Whether a grain at this height has just reached a surface that may grow.
SHARED bool reaches(REF(HeapColumn) column, float height, REF(AirGrain) grain) {
  return column.surface < column.crest && height < column.surface + 3.0F * grain.radius &&
         height - grain.velocity.y * kLongestBacktrack > lowest_landing(column, grain.radius);
}

SHARED void land_grain(REF(Pouring) pour, REF(Bed) bed, vec2 at, INOUT(AirGrain) grain) {
  grain.position = pour.floor_origin + at;
  grain.velocity *= min(pour.hardest_landing / length(grain.velocity), 1.0F);
  grain.lump = lump_at(vec2(at.x, at.y + bed.sunk));
  grain.age = 0.0F;
  grain.state = kHeapedState;
}
