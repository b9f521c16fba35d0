// How the picture lets go of the sand that it does not need, and catches falling grains where it is short. No grain
// has a place assigned. It needs pour.glsl, and `cover_at`, `distance_at` and `shortage_at` for a place in the box.

// Random streams, beside the population's.
CONST uint kReachStream = 101U;
CONST uint kDragStream = 102U;
CONST uint kGlanceStream = 103U;
CONST uint kScatterStream = 104U;
CONST uint kLiftStream = 105U;
CONST uint kSpinStream = 106U;
CONST uint kLooseStream = 108U;

CONST float kSureReach = 0.6F;       // of the reach: within it, every grain is held
CONST float kSurplus = 0.01F;        // of the wanted number, that may stay
CONST float kFastestRelease = 0.7F;  // heights/s that a grain keeps of the wind's speed
CONST float kDragSpread = 0.5F;
CONST float kScatter = 0.16F;     // heights/s
CONST float kClumpScatter = 0.09F;
CONST float kFastestTumble = 14;  // rad/s
CONST float kClumpSize = 0.035F;  // heights

CONST float kPeelingSpeed = 0.45F;  // heights/s

CONST float kFrayingSkin = 0.006F;  // heights
CONST float kFrayingRate = 2.5F;    // 1/s
CONST float kFrayingSpeed = 0.3F;   // heights/s

// A grain sticks where the shortage is over the first while any are missing, and over the second in any case.
CONST float kSlightShortage = 0;
CONST float kDeepShortage = 0.55F;
CONST float kCaughtSpeed = 0.2F;  // the part of it that is kept

CONST float kGlancing = 0.08F;    // of the poured grains
CONST float kGlanceStep = 0.01F;  // heights to each side, over which an edge's slope is found

SHARED Id patch_of(vec2 position, float size) PURE { return uint(position.x / size) << 16U | uint(position.y / size); }
SHARED float either_way(Id key, uint stream) PURE { return 2.0F * hash_unit(key, stream) - 1.0F; }
SHARED vec2 scatter_of(Id key) PURE { return vec2(0.5F * either_way(key, kScatterStream), either_way(key, kLiftStream) - 0.6F); }
SHARED vec2 into_box(REF(Pouring) pour, vec2 position) PURE { return clamp(position, vec2(0.0F), pour.box); }

// Away from the picture, where a grain is near an edge that crumbles; and elsewhere 0.
SHARED vec2 off_the_edge(REF(Pouring) pour, vec2 position) PURE {
  return vec2(position.x < pour.fraying.x ? -1.0F : position.x > pour.box.x - pour.fraying.x ? 1.0F : 0.0F,
              position.y < pour.fraying.y ? -1.0F : position.y > pour.box.y - pour.fraying.y ? 1.0F : 0.0F);
}

SHARED bool frays(REF(Pouring) pour, vec2 position, float outside) PURE {
  return pour.moving != 0 && outside > -kFrayingSkin && off_the_edge(pour, position) != vec2(0.0F);
}

// Some places crumble far more than others, so that sand runs off in trickles. The mean is 1.
SHARED float weakness_at(REF(Pouring) pour, vec2 position) PURE {
  return 5.0F * pow(hash_unit(patch_of(position, kUndersideDepth), pour.whole_seconds), 4.0F);
}

// True of most grains, so the CPU need not fetch their ids for `state_after_shedding`.
SHARED bool surely_held(REF(Pouring) pour, vec2 position, float outside, bool loose) PURE {
  return outside <= kSureReach * pour.reach && !loose && pour.crumbling == 0.0F && !frays(pour, position, outside) &&
         !is_swept(pour.sweep, position);
}

// For an active grain that is so far `outside` the shape, and may have been kicked `loose`.
SHARED int state_after_shedding(REF(Pouring) pour, Id id, vec2 position, float outside, bool loose) PURE {
  if (is_swept(pour.sweep, position)) return kSpilledState;
  if (pour.pouring == 0) return kActiveState;
  if (loose) return kKnockedState;
  vec2 below = vec2(position.x, position.y - kUndersideDepth);
  if (pour.crumbling > 0.0F && (below.y <= 0.0F || cover_at(below) <= min(0.5F, 0.6F * cover_at(position)))) {
    if (hash_unit(id, pour.tick) < pour.crumbling * weakness_at(pour, vec2(position.x, 0.0F))) return kKnockedState;
  }
  if (frays(pour, position, outside) && hash_unit(id, pour.tick) < kFrayingRate * pour.seconds * weakness_at(pour, position))
    return kKnockedState;
  // Each grain has its own reach, or they would let go in bands.
  return outside - kSureReach * pour.reach > 0.8F * pour.reach * hash_unit(id, kReachStream) ? kLetGoState : kActiveState;
}

// The four places, in cells from a dyed grain, at which `together` is measured.
SHARED vec2 beside_grain(int tap) PURE { return tap < 2 ? vec2(3.2F * float(tap) - 1.6F, 0.0F) : vec2(0.0F, 3.2F * float(tap) - 8.0F); }

