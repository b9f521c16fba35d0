#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <thread>

#include "opengl/compute.hpp"
#include "opengl/context.hpp"
#include "support/channel.hpp"

namespace sandreel {

/// A GPU for the solver: an OpenGL 4.3 context on a thread of its own, so that any thread can use it.
class Device {
 public:
  /// Throws GpuError if the context is null or cannot be used.
  explicit Device(std::unique_ptr<SharedContext> context);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  /// Does `work` with the context current, and returns its result or throws its exception. The GPU may go on
  /// with what it was asked.
  template <typename Work>
  auto call(Work work) {
    if (std::this_thread::get_id() == thread_.get_id()) return work();
    const auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
    auto result = task->get_future();
    post([task] { (*task)(); });
    return result.get();
  }

  /// Does it later. It must not throw.
  void post(std::function<void()> work) { jobs_.push(std::move(work)); }

  /// An object that holds OpenGL objects: made on the device's thread, and destroyed there.
  template <typename Object, typename... Arguments>
  std::shared_ptr<Object> make(Arguments&&... arguments) {
    return {call([&] { return new Object(std::forward<Arguments>(arguments)...); }),
            [this](Object* object) { post([object] { delete object; }); }};
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Says that the context which draws no longer shares this one's buffers and fences.
  void abandon() { abandoned_ = true; }
  [[nodiscard]] bool abandoned() const { return abandoned_; }

  // Only within a call.
  Kernels& kernels() { return *kernels_; }
  GpuUsage& usage() { return usage_; }

 private:
  void stop();

  std::unique_ptr<SharedContext> context_;
  std::unique_ptr<Kernels> kernels_ = std::make_unique<Kernels>();
  GpuUsage usage_;
  std::string name_;
  std::atomic<bool> abandoned_ = false;
  Channel<std::function<void()>> jobs_;
  std::thread thread_;
};

}  // namespace sandreel
