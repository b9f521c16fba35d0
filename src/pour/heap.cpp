#include "pour/heap.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <mutex>
#include <ranges>
#include <utility>

#include "support/parallel.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {
namespace {

// For each thread.
constexpr int kMinHeaped = 1024;
constexpr int kMinColumns = 64;

}  // namespace

AirGrain Heap::grain(int index) const {
  const auto spilled = [this](const Lying& lying, glm::vec2 at, glm::vec2 velocity, float radius) {
    return AirGrain{lying, origin_ + at, velocity, radius, 1, kSpilledState, 0, lying.age};
  };
  const Particles& grains = dem_.grains();
  if (index < grains.size())
    return spilled(lying_[grains.tag[index]], grains.position(index), grains.velocity(index),
                   grains.radius[index]);
  const Buried& buried = buried_[index - grains.size()];
  return spilled(buried.lying, buried.at, {}, buried.radius);
}

Stream Heap::stream_for(int dune) const {
  glm::vec2 sums(0);
  for (int k = first_column_of(pour_, dune); k < first_column_of(pour_, dune + 1); ++k)
    sums += glm::vec2(columns_[k].surface, columns_[k].crest);
  return dune_stream(pour_, bed_, dune, sums);
}

void Heap::wake() {
  awake_ = size() > 0;
  since_check_ = 0;
}

void Heap::lay(const Lying& lying, glm::vec2 at, glm::vec2 velocity, float radius) {
  dem_.edit().add(at, velocity, radius, count_of(lying_));
  lying_.push_back(lying);
  lying_.back().rest_position = at;
}

void Heap::unbury(const Selection& which) {
  std::erase_if(buried_, [&](const Buried& buried) {
    if (!which(buried.at, buried.radius)) return false;
    lay(buried.lying, buried.at, {}, buried.radius);
    return true;
  });
}

void Heap::spill(const Selection& which, Air& air) {
  unbury(which);
  std::vector<int> spilled;
  for (int k = 0; k < dem_.grains().size(); ++k) {
    if (!which(dem_.grains().position(k), dem_.grains().radius[k])) continue;
    air.push_back(grain(k));
    spilled.push_back(k);
  }
  dem_.edit().erase(spilled);
  wake();
}

void Heap::shift(glm::vec2 by) {
  Particles& grains = dem_.edit();
  for (int k = 0; k < grains.size(); ++k) {
    grains.x[k] += by.x;
    grains.y[k] += by.y;
  }
  for (Buried& buried : buried_) buried.at += by;
}

void Heap::restore(const Air& grains, Air& air) {
  for (const AirGrain& grain : grains) {
    const glm::vec2 at = grain.position - origin_;
    has_place(pour_, at, grain.radius) ? lay({grain, at, grain.age}, at, grain.velocity, grain.radius)
                                       : air.push_back(grain);
  }
  if (!grains.empty()) wake();
}

void Heap::begin_step(HeapChange change, Air& air) {
  const Particles& grains = dem_.grains();
  if (awake_ || count_of(lying_) != grains.size()) {
    spare_lying_.resize(grains.size());
    std::int32_t* tags = dem_.edit().tag.data();
    parallel_for(grains.size(), kMinHeaped, [&](int begin, int end) {
      for (int k = begin; k < end; ++k) spare_lying_[k] = lying_[std::exchange(tags[k], k)];
    });
    lying_.swap(spare_lying_);
  }
  parallel_for(size(), kMinHeaped, [&](int begin, int end) {
    for (int k = begin; k < std::min(end, grains.size()); ++k)
      lying_[grains.tag[k]].start_at(origin_ + grains.position(k), grains.radius[k]);
    for (int k = std::max(begin - grains.size(), 0); k < end - grains.size(); ++k)
      buried_[k].lying.start_at(origin_ + buried_[k].at, buried_[k].radius);
  });

  if (change == HeapChange::kNone) return;
  if (count_of(columns_) != pour_.columns) columns_.assign(pour_.columns, {});
  if (origin_ != pour_.floor_origin || width_ != pour_.floor_width) {
    // The floor moves, and the grains stay where they are.
    shift(origin_ - pour_.floor_origin);
    origin_ = pour_.floor_origin;
    width_ = pour_.floor_width;
    spill([this](glm::vec2 at, float radius) { return !has_place(pour_, at, radius); }, air);
  }
  if (change == HeapChange::kSpills) spill([](glm::vec2, float) { return true; }, air);
  wake();
}

