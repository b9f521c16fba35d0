#pragma once

#include <functional>
#include <span>
#include <vector>

#include "dem/dem.hpp"
#include "population/density.hpp"
#include "pour/pour.hpp"
#include "pour/room.hpp"

namespace sandreel {

/// The dunes at the bottom of the frame: a skin of rough grains with their own DEM, on a frozen bed that
/// sinks through a floor just out of sight. They sleep when they have come to rest.
class Heap {
 public:
  explicit Heap(const Pouring& pour) : pour_(pour) {}

  /// Notes where each grain starts. Grains that the new rules have no place for are spilled into the air.
  void begin_step(HeapChange change, Air& air);

  /// Lays grains where they are, or spills those that it has no place for.
  void restore(const Air& grains, Air& air);

  // As in PourBackend.
  void settle(Air& air);
  void move(const HeapSteps& steps, const Interrupted& interrupted);

  /// Only the grains of the air that are `near` are tried.
  void land(std::span<const int> near, Air& air);
  [[nodiscard]] bool is_near(const AirGrain& grain) const {
    return grain.position.y - origin_.y < highest_surface_ + kSurfaceRise * pour_.heap_cell;
  }

  void kick(const Blow& blow);

  /// What is to be poured onto one of the dunes.
  [[nodiscard]] Stream stream_for(int dune) const;

  [[nodiscard]] int size() const { return dem_.grains().size() + count_of(buried_); }
  [[nodiscard]] AirGrain grain(int index) const;
  [[nodiscard]] bool awake() const { return awake_; }

 private:
  /// In cells: more than a surface can rise in an update, and a landing grain stand above it.
  static constexpr float kSurfaceRise = 2 * kSkinDepth;

  struct Lying : Identity {
    glm::vec2 rest_position;  ///< At the last check for rest.
    float age;
  };

  struct Buried {
    Lying lying;
    glm::vec2 at;
    float radius;
  };

  /// Takes a grain's position from the origin, and its radius.
  using Selection = std::function<bool(glm::vec2, float)>;

  void wake();
  void sleep_if_at_rest();
  void spill(const Selection& which, Air& air);
  void unbury(const Selection& which);
  void lay(const Lying& lying, glm::vec2 at, glm::vec2 velocity, float radius);
  void shift(glm::vec2 by);
  void weigh();
  void survey();
  void settle_buried(Air& air);
  [[nodiscard]] const HeapColumn& column_at(float x) const { return columns_[column_of(pour_, x)]; }

  const Pouring& pour_;
  glm::vec2 origin_{};  ///< Of the grains' positions: the left end of the floor.
  float width_ = 0;
  Dem dem_;
  std::vector<Lying> lying_;  ///< By tag.
  std::vector<Lying> spare_lying_;
  std::vector<Buried> buried_;
  std::vector<HeapColumn> columns_;
  float highest_surface_ = 0;
  Bed bed_{};
  Room room_;
  std::uint64_t kicks_ = 0;
  std::vector<Candidate> landing_;
  std::vector<int> leaving_;
  bool awake_ = false;
  float since_check_ = 0;
};

}  // namespace sandreel
