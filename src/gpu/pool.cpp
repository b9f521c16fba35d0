#include "gpu/pool.hpp"

#include <cassert>

namespace sandreel::gpu {

void Pool::load(const Slots& slots, std::uint64_t next_id) {
  room_ = count_of(slots.bodies);
  steps_ = 0;
  known_ = {};
  known_.next_id = static_cast<uint>(next_id);
  known_.id_wraps = static_cast<uint>(next_id >> 32U);
  std::vector<int> free_slots(room_);
  for (int slot = 0; slot < room_; ++slot) {
    const int state = slots.bodies[slot].state;
    if (state == kFreeState) free_slots[known_.free_slots++] = slot;
    known_.held += state == kActiveState ? 1 : 0;
    known_.leaving += state == kLeavingState ? 1 : 0;
    known_.in_air += is_in_air(state) ? 1 : 0;
    known_.heaped += state == kHeapedState ? 1 : 0;
  }
  known_.heap_awake = known_.heap_disturbed = known_.heaped > 0 ? 1 : 0;
  came_in_ = known_.came_in = used();
  gone_ = 0;

  const auto put = [this](const char* name, std::span<const std::byte> bytes) {
    compute_.reserve(name, bytes.size());
    compute_.write(name, bytes);
  };
  put("motion", std::as_bytes(std::span(slots.motion)));
  put("bodies", std::as_bytes(std::span(slots.bodies)));
  put("lives", std::as_bytes(std::span(slots.lives)));
  put("records", std::as_bytes(std::span(slots.records)));
  put("free_slots", std::as_bytes(std::span(free_slots)));
  put("counts", bytes_of(known_));
  reserve_scratch(room_);
}

void Pool::reserve_scratch(int room) {
  for (const char* name : {"spare", "near", "near_motion"}) compute_.reserve(name, room * sizeof(glm::vec4));
  compute_.reserve("keys", room * sizeof(int));
  compute_.reserve("order", sizeof(glm::ivec4) + room * sizeof(int));
}

void Pool::grow_to(int room) {
  if (room <= room_) return;
  compute_.extend("motion", room * sizeof(glm::vec4));
  compute_.extend("bodies", room * sizeof(Body));
  compute_.extend("lives", room * sizeof(Life));
  compute_.extend("records", room * sizeof(Record));
  compute_.extend("free_slots", room * sizeof(int));
  reserve_scratch(room);
  compute_.run("population/add_slots", room - room_, {{"first_slot", room_}});
  compute_.run("population/count_slots", 1, {{"added", room - room_}});
  room_ = room;
}

void Pool::begin_step() { glQueryCounter(reports_.at(steps_ % reports_.size()).began.name(), GL_TIMESTAMP); }

void Pool::end_step() {
  Report& report = reports_.at(steps_ % reports_.size());
  glQueryCounter(report.ended.name(), GL_TIMESTAMP);
  report.counts.request(compute_.ready_for("counts", GL_BUFFER_UPDATE_BARRIER_BIT), 0, sizeof(Counts));
  if (++steps_ <= kLag) return;

  const Report& oldest = reports_.at(steps_ % reports_.size());
  const Counts before = known_;
  // This waits only if the GPU has more than kLag steps to do.
  oldest.counts.read(std::as_writable_bytes(std::span(&known_, 1)));
  came_in_ += known_.came_in - before.came_in;
  gone_ += known_.gone - before.gone;
  assert(came_in_ == gone_ + used());
  GLuint64 began = 0;
  GLuint64 ended = 0;
  glGetQueryObjectui64v(oldest.began.name(), GL_QUERY_RESULT, &began);
  glGetQueryObjectui64v(oldest.ended.name(), GL_QUERY_RESULT, &ended);
  device_seconds_ = ended > began ? to_float(ended - began) * 1e-9F : 0;
}

}  // namespace sandreel::gpu
