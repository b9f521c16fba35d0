#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <optional>
#include <span>

#include "particles/column.hpp"
#include "particles/contact_memory.hpp"

namespace sandreel {

/// The extra columns of grains with friction.
struct FrictionColumns {
  Column<float> spin;               ///< The speed of the rim, anticlockwise.
  Column<std::int32_t> contact_id;  ///< Identifies it in the contacts of other grains.
  ContactMemory contacts;
  bool rolling = false;  ///< Whether rolling is resisted too.
  std::int32_t last_contact_id = kNoPartner;

  /// No spin, a new id, and no contacts.
  void reset(int index);
  void gather(const FrictionColumns& source, std::span<const std::int32_t> order, int first);
};

/// The extra columns of boids: each one's heading, averaged over the last moments, or 0 if it has not flown
/// yet.
struct HeadingColumns {
  Column<float> x, y;

  void reset(int index) { x[index] = y[index] = 0; }
  void gather(const HeadingColumns& source, std::span<const std::int32_t> order, int first);
};

/// What the kernels need of each particle, as a structure of arrays. Every particle is a disc of mass 1.
/// Sorting reorders them; `tag` is the caller's way to know which is which.
struct Particles {
  Column<float> x, y, vx, vy, radius;

  /// The fraction of the air's drag that acts on a particle. The drive acts only where this is 1.
  Column<float> coupling;

  Column<std::int32_t> tag;

  // A solver adds the columns that only it needs. They are then kept in step with the others.
  std::optional<FrictionColumns> friction;
  std::optional<HeadingColumns> heading;

  [[nodiscard]] int size() const { return tag.size(); }
  [[nodiscard]] glm::vec2 position(int index) const { return {x[index], y[index]}; }
  [[nodiscard]] glm::vec2 velocity(int index) const { return {vx[index], vy[index]}; }

  /// Adds or removes the friction columns.
  void set_roughness(Roughness roughness);
  [[nodiscard]] Roughness roughness() const;

  void add_heading_columns();

  void add(glm::vec2 new_position, glm::vec2 new_velocity, float new_radius, std::int32_t new_tag);

  /// The same in two parts, so that threads can share it.
  void append(int count);
  void set(int index, glm::vec2 new_position, glm::vec2 new_velocity, float new_radius, std::int32_t new_tag);

  void resize(int count);

  /// Removes those with these ascending indices, and keeps the others in order.
  void erase(std::span<const int> indices);

  /// Takes the size and the columns of `source`, to be filled in by `gather`.
  void match(const Particles& source);

  /// Particle `first + k` becomes the particle `order[k]` of `source`.
  void gather(const Particles& source, std::span<const std::int32_t> order, int first);
};

/// Calls `visit(index, tag)` for the particles [begin, end). `by_tag` are the arrays that it reads: sorting
/// has shuffled the tags, so the processor cannot foresee those reads by itself.
template <typename Visit, typename... Values>
void each_tagged(const Particles& particles, int begin, int end, Visit visit, const Values*... by_tag) {
  constexpr int kAhead = 48;
  const std::int32_t* tags = particles.tag.data();
  for (int k = begin; k < end; ++k) {
    if (k + kAhead < end) (__builtin_prefetch(by_tag + tags[k + kAhead]), ...);
    visit(k, tags[k]);
  }
}

}  // namespace sandreel
