#include "app/background_dump.hpp"

namespace sandreel {
namespace {
constexpr std::size_t kMostQueuedParticles = 1000000;  // about 50 MB
}

BackgroundDump::BackgroundDump(const std::string& path)
    : writer_(path), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void BackgroundDump::add(const Moment& moment) {
  std::unique_lock lock(lock_);
  changed_.wait(lock, [this] { return failure_ || queued_particles_ < kMostQueuedParticles; });
  if (failure_) std::rethrow_exception(failure_);
  queue_.push_back(moment);
  queued_particles_ += moment.state.snapshot->particles.size();
  changed_.notify_all();
}

void BackgroundDump::finish() {
  thread_.request_stop();
  thread_.join();
  if (failure_) std::rethrow_exception(failure_);
  writer_.finish();
}

void BackgroundDump::run(const std::stop_token& stop) {
  std::unique_lock lock(lock_);
  while (!failure_ && changed_.wait(lock, stop, [this] { return !queue_.empty(); })) {
    const Moment moment = queue_.front();
    queue_.pop_front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      writer_.write(*moment.state.snapshot, moment.progress);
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
