#include "engine/opening.hpp"

#include <algorithm>
#include <cmath>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

// The wind that lifts a heap starts at this many heights a second, and grows by so many e-foldings in each.
constexpr float kFirstLift = 0.1F;
constexpr float kLiftGrowth = 1.9F;

constexpr float kFillingSeconds = 1.4F;

constexpr float kHeapSlope = 0.6F;
constexpr float kPeakRounding = 0.08F;  // heights
constexpr float kSmallestHeap = 0.16F;  // of the picture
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

Target filled_to(Target picture, float level) {
  const Size grid = picture.cover.size();
  double white = 0;
  each_cell(grid, [&](int x, int y) {
    const float above = (to_float(y) + 0.5F) / to_float(grid.height) - level;
    if (above > 0) picture.cover.row(y)[x] = 0;
    picture.distance.row(y)[x] = level > 0 ? std::max(picture.distance.row(y)[x], above) : 1;
    white += picture.cover.row(y)[x];
  });
  picture.distance.mirror_border();
  picture.white_fraction = to_float(white / static_cast<double>(grid.area()));
  return picture;
}

}  // namespace

Physics opening_physics(Physics physics, double seconds) {
  if (seconds >= kOpeningSeconds || physics.opening == Opening::kFormed) return physics;
  if (physics.opening == Opening::kPour) {
    if (physics.population != PopulationRule::kFollow || physics.simulation != SimulationKind::kSand)
      return physics;
    physics.population = PopulationRule::kPour;
    physics.floor = false;
    return physics;
  }
  // A pour's heap never gives sand back, so until the picture stands, all of it is held.
  if (physics.pours()) {
    physics.population = PopulationRule::kFollow;
    physics.friction = physics.rolling_friction = 0;
    physics.wind = true;  // dyed sand has none, but only wind lifts a heap
  }
  const float speed = std::min(kFirstLift * std::exp(kLiftGrowth * to_float(seconds)), physics.wind_speed);
  if (physics.wind) {
    physics.boundary *= speed / physics.wind_speed * speed / physics.wind_speed;
    physics.homing *= speed / physics.wind_speed;
  }
  physics.wind_speed = speed;
  return physics;
}

float heap_fraction(const Target& first) {
  return std::clamp(first.white_fraction, kSmallestHeap, kLargestHeap);
}

Target opening_target(const Target& picture, Opening opening, double seconds, float heaped, bool poured_later,
                      float aspect) {
  if (opening == Opening::kPour) return filled_to(picture, to_float(seconds) / kFillingSeconds);
  Target target = with_heap(seconds > 0 ? picture : filled_to(picture, 0), heaped, aspect);
  // A larger picture is first drawn thinly, with the heap's grains alone. The rest come by a pour, or at the
  // end.
  const float late = poured_later ? 0 : std::max(to_float(3 * seconds / kOpeningSeconds) - 2, 0.F);
  target.white_fraction = mix(heaped, std::max(heaped, picture.white_fraction), late);
  return target;
}

}  // namespace sandreel
