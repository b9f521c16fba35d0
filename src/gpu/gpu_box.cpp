#include "gpu/gpu_box.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sandreel {
namespace {
constexpr float kCrushed = -0.F;  // the CPU's spin for a grain that has lost its friction
}

GpuBox::GpuBox(std::shared_ptr<Device> device)
    : device_(std::move(device)), on_device_(device_->make<gpu::Parts>(*device_, glm::vec2(1))) {}

const Particles& GpuBox::grains() {
  if (!std::exchange(moved_, false)) return grains_;
  device_->call([this] {
    const auto motion = on_device_->compute.read_array<glm::vec4>("motion", on_device_->pool.room());
    const auto lives = on_device_->compute.read_array<gpu::Life>("lives", on_device_->pool.room());
    for (int k = 0; k < grains_.size(); ++k) {
      const glm::vec4 now = motion[grains_.tag[k]];
      grains_.x[k] = now.x;
      grains_.y[k] = now.y;
      grains_.vx[k] = now.z;
      grains_.vy[k] = now.w;
      const float spin = lives[grains_.tag[k]].spin;
      if (grains_.friction) grains_.friction->spin[k] = spin == gpu::kNoSpin ? kCrushed : spin;
      if (!grains_.heading) continue;
      grains_.heading->x[k] = std::cos(spin);
      grains_.heading->y[k] = std::sin(spin);
    }
  });
  return grains_;
}

Particles& GpuBox::edit() {
  grains();
  edited_ = true;
  return grains_;
}

void GpuBox::prepare(glm::vec2 box, const VectorField* drive) {
  Compute& compute = on_device_->compute;
  moved_ = true;
  if (drive != nullptr) {
    compute.upload("drive", std::as_bytes(gpu::all_values(*drive)));
    compute.set({{"box", box}, {"grid", to_vector(drive->size())}});
  }
  if (!std::exchange(edited_, false)) return;
  largest_radius_ = std::ranges::max(grains_.radius.values());
  gpu::Slots slots(std::ranges::max(grains_.tag.values()) + 1);
  for (int k = 0; k < grains_.size(); ++k) {
    const int slot = grains_.tag[k];
    float spin = grains_.friction ? grains_.friction->spin[k] : 0;
    if (spin == 0 && std::signbit(spin)) spin = gpu::kNoSpin;
    if (grains_.heading) {
      const glm::vec2 heading(grains_.heading->x[k], grains_.heading->y[k]);
      spin = heading == glm::vec2(0) ? gpu::kNoSpin : std::atan2(heading.y, heading.x);
    }
    slots.motion[slot] = {grains_.position(k), grains_.velocity(k)};
    slots.bodies[slot] = {static_cast<uint>(slot), kActiveState, grains_.radius[k], grains_.coupling[k]};
    slots.lives[slot] = {1, 1, 0, spin, 1};
  }
  on_device_->pool.load(slots, slots.bodies.size());
}

void GpuBox::step(const Forces& forces, float dt, int steps, const VectorField* drive) {
  const Roughness roughness = roughness_of(forces);
  if (roughness != grains_.roughness()) edit().set_roughness(roughness);
  if (grains_.size() == 0) return;
  device_->call([&] {
    prepare(forces.box, drive);
    on_device_->motion.collide(
        forces, {.largest_radius = largest_radius_, .dt = dt, .count = steps, .driven = drive != nullptr},
        [] { return false; });
  });
}

void GpuBox::fly(const FlockRules& rules, const VectorField& guide, float dt) {
  if (!grains_.heading) edit().add_heading_columns();
  if (grains_.size() == 0) return;
  device_->call([&] {
    prepare(rules.box, &guide);
    on_device_->motion.fly(rules, 2 * largest_radius_, dt);
  });
}

void GpuBox::finish() {
  device_->call([] { Fence::here().wait(); });
}

}  // namespace sandreel
