#pragma once

#include <functional>
#include <vector>

#include "dem/dem.hpp"
#include "population/density.hpp"
#include "pour/air.hpp"
#include "pour/drain.hpp"
#include "pour/setting.hpp"
#include "pour/surface.hpp"

namespace sandreel {

/// The dunes at the bottom of the frame: rough grains with their own DEM, on a floor that is just out of
/// sight. They sleep when they have come to rest.
class Heap {
 public:
  /// Notes where each grain starts. Grains that the new rules have no place for are spilled into the air.
  void begin_step(const PourSetting& setting, float seconds, Air& air);

  /// Lays grains where they are, or spills those that it has no place for.
  void restore(const Air& grains, Air& air);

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
  void move_floor(glm::vec2 by, Air& air);
  [[nodiscard]] bool has_place(glm::vec2 at, float radius) const;
  void land(float highest, Air& air);
  void step(float seconds, const std::function<bool()>& interrupted);
  void survey();

  HeapBed bed_;  ///< The DEM's positions are from its origin.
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
