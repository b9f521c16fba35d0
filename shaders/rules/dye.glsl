// How dyed sand keeps up with the picture, at the end of each step. Each grain is foreseen where the flow will have
// carried it by the horizon. One that will not fit there is given a time to fall, and sand is poured for the gaps
// that are foreseen, to land at that time. It needs pour.glsl, and of the horizon `wanted_at` for a place in the
// box, and `dye_at` for a pixel.

CONST uint kToleranceStream = 111U;
CONST uint kCrowdingStream = 112U;

// In the worst channel, from 0 to 1. Grains differ in what they bear, or slow changes would come in blotches.
CONST float kLeastTolerance = 0.065F;
CONST float kMostTolerance = 0.16F;

// Over packed sand.
CONST float kCrowding = 0.3F;
CONST float kLeastGap = 0.27F;

SHARED vec3 levels_of(uint colour) PURE { return vec3(int(colour >> 16U & 255U), int(colour >> 8U & 255U), int(colour & 255U)); }

// The grain may lie up to a pixel from where its colour is.
SHARED bool fits(REF(Dyeing) dyeing, Id id, uint colour, vec2 at) PURE {
  vec2 pixel = at * dyeing.pixels_per_height - 0.5F;
  vec3 own = levels_of(colour);
  vec3 off = abs(levels_of(dye_at(pixel + 0.5F)) - own);
  if (colour == 0U || max(max(off.r, off.g), off.b) < 255.0F * kLeastTolerance) return colour != 0U;
  vec3 least = vec3(255.0F);
  vec3 most = vec3(0.0F);
  for (int tap = 0; tap < 4; ++tap) {
    vec3 dye = levels_of(dye_at(pixel + vec2(float(tap & 1), float(tap >> 1))));
    least = min(least, dye);
    most = max(most, dye);
  }
  off = max(least - own, own - most);
  return max(max(off.r, off.g), off.b) < 255.0F * mix(kLeastTolerance, kMostTolerance, hash_unit(id, kToleranceStream));
}

// Seconds until sand that is poured now lands at this height. It is caught at the end of a step, so the `chance`
// spreads it over one, or it would fall in pulses; and over more if the picture can wait.
SHARED float arrival_at(REF(Pouring) pour, REF(Dyeing) dyeing, float y, float chance) PURE {
  float soonest = fall_seconds(pour.speed, pour.gravity, pour.stage_max.y - y + 4.0F * pour.mean_radius);
  return max(dyeing.lead - dyeing.seconds, soonest) + (pour.moving != 0 || dyeing.lead > 0.0F ? 0.98F : 3.0F) * chance * dyeing.seconds;
}

// Where the flow runs together, it presses sand out.
SHARED bool is_pressed_out(REF(Pouring) pour, Id id, float surplus) PURE {
  return surplus > kCrowding && hash_unit(id + pour.tick, kCrowdingStream) < 0.8F * (surplus - kCrowding);
}

// Whether a grain that is foreseen `at` this place will be part of the horizon. If not, it is `due` to fall.
// `surplus` is that of sand where it is now.
SHARED bool will_last(REF(Pouring) pour, REF(Dyeing) dyeing, Id id, uint colour, vec2 at, float surplus, INOUT(float) due) PURE {
  due = dyeing.afresh != 0 ? kNever : due - dyeing.seconds - dyeing.skipped;
  if (dyeing.settled == 0 && is_pressed_out(pour, id, surplus)) due = 0.0F;
  if (due < kNever) return false;
  if (is_in_box(pour, at) && (dyeing.settled != 0 || (wanted_at(at) > 0.1F && fits(dyeing, id, colour, at)))) return true;
  due = arrival_at(pour, dyeing, at.y, 0.5F) - dyeing.head_start;
  return false;
}

// Follows a poured grain's place to the new horizon. One that will come later than that drifts with its place.
SHARED void foresee_aim(REF(Pouring) pour, REF(Dyeing) dyeing, vec2 advance, INOUT(AirGrain) grain) PURE {
  grain.foreseen += advance;
  if (dyeing.afresh != 0 || dyeing.pouring == 0) grain.state = kRefillState;  // it loses its aim, and falls on past the picture
  grain.position.y = max(grain.position.y + dyeing.skipped * (grain.velocity.y - 0.5F * pour.gravity * dyeing.skipped), grain.aim);
  grain.velocity.y -= pour.gravity * dyeing.skipped;
  float to_fall = grain.position.y - grain.aim;
  if (to_fall <= 0.0F || fall_seconds(-grain.velocity.y, pour.gravity, to_fall) < dyeing.lead + 0.01F) return;
  grain.aim = clamp(grain.foreseen.y, 0.0F, pour.box.y);
  grain.velocity.x = (grain.foreseen.x + advance.x - grain.position.x) / dyeing.seconds;
}

SHARED bool has_arrived(REF(AirGrain) grain) PURE { return grain.state == kAheadState && grain.position.y <= grain.aim; }

SHARED void settle_dyed(REF(Pouring) pour, INOUT(AirGrain) grain) PURE {
  grain.position = clamp(grain.position, vec2(0.0F), pour.box);
  grain.velocity = vec2(0.0F);
  grain.lump = 0.25F * lump_at(grain.position) + 0.75F * value_noise(vec2(dot(grain.position, vec2(21.0F, 29.0F)), dot(grain.position, vec2(33.0F, -17.0F))));
  grain.state = kActiveState;
}

// Whether a grain is poured for a cell. `gap` is the sand that it will lack, and `gap_around` the same, blurred.
SHARED bool is_poured_for(REF(Pouring) pour, REF(Dyeing) dyeing, vec2 cell, float gap, float gap_around, float cells_each) PURE {
  float dither = fract(hash_unit(pour.tick, kOrderStream) + 0.7548777F * cell.x + 0.5698403F * cell.y);
  return gap_around > (dyeing.settled != 0 ? 2.0F : 1.0F) * kLeastGap && dither * cells_each < min(gap, 2.0F * gap_around);
}

// It starts as far above its place as it falls until it is wanted there.
SHARED void aim_at(REF(Pouring) pour, REF(Dyeing) dyeing, vec2 place, float chance, INOUT(AirGrain) grain) PURE {
  float seconds = arrival_at(pour, dyeing, place.y, chance);
  grain.colour = dye_at(place * dyeing.pixels_per_height);
  grain.radius = full_radius(pour, grain.size);
  grain.position = place + vec2(0.0F, seconds * (pour.speed + 0.5F * pour.gravity * seconds));
  grain.velocity = vec2(0.0F, -pour.speed);
  grain.foreseen = place;
  grain.aim = place.y;
  grain.state = kAheadState;
}
