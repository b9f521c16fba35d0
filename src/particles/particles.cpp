#include "particles/particles.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "support/numeric.hpp"
#include "support/parallel.hpp"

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

template <typename Value>
Move<Value> moving(const Column<Value>& from, Column<Value>& to, int first) {
  assert(from.size() == to.size());
  return {from.data(), to.data() + first};
}

constexpr int kCommonColumns = 7;
constexpr int kMinSharedErase = 16384;  // particles

template <typename Visit>
void each_common_column(Particles& particles, Visit visit) {
  for (const auto column : {&Particles::x, &Particles::y, &Particles::vx, &Particles::vy, &Particles::radius,
                            &Particles::coupling})
    visit(particles.*column);
  visit(particles.tag);
}

template <typename Visit>
void each_extra_group(Particles& particles, Visit visit) {
  if (particles.friction) visit(*particles.friction);
  if (particles.heading) visit(*particles.heading);
}

template <typename Columns>
void add_group(std::optional<Columns>& group, int count) {
  group.emplace().resize(count);
  for (int k = 0; k < count; ++k) group->reset(k);
}

/// Keeps the memory of a group that stays.
template <typename Columns>
void match_group(const std::optional<Columns>& source, std::optional<Columns>& group) {
  if (!source) group.reset();
  if (source && !group) group.emplace();
}

}  // namespace

void FrictionColumns::resize(int count) {
  spin.resize(count);
  contact_id.resize(count);
  contacts.partner.resize(count);
  contacts.shear.resize(count);
  contacts.roll.resize(rolling ? count : 0);
}

void FrictionColumns::reset(int index) {
  last_contact_id = last_contact_id % std::numeric_limits<std::int32_t>::max() + 1;
  contact_id[index] = last_contact_id;
  spin[index] = 0;
  contacts.partner.clear(index);
}

void FrictionColumns::copy(int from, int to) {
  spin[to] = spin[from];
  contact_id[to] = contact_id[from];
  contacts.copy(contacts, from, to);
}

void FrictionColumns::gather(const FrictionColumns& source, std::span<const std::int32_t> order, int first) {
  gather_columns(order, moving(source.spin, spin, first), moving(source.contact_id, contact_id, first));
  for (int k = 0; k < count_of(order); ++k) contacts.copy(source.contacts, order[k], first + k);
}

void HeadingColumns::resize(int count) {
  x.resize(count);
  y.resize(count);
}

void HeadingColumns::copy(int from, int to) {
  x[to] = x[from];
  y[to] = y[from];
}

void HeadingColumns::gather(const HeadingColumns& source, std::span<const std::int32_t> order, int first) {
  gather_columns(order, moving(source.x, x, first), moving(source.y, y, first));
}

void Particles::set_roughness(Roughness roughness) {
  if (roughness == Roughness::kNone) return friction.reset();
  if (!friction) add_group(friction, size());
  friction->rolling = roughness == Roughness::kSlidingAndRolling;
  friction->resize(size());
}

Roughness Particles::roughness() const {
  if (!friction) return Roughness::kNone;
  return friction->rolling ? Roughness::kSlidingAndRolling : Roughness::kSliding;
}

void Particles::add_heading_columns() { add_group(heading, size()); }

void Particles::add(glm::vec2 new_position, glm::vec2 new_velocity, float new_radius, std::int32_t new_tag) {
  assert(new_radius >= 0);
  const int index = size();
  resize(index + 1);
  x[index] = new_position.x;
  y[index] = new_position.y;
  vx[index] = new_velocity.x;
  vy[index] = new_velocity.y;
  radius[index] = new_radius;
  coupling[index] = 1;
  tag[index] = new_tag;
  each_extra_group(*this, [=](auto& group) { group.reset(index); });
}

void Particles::copy(int from, int to) {
  each_common_column(*this, [=](auto& column) { column[to] = column[from]; });
  each_extra_group(*this, [=](auto& group) { group.copy(from, to); });
}

void Particles::erase(std::span<const int> indices) {
  assert(std::ranges::is_sorted(indices));
  if (indices.empty()) return;
  const int count = size();
  const auto each_kept_run = [&](auto move) {
    for (int gaps = 1; gaps <= count_of(indices); ++gaps)
      move(indices[gaps - 1] + 1, gaps < count_of(indices) ? indices[gaps] : count, gaps);
  };
  // Threads share the columns.
  parallel_for(kCommonColumns, count < kMinSharedErase ? kCommonColumns : 1, [&](int first, int last) {
    int number = -1;
    each_common_column(*this, [&](auto& column) {
      ++number;
      if (number < first || number >= last) return;
      each_kept_run([values = column.data()](int begin, int end, int gaps) {
        if (begin < end) std::copy(values + begin, values + end, values + begin - gaps);
      });
    });
  });
  each_extra_group(*this, [&](auto& group) {
    each_kept_run([&](int begin, int end, int gaps) {
      for (int k = begin; k < end; ++k) group.copy(k, k - gaps);
    });
  });
  resize(count - count_of(indices));
}

void Particles::resize(int count) {
  each_common_column(*this, [=](auto& column) { column.resize(count); });
  each_extra_group(*this, [=](auto& group) { group.resize(count); });
}

void Particles::match(const Particles& source) {
  match_group(source.friction, friction);
  match_group(source.heading, heading);
  if (friction && source.friction) {
    friction->rolling = source.friction->rolling;
    friction->last_contact_id = source.friction->last_contact_id;
  }
  resize(source.size());
}

void Particles::gather(const Particles& source, std::span<const std::int32_t> order, int first) {
  assert(first >= 0 && first + count_of(order) <= size());
  assert(roughness() == source.roughness() && heading.has_value() == source.heading.has_value());
  const auto move = [&](auto column) { return moving(source.*column, this->*column, first); };
  gather_columns(order, move(&Particles::x), move(&Particles::y), move(&Particles::vx), move(&Particles::vy));
  gather_columns(order, move(&Particles::radius), move(&Particles::coupling), move(&Particles::tag));
  if (friction && source.friction) friction->gather(*source.friction, order, first);
  if (heading && source.heading) heading->gather(*source.heading, order, first);
}

}  // namespace sandreel