// A body cracks into clumps of no regular shape, which part as they fall since they differ in drag. Dry ones trail
// loose grains. `together` is the part of the sand around a dyed grain that goes with it.
SHARED void let_go(REF(Pouring) pour, int state, float together, INOUT(AirGrain) grain) PURE {
  vec2 at = grain.position;
  vec2 warp = vec2(value_noise(43.0F * at), value_noise(43.0F * at + 100.0F));
  float size = pour.dyes != 0 ? 2.0F * kClumpSize : kClumpSize;
  Id clump = patch_of(vec2(at.x + 0.45F * at.y, at.y) + size + 0.6F * kClumpSize * warp, size);
  float loose = pour.clods != 0 ? 0.0F : state == kKnockedState ? 1.0F : 0.1F + pow(hash_unit(grain.id, kLooseStream), 4.0F);
  if (state != kKnockedState) grain.velocity /= 1.0F + length(grain.velocity) / kFastestRelease;
  // Each keeps its own part of that, or a moving edge would leave a stripe for each frame.
  if (state != kKnockedState && pour.clods == 0 && pour.dyes == 0) grain.velocity *= 1.0F + 0.9F * either_way(grain.id, kGlanceStream);
  grain.velocity += kClumpScatter * scatter_of(clump) + loose * kScatter * scatter_of(grain.id);
  grain.velocity.x += kFrayingSpeed * loose * off_the_edge(pour, at).x * hash_unit(grain.id, kLooseStream);
  grain.drag = 1.0F + kDragSpread * (either_way(clump, kDragStream) + loose * (0.5F + either_way(grain.id, kDragStream)));
  // Dyed sand falls in front of the picture, so it starts with a push. Its lump becomes how long it stays a clod.
  if (pour.dyes != 0) {
    if (state != kSpilledState) grain.velocity += kClumpScatter * scatter_of(clump) - vec2(0.0F, kPeelingSpeed);
    // What is carried out of the frame would fall in stripes, one for each step.
    if (!is_within(at, vec2(kClumpSize), pour.box - kClumpSize)) {
      together = 0.0F;
      grain.velocity.y += kPeelingSpeed * either_way(grain.id, kGlanceStream);
    }
    grain.lump = clamp(5.0F * together - 2.1F - 9.0F * loose * loose, -1.0F, 0.2F + 0.8F * pow(hash_unit(clump + pour.whole_seconds, kLooseStream), 2.0F));
  }
  grain.spin = kFastestTumble * either_way(pour.clods != 0 ? clump : grain.id, kSpinStream);
  grain.radius = full_radius(pour, grain.size);
  grain.state = state;
}

// Held sand stands out from the wall, so a few poured grains bounce off its upper edges.
SHARED void glance(REF(Pouring) pour, INOUT(AirGrain) grain) PURE {
  vec2 aside = vec2(kGlanceStep, 0.0F);
  float rise = distance_at(into_box(pour, grain.position + aside)) - distance_at(into_box(pour, grain.position - aside));
  float chance = hash_unit(grain.id, kDragStream);
  vec2 normal = normalize(vec2(rise / (2.0F * kGlanceStep) + chance - 0.5F, 0.8F));
  grain.velocity = reflect(grain.velocity, normal) * (exp(-3.0F * pour.contact_damping) * (0.3F + 0.7F * fract(64.0F * chance))) * 0.7F;
  grain.state = kKnockedState;
}

SHARED float least_shortage(int held, int wanted) PURE { return held < wanted ? kSlightShortage : kDeepShortage; }

// Returns how urgently the picture wants a falling grain, or 0. One that it does not want may glance off it.
SHARED float offer(REF(Pouring) pour, float least, INOUT(AirGrain) grain) PURE {
  if (!can_be_caught(grain.state) || !is_in_box(pour, grain.position) || distance_at(grain.position) > 0.0F) return 0.0F;
  float short_by = shortage_at(grain.position);
  vec2 next = grain.position + grain.velocity * pour.seconds;
  vec2 last = grain.position - grain.velocity * pour.seconds;
  if (short_by > least) {
    // A refill falls to the bottom of a hole, which so fills as a mould does.
    bool sinks = grain.state == kRefillState && is_in_box(pour, next) && shortage_at(next) >= kDeepShortage;
    return sinks ? 0.0F : short_by;
  }
  if (is_poured(grain.state) && hash_unit(grain.id, kGlanceStream) < kGlancing && is_in_box(pour, last) && distance_at(last) > 0.0F)
    glance(pour, grain);
  return 0.0F;
}

// Poured sand settles in wavy beds, which the wind later folds.
SHARED void catch_grain(REF(Pouring) pour, INOUT(AirGrain) grain) PURE {
  vec2 at = grain.position;
  if (is_poured(grain.state))
    grain.stratum = stratum_of(vec2(0.0F, 3.0F * (at.y + pour.bed_drift) + 0.1F * sin(4.0F * at.x + 9.0F * at.y) + 0.4F * at.x));
  grain.lump = lump_at(at);
  grain.velocity *= kCaughtSpeed;
  grain.state = kActiveState;
}
