#include "gpu/snapshots.hpp"

#include <glm/packing.hpp>

#include <algorithm>
#include <array>
#include <mutex>

namespace sandreel::gpu {
namespace {

#include "shaders/rules/snapshot.glsl"

static_assert(sizeof(StoredParticle) == kStoredSize * sizeof(glm::uvec4));

int stride_of(bool trails) { return kStoredSize + (trails ? kTrailSize : 0); }

struct StoredWithTrail : StoredParticle {
  Trail trail;
  glm::vec2 unused;
};

Layer layer_of(const StoredParticle& stored) { return static_cast<Layer>(stored.traits >> 24U & 3U); }

Particle unpacked(const StoredParticle& stored, std::uint64_t next_id) {
  const glm::vec2 starts = glm::unpackHalf2x16(stored.starts);
  const glm::vec4 traits = glm::unpackUnorm4x8(stored.traits);
  return {next_id - (static_cast<uint>(next_id) - stored.id),
          stored.position,
          stored.velocity,
          stored.radius,
          traits.z,
          traits.x,
          stored.start_position,
          starts.x / 1024,
          layer_of(stored),
          traits.y,
          stored.angle,
          stored.angle - starts.y,
          to_float(stored.traits >> 26U) / 63,
          glm::unpackSnorm4x8(stored.colour).w,
          stored.colour & 0xFFFFFFU};
}

class DeviceHandle final : public ParticleHandle {
 public:
  DeviceHandle(std::shared_ptr<Device> device, std::shared_ptr<SnapshotReader> reader,
               DeviceParticles particles)
      : device_(std::move(device)), reader_(std::move(reader)), particles_(std::move(particles)) {}

  [[nodiscard]] const DeviceParticles* on_device() const override {
    return device_->abandoned() ? nullptr : &particles_;
  }

  [[nodiscard]] const HostParticles& read() const override {
    std::call_once(copying_, [this] {
      try {
        particles_.trails ? copy<StoredWithTrail>() : copy<StoredParticle>();
      } catch (const GpuError&) {
        copy_ = {};  // the solver's next step fails too, and reports it
      }
    });
    return copy_;
  }

  [[nodiscard]] std::vector<Particle> read_some(const Subset& subset) const override {
    try {
      return device_->call([&] { return pick(subset); });
    } catch (const GpuError&) {
      return {};  // likewise
    }
  }

 private:
  [[nodiscard]] std::vector<Particle> pick(const Subset& subset) const {
    struct Picked {
      glm::uvec4 head;
      std::array<StoredParticle, Subset::kMost> particles;
    };
    Compute& compute = reader_->compute;
    compute.borrow("snapshot", particles_.buffer->name());
    compute.clear("subset", sizeof(Picked));
    compute.run("snapshot/pick", particles_.room / subset.stride + 1,
                {{"stride", stride_of(particles_.trails)},
                 {"every", subset.stride},
                 {"disc", glm::vec3(subset.centre, subset.radius)},
                 {"most", Subset::kMost}});
    const std::vector<Picked> read = compute.read_array<Picked>("subset", 1);
    const auto& [head, stored] = read.front();
    std::vector<Particle> some;
    for (const StoredParticle& each : std::span(stored).first(std::min<uint>(head.x, Subset::kMost)))
      some.push_back(unpacked(each, joined(head.z, head.w)));
    return some;
  }

  template <typename Stored>
  void copy() const {
    glm::uvec4 head(0);
    std::vector<Stored> all;
    device_->call([&] {
      ++device_->usage().stalls;
      reader_->copy.request(particles_.buffer->name(), 0, sizeof(head));
      reader_->copy.read(std::as_writable_bytes(std::span(&head, 1)));
      all.resize(std::min<std::size_t>(head.x, particles_.room));
      // Room for all, or the copy would have to grow with each particle that is born.
      reader_->copy.request(particles_.buffer->name(), sizeof(head), particles_.room * sizeof(Stored));
      reader_->copy.read(std::as_writable_bytes(std::span(all)));
    });
    copy_.particles.reserve(all.size());
    for (const bool held : {true, false}) {
      for (const Stored& stored : all) {
        if ((layer_of(stored) == Layer::kHeld) != held) continue;
        copy_.particles.push_back(unpacked(stored, joined(head.z, head.w)));
        if constexpr (std::is_same_v<Stored, StoredWithTrail>) {
          if (held) copy_.trails.push_back(stored.trail);
        }
      }
    }
  }

