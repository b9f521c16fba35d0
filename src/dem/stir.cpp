#include "dem/stir.hpp"

#include <glm/geometric.hpp>

#include <bit>
#include <cmath>
#include <numbers>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr double kPitch = 1.1;
constexpr double kRise = kPitch * std::numbers::sqrt3 / 2;
constexpr double kSpeed = 20;

// A pair has half the effective mass of a grain against a side, and so half the dashpot.
constexpr ContactLaw kSide{.stiffness = 10000, .dashpot = 40};
constexpr ContactLaw kLinear{.stiffness = 10000, .dashpot = 20};

// sqrt(overlap effective_radius) (100000 overlap - 200 parting_speed). No contact grows to this length.
constexpr ContactLaw kHertz{.stiffness = 50000, .dashpot = 100, .hertz_length = 0.5F, .friction = 0.3F};

glm::dvec2 box_of(const Stir& scene) {
  return {kPitch * (scene.columns + 0.5), kPitch + (scene.rows - 1) * kRise};
}

}  // namespace

Forces Stir::forces() const {
  return {.box = box_of(*this), .pair = law == ContactModel::kHertz ? kHertz : kLinear, .side = kSide};
}

Particles Stir::grains() const {
  const glm::dvec2 box = box_of(*this);
  Particles result;
  for (int k = 0; k < columns * rows; ++k) {
    const int row = k / columns;
    const glm::dvec2 at(kPitch * (k % columns + 0.5 + 0.5 * (row % 2)), kPitch / 2 + row * kRise);
    const glm::dvec2 phase = std::numbers::pi * at / box;
    const glm::dvec2 flow(std::sin(phase.x) * std::cos(phase.y),
                          -box.y / box.x * std::cos(phase.x) * std::sin(phase.y));
    const double diameter = 0.9 + 0.2 * std::fmod((std::numbers::phi - 1) * k, 1);
    result.add(at, kSpeed * flow, to_float(diameter / 2), k);
  }
  return result;
}

double kinetic_energy(const Particles& grains) {
  double twice = 0;
  for (int k = 0; k < grains.size(); ++k) twice += glm::dot(grains.velocity(k), grains.velocity(k));
  return twice / 2 / grains.size();
}

std::uint64_t state_hash(const Particles& grains) {
  std::uint64_t hash = 0xCBF29CE484222325U;  // FNV-1a, a word at a time
  for (int k = 0; k < grains.size(); ++k) {
    for (const float value : {grains.x[k], grains.y[k], grains.vx[k], grains.vy[k],
                              grains.friction ? grains.friction->spin[k] : 0}) {
      hash = (hash ^ std::bit_cast<std::uint32_t>(value)) * 0x100000001B3U;
    }
  }
  return hash;
}

}  // namespace sandreel
