#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "params/limits.hpp"
#include "params/signals.hpp"
#include "snapshot/stage.hpp"
#include "snapshot/views.hpp"
#include "support/numeric.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// Every particle is held, unless sand is poured.
enum class Layer : std::uint8_t { kHeld, kPoured, kFalling, kHeaped };

/// Lengths are in picture heights and times in seconds. The origin is at the lower left, y is up.
struct Particle {
  std::uint64_t id = 0;  ///< Never used for another particle.
  glm::vec2 position{};
  glm::vec2 velocity{};
  float radius = 0;
  float opacity = 1;
  float tone = 0.5F;  ///< Its place in the palette, from 0 (dark) to 1 (pale).

  /// Where the step began; for a particle born since, where it was born, with no radius.
  glm::vec2 start_position{};
  float start_radius = 0;

  Layer layer = Layer::kHeld;
  float stratum = 0.5F;  ///< From 0 to 1. Grains that came together have much the same.
  float angle = 0;       ///< Radians, anticlockwise.
  float start_angle = 0;
  float age = 1;   ///< Seconds since it entered its layer, up to 1. It is 1 if it has always been held.
  float lump = 0;  ///< From -1 to 1: its height among the ripples and lumps where it has lately been.
  std::uint32_t colour = 0;  ///< Its own, as 0xRRGGBB, or 0 if it has none. `colouring=picture` shows it.
};

/// Points along a particle's path, each further behind it.
using Trail = std::array<glm::vec2, 3>;

/// The cells of a flock's guide, for drawing.
struct Overlay {
  struct Cell {
    glm::vec2 centre;
    glm::vec2 direction;  ///< At most 1 long.
    int boids;
  };

  Size size;  ///< In cells.
  std::vector<Cell> cells;
};

/// Particles in host memory.
struct HostParticles {
  std::vector<Particle> particles;  ///< The held ones come first.
  std::vector<Trail> trails;        ///< One for each held particle, or none.
};

class SharedBuffer;

/// Particles in a GPU's memory, as shaders/rules/snapshot.glsl lays them out.
struct DeviceParticles {
  std::shared_ptr<SharedBuffer> buffer;
  int room = 0;  ///< There are at most so many.
  bool trails = false;
};

/// One in every `stride` of the particles whose centres lie in a disc.
struct Subset {
  static constexpr int kMost = 4096;

  glm::vec2 centre{};
  float radius = 0;
  int stride = 1;
};

/// The particles as one step left them, wherever the solver keeps them. Later steps do not change them.
class ParticleHandle {
 public:
  virtual ~ParticleHandle() = default;

  /// This may copy them from a device and wait for it, so only what needs every particle calls it: the CPU's
  /// renderer, a dump, a view or a plot. Any thread may.
  [[nodiscard]] virtual const HostParticles& read() const = 0;

  /// Only these are copied from a device, though it is waited for.
  [[nodiscard]] virtual std::vector<Particle> read_some(const Subset& subset) const {
    const std::vector<Particle>& all = read().particles;
    std::vector<Particle> some;
    for (int k = 0; k < count_of(all) && count_of(some) < Subset::kMost; k += subset.stride) {
      const glm::vec2 offset = all[k].position - subset.centre;
      if (offset.x * offset.x + offset.y * offset.y < subset.radius * subset.radius) some.push_back(all[k]);
    }
    return some;
  }

  /// Null if they are in host memory, or on a GPU that has been reset since.
  [[nodiscard]] virtual const DeviceParticles* on_device() const { return nullptr; }
};

/// Wall seconds that the stages of one step took.
struct StageTimes {
  float picture = 0;
  float population = 0;
  float wind = 0;
  float solver = 0;
};

/// The account of a pour, in grains. All that came in is held, in the air, heaped or gone.
struct PourCounts {
  std::int64_t came_in = 0;
  std::int64_t gone = 0;  ///< Out below the frame.
  int in_air = 0;
  int heaped = 0;
  bool heap_awake = false;  ///< If not, it took no substeps.
};

/// The heavy ball that the user has dropped, as a step left it.
struct DroppedBall {
  glm::vec2 position{};
  glm::vec2 start_position{};
  float radius = 0;
  bool striking = false;  ///< It is about to hit the sand, or has just done so.
};

enum class SolverKind { kCpu, kGpu };
enum class SolverChoice { kAuto, kCpu, kGpu };

inline const char* name_of(SolverKind solver) { return solver == SolverKind::kGpu ? "gpu" : "cpu"; }

/// What is known of a step without reading its particles. A GPU's counts and its time are two steps old.
struct StepStats {
  int count = 0;  ///< Of particles, fading ones too.
  float mean_radius = 0;
  float substeps = 0;  ///< For each 1/30 s.
  Limits limits{};
  StageTimes times{};
  std::optional<PourCounts> pour{};  ///< While sand is poured, or any that was is still in sight.
  std::optional<DroppedBall> ball{};
  bool tools_active = false;  ///< True while a tool still affects the particles.
  SolverKind solver = SolverKind::kCpu;
  float device_seconds = 0;  ///< For which a GPU worked, beside the thread that asked.
};

struct Sample;

/// The result of one step. It is never changed once it has left the engine.
struct Snapshot {
  double start_time = 0;  ///< The media time at which the step began.
  double time = 0;
  float aspect = 1;  ///< The width of the box, whose height is 1.
  Stage stage;       ///< What is drawn: the box, or for a pour the whole frame.
  bool boids = false;
  bool tones = false;  ///< The particles lie as densely as the picture is bright, or dark.
  bool dyed = false;
  bool closing = false;     ///< The loose sand is then what there is to see, and is not dimmed.
  bool tones_lost = false;  ///< Ordinary footage is being drawn in black and white.
  StepSignals signals;      ///< For the numbers of the look that follow the sound.
  StepStats stats;
  std::shared_ptr<const ParticleHandle> handle;
  Overlay overlay;

  // Only if the views ask for them.
  bool annotated = false;
  std::vector<Stroke> strokes;
  std::shared_ptr<const ColourPicture> reference;
  std::optional<Metrics> metrics;
  std::shared_ptr<const Sample> sample;
};

/// The particle part of the way through its step: `progress` runs from 0 to 1.
inline Particle interpolate(const Particle& stepped, float progress) {
  // Member by member: to read part of a whole copy would stall the processor.
  return {stepped.id,
          stepped.position + (stepped.start_position - stepped.position) * (1 - progress),
          stepped.velocity,
          mix(stepped.start_radius, stepped.radius, progress),
          stepped.opacity,
          stepped.tone,
          stepped.start_position,
          stepped.start_radius,
          stepped.layer,
          stepped.stratum,
          mix(stepped.start_angle, stepped.angle, progress),
          stepped.start_angle,
          stepped.age,
          stepped.lump,
          stepped.colour};
}

}  // namespace sandreel
