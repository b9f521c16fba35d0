#include "dump/dump_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <cassert>
#include <charconv>
#include <cmath>
#include <cstring>

#include "platform/quitting.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr std::size_t kLongestLine = 160;
constexpr std::size_t kLongestNumber = 20;
constexpr std::size_t kChunkBytes = 1U << 18U;
constexpr double kMaxQueuedParticles = 1e6;  // about 50 MB

constexpr std::uint32_t ten_to(int power) {
  std::uint32_t result = 1;
  for (int step = 0; step < power; ++step) result *= 10;
  return result;
}

/// "0000" to "9999".
constexpr auto kDigits = [] {
  std::array<std::array<char, 4>, 10000> table{};
  for (std::uint32_t number = 0; number < table.size(); ++number) {
    for (int place = 0; place < 4; ++place) {
      table[number][place] = static_cast<char>('0' + number / ten_to(3 - place) % 10);
    }
  }
  return table;
}();

char type_of(Layer layer) {
  if (layer == Layer::kHeld) return '1';
  return layer == Layer::kPoured ? '2' : '3';
}

/// A space and a number below 100, in fixed notation. A live dump has a million lines a second to write,
/// for which general float formatting is too slow.
template <int Decimals>
char* put_fixed(char* out, float value) {
  assert(std::abs(value) < 100);
  constexpr std::uint32_t kScale = ten_to(Decimals);
  const auto units = static_cast<std::uint32_t>(std::llrint(std::abs(double{value}) * kScale));
  const auto put_digits = [&](std::uint32_t number, int count) {
    std::memcpy(out, kDigits[number].data() + 4 - count, count);
    out += count;
  };
  *out++ = ' ';
  *out = '-';
  out += value < 0 && units > 0 ? 1 : 0;
  if (units >= 10 * kScale) put_digits(units / kScale / 10, 1);
  put_digits(units / kScale, 1);
  *out++ = '.';
  put_digits(units % kScale / 10000, Decimals - 4);
  put_digits(units % 10000, 4);
  return out;
}

}  // namespace

DumpWriter::DumpWriter(const std::filesystem::path& path, const FileSet& replaceable)
    : file_(path, replaceable) {
  if (extension_of(path) == ".gz") gzip_.emplace();
}

void DumpWriter::put(std::string_view text, bool ends_snapshot) {
  const std::string_view bytes = gzip_ ? gzip_->compress(text, ends_snapshot) : text;
  file_.write(bytes);
  bytes_ += std::ssize(bytes);
  if (ends_snapshot) valid_bytes_ = bytes_;
}

void DumpWriter::finish(Ending ending) {
  if (ending == Ending::kEarly && valid_bytes_ == 0) return;
  file_.cut_to(valid_bytes_);
  file_.commit(ending);
}

void DumpWriter::write(const Snapshot& snapshot, float progress) {
  const std::vector<Particle>& particles = snapshot.handle->read().particles;
  put(fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS ff ff pp\n0 {:.6f}\n"
                  "0 1\n-0.01 0.01\nITEM: ATOMS id type x y vx vy radius\n",
                  written_++, particles.size(), snapshot.aspect),
      false);
  text_.resize(kChunkBytes + kLongestLine);
  char* out = text_.data();
  for (const Particle& stepped : particles) {
    const Particle particle = interpolate(stepped, progress);
    out = std::to_chars(out, out + kLongestNumber, particle.id).ptr;
    *out++ = ' ';
    *out++ = type_of(particle.layer);
    out = put_fixed<6>(out, particle.position.x);
    out = put_fixed<6>(out, particle.position.y);
    out = put_fixed<4>(out, particle.velocity.x);
    out = put_fixed<4>(out, particle.velocity.y);
    out = put_fixed<7>(out, particle.radius);
    *out++ = '\n';
    if (out >= text_.data() + kChunkBytes) {
      put({text_.data(), out}, false);
      out = text_.data();
    }
  }
  put({text_.data(), out}, true);
}

BackgroundDump::BackgroundDump(const std::filesystem::path& path, const FileSet& replaceable)
    : writer_(path, replaceable), thread_(std::async(std::launch::async, &BackgroundDump::run, this)) {}

void BackgroundDump::add(std::shared_ptr<const Snapshot> snapshot, float progress) {
  if (queue_.closed()) thread_.get();
  const bool full = queue_.load() >= 1;
  if (!full) last_ = {std::move(snapshot), progress};
  repeated_ += full ? 1 : 0;
  queue_.push(last_, full ? 0 : last_.first->stats.count / kMaxQueuedParticles);
}

void BackgroundDump::finish() {
  queue_.close();
  try {
    thread_.get();
  } catch (const std::exception&) {
    writer_.finish(Ending::kEarly);
    throw;
  }
  writer_.finish();
  if (repeated_ > 0)
    print_message(fmt::format(
        "warning: {} snapshots in the dump repeat the one before, as it could not be written in time",
        repeated_));
}

void BackgroundDump::run() {
  try {
    while (const std::optional<Item> item = queue_.pop()) {
      if (quit_overdue()) throw Error("there was no time to write the end of the dump before quitting");
      writer_.write(*item->first, item->second);
    }
  } catch (const std::exception&) {
    queue_.close();
    throw;
  }
}

}  // namespace sandreel
