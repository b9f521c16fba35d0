#include "viewer/background_dump.hpp"

#include <algorithm>
#include <utility>

namespace sandreel {
namespace {
constexpr std::size_t kMostQueuedParticles = 1000000;  // about 50 MB
}

BackgroundDump::BackgroundDump(const std::filesystem::path& path)
    : writer_(path), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void BackgroundDump::add(const Moment& moment, int video) {
  std::unique_lock lock(lock_);
  changed_.wait(lock, [this] { return failure_ || queued_particles_ < kMostQueuedParticles; });
  if (failure_) std::rethrow_exception(failure_);
  queue_.emplace_back(moment, video);
  queued_particles_ += moment.state.snapshot->particles.size();
  changed_.notify_all();
}

void BackgroundDump::finish() {
  thread_.request_stop();
  thread_.join();
  writer_.finish(failure_ ? Ending::kEarly : Ending::kComplete);
  if (failure_) std::rethrow_exception(failure_);
}

void BackgroundDump::write(const Moment& moment, int video) {
  if (std::exchange(video_, video) != video) id_offset_ = greatest_id_ + 1;
  const Snapshot& snapshot = *moment.state.snapshot;
  for (const Particle& particle : snapshot.particles)
    greatest_id_ = std::max(greatest_id_, particle.id + id_offset_);
  writer_.write(snapshot, moment.progress, id_offset_);
}

void BackgroundDump::run(const std::stop_token& stop) {
  std::unique_lock lock(lock_);
  while (!failure_ && changed_.wait(lock, stop, [this] { return !queue_.empty(); })) {
    const auto [moment, video] = queue_.front();
    queue_.pop_front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      write(moment, video);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    queued_particles_ -= moment.state.snapshot->particles.size();
    changed_.notify_all();
  }
}

}  // namespace sandreel