/// Buried grains lie too deep to count.
void Heap::weigh() {
  std::mutex lock;
  parallel_for(dem_.grains().size(), kMinHeaped, [&](int begin, int end) {
    std::vector<int> weights(columns_.size());
    with_wide_vectors([&, pour = pour_, &grains = dem_.grains()] {
      for (int k = begin; k < end; ++k) {
        for (int part = 0; part < kWeighedParts; ++part) {
          const int column = column_of_part(pour, grains.x[k], part);
          weights[column] += weight_of_part(pour, columns_[column].surface, grains.y[k], grains.radius[k]);
        }
      }
    });
    const std::scoped_lock guard(lock);
    for (int k = 0; k < count_of(weights); ++k) columns_[k].weight += weights[k];
  });
}

void Heap::survey() {
  const Pouring pour = pour_;  // which no store can change
  parallel_for(pour.columns, kMinColumns, [&](int begin, int end) {
    with_wide_vectors([&] {
      for (int k = begin; k < end; ++k) survey_column(pour, bed_, k, columns_[k]);
    });
  });
  for (int k = 0; k < pour.columns; ++k) {
    bed_.total_surface += static_cast<int>(columns_[k].surface * kHeightUnit);
    bed_.total_crest += static_cast<int>(columns_[k].crest * kHeightUnit);
    bed_.most_excess =
        std::max(bed_.most_excess, static_cast<int>(excess_height(pour, columns_[k]) * kHeightUnit));
  }
  highest_surface_ = std::ranges::max(columns_, {}, &HeapColumn::surface).surface;
  sink_bed(pour, bed_);
  for (int k = 0; k < pour.columns; ++k) {
    glm::vec2 below(pour.highest_heap);
    for (int other = std::max(k - kBurialColumns, 0); other <= std::min(k + kBurialColumns, pour.columns - 1);
         ++other)
      below = glm::min(below, frozen_below(pour, columns_[other].surface, other - k));
    freeze_column(pour, below, columns_[k]);
  }
}

/// Spills the buried grains that have sunk through the floor, and digs up those that are no longer deep.
void Heap::settle_buried(Air& air) {
  parallel_collect(
      count_of(buried_), kMinHeaped, leaving_, [this](int begin, int end, std::vector<int>& found) {
        const Pouring pour = pour_;
        for (int k = begin; k < end; ++k) {
          Buried& buried = buried_[k];
          buried.at.y -= bed_.sinking;
          if (buried.at.y < 0 || buried.at.y >= columns_[column_of(pour, buried.at.x)].buried_below) {
            found.push_back(k);
          } else {
            buried.lying.age = older(buried.lying.age, pour.seconds);
          }
        }
      });
  for (const int index : std::views::reverse(leaving_)) {
    const Buried& buried = buried_[index];
    buried.at.y < 0 ? air.push_back(grain(dem_.grains().size() + index))
                    : lay(buried.lying, buried.at, {}, buried.radius);
    buried_[index] = buried_.back();
    buried_.pop_back();
  }
}

