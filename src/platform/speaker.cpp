#include "platform/speaker.hpp"

#define AL_ALEXT_PROTOTYPES
#include <al.h>
#include <alc.h>
#include <alext.h>

#include <array>
#include <cassert>

namespace sandreel {

Speaker::Speaker(int sample_rate) : sample_rate_(sample_rate) {
  ALCdevice* device = alcOpenDevice(nullptr);
  if (device == nullptr) return;
  constexpr ALCint kMixesPerSecond = 100;
  const std::array<ALCint, 9> wanted{ALC_FREQUENCY,           sample_rate,   ALC_REFRESH,
                                     kMixesPerSecond,         ALC_HRTF_SOFT, ALC_FALSE,
                                     ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE,     0};
  ALCcontext* context = alcCreateContext(device, wanted.data());
  if (context == nullptr) {
    alcCloseDevice(device);
    return;
  }
  open_ = true;
  alcSetThreadContext(context);
  alGenSources(1, &source_);
  alSourcei(source_, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);  // left and right, and no places in a room
}

Speaker::~Speaker() {
  if (!open_) return;
  alDeleteSources(1, &source_);
  for (const Buffer& buffer : queue_) alDeleteBuffers(1, &buffer.name);
  ALCcontext* context = alcGetThreadContext();
  ALCdevice* device = alcGetContextsDevice(context);
  alcSetThreadContext(nullptr);
  alcDestroyContext(context);
  alcCloseDevice(device);
}

void Speaker::drop_played() {
  ALint played = 0;
  for (alGetSourcei(source_, AL_BUFFERS_PROCESSED, &played); played > 0; --played, queue_.pop_front()) {
    alSourceUnqueueBuffers(source_, 1, &queue_.front().name);
    alDeleteBuffers(1, &queue_.front().name);
  }
}

void Speaker::play(std::span<const float> levels) {
  assert(open_ && levels.size() % 2 == 0);
  if (levels.empty()) return;
  // A source stops when it runs dry, and would start again from all that it still holds.
  ALint state = 0;
  alGetSourcei(source_, AL_SOURCE_STATE, &state);
  drop_played();
  Buffer& buffer = queue_.emplace_back(Buffer{0, std::ssize(levels) / 2});
  alGenBuffers(1, &buffer.name);
  alBufferData(buffer.name, AL_FORMAT_STEREO_FLOAT32, levels.data(),
               static_cast<ALsizei>(levels.size_bytes()), sample_rate_);
  alSourceQueueBuffers(source_, 1, &buffer.name);
  if (state != AL_PLAYING) alSourcePlay(source_);
}

Speaker::Backlog Speaker::backlog() const {
  assert(open_);
  std::array<ALdouble, 2> offset_and_delay{};
  alGetSourcedvSOFT(source_, AL_SEC_OFFSET_LATENCY_SOFT, offset_and_delay.data());
  ALint state = 0;
  alGetSourcei(source_, AL_SOURCE_STATE, &state);
  double held = 0;
  for (const Buffer& buffer : queue_) held += static_cast<double>(buffer.samples) / sample_rate_;
  return {state == AL_PLAYING ? held - offset_and_delay[0] : 0, offset_and_delay[1]};
}

}  // namespace sandreel
