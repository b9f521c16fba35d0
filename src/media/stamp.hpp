#pragma once

#include <cstdint>
#include <string>

#include "media/play_stream.hpp"
#include "support/picture.hpp"

namespace sandreel {

/// How long before its sound a frame is handed over, in media seconds. It covers the longest
/// lookahead, and the steps that are done ahead of the clock.
constexpr double kFrameLead = 0.65;

/// libmpv's render API gives a frame no time, so the filters draw one in extra rows under the picture,
/// a bit to a pixel, together with the number of the seek that the frame follows.
constexpr int kStampRows = 2;

struct Stamp {
  double time;
  std::uint8_t epoch;
};

/// The filters for a PlayStream from `start`: those of `picture_filters`, the stamp, and the lead. Each seek
/// needs new ones.
std::string live_filters(const Video& video, Size size, Carriage carriage, double start, std::uint8_t epoch);

/// `row` is a row of the stamp, in a RawPicture.
Stamp read_stamp(const std::uint8_t* row);

}  // namespace sandreel
