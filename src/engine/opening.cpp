#include "engine/opening.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "population/population.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

// The wind that lifts a heap starts at this many heights a second, and grows by so many e-foldings in each.
constexpr float kFirstLift = 0.1F;
constexpr float kLiftGrowth = 1.9F;

// The mould is open to the top before a pour ends, since the last sand has yet to fall.
constexpr double kLastFall = 0.45;  // seconds
constexpr double kLeastFillingPart = 0.6;
constexpr float kMoundHeight = 0.06F;  // of the level that it is filled to

// A heap that does not lie ready is poured first. Not quite all of its sand is counted on, or what is missing
// would come from nowhere.
constexpr double kHeapingPart = 0.33;
constexpr double kQuickestHeaping = 0.55;  // seconds
constexpr float kHeapedShare = 0.98F;

constexpr float kFastestPour = 7;  // heights/s: faster sand would pass through thin parts

constexpr float kHeapSlope = 0.6F;
constexpr float kPeakRounding = 0.08F;  // heights

// Of the frame. A picture that is all but black gets a heap too, for what follows it.
constexpr float kNearlyBlack = 0.03F;
constexpr float kSpareHeap = 0.16F;
constexpr float kLargestHeap = 0.55F;

float heap_height(float peak, float from_middle) {
  return peak - kHeapSlope * std::hypot(from_middle, kPeakRounding) + 0.004F * std::sin(23 * from_middle + 1);
}

Target with_heap(const Target& picture, float fraction, float aspect) {
  const Size grid = picture.cover.size();
  const auto each_heaped = [&](float peak, auto visit) {
    for (int x = 0; x < grid.width; ++x) {
      const float height = heap_height(peak, aspect * ((to_float(x) + 0.5F) / to_float(grid.width) - 0.5F));
      for (int y = 0; y < std::min(round_to_int(height * to_float(grid.height)), grid.height); ++y)
        visit(x, y);
    }
  };
  const float spare = (fraction - picture.white_fraction) * to_float(grid.area());
  if (spare <= 0) return picture;
  float peak = 0;
  for (int halvings = 0; halvings < 12; ++halvings) {
    const float higher = peak + std::ldexp(2.F, -halvings);
    float cells = 0;
    each_heaped(higher, [&](int x, int y) { cells += 1 - picture.cover.row(y)[x]; });
    if (cells >= spare) continue;
    peak = higher;
  }

  GreyPicture outline(grid);
  each_heaped(peak, [&](int x, int y) { outline.row(grid.height - 1 - y)[x] = 255; });
  Target both = make_rough_target(outline, {}, grid);
  each_cell(grid, [&](int x, int y) {
    both.cover.row(y)[x] = std::max(both.cover.row(y)[x], picture.cover.row(y)[x]);
    both.distance.row(y)[x] = std::min(both.distance.row(y)[x], picture.distance.row(y)[x]);
  });
  both.distance.mirror_border();
  return both;
}

/// To the `part` of the way up its `sand`, in mounds. Its `white_fraction` stays that of the whole.
Target filled_to(Target picture, const Stage& sand, float part, float aspect) {
  const Size grid = picture.cover.size();
  std::vector<float> levels(grid.width);
  for (int x = 0; x < grid.width; ++x) {
    const float across = aspect * to_float(x) / to_float(grid.width);
    const float mound = 2 * std::abs(value_noise({5.5F * across, 1.5F * part})) +
                        0.1F * value_noise({40 * across, 9 * part}) - 0.7F;
    levels[x] =
        mix(sand.min.y, sand.max.y, part) + kMoundHeight * mound * std::min(8 * part * (1 - part), 1.F);
  }
  each_cell(grid, [&](int x, int y) {
    const float above = (to_float(y) + 0.5F) / to_float(grid.height) - levels[x];
    if (above > 0) picture.cover.row(y)[x] = 0;
    picture.distance.row(y)[x] = std::max(picture.distance.row(y)[x], above);
  });
  picture.distance.mirror_border();
  return picture;
}

/// The part of an opening that pours, or that which lifts the heap.
TransitionState phase_of(TransitionState opening) {
  if (opening.kind == Transition::kPour || opening.first) return opening;
  const double heaping =
      std::clamp(kQuickestHeaping, kHeapingPart * opening.length, 2 * kHeapingPart * opening.length);
  if (opening.seconds < heaping) return {Transition::kPour, opening.began, heaping, opening.seconds};
  return {Transition::kHeap, opening.began + heaping, opening.length - heaping, opening.seconds - heaping};
}

}  // namespace

Physics opening_physics(Physics physics, const TransitionState& opening) {
  if (!opening) return physics;
  const TransitionState phase = phase_of(opening);
  const float haste = std::max(to_float(kTransitionSeconds / phase.length), 1.F);
  if (phase.kind == Transition::kPour) {
    physics.floor = physics.floor && physics.pours() && opening.kind == Transition::kPour;
    physics.pouring_in = true;
    physics.pour_speed = std::max(physics.pour_speed, std::min(haste * physics.pour_speed, kFastestPour));
    return physics;
  }
  // A pour's heap never gives sand back, so until the picture stands, all of it is held.
  if (physics.pours()) {
    physics.population = PopulationRule::kFollow;
    physics.friction = physics.rolling_friction = 0;
    physics.wind = true;  // dyed sand has none, but only wind lifts a heap
  }
  const float lift = kFirstLift * std::exp(kLiftGrowth * to_float(kTransitionSeconds * phase.part()));
  const float speed = std::min(to_float(kTransitionSeconds / phase.length) * lift, physics.wind_speed);
  if (physics.wind) {
    physics.boundary *= speed / physics.wind_speed * speed / physics.wind_speed;
    physics.homing *= speed / physics.wind_speed;
  }
  physics.wind_speed = speed;
  return physics;
}

float mixing_of(const TransitionState& opening) {
  if (opening.kind != Transition::kHeap) return 0;
  const TransitionState phase = phase_of(opening);
  return phase.kind == Transition::kPour ? 1 : 1 - glm::smoothstep(0.45F, 0.95F, to_float(phase.part()));
}

Target opening_target(const Target& picture, const OpeningStep& step) {
  const TransitionState phase = phase_of(step.opening);
  if (phase.kind == Transition::kPour && phase.seconds == 0) return empty_target(picture.cover.size());
  if (step.opening.kind == Transition::kPour) {
    const double part = phase.seconds / std::max(kLeastFillingPart * phase.length, phase.length - kLastFall);
    return part < 1 ? filled_to(picture, step.sand, to_float(part), step.aspect) : picture;
  }
  const float heaped = step.white < kNearlyBlack ? kSpareHeap : std::min(step.white, kLargestHeap);
  const bool lifting = phase.kind == Transition::kHeap && phase.seconds > 0;
  Target target = with_heap(lifting ? picture : empty_target(picture.cover.size()), heaped, step.aspect);
  // A larger picture is first drawn thinly, with the heap's grains alone. The rest come by a pour, or at the
  // end.
  const float late = step.poured_later || !lifting ? 0 : std::max(3 * to_float(phase.part()) - 2, 0.F);
  target.white_fraction = mix(step.opening.first || !lifting ? heaped : kHeapedShare * heaped,
                              std::max(heaped, picture.white_fraction), late);
  return target;
}

}  // namespace sandreel
