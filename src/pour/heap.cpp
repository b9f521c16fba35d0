#include "pour/heap.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <functional>
#include <utility>

namespace sandreel {

AirGrain Heap::grain(int index) const {
  const Particles& grains = dem_.grains();
  return {lying_[grains.tag[index]],
          bed_.origin + grains.position(index),
          grains.velocity(index),
          grains.radius[index],
          1,
          Flight::kSpilled};
}

void Heap::wake() {
  awake_ = size() > 0;
  since_check_ = 0;
}

void Heap::survey() { surface_.survey(dem_.grains(), {bed_.width, 0}, bed_.cell()); }

void Heap::spill(const std::function<bool(glm::vec2, float)>& which, Air& air) {
  std::vector<int> spilled;
  for (int k = 0; k < size(); ++k) {
    if (!which(dem_.grains().position(k), dem_.grains().radius[k])) continue;
    air.push_back(grain(k));
    spilled.push_back(k);
  }
  dem_.edit().erase(spilled);
  wake();
}

bool Heap::has_place(glm::vec2 at, float radius) const {
  return std::min({at.x, at.y, bed_.width - at.x}) >= radius / 2 && 2 * radius <= bed_.cell();
}

/// The grains stay where they are.
void Heap::move_floor(glm::vec2 by, Air& air) {
  Particles& grains = dem_.edit();
  for (int k = 0; k < grains.size(); ++k) {
    grains.x[k] -= by.x;
    grains.y[k] -= by.y;
  }
  spill([this](glm::vec2 at, float radius) { return !has_place(at, radius); }, air);
}

void Heap::restore(const Air& grains, Air& air) {
  if (grains.empty()) return;
  for (const AirGrain& grain : grains) {
    const glm::vec2 at = grain.position - bed_.origin;
    if (has_place(at, grain.radius) && bed_.setting.physics.floor) {
      dem_.edit().add(at, grain.velocity, grain.radius, count_of(lying_));
      lying_.push_back({grain, at});
    } else {
      air.push_back(grain);
    }
  }
  wake();
  survey();
}

void Heap::begin_step(const PourSetting& setting, float seconds, Air& air) {
  if (awake_ || count_of(lying_) != size()) {
    Particles& grains = dem_.edit();
    spare_lying_.clear();
    for (int k = 0; k < grains.size(); ++k) {
      spare_lying_.push_back(lying_[std::exchange(grains.tag[k], k)]);
    }
    lying_.swap(spare_lying_);
  }
  for (int k = 0; k < size(); ++k)
    lying_[dem_.grains().tag[k]].start_at(bed_.origin + dem_.grains().position(k), dem_.grains().radius[k]);

  const HeapBed before = bed_;
  const HeapBed::Change change = bed_.update(setting, size() == 0, seconds);
  if (!change.any) return;
  if (bed_.origin != before.origin || bed_.width != before.width)
    move_floor(bed_.origin - before.origin, air);
  if (change.spills) spill([](glm::vec2, float) { return true; }, air);
  wake();
  survey();
}

/// A grain stops at the last place on its path that has room. If there is none, it falls on behind the heap.
void Heap::land(float highest, Air& air) {
  landing_.clear();
  for (int k = 0; k < count_of(air); ++k) {
    const AirGrain& grain = air[k];
    const float y = grain.position.y - bed_.origin.y;
    // Where the picture is cropped, part of it lies below the floor.
    const bool passing = grain.flight >= Flight::kSpilled || (grain.poured() && bed_.setting.stage.min.y > 0);
    if (!passing && y < highest && grain.velocity.y < 0) landing_.push_back({-y, k});
  }
  std::ranges::stable_sort(landing_, std::greater{}, &Candidate::urgency);
  const float hardest = bed_.hardest_landing();
  for (const Candidate& candidate : landing_) {
    AirGrain& grain = air[candidate.index];
    glm::vec2 at = grain.position - bed_.origin;
    const float surface = surface_.top_at(at.x);
    if (at.y > surface + 3 * grain.radius || surface_.height_at(at.x) > highest) continue;
    const float speed = glm::length(grain.velocity);
    const auto fits = [&] {
      const float margin = 0.9F * grain.radius;
      return at.y > std::max(margin, surface - 6 * grain.radius) && at.x > margin &&
             at.x < bed_.width - margin && surface_.has_room(dem_.grains(), at, grain.radius);
    };
    at.x = std::clamp(at.x, grain.radius, std::max(bed_.width - grain.radius, grain.radius));
    float back = 0;
    for (; back <= speed * kLongestBacktrack && !fits(); back += grain.radius / 2)
      at -= grain.velocity * (grain.radius / 2 / speed);
    if (back > speed * kLongestBacktrack || grain.radius > (1 + kOtherSize) * bed_.largest_radius) continue;
    dem_.edit().add(at, grain.velocity * std::min(hardest / speed, 1.F), grain.radius, count_of(lying_));
    lying_.push_back({grain, at});
    surface_.add_last(dem_.grains());
    grain.flight = Flight::kEnded;
    wake();
  }
}

void Heap::step(float seconds, const std::function<bool()>& interrupted) {
  const HeapBed::Steps steps = bed_.steps_for(seconds);
  Particles& grains = dem_.edit();
  float top = 0;
  for (int k = 0; k < grains.size(); ++k) {
    grains.coupling[k] = grains.y[k] < surface_.top_at(grains.x[k]) ? 1 : steps.free_coupling;
    top = std::max(top, grains.y[k]);
    if (grains.friction) lying_[grains.tag[k]].angle += grains.friction->spin[k] * seconds / grains.radius[k];
  }
  // The sort is quicker in a low box.
  const float ceiling = std::max(bed_.ceiling(), top);
  const glm::vec2 box(bed_.width, std::min(top + kHeapTopSpeed * seconds + 2 * bed_.largest_radius, ceiling));
  const Forces forces{box,        steps.law,    against_a_wall(steps.law), bed_.setting.physics.gravity,
                      steps.drag, kHeapTopSpeed};
  for (int substep = 0; substep < steps.count && !interrupted(); ++substep) dem_.step(forces, steps.dt);
}

void Heap::sleep_if_at_rest(float seconds) {
  since_check_ += seconds;
  if (since_check_ < kRestSeconds) return;
  since_check_ = 0;
  Particles& grains = dem_.edit();
  float total = 0;
  float most = 0;
  for (int k = 0; k < grains.size(); ++k) {
    const glm::vec2 before = std::exchange(lying_[grains.tag[k]].rest_position, grains.position(k));
    const float moved = glm::distance(before, grains.position(k)) / (2 * bed_.mean_radius);
    total += moved;
    most = std::max(most, moved);
  }
  awake_ = total > kRestingMean * to_float(size()) || most > kRestingMost;
  for (int k = 0; k < grains.size() && !awake_; ++k) grains.vx[k] = grains.vy[k] = 0;
}

void Heap::update(float limit, float seconds, const std::function<bool()>& interrupted, Air& air) {
  if (!bed_.setting.physics.floor) return;
  const float depth = bed_.depth();
  drain_.update(surface_, bed_.width, depth + limit, 2 * bed_.mean_radius, seconds);
  if (drain_.open() && bed_.setting.physics.gravity > 0) {
    spill([&](glm::vec2 at,
              float) { return at.y < kDrainedBelow * bed_.largest_radius && drain_.open_at(at.x); },
          air);
  }
  if (awake_) {
    step(seconds, interrupted);
    sleep_if_at_rest(seconds);
    survey();
  }
  land(depth + kOverflow * limit, air);
}

void Heap::kick(const KickRule& kick_at, std::uint64_t stream) {
  Particles& grains = dem_.edit();
  for (int k = 0; k < grains.size(); ++k) {
    const Kick kick = kick_at(bed_.origin + grains.position(k), hash_unit(lying_[grains.tag[k]].id, stream));
    if (kick.seconds == 0) continue;
    grains.vx[k] += kick.velocity.x;
    grains.vy[k] += kick.velocity.y;
    wake();
  }
}

}  // namespace sandreel
