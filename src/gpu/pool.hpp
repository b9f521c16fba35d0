#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "opengl/compute.hpp"
#include "opengl/host_copy.hpp"
#include "population/population.hpp"

namespace sandreel::gpu {

#include "shaders/rules/pool.glsl"

// Sets of states, a bit for each.
constexpr int kHeldStates = 1 << kActiveState | 1 << kLeavingState;
constexpr int kAllStates = ~(1 << kFreeState);

/// What the buffers hold, slot by slot.
struct Slots {
  explicit Slots(int count) : motion(count), bodies(count), lives(count), records(count) {}

  std::vector<glm::vec4> motion;
  std::vector<Body> bodies;
  std::vector<Life> lives;
  std::vector<Record> records;
};

/// The particles' slots on the GPU, and what the host knows of them.
class Pool {
 public:
  /// The counts come so many steps late, so that to read them never stalls the GPU. It is always that many,
  /// so that a run repeats.
  static constexpr int kLag = 2;

  explicit Pool(Compute& compute) : compute_(compute) { load(Slots(0), 1); }

  /// Replaces all slots. No id may be `next_id` or more.
  void load(const Slots& slots, std::uint64_t next_id);

  /// Adds free slots, until there are so many in all. If memory is short, it stays as it was.
  void grow_to(int room);
  [[nodiscard]] int room() const { return room_; }

  void begin_step();
  void end_step();

  // As they were kLag steps ago.
  [[nodiscard]] const Counts& counts() const { return known_; }
  [[nodiscard]] int used() const { return known_.held + known_.leaving + known_.in_air + known_.heaped; }
  [[nodiscard]] std::int64_t came_in() const { return came_in_; }
  [[nodiscard]] std::int64_t gone() const { return gone_; }
  [[nodiscard]] float device_seconds() const { return device_seconds_; }

  /// As they are now, which stalls.
  [[nodiscard]] Counts read_counts() const { return compute_.read_array<Counts>("counts", 1).front(); }

 private:
  struct Report {
    HostCopy counts;
    GlQuery began;
    GlQuery ended;
  };

  void reserve_scratch(int room);

  Compute& compute_;
  int room_ = 0;
  int steps_ = 0;
  std::array<Report, kLag + 1> reports_;
  Counts known_{};
  std::int64_t came_in_ = 0;
  std::int64_t gone_ = 0;
  float device_seconds_ = 0;
};

inline std::uint64_t joined(std::uint32_t low, std::uint32_t high) {
  return std::uint64_t{high} << 32U | low;
}

}  // namespace sandreel::gpu
