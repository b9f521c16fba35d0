#include "sim/dem.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <utility>

#include "sim/dem_kernels.hpp"
#include "support/numeric.hpp"
#include "support/parallel.hpp"

namespace sandreel {
namespace {
constexpr float kSkin = 0.1F;  // how far the search reaches beyond the largest diameter, as a share of it
constexpr int kLeastBlocks = 64;
constexpr float kFarAway = 1e12F;  // where lanes beyond the first and last grain find their neighbours

float largest(std::span<const float> radii) {
  // Positive floats are ordered like their bits, and a maximum of integers is vectorised.
  std::int32_t bits = 0;
  for (const float radius : radii) bits = std::max(bits, std::bit_cast<std::int32_t>(radius));
  return std::bit_cast<float>(bits);
}

}  // namespace

void Dem::sort_if_due(glm::vec2 box) {
  if (edited_) largest_radius_ = largest(grains_.radius.all());
  // Until two grains have each crossed half of the skin, no contact can be missed.
  if (!edited_ && 2 * travelled_ < skin_) return;
  skin_ = kSkin * 2 * largest_radius_;
  if (2 * last_move_ >= skin_) skin_ = 0;  // it would not last for a single step
  // Tiny grains, such as newborn ones, must not ask for an enormous table of cells.
  const float least_reach = std::sqrt(box.x * box.y / to_float(100000 + 8 * grains_.size()));
  cells_.sort(grains_, spare_, box, std::max(2 * largest_radius_ + skin_, least_reach), kernel_lanes());
  edited_ = false;
  travelled_ = 0;
}

void Dem::step(const Forces& forces, float dt) {
  const int count = grains_.size();
  if (count == 0) return;
  sort_if_due(forces.box);
  grains_.x.pad(kFarAway);

  std::mutex fastest_lock;
  float fastest = 0;
  parallel_for((count + kMostLanes - 1) / kMostLanes, kLeastBlocks, [&](int begin, int end) {
    const float speed = step_grains(grains_, cells_, forces, dt, begin * kMostLanes,
                                    std::min(end * kMostLanes, count), spare_);
    const std::scoped_lock lock(fastest_lock);
    fastest = std::max(fastest, speed);
  });
  for (const auto column : {&Grains::x, &Grains::y, &Grains::vx, &Grains::vy}) {
    std::swap(grains_.*column, spare_.*column);
  }
  last_move_ = fastest * dt;
  travelled_ += last_move_;
}

}  // namespace sandreel
