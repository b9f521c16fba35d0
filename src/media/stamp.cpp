#include "media/stamp.hpp"

#include <fmt/format.h>

#include <cassert>

#include "media/raw_picture.hpp"

namespace sandreel {
namespace {
constexpr int kTimeBits = 44;  // microseconds
constexpr int kEpochBits = 8;
constexpr int kTimeBias = 100;  // seconds, so that a frame before the start has a positive stamp
}  // namespace

std::string live_filters(const Video& video, Size size, double start, std::uint8_t epoch) {
  assert(size.width >= kEpochBits + kTimeBits);
  const std::string bit =
      fmt::format("mod(floor(if(lt(X,{0}),{1}/pow(2,X),round((T+{2})*1e6)/pow(2,X-{0}))),2)", kEpochBits,
                  epoch, kTimeBias);
  const std::string stamp =
      fmt::format("crop={0}:{1}:0:0,format=gray,geq=lum='255*{2}':i=n,format={4},pad={3}:{1}",
                  kEpochBits + kTimeBits, kStampRows, bit, size.width, kRawFormat);
  // mpv's audio-delay gives a lead too, but takes seconds to build it, and starts a seek's sound early.
  // Here timestamps are moved forward instead. mpv starts the sound at the first frame that it keeps, so
  // that one goes to `start` however late it is, and those that it drops go just before. The rest of the
  // first kFrameLead are squeezed together, and so arrive in a burst.
  const std::string since_shown = fmt::format("(T-({:.6f}))", start - video.rate.interval() + 1e-3);
  const std::string lead = fmt::format(
      "settb=AVTB,setpts='if(lt({0},0),{1:.6f}-0.01+0.002*{0},"
      "if(gte(PREV_OUTT,{1:.6f}-0.005),max(T-{2},{1:.6f}+0.02*{0}),{1:.6f}))/TB'",
      since_shown, start, kFrameLead);
  return fmt::format("{},split[picture][spare];[spare]{}[stamp];[picture][stamp]vstack,{}",
                     picture_filters(video, size), stamp, lead);
}

Stamp read_stamp(const std::uint8_t* row) {
  std::uint64_t bits = 0;
  for (int bit = 0; bit < kEpochBits + kTimeBits; ++bit) {
    if (row[4 * bit] >= 128) bits |= std::uint64_t{1} << bit;
  }
  return {static_cast<double>(bits >> kEpochBits) * 1e-6 - kTimeBias, static_cast<std::uint8_t>(bits)};
}

}  // namespace sandreel
