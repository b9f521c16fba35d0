#pragma once

#include <functional>
#include <vector>

#include "dem/dem.hpp"
#include "population/density.hpp"
#include "pour/pour.hpp"
#include "pour/surface.hpp"

namespace sandreel {

/// The dunes at the bottom of the frame: rough grains with their own DEM, on a floor that is just out of
/// sight. They sleep when they have come to rest.
class Heap {
 public:
  explicit Heap(const Pouring& pour) : pour_(pour) {}

  /// Notes where each grain starts. Grains that the new rules have no place for are spilled into the air.
  void begin_step(HeapChange change, Air& air);

  /// Lays grains where they are, or spills those that it has no place for.
  void restore(const Air& grains, Air& air);

  // As in PourBackend.
  void drain(float limit, Air& air);
  void move(const HeapSteps& steps, const Interrupted& interrupted);
  void land(float highest, Air& air);

  void kick(const Blow& blow);

  [[nodiscard]] int size() const { return dem_.grains().size(); }
  [[nodiscard]] AirGrain grain(int index) const;
  [[nodiscard]] bool awake() const { return awake_; }

 private:
  struct Lying : Identity {
    glm::vec2 rest_position;  ///< At the last check for rest.
    float age;
  };

  void wake();
  void sleep_if_at_rest();
  /// `which` takes a grain's position from the origin, and its radius.
  void spill(const std::function<bool(glm::vec2, float)>& which, Air& air);
  void lay(const AirGrain& grain, glm::vec2 at, glm::vec2 velocity);
  void survey();

  const Pouring& pour_;
  glm::vec2 origin_{};  ///< Of the DEM's positions: the left end of the floor.
  float width_ = 0;
  Dem dem_;
  std::vector<Lying> lying_;  ///< By tag.
  std::vector<Lying> spare_lying_;
  Surface surface_;
  std::vector<Hatch> hatches_;
  std::uint64_t openings_ = 0;
  std::uint64_t kicks_ = 0;
  std::vector<Candidate> landing_;
  bool awake_ = false;
  float since_check_ = 0;
};

}  // namespace sandreel