void Heap::settle(Air& air) {
  weigh();
  survey();
  if (bed_.sinking > 0) wake();
  Particles& grains = dem_.edit();
  for (float& height : std::span(grains.y.data(), grains.size())) height -= bed_.sinking;
  settle_buried(air);
  if (pour_.sweep.kind != kNoSweep)
    spill([this](glm::vec2 at, float) { return is_swept_from_heap(pour_.sweep, origin_ + at); }, air);

  parallel_collect(grains.size(), kMinHeaped, leaving_, [&](int begin, int end, std::vector<int>& found) {
    const Pouring pour = pour_;
    for (int k = begin; k < end; ++k) {
      const HeapColumn& column = columns_[column_of(pour, grains.x[k])];
      Lying& lying = lying_[grains.tag[k]];
      lying.age = older(lying.age, pour.seconds);
      if (awake_ && grains.friction)
        lying.angle += grains.friction->spin[k] * pour.seconds / grains.radius[k];
      grains.coupling[k] = heap_coupling(bed_, column, grains.y[k], grains.radius[k], grains.coupling[k]);
      if (grains.y[k] < std::max(column.buried_below, 0.F)) found.push_back(k);
    }
  });
  for (const int k : leaving_) {
    grains.y[k] < 0 ? air.push_back(grain(k))
                    : buried_.push_back({lying_[grains.tag[k]], grains.position(k), grains.radius[k]});
  }
  grains.erase(leaving_);
}

void Heap::move(const HeapSteps& steps, const Interrupted& interrupted) {
  if (steps.ball != nullptr) wake();
  if (!awake_ && steps.ball == nullptr) return;
  float top = 0;
  for (const float height : dem_.grains().y.values()) top = std::max(top, height);
  // The sort is quicker in a low box.
  Forces forces = steps.forces;
  forces.box.y =
      std::clamp(forces.box.y, top, top + forces.top_speed * pour_.seconds + 2 * pour_.heap_largest_radius);
  for (int substep = 0; substep < steps.count && !interrupted(); ++substep) {
    if (steps.ball != nullptr) dem_.step_ball(forces, steps.dt, origin_, *steps.ball);
    dem_.step(forces, steps.dt);
  }
  sleep_if_at_rest();
}

/// A grain stops at the last place on its path that has room. If there is none, it falls on behind the heap.
void Heap::land(std::span<const int> near, Air& air) {
  parallel_collect(count_of(near), kMinHeaped, landing_,
                   [&](int begin, int end, std::vector<Candidate>& found) {
                     for (const int k : near.subspan(begin, end - begin)) {
                       const glm::vec2 at = air[k].position - origin_;
                       if (may_land(pour_, air[k]) && reaches(column_at(at.x), at.y, air[k]))
                         found.push_back({-at.y, k});
                     }
                   });
  if (landing_.empty()) return;
  std::ranges::stable_sort(landing_, std::greater{}, &Candidate::urgency);
  room_.survey(dem_.grains(), width_, pour_.heap_cell);
  for (const Candidate& candidate : landing_) {
    AirGrain& grain = air[candidate.index];
    glm::vec2 at = grain.position - origin_;
    const float lowest = lowest_landing(column_at(at.x), grain.radius);
    const float speed = glm::length(grain.velocity);
    const auto fits = [&] {
      const float margin = kLandingMargin * grain.radius;
      return at.y > lowest && at.x > margin && at.x < width_ - margin &&
             room_.fits(dem_.grains(), at, grain.radius);
    };
    at.x = std::clamp(at.x, grain.radius, std::max(width_ - grain.radius, grain.radius));
    float back = 0;
    for (; back <= speed * kLongestBacktrack && !fits(); back += grain.radius / 2)
      at -= grain.velocity * (grain.radius / 2 / speed);
    if (back > speed * kLongestBacktrack) continue;
    land_grain(pour_, bed_, at, grain);
    lay({grain, at, grain.age}, at, grain.velocity, grain.radius);
    room_.add_last(dem_.grains());
    wake();
  }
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
  unbury([&](glm::vec2 at, float) { return glm::distance(origin_ + at, blow.centre) < reach_of(blow); });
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
