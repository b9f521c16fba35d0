#include "opengl/device.hpp"

namespace sandreel {

Device::Device(std::unique_ptr<SharedContext> context) : context_(std::move(context)) {
  if (!context_) throw GpuError("there is no OpenGL 4.3 here");
  thread_ = std::thread([this] {
    while (const std::optional<std::function<void()>> job = jobs_.pop()) (*job)();
  });
  const bool usable = call([this] {
    if (!context_->make_current()) return false;
    stop_at_gl_errors();
    name_ = gl_renderer_name();
    return true;
  });
  if (usable) return;
  stop();
  throw GpuError("the graphics driver gave no second context");
}

Device::~Device() { stop(); }

void Device::stop() {
  call([] {});  // destroying one object may post the end of another
  post([this] {
    kernels_.reset();
    context_->release();
  });
  jobs_.close();
  thread_.join();
}

}  // namespace sandreel
