#pragma once

#include "sim/dem.hpp"
#include "sim/stepping.hpp"
#include "sim/world.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// The particles as sand: the discrete element solver, driven by the world's wind.
class Sand {
 public:
  Grains& edit() { return dem_.edit(); }
  [[nodiscard]] const Grains& grains() const { return dem_.grains(); }

  void advance(const Passage& passage, World& world);

  /// Adds how the last passage was stepped.
  void report(Snapshot& snapshot) const;

 private:
  Dem dem_;
  Haste haste_;
  float substeps_ = 0;
  Limits limits_;
};

}  // namespace sandreel
