#include "media/stamp.hpp"

#include <fmt/format.h>

#include <cassert>

#include "media/raw_picture.hpp"

namespace sandreel {
namespace {
constexpr int kTimeBits = 44;  // microseconds
constexpr int kEpochBits = 8;

}  // namespace

std::string live_filters(const Video& video, Size size, Carriage carriage, double start, std::uint8_t epoch) {
  assert(size.width >= kEpochBits + kTimeBits);
  const std::string bit =
      fmt::format("mod(floor(if(lt(X,{0}),{1}/pow(2,X),round(T*1e6)/pow(2,X-{0}))),2)", kEpochBits, epoch);
  const std::string stamp =
      fmt::format("crop={0}:{1}:0:0,format=gray,geq=lum='255*{2}':i=n,format={4},pad={3}:{1}",
                  kEpochBits + kTimeBits, kStampRows, bit, size.width, kRawFormat);
  // mpv's audio-delay gives a lead too, but takes seconds to build it, and starts the sound early. Here
  // timestamps are moved forward instead. mpv starts the sound at the first frame, so that one goes to
  // `start` however early or late it is. The rest of the first kFrameLead are squeezed together, and so
  // arrive in a burst.
  const std::string lead = fmt::format(
      "settb=AVTB,setpts='if(eq(N,0),{0:.6f},max(max(T-{1},{0:.6f}+0.02*(T-{0:.6f})),PREV_OUTT+1e-5))/TB'",
      start + kStreamBias, kFrameLead);
  const std::string picture =
      carriage == Carriage::kDecoded
          ? fmt::format("format={},setsar=1", kRawFormat)
          : fmt::format("select='gt(t,{})',setparams=colorspace={}:range={},{}", kStreamBias * 3 / 4,
                        fmt::underlying(video.colour_matrix), fmt::underlying(video.colour_range),
                        picture_filters(video, size));
  return fmt::format("{},split[picture][spare];[spare]{}[stamp];[picture][stamp]vstack,{}", picture, stamp,
                     lead);
}

Stamp read_stamp(const std::uint8_t* row) {
  std::uint64_t bits = 0;
  for (int bit = 0; bit < kEpochBits + kTimeBits; ++bit) {
    if (row[4 * bit] >= 128) bits |= std::uint64_t{1} << bit;
  }
  return {static_cast<double>(bits >> kEpochBits) * 1e-6 - kStreamBias, static_cast<std::uint8_t>(bits)};
}

}  // namespace sandreel