  std::shared_ptr<Device> device_;  ///< It must outlive the buffers.
  std::shared_ptr<SnapshotReader> reader_;
  DeviceParticles particles_;
  mutable std::once_flag copying_;
  mutable HostParticles copy_;
};

int state_of(const Particle& particle) {
  switch (particle.layer) {
    case Layer::kHeld: return is_fading(particle) ? kLeavingState : kActiveState;
    case Layer::kPoured: return kAheadState;
    case Layer::kFalling: return kLetGoState;
    case Layer::kHeaped: break;
  }
  return kHeapedState;
}

}  // namespace

std::size_t Snapshots::bytes_each(bool trails) { return stride_of(trails) * sizeof(glm::uvec4); }

std::shared_ptr<SharedBuffer> Snapshots::free_buffer(std::size_t bytes) {
  const auto unused = [](const std::shared_ptr<SharedBuffer>& buffer) { return buffer.use_count() == 1; };
  // One spare is kept, so that a burst of snapshots does not hold memory for ever.
  int spares = 0;
  std::erase_if(buffers_, [&](const auto& buffer) {
    return unused(buffer) && (buffer->bytes() > 2 * bytes || ++spares > 2);
  });
  const auto found = std::ranges::find_if(buffers_, unused);
  return found != buffers_.end() ? *found
                                 : buffers_.emplace_back(device_->make<SharedBuffer>(device_->usage()));
}

std::shared_ptr<const ParticleHandle> Snapshots::take(Parts& parts, Colouring colouring,
                                                      const ColourPicture* picture, bool trails,
                                                      const NearGrid& near) {
  constexpr int kSlotsPerDepth = 8;
  constexpr int kLayers = 4;
  const int room = parts.pool.room();
  const std::size_t bytes = sizeof(glm::uvec4) + room * bytes_each(trails);
  DeviceParticles particles{free_buffer(bytes), room, trails};
  particles.buffer->begin_writing(bytes);
  parts.compute.borrow("snapshot", particles.buffer->name());

  if (colouring == Colouring::kPressure) {
    parts.sorter.sort_by_cell(kAllStates, near);
    parts.sorter.run_sorted("snapshot/find_loads");
  }
  if (picture != nullptr) {
    parts.compute.upload("picture", std::as_bytes(std::span(picture->pixels)));
    parts.run("population/take_colours", {{"picture_size", to_vector(picture->size)}});
  }
  const int depths = room / kSlotsPerDepth + 1;
  parts.sorter.prepare(kLayers * depths);
  parts.run("snapshot/bin", {{"depths", depths}});
  parts.sorter.sort();
  parts.sorter.run_sorted("snapshot/store", {{"stride", stride_of(trails)},
                                             {"by_birthplace", colouring == Colouring::kBirthplace},
                                             {"by_load", colouring == Colouring::kPressure}});
  parts.compute.run("snapshot/finish", trails ? room : 1);
  parts.compute.ready_for("snapshot", GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
  particles.buffer->end_writing();
  return std::make_shared<DeviceHandle>(device_, reader_, std::move(particles));
}

Slots slots_of(const SolverState& state, std::uint64_t seed) {
  const glm::vec2 box = state.sizing.box();
  const Population population(box, seed, state.next_id);
  const GrainScale scale = state.sizing.scale();
  Slots slots(count_of(state.particles));
  for (int slot = 0; slot < count_of(state.particles); ++slot) {
    const Particle& particle = state.particles[slot];
    const int kind = state_of(particle);
    slots.motion[slot] = {particle.position, particle.velocity};
    slots.bodies[slot] = {static_cast<uint>(particle.id), kind, particle.radius,
                          kind == kLeavingState ? 0.F : 1.F};
    slots.lives[slot] = {scale.swell_of(particle.radius, population.identity_of(particle).size),
                         particle.opacity, 0, is_in_air(kind) ? 0 : kNoSpin, particle.age};
    slots.records[slot] = {
        particle.position, particle.position,
        particle.radius,   particle.angle,
        particle.angle,    glm::packUnorm4x8({particle.tone, particle.stratum, (particle.lump + 1) / 2, 0}),
        particle.colour,   kNever};
  }
  return slots;
}

}  // namespace sandreel::gpu
