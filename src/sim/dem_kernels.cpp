#include "sim/dem_kernels.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/dem_kernels.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sandreel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::CappedTag<float, kMostLanes>;
using Wholes = hn::RebindToSigned<Reals>;
using Real = hn::Vec<Reals>;
using Whole = hn::Vec<Wholes>;
constexpr Reals kReals;
constexpr Wholes kWholes;

HWY_INLINE Real all(float value) { return hn::Set(kReals, value); }
HWY_INLINE Real load(const Column<float>& column, int index) {
  return hn::LoadU(kReals, column.data() + index);
}

/// A vector of consecutive grains, and the force on them so far.
struct Block {
  int first;
  Real x, y, vx, vy, radius;
  Real force_x, force_y;
};

/// 2 / sqrt(squared), from the processor's estimate and one Newton step.
HWY_INLINE Real twice_inverse_root(Real squared) {
  const Real guess = hn::ApproximateReciprocalSqrt(squared);
  return guess * hn::NegMulAdd(squared * guess, guess, all(3));
}

/// Each grain sums its own contacts, in order of index, so no result depends on the threads.
HWY_INLINE void add_contacts(const Grains& grains, const Forces& forces, std::span<const Run> runs,
                             Block& block) {
  const Real half_stiffness = all(forces.stiffness / 2);
  const Real quarter_dashpot = all(forces.dashpot / 4);
  Real contacts = all(0);
  for (const Run run : runs) {
    for (int other = block.first + run.begin; other < block.first + run.end; ++other) {
      const Real dx = block.x - load(grains.x, other);
      const Real dy = block.y - load(grains.y, other);
      const Real inverse = twice_inverse_root(hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, all(1e-20F))));
      // Both terms are divided by the distance, so that (dx, dy) can stand for the normal.
      const Real overlap = hn::MulSub(block.radius + load(grains.radius, other), inverse, all(2));
      const Real parting =
          hn::MulAdd(block.vx - load(grains.vx, other), dx, (block.vy - load(grains.vy, other)) * dy);
      const Real push = hn::NegMulAdd(parting * inverse, quarter_dashpot * inverse, half_stiffness * overlap);
      const auto touching = overlap > all(0);
      const Real per_length = hn::IfThenElseZero(touching, hn::Max(push, all(0)));
      block.force_x = hn::MulAdd(per_length, dx, block.force_x);
      block.force_y = hn::MulAdd(per_length, dy, block.force_y);
      contacts = hn::IfThenElse(touching, contacts + all(1), contacts);
    }
  }
  const Real relief = all(kMostContacts) / hn::Max(contacts, all(kMostContacts));
  block.force_x *= relief;
  block.force_y *= relief;
}

HWY_INLINE Real wall_push(const Forces& forces, Real overlap, Real parting_speed) {
  const Real push = hn::NegMulAdd(all(2 * forces.dashpot), parting_speed, all(forces.stiffness) * overlap);
  return hn::IfThenElseZero(overlap > all(0), hn::Max(push, all(0)));
}

HWY_INLINE Real walls(const Forces& forces, float side, Real position, Real speed, Real radius) {
  return wall_push(forces, radius - position, speed) -
         wall_push(forces, radius + position - all(side), hn::Neg(speed));
}

HWY_INLINE Real clamp_to(Real position, float side) { return hn::Min(hn::Max(position, all(0)), all(side)); }

/// Interpolates the drive bilinearly. Gathers are slow, so each grain's two pairs of cells are fetched
/// with plain loads and mixed upwards; the mix across is then done for all lanes at once.
HWY_INLINE void add_drive(const VectorField& drive, glm::vec2 box, hn::Mask<Reals> held, Block& block) {
  const auto in_cells = [](Real position, float side, int cells) HWY_ATTR {
    return hn::MulAdd(clamp_to(position, side), all(static_cast<float>(cells) / side), all(0.5F));
  };
  const Real x = in_cells(block.x, box.x, drive.size().width);
  const Real y = in_cells(block.y, box.y, drive.size().height);
  const Whole column = hn::ConvertTo(kWholes, x);
  const Whole row = hn::ConvertTo(kWholes, y);
  const auto up = static_cast<std::int32_t>(drive.stride());
  HWY_ALIGN std::array<std::int32_t, kMostLanes> cell;
  HWY_ALIGN std::array<float, kMostLanes> up_share;
  HWY_ALIGN std::array<float, std::size_t{4} * kMostLanes> mixed;
  hn::Store(row * hn::Set(kWholes, up) + column + column, kWholes, cell.data());
  hn::Store(y - hn::ConvertTo(kReals, row), kReals, up_share.data());

  const hn::CappedTag<float, 4> four;
  const float* corner = drive.row(-1) - 2;
  for (std::size_t lane = 0; lane < hn::Lanes(kReals); ++lane) {
    for (std::size_t part = 0; part < 4; part += hn::Lanes(four)) {
      const auto low = hn::LoadU(four, corner + cell[lane] + part);
      const auto high = hn::LoadU(four, corner + cell[lane] + up + part);
      hn::Store(hn::MulAdd(high - low, hn::Set(four, up_share[lane]), low), four, &mixed[4 * lane + part]);
    }
  }
  Real left_x;
  Real left_y;
  Real right_x;
  Real right_y;
  hn::LoadInterleaved4(kReals, mixed.data(), left_x, left_y, right_x, right_y);
  const Real across = x - hn::ConvertTo(kReals, column);
  block.force_x += hn::IfThenElseZero(held, hn::MulAdd(right_x - left_x, across, left_x));
  block.force_y += hn::IfThenElseZero(held, hn::MulAdd(right_y - left_y, across, left_y));
}

