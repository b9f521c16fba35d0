#include "sim/grains.hpp"

#include <limits>

#include "support/numeric.hpp"

namespace sandreel {
namespace {

template <typename Value>
struct Move {
  const Value* in;
  Value* out;
};

/// Several columns at a time, so that each index is loaded once for them all.
template <typename... Values>
void gather_columns(std::span<const std::int32_t> order, Move<Values>... moves) {
  const std::size_t count = order.size();
#pragma GCC unroll 4
  for (std::size_t k = 0; k < count; ++k) {
    const std::int32_t from = order[k];
    ((moves.out[k] = moves.in[from]), ...);
  }
}

}  // namespace

void Grains::set_roughness(Roughness roughness) {
  const bool was_rough = rough();
  roughness_ = roughness;
  resize(size());
  for (int k = 0; rough() && !was_rough && k < size(); ++k) make_rough(k);
}

void Grains::set_flying(bool flying) {
  flying_ = flying;
  resize(size());
  for (int k = 0; flying && k < size(); ++k) course_x[k] = course_y[k] = 0;
}

void Grains::make_rough(int index) {
  last_name_ = last_name_ % std::numeric_limits<std::int32_t>::max() + 1;
  name[index] = last_name_;
  spin[index] = 0;
  contacts.partner.clear(index);
}

void Grains::add(glm::vec2 at, glm::vec2 speed, float new_radius, std::int32_t new_tag) {
  const int index = size();
  resize(index + 1);
  x[index] = at.x;
  y[index] = at.y;
  vx[index] = speed.x;
  vy[index] = speed.y;
  radius[index] = new_radius;
  grip[index] = 1;
  tag[index] = new_tag;
  if (flying_) course_x[index] = course_y[index] = 0;
  if (rough()) make_rough(index);
}

template <typename Visit>
void Grains::each_column(Visit visit) {
  for (Column<float>* column : {&x, &y, &vx, &vy, &radius, &grip}) visit(*column);
  visit(tag);
  if (flying_) {
    visit(course_x);
    visit(course_y);
  }
  if (rough()) {
    visit(spin);
    visit(name);
  }
}

void Grains::copy(int from, int to) {
  each_column([=](auto& column) { column[to] = column[from]; });
  if (rough()) contacts.copy(contacts, from, to);
}

void Grains::resize(int count) {
  each_column([=](auto& column) { column.resize(count); });
  if (!rough()) return;
  contacts.partner.resize(count);
  contacts.shear.resize(count);
  contacts.roll.resize(roughness_ == Roughness::kSlidingAndRolling ? count : 0);
}

void Grains::match(const Grains& source) {
  roughness_ = source.roughness_;
  flying_ = source.flying_;
  last_name_ = source.last_name_;
  resize(source.size());
}

void Grains::gather(const Grains& source, std::span<const std::int32_t> order, int first) {
  const auto move = [&]<typename Value>(Column<Value> Grains::*column) {
    return Move<Value>{(source.*column).data(), (this->*column).data() + first};
  };
  gather_columns(order, move(&Grains::x), move(&Grains::y), move(&Grains::vx), move(&Grains::vy));
  gather_columns(order, move(&Grains::radius), move(&Grains::grip), move(&Grains::tag));
  if (flying_) gather_columns(order, move(&Grains::course_x), move(&Grains::course_y));
  if (!rough()) return;
  gather_columns(order, move(&Grains::spin), move(&Grains::name));
  for (int k = 0; k < count_of(order); ++k) contacts.copy(source.contacts, order[k], first + k);
}

}  // namespace sandreel
