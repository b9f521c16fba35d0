#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <cstdint>

#include "sim/column.hpp"

namespace sandreel {

/// What the solver needs of each grain, as a structure of arrays. Every grain has a mass of 1.
/// The solver reorders them; `tag` is the caller's way to know which is which.
struct Grains {
  Column<float> x, y, vx, vy, radius;

  /// The share of the air's drag that a grain feels. Only a grain with all of it feels the drive.
  Column<float> grip;

  Column<std::int32_t> tag;

  static constexpr std::array kReals{&Grains::x,  &Grains::y,      &Grains::vx,
                                     &Grains::vy, &Grains::radius, &Grains::grip};

  [[nodiscard]] int size() const { return tag.size(); }
  [[nodiscard]] glm::vec2 position(int index) const { return {x[index], y[index]}; }
  [[nodiscard]] glm::vec2 velocity(int index) const { return {vx[index], vy[index]}; }

  void resize(int count) {
    for (const auto column : kReals) (this->*column).resize(count);
    tag.resize(count);
  }

  void add(glm::vec2 at, glm::vec2 speed, float new_radius, std::int32_t new_tag) {
    x.push_back(at.x);
    y.push_back(at.y);
    vx.push_back(speed.x);
    vy.push_back(speed.y);
    radius.push_back(new_radius);
    grip.push_back(1);
    tag.push_back(new_tag);
  }

  void copy(int from, int to) {
    for (const auto column : kReals) (this->*column)[to] = (this->*column)[from];
    tag[to] = tag[from];
  }
};

}  // namespace sandreel
