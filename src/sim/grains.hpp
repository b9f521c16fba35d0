#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <span>

#include "sim/column.hpp"
#include "sim/contact_memory.hpp"

namespace sandreel {

/// What the solver needs of each grain, as a structure of arrays. Every grain is a disc of mass 1.
/// The solver reorders them; `tag` is the caller's way to know which is which.
class Grains {
 public:
  Column<float> x, y, vx, vy, radius;

  /// The share of the air's drag that a grain feels. Only a grain with all of it feels the drive.
  Column<float> grip;

  Column<std::int32_t> tag;

  /// Only rough grains have these three. `spin` is the speed of the rim, anticlockwise.
  Column<float> spin;
  Column<std::int32_t> name;
  ContactMemory contacts;

  /// Only boids have these: the heading that each has kept of late, or 0 if it has not flown yet.
  Column<float> course_x, course_y;

  [[nodiscard]] int size() const { return tag.size(); }
  [[nodiscard]] glm::vec2 position(int index) const { return {x[index], y[index]}; }
  [[nodiscard]] glm::vec2 velocity(int index) const { return {vx[index], vy[index]}; }

  /// Grains that were smooth start with no spin, and remember no contacts.
  void set_roughness(Roughness roughness);
  [[nodiscard]] Roughness roughness() const { return roughness_; }
  [[nodiscard]] bool rough() const { return roughness_ != Roughness::kNone; }

  void set_flying(bool flying);
  [[nodiscard]] bool flying() const { return flying_; }

  void add(glm::vec2 at, glm::vec2 speed, float new_radius, std::int32_t new_tag);

  /// With `resize`, this removes grains.
  void copy(int from, int to);
  void resize(int count);

  /// Makes room for the grains of `source`, to be filled in by `gather`.
  void match(const Grains& source);

  /// Grain `first + k` becomes the grain `order[k]` of `source`.
  void gather(const Grains& source, std::span<const std::int32_t> order, int first);

 private:
  /// Visits those that are in use. `gather` lists them too, in groups that suit its loops.
  template <typename Visit>
  void each_column(Visit visit);

  void make_rough(int index);

  Roughness roughness_ = Roughness::kNone;
  bool flying_ = false;
  std::int32_t last_name_ = kNobody;
};

}  // namespace sandreel
