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

constexpr int kMinErased = 40000;  // values for each thread

template <typename Visit>
void each_column(Particles& particles, Visit visit) {
  for (const auto column : {&Particles::x, &Particles::y, &Particles::vx, &Particles::vy, &Particles::radius,
                            &Particles::coupling})
    visit(particles.*column);
  visit(particles.tag);
  if (particles.heading) {
    visit(particles.heading->x);
    visit(particles.heading->y);
  }
  if (!particles.friction) return;
  visit(particles.friction->spin);
  visit(particles.friction->contact_id);
  for (auto& slot : particles.friction->contacts) {
    visit(slot.partner);
    visit(slot.shear);
    if (particles.friction->rolling) visit(slot.roll);
  }
}

/// Keeps the memory of a group that stays.
template <typename Columns>
void match_group(const std::optional<Columns>& source, std::optional<Columns>& group) {
  if (!source) group.reset();
  if (source && !group) group.emplace();
}

}  // namespace

void FrictionColumns::reset(int index) {
  last_contact_id = last_contact_id % std::numeric_limits<std::int32_t>::max() + 1;
  contact_id[index] = last_contact_id;
  spin[index] = 0;
  for (ContactSlot& slot : contacts) slot.partner[index] = kNoPartner;
}

void FrictionColumns::gather(const FrictionColumns& source, std::span<const std::int32_t> order, int first) {
  gather_columns(order, moving(source.spin, spin, first), moving(source.contact_id, contact_id, first));
  for (int k = 0; k < kMaxContacts; ++k) {
    const ContactSlot& from = source.contacts[k];
    ContactSlot& to = contacts[k];
    gather_columns(order, moving(from.partner, to.partner, first), moving(from.shear, to.shear, first));
    if (rolling) gather_columns(order, moving(from.roll, to.roll, first));
  }
}

void HeadingColumns::gather(const HeadingColumns& source, std::span<const std::int32_t> order, int first) {
  gather_columns(order, moving(source.x, x, first), moving(source.y, y, first));
}

void Particles::set_roughness(Roughness roughness) {
  if (roughness == Roughness::kNone) return friction.reset();
  const bool added = !friction;
  if (added) friction.emplace();
  friction->rolling = roughness == Roughness::kSlidingAndRolling;
  for (ContactSlot& slot : friction->contacts) slot.roll = {};
  resize(size());
  for (int k = 0; added && k < size(); ++k) friction->reset(k);
}

Roughness Particles::roughness() const {
  if (!friction) return Roughness::kNone;
  return friction->rolling ? Roughness::kSlidingAndRolling : Roughness::kSliding;
}

void Particles::add_heading_columns() {
  heading.emplace();
  resize(size());
}

void Particles::add(glm::vec2 new_position, glm::vec2 new_velocity, float new_radius, std::int32_t new_tag) {
  append(1);
  set(size() - 1, new_position, new_velocity, new_radius, new_tag);
}

void Particles::append(int count) {
  resize(size() + count);
  for (int k = size() - count; k < size(); ++k) {
    if (friction) friction->reset(k);
    if (heading) heading->reset(k);
  }
}

void Particles::set(int index, glm::vec2 new_position, glm::vec2 new_velocity, float new_radius,
                    std::int32_t new_tag) {
  assert(new_radius >= 0);
  x[index] = new_position.x;
  y[index] = new_position.y;
  vx[index] = new_velocity.x;
  vy[index] = new_velocity.y;
  radius[index] = new_radius;
  coupling[index] = 1;
  tag[index] = new_tag;
}

void Particles::erase(std::span<const int> indices) {
  assert(std::ranges::is_sorted(indices));
  if (indices.empty()) return;
  const int count = size();
  int columns = 0;
  each_column(*this, [&](const auto&) { ++columns; });
  parallel_for(columns, 1 + kMinErased / count, [&](int first, int last) {
    int number = -1;
    each_column(*this, [&](auto& column) {
      ++number;
      for (int gaps = 1; number >= first && number < last && gaps <= count_of(indices); ++gaps) {
        auto* begin = column.data() + indices[gaps - 1] + 1;
        auto* end = column.data() + (gaps < count_of(indices) ? indices[gaps] : count);
        if (begin < end) std::copy(begin, end, begin - gaps);
      }
    });
  });
  resize(count - count_of(indices));
}

void Particles::resize(int count) {
  each_column(*this, [=](auto& column) { column.resize(count); });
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
