#pragma once

#include <functional>
#include <vector>

#include "dem/dem.hpp"
#include "population/density.hpp"
#include "pour/air.hpp"
#include "pour/drain.hpp"
#include "pour/surface.hpp"

namespace sandreel {

/// What the heap depends on. Any change wakes it.
struct HeapRules {
  Physics physics;  ///< With the stiffness that the held grains can have.
  Stage stage;
  float mean_radius = 0;
  float largest_radius = 0;

  bool operator==(const HeapRules&) const = default;
};

/// The dunes at the bottom of the frame: rough grains with their own DEM, on a floor that is just out of
/// sight. They sleep when they have come to rest.
class Heap {
 public:
  /// Notes where each grain starts. Grains that the new rules have no place for are spilled into the air.
  void begin_step(const HeapRules& rules, float seconds, Air& air);

  /// Takes the falling grains that have reached it, spills those that drain, and moves on by `seconds`. It
  /// drains when it is higher than `limit` above the frame's bottom.
  void update(float limit, float seconds, const std::function<bool()>& interrupted, Air& air);

  void kick(const KickRule& kick_at, std::uint64_t stream);

  [[nodiscard]] int size() const { return dem_.grains().size(); }
  [[nodiscard]] AirGrain grain(int index) const;
  [[nodiscard]] bool awake() const { return awake_; }

 private:
  struct Lying : Identity {
    glm::vec2 rest_position;  ///< At the last check for rest.
  };

  void wake();
  void sleep_if_at_rest(float seconds);
  /// `which` takes a grain's position from the origin, and its radius.
  void spill(const std::function<bool(glm::vec2, float)>& which, Air& air);
  void move_floor(glm::vec2 origin, float width, Air& air);
  void land(float highest, Air& air);
  void step(float seconds, const std::function<bool()>& interrupted);
  void survey();

  HeapRules rules_;
  float mean_radius_ = 0;  ///< Of the grains that lie in it.
  float largest_radius_ = 0;
  float stiffness_ = 0;
  glm::vec2 origin_{};  ///< The left end of the floor. The DEM's positions are from there.
  float width_ = 0;

  Dem dem_;
  std::vector<Lying> lying_;  ///< By tag.
  std::vector<Lying> spare_lying_;
  Surface surface_;
  Drain drain_;
  std::vector<Candidate> landing_;
  bool awake_ = false;
  float since_check_ = 0;
};

}  // namespace sandreel
