#include "web/download.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <chrono>
#include <utility>

#include "platform/scratch_file.hpp"
#include "support/messages.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr std::int64_t kBytesAhead = 16 << 20;
constexpr std::int64_t kBytesWorthARequest = 256 << 10;  // a shorter way ahead is read through
constexpr double kRetryAfter = 2;                        // seconds, so that each reader does not wait anew

}  // namespace

Download::Download(Address address, std::unique_ptr<Connection> connection)
    : ByteSource(connection->name(), connection->seekable() ? Access::kInParts : Access::kInOrder,
                 connection->length().value()),
      address_(std::move(address)),
      file_(scratch_file()),
      connection_(std::move(connection)),
      thread_(&Download::run, this) {}

Download::~Download() {
  {
    const std::scoped_lock lock(lock_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

std::int64_t Download::held_until(std::int64_t offset) const {
  const auto later = held_.upper_bound(offset);
  return later == held_.begin() ? offset : std::max(std::prev(later)->second, offset);
}

void Download::hold(std::int64_t from, std::int64_t to) {
  assert(from < to);
  for (auto later = held_.upper_bound(to); later != held_.begin() && std::prev(later)->second >= from;) {
    from = std::min(from, std::prev(later)->first);
    to = std::max(to, std::prev(later)->second);
    held_.erase(std::prev(later));
  }
  held_[from] = to;
}

std::optional<std::int64_t> Download::next_wanted() const {
  if (failure_) return std::nullopt;
  if (!in_parts()) return held_until(0) < size() ? std::optional(held_until(0)) : std::nullopt;
  for (const std::int64_t offset : awaited_) {
    if (held_until(offset) == offset) return offset;
  }
  const std::int64_t ahead = held_until(last_read_);
  return ahead < std::min(size(), last_read_ + kBytesAhead) ? std::optional(ahead) : std::nullopt;
}

void Download::fetch(std::int64_t wanted) {
  const Cancelled closing = [this] { return closing_.load(); };
  if (!connection_ || wanted < position_ || wanted > position_ + kBytesWorthARequest) {
    connection_.reset();
    connected_at_ = position_ = wanted;
    connection_ = std::make_unique<Connection>(name(), address_, wanted, closing);
    if (connection_->length() != size()) throw file_error(name(), "has changed since it was opened");
  }
  std::array<char, 1U << 16U> bytes{};
  const std::size_t count = connection_->read(position_, bytes, closing);
  if (count == 0 && position_ == connected_at_) throw file_error(name(), "the server sends an empty part");
  if (count == 0) return connection_.reset();  // its range has ended
  write_scratch(file_, position_, std::span(bytes).first(count));
  const std::scoped_lock lock(lock_);
  hold(position_, position_ + static_cast<std::int64_t>(count));
  position_ += static_cast<std::int64_t>(count);
  active_at_ = wall_time();
  warned_ = false;
}

void Download::run() {
  for (;; changed_.notify_all()) {
    std::unique_lock lock(lock_);
    changed_.wait(lock, [this] { return closing_ || next_wanted(); });
    if (closing_) return;
    const std::int64_t wanted = next_wanted().value();
    lock.unlock();
    try {
      fetch(wanted);
    } catch (const std::exception& problem) {
      // Servers close a connection that has been idle, as in a pause.
      const bool worth_another =
          in_parts() && connection_ && !connection_->stalled() && position_ > connected_at_;
      connection_.reset();
      if (worth_another) continue;
      lock.lock();
      failure_ = problem.what();
      active_at_ = wall_time();
    }
  }
}

std::size_t Download::read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) {
  assert(offset >= 0);
  if (offset >= size()) return 0;
  std::unique_lock lock(lock_);
  last_read_ = offset;
  changed_.notify_all();
  if (held_until(offset) == offset) {
    if (in_parts() && wall_time() > active_at_ + kRetryAfter) failure_.reset();
    if (awaited_.empty() && !failure_) active_at_ = wall_time();
    const auto wait = awaited_.insert(offset);
    while (held_until(offset) == offset && !failure_ && !cancelled())
      changed_.wait_for(lock, std::chrono::milliseconds(20));
    awaited_.erase(wait);
  }
  const auto count = std::min(static_cast<std::size_t>(held_until(offset) - offset), into.size());
  if (count == 0) throw failure_ ? Error(*failure_) : file_error(name(), kStoppedReading);
  lock.unlock();
  read_scratch(file_, offset, into.first(count));
  return count;
}

std::optional<std::string> Download::take_warning() {
  const std::scoped_lock lock(lock_);
  if (awaited_.empty() || wall_time() < active_at_ + kLongestSilence || std::exchange(warned_, true))
    return std::nullopt;
  return name() + ": waiting for the server";
}

}  // namespace sandreel
