#include "media/stamp.hpp"

#include <fmt/core.h>

namespace sandreel {
namespace {
constexpr int kTimeBits = 44;  // microseconds
constexpr int kEpochBits = 8;
constexpr int kTimeBias = 100;  // seconds, so that a frame before the start has a positive stamp
}  // namespace

std::string live_filters(const Video& video, Size size, double start, std::uint8_t epoch) {
  const std::string bit =
      fmt::format("mod(floor(if(lt(X,{0}),{1}/pow(2,X),round((T+{2})*1e6)/pow(2,X-{0}))),2)", kEpochBits,
                  epoch, kTimeBias);
  const std::string stamp = fmt::format("crop={0}:{1}:0:0,geq=lum='255*{2}':i=n,pad={3}:{1}",
                                        kEpochBits + kTimeBits, kStampRows, bit, size.width);
  // mpv's audio-delay gives a lead too, but takes seconds to build it, and starts a seek's sound early.
  // Here timestamps are moved forward instead. Those of the first kFrameLead, from the frame that is
  // on show at `start`, are squeezed together there, and so arrive in a burst. Earlier frames go just
  // before `start`: mpv drops them, but past the last frame it starts the sound at that frame's time.
  const double shown_from = start - video.rate.interval() + 1e-3;
  const std::string lead = fmt::format(
      "settb=AVTB,setpts='if(lt(T,{0:.6f}),{1:.6f}-0.01+0.002*(T-{0:.6f}),max(T-{2},{1:.6f}+0.02*(T-{0:.6f}))"
      ")/TB'",
      shown_from, start, kFrameLead);
  return fmt::format("{},split[picture][spare];[spare]{}[stamp];[picture][stamp]vstack,{}",
                     grey_filters(video, size), stamp, lead);
}

Stamp read_stamp(const std::uint8_t* row) {
  std::uint64_t bits = 0;
  for (int bit = 0; bit < kEpochBits + kTimeBits; ++bit) {
    if (row[bit] >= 128) bits |= std::uint64_t{1} << bit;
  }
  return {static_cast<double>(bits >> kEpochBits) * 1e-6 - kTimeBias, static_cast<std::uint8_t>(bits)};
}

}  // namespace sandreel
