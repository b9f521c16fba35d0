#include "web/segments.hpp"

#include <algorithm>
#include <cassert>
#include <chrono>
#include <numeric>
#include <utility>

#include "platform/scratch_file.hpp"
#include "support/messages.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr std::size_t kSegmentsAhead = 2;
constexpr std::size_t kLargestSegment = 256 << 20;
constexpr std::chrono::milliseconds kNoTime{0};

}  // namespace

class Segments::Tail final : public ByteSource {
 public:
  Tail(std::shared_ptr<Segments> all, std::size_t first)
      : ByteSource(all->name_, Access::kInSegments), all_(std::move(all)), first_(first) {}

  std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) override {
    return all_->read(first_, offset, into, cancelled);
  }

  std::optional<std::string> take_warning() override { return all_->take_warning(); }

 private:
  std::shared_ptr<Segments> all_;
  std::size_t first_;
};

Segments::Segments(std::string name, std::vector<Segment> list)
    : name_(std::move(name)),
      list_(std::move(list)),
      headers_(list_.at(0).seconds == 0 ? 1 : 0),
      file_(scratch_file()),
      places_(list_.size()) {
  assert(list_.size() > headers_);
}

double Segments::seconds() const {
  return std::accumulate(list_.begin(), list_.end(), 0.0,
                         [](double sum, const Segment& segment) { return sum + segment.seconds; });
}

std::shared_ptr<ByteSource> Segments::from(double seconds) {
  std::size_t first = headers_;
  // The last may not exist, and a header alone cannot be opened.
  for (; first + 2 < list_.size() && seconds >= list_[first].seconds; ++first)
    seconds -= list_[first].seconds;
  return std::make_shared<Tail>(shared_from_this(), first);
}

std::string Segments::download(std::size_t index) {
  const Cancelled closing = [this] { return closing_.load(); };
  const Segment& segment = list_[index];
  try {
    Connection connection(name_, segment.address, segment.offset, closing);
    const std::optional<std::int64_t> range = segment.address.longest_range;
    std::string bytes = read_up_to(connection, range.value_or(kLargestSegment), closing);
    if (bytes.size() == kLargestSegment) throw file_error(name_, "one of its segments is too large");
    return bytes;
  } catch (const Refused& refusal) {
    if (refusal.status == Refused::kNotFound && index > headers_ && segment.may_be_absent) return "";
    throw;
  }
}

Segments::Place Segments::fetch(std::size_t index) {
  const double began = wall_time();
  std::string bytes;
  try {
    bytes = download(index);
  } catch (const Error&) {
    if (closing_ || wall_time() > began + kLongestStall) throw;
    bytes = download(index);  // of hundreds of requests, one may well fail
  }
  const Place place{file_size_.fetch_add(std::ssize(bytes)), std::ssize(bytes)};
  write_scratch(file_, place.start, bytes);
  return place;
}

Segments::Place Segments::wait_for(std::size_t index, const Cancelled& cancelled) {
  std::unique_lock lock(lock_);
  const std::size_t ahead = index < headers_ ? 0 : kSegmentsAhead;
  for (std::size_t k = index; k <= index + ahead && k < list_.size(); ++k) {
    if (!places_[k] && !fetching_.contains(k))
      fetching_[k] = std::async(std::launch::async, &Segments::fetch, this, k);
  }
  if (const std::optional<Place> place = places_[index]) return *place;
  const std::shared_future<Place> coming = fetching_.at(index);
  lock.unlock();

  const double began = wall_time();
  for (auto patience = kNoTime; coming.wait_for(patience) != std::future_status::ready;) {
    if (cancelled()) throw file_error(name_, kStoppedReading);
    patience = std::chrono::milliseconds(20);
    if (wall_time() > began + kLongestSilence) waited_long_ = true;
  }
  lock.lock();
  waited_long_ = warned_ = false;
  // After a failure, a later call tries again.
  if (const auto entry = fetching_.find(index);
      entry != fetching_.end() && entry->second.wait_for(kNoTime) == std::future_status::ready)
    fetching_.erase(entry);
  return places_[index].emplace(coming.get());
}

std::size_t Segments::read(std::size_t first, std::int64_t offset, std::span<char> into,
                           const Cancelled& cancelled) {
  assert(offset >= 0 && first >= headers_);
  for (std::size_t index = headers_ > 0 ? 0 : first; index < list_.size();
       index = std::max(index + 1, first)) {
    const Place place = wait_for(index, cancelled);
    if (offset < place.size) {
      const std::size_t count = std::min<std::size_t>(place.size - offset, into.size());
      read_scratch(file_, place.start + offset, into.first(count));
      return count;
    }
    offset -= place.size;
  }
  return 0;
}

std::optional<std::string> Segments::take_warning() {
  const std::scoped_lock lock(lock_);
  if (!waited_long_ || std::exchange(warned_, true)) return std::nullopt;
  return name_ + ": waiting for the server";
}

}  // namespace sandreel
