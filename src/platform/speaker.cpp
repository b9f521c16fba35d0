#include "platform/speaker.hpp"

#include <SDL_audio.h>

#include <cassert>
#include <mutex>

namespace sandreel {
namespace {

std::mutex speaker_list_lock;  // SDL's list of open devices has none

}  // namespace

Speaker::Speaker(int sample_rate) : sample_rate_(sample_rate) {
  const std::scoped_lock lock(speaker_list_lock);
  // Not SDL_Init, which is for the main thread.
  if (SDL_GetCurrentAudioDriver() == nullptr && SDL_AudioInit(nullptr) != 0) return;
  SDL_AudioSpec wanted{};
  wanted.freq = sample_rate;
  wanted.format = AUDIO_F32SYS;
  wanted.channels = 2;
  wanted.samples = 512;
  device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
  if (device_ != 0) SDL_PauseAudioDevice(device_, 0);
}

Speaker::~Speaker() {
  const std::scoped_lock lock(speaker_list_lock);
  if (device_ != 0) SDL_CloseAudioDevice(device_);
}

void Speaker::play(std::span<const float> levels) const {
  assert(device_ != 0 && levels.size() % 2 == 0);
  (void)SDL_QueueAudio(device_, levels.data(), static_cast<Uint32>(levels.size_bytes()));
}

double Speaker::queued() const {
  return static_cast<double>(SDL_GetQueuedAudioSize(device_)) / (2 * sizeof(float)) / sample_rate_;
}

}  // namespace sandreel
