#include "pour/heap.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <functional>
#include <utility>

namespace sandreel {

AirGrain Heap::grain(int index) const {
  const Particles& grains = dem_.grains();
  return {lying_[grains.tag[index]],
          origin_ + grains.position(index),
          grains.velocity(index),
          grains.radius[index],
          1,
          kSpilledState,
          0,
          lying_[grains.tag[index]].age};
}

void Heap::wake() {
  awake_ = size() > 0;
  since_check_ = 0;
}

void Heap::survey() { surface_.survey(dem_.grains(), width_, pour_.heap_cell); }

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

void Heap::lay(const AirGrain& grain, glm::vec2 at, glm::vec2 velocity) {
  dem_.edit().add(at, velocity, grain.radius, count_of(lying_));
  lying_.push_back({grain, at, grain.age});
  wake();
}

void Heap::restore(const Air& grains, Air& air) {
  for (const AirGrain& grain : grains) {
    const glm::vec2 at = grain.position - origin_;
    has_place(pour_, at, grain.radius) ? lay(grain, at, grain.velocity) : air.push_back(grain);
  }
  if (!grains.empty()) survey();
}

void Heap::begin_step(HeapChange change, Air& air) {
  if (awake_ || count_of(lying_) != size()) {
    Particles& grains = dem_.edit();
    spare_lying_.clear();
    for (int k = 0; k < grains.size(); ++k) spare_lying_.push_back(lying_[std::exchange(grains.tag[k], k)]);
    lying_.swap(spare_lying_);
  }
  for (int k = 0; k < size(); ++k)
    lying_[dem_.grains().tag[k]].start_at(origin_ + dem_.grains().position(k), dem_.grains().radius[k]);

  if (change == HeapChange::kNone) return;
  if (origin_ != pour_.floor_origin || width_ != pour_.floor_width) {
    // The floor moves, and the grains stay where they are.
    Particles& grains = dem_.edit();
    for (int k = 0; k < grains.size(); ++k) {
      grains.x[k] -= pour_.floor_origin.x - origin_.x;
      grains.y[k] -= pour_.floor_origin.y - origin_.y;
    }
    origin_ = pour_.floor_origin;
    width_ = pour_.floor_width;
    spill([this](glm::vec2 at, float radius) { return !has_place(pour_, at, radius); }, air);
  }
  if (change == HeapChange::kSpills) spill([](glm::vec2, float) { return true; }, air);
  wake();
  survey();
}

void Heap::drain(float limit, Air& air) {
  hatches_.resize(pour_.hatches);
  const float stretch = hatch_stretch(pour_);
  bool open = false;
  for (int k = 0; k < pour_.hatches; ++k) {
    const float left = stretch * to_float(k);
    const float excess = surface_.highest(left, left + stretch) - limit;
    if (excess > 0 && hatches_[k].open_seconds == 0) ++openings_;
    move_hatch(pour_, k, excess, hash_unit(openings_, 0), hatches_[k]);
    open = open || hatches_[k].width > 0;
  }
  const auto drains = [this](glm::vec2 at, float) {
    return on_floor(pour_, at) &&
           std::ranges::any_of(hatches_, [at](Hatch hatch) { return over_hatch(hatch, at); });
  };
  if (open && pour_.gravity > 0) spill(drains, air);
}

/// A grain stops at the last place on its path that has room. If there is none, it falls on behind the heap.
void Heap::land(float highest, Air& air) {
  landing_.clear();
  for (int k = 0; k < count_of(air); ++k) {
    if (may_land(pour_, air[k], highest)) landing_.push_back({origin_.y - air[k].position.y, k});
  }
  std::ranges::stable_sort(landing_, std::greater{}, &Candidate::urgency);
  for (const Candidate& candidate : landing_) {
    AirGrain& grain = air[candidate.index];
    glm::vec2 at = grain.position - origin_;
    const float top = surface_.top_at(at.x);
    if (at.y > highest_landing(top, grain.radius) || surface_.height_at(at.x) > highest) continue;
    const float speed = glm::length(grain.velocity);
    const auto fits = [&] {
      const float margin = kLandingMargin * grain.radius;
      return at.y > lowest_landing(top, grain.radius) && at.x > margin && at.x < width_ - margin &&
             surface_.has_room(dem_.grains(), at, grain.radius);
    };
    at.x = std::clamp(at.x, grain.radius, std::max(width_ - grain.radius, grain.radius));
    float back = 0;
    for (; back <= speed * kLongestBacktrack && !fits(); back += grain.radius / 2)
      at -= grain.velocity * (grain.radius / 2 / speed);
    if (back > speed * kLongestBacktrack) continue;
    grain.age = 0;
    grain.lump = lump_at(at);
    lay(grain, at, landing_velocity(pour_, grain.velocity));
    surface_.add_last(dem_.grains());
    grain.state = kHeapedState;
  }
}

void Heap::move(const HeapSteps& steps, const Interrupted& interrupted) {
  for (Lying& lying : lying_) lying.age = older(lying.age, pour_.seconds);
  if (!awake_) return;
  const float seconds = pour_.seconds;
  Particles& grains = dem_.edit();
  float top = 0;
  for (int k = 0; k < grains.size(); ++k) {
    grains.coupling[k] = grains.y[k] < surface_.top_at(grains.x[k]) ? 1 : steps.free_coupling;
    top = std::max(top, grains.y[k]);
    if (grains.friction) lying_[grains.tag[k]].angle += grains.friction->spin[k] * seconds / grains.radius[k];
  }
  // The sort is quicker in a low box.
  Forces forces = steps.forces;
  forces.box.y =
      std::clamp(forces.box.y, top, top + forces.top_speed * seconds + 2 * pour_.heap_largest_radius);
  for (int substep = 0; substep < steps.count && !interrupted(); ++substep) dem_.step(forces, steps.dt);
  sleep_if_at_rest();
  survey();
}

void Heap::sleep_if_at_rest() {
  since_check_ += pour_.seconds;
  if (since_check_ < kRestSeconds) return;
  since_check_ = 0;
  Particles& grains = dem_.edit();
  float total = 0;
  float most = 0;
  for (int k = 0; k < grains.size(); ++k) {
    const glm::vec2 before = std::exchange(lying_[grains.tag[k]].rest_position, grains.position(k));
    const float moved = glm::distance(before, grains.position(k)) / pour_.heap_diameter;
    total += moved;
    most = std::max(most, moved);
  }
  awake_ = total > kRestingMean * to_float(size()) || most > kRestingMost;
  for (int k = 0; k < grains.size() && !awake_; ++k) grains.vx[k] = grains.vy[k] = 0;
}

void Heap::kick(const Blow& blow) {
  Particles& grains = dem_.edit();
  ++kicks_;
  for (int k = 0; k < grains.size(); ++k) {
    const Kick kick =
        kick_of(blow, origin_ + grains.position(k), hash_unit(lying_[grains.tag[k]].id, kicks_), 0, {});
    if (kick.seconds == 0) continue;
    grains.vx[k] += kick.velocity.x;
    grains.vy[k] += kick.velocity.y;
    wake();
  }
}

}  // namespace sandreel
