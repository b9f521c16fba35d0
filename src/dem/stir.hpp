#pragma once

#include <cstdint>

#include "dem/forces.hpp"
#include "params/params.hpp"
#include "particles/particles.hpp"

namespace sandreel {

/// The benchmark scene: a box of dense discs, set turning as one vortex and left to slow down.
/// tests/bench/stir.lmp is the same scene for LAMMPS.
struct Stir {
  static constexpr float kStep = 0.002F;

  ContactModel law = ContactModel::kLinear;
  int columns = 240;
  int rows = 208;

  [[nodiscard]] Forces forces() const;
  [[nodiscard]] Particles grains() const;
};

/// Of translation, as a mean over the grains.
double kinetic_energy(const Particles& grains);

/// Changes if any bit of any grain's position, velocity or spin does.
std::uint64_t state_hash(const Particles& grains);

}  // namespace sandreel