/// Moves along one axis. A centre that would pass through a wall stops at it.
HWY_INLINE void drift(Real position, Real speed, float dt, float side, float* new_position,
                      float* new_speed) {
  const Real unbounded = hn::MulAdd(speed, all(dt), position);
  const Real bounded = clamp_to(unbounded, side);
  // Drag would take speeds down into denormal numbers, which are very slow.
  const auto moving = hn::And(unbounded == bounded, hn::Abs(speed) > all(1e-12F));
  hn::Store(bounded, kReals, new_position);
  hn::Store(hn::IfThenElseZero(moving, speed), kReals, new_speed);
}

/// Symplectic Euler. Returns the squares of the new speeds.
HWY_INLINE Real integrate(const Block& block, const Forces& forces, Real grip, float dt, Grains& next) {
  const Real kept = all(1) / hn::MulAdd(grip, all(forces.damping * dt), all(1));
  Real vx = hn::MulAdd(block.force_x, all(dt), block.vx) * kept;
  Real vy = hn::MulAdd(block.force_y, all(dt), block.vy) * kept;
  const Real squared = hn::MulAdd(vx, vx, vy * vy);
  const Real top_squared = all(forces.top_speed * forces.top_speed);
  if (!hn::AllFalse(kReals, squared > top_squared)) {
    const Real slowing = hn::Sqrt(top_squared / hn::Max(squared, top_squared));
    vx *= slowing;
    vy *= slowing;
  }
  drift(block.x, vx, dt, forces.box.x, &next.x[block.first], &next.vx[block.first]);
  drift(block.y, vy, dt, forces.box.y, &next.y[block.first], &next.vy[block.first]);
  return hn::Min(squared, top_squared);
}

}  // namespace

int lane_count() { return static_cast<int>(hn::Lanes(kReals)); }

float step_range(const Grains& grains, const CellSort& cells, Forces forces, float dt, int begin, int end,
                 Grains& next) {
  const int lanes = lane_count();
  Real fastest = all(0);
  for (int first = begin; first < end; first += lanes) {
    Block block{first,
                load(grains.x, first),
                load(grains.y, first),
                load(grains.vx, first),
                load(grains.vy, first),
                load(grains.radius, first),
                all(0),
                all(0)};
    add_contacts(grains, forces, cells.runs(first / lanes), block);
    block.force_x += walls(forces, forces.box.x, block.x, block.vx, block.radius);
    block.force_y += walls(forces, forces.box.y, block.y, block.vy, block.radius) - all(forces.gravity);
    const Real grip = load(grains.grip, first);
    if (forces.drive != nullptr) add_drive(*forces.drive, forces.box, grip == all(1), block);
    const Real squared_speed = integrate(block, forces, grip, dt, next);
    const auto exists = hn::RebindMask(kReals, hn::Iota(kWholes, first) < hn::Set(kWholes, end));
    fastest = hn::Max(fastest, hn::IfThenElseZero(exists, squared_speed));
  }
  return std::sqrt(hn::GetLane(hn::MaxOfLanes(kReals, fastest)));
}

}  // namespace sandreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sandreel {

HWY_EXPORT(lane_count);
HWY_EXPORT(step_range);

int kernel_lanes() { return HWY_DYNAMIC_DISPATCH(lane_count)(); }

float step_grains(const Grains& grains, const CellSort& cells, const Forces& forces, float dt, int begin,
                  int end, Grains& next) {
  return HWY_DYNAMIC_DISPATCH(step_range)(grains, cells, forces, dt, begin, end, next);
}

}  // namespace sandreel
#endif
