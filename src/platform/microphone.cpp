#include "platform/microphone.hpp"

#include <SDL.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr std::size_t kKeptSeconds = 10;
constexpr int kBlockSamples = 512;

std::string device_named(const std::string& name) {
  std::vector<std::string> devices;
  for (int k = 0, count = SDL_GetNumAudioDevices(SDL_TRUE); k < count; ++k) {
    if (const char* device = SDL_GetAudioDeviceName(k, SDL_TRUE)) devices.emplace_back(device);
  }
  auto found = std::ranges::find(devices, lower_case(name), lower_case);
  if (found == devices.end()) {
    found = std::ranges::find_if(devices, [&](const std::string& device) {
      return lower_case(device).find(lower_case(name)) != std::string::npos;
    });
  }
  if (found != devices.end()) return *found;
  if (devices.empty()) throw Error(fmt::format("there is no microphone '{}', nor any other", name));
  throw Error(fmt::format("there is no microphone '{}', only '{}'", name, fmt::join(devices, "', '")));
}

}  // namespace

Microphone::Microphone(const std::string& name, int sample_rate)
    : sample_rate_(sample_rate), ring_(2 * kKeptSeconds * sample_rate) {
  const auto failure = [] { return Error(fmt::format("no microphone can be opened: {}", SDL_GetError())); };
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) throw failure();  // the Display ends it
  SDL_AudioSpec wanted{};
  wanted.freq = sample_rate;
  wanted.format = AUDIO_F32SYS;
  wanted.channels = 2;
  wanted.samples = kBlockSamples;
  wanted.userdata = this;
  wanted.callback = [](void* self, std::uint8_t* bytes, int size) {
    static_cast<Microphone*>(self)->add({reinterpret_cast<const float*>(bytes), size / sizeof(float)});
  };
  device_ =
      SDL_OpenAudioDevice(name.empty() ? nullptr : device_named(name).c_str(), SDL_TRUE, &wanted, nullptr, 0);
  if (device_ == 0) throw failure();
  SDL_PauseAudioDevice(device_, 0);
}

Microphone::~Microphone() { SDL_CloseAudioDevice(device_); }

void Microphone::add(std::span<const float> samples) {
  constexpr double kDrift = 0.01;  // of the difference, for each block
  const std::scoped_lock lock(lock_);
  for (std::size_t k = 0; k < samples.size(); ++k) ring_[(2 * count_ + k) % ring_.size()] = samples[k];
  count_ += std::ssize(samples) / 2;
  // A block may come late, but never early. The device's clock may run slow, or have lost samples.
  const double began = wall_time() - static_cast<double>(count_) / sample_rate_;
  began_ = began_ ? std::min(began, *began_ + kDrift * (began - *began_)) : began;
}

std::int64_t Microphone::count() const {
  const std::scoped_lock lock(lock_);
  return count_;
}

std::vector<float> Microphone::read(std::int64_t first, std::int64_t count) const {
  std::vector<float> samples(2 * count);
  const std::scoped_lock lock(lock_);
  const std::int64_t oldest = std::max<std::int64_t>(2 * count_ - std::ssize(ring_), 0);
  for (std::int64_t k = std::max(2 * first, oldest); k < 2 * std::min(first + count, count_); ++k)
    samples[k - 2 * first] = ring_[k % ring_.size()];
  return samples;
}

double Microphone::time_at(double wall) const {
  const std::scoped_lock lock(lock_);
  return wall - began_.value_or(wall);
}

std::optional<std::string> Microphone::take_warning() {
  if (SDL_GetAudioDeviceStatus(device_) != SDL_AUDIO_STOPPED) return std::nullopt;
  const std::scoped_lock lock(lock_);
  if (std::exchange(warned_, true)) return std::nullopt;
  return "the microphone is gone, so nothing more is heard";
}

}  // namespace sandreel
