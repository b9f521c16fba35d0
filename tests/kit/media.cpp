#include "kit/media.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>

#include "support/text.hpp"

namespace sandreel::test {

std::string ffmpeg(const Words& arguments) {
  return output_of(Words{"ffmpeg", "-nostdin", "-v", "error", "-y"} + arguments);
}

Clip::Clip(std::string new_path, double new_seconds) : path(std::move(new_path)), seconds(new_seconds) {
  const std::string disc = fmt::format("255*clip({}*H+0.5-hypot(X+0.5-({}+{}*T)*H,Y+0.5-{}*H),0,1)", kRadius,
                                       kMargin, kTravel / seconds, 1 - kHeight);
  ffmpeg(
      {"-f", "lavfi", "-i",
       fmt::format("color=black:s=160x120:r=30:d={},format=gray,geq='{}'", seconds, disc), "-f", "lavfi",
       "-i", fmt::format("aevalsrc='0.7*sin(2*PI*1000*t)*between(mod(t,1),0.5,0.6)':s=48000:d={}", seconds),
       "-pix_fmt", "yuv420p", "-preset", "veryfast", "-crf", "12", "-g", "20", "-f", "mp4", "file:" + path});
}

std::string probe(const std::string& path, const std::string& stream, const std::string& entry) {
  const std::string lines =
      output_of({"ffprobe", "-v", "error", "-count_packets", "-select_streams", stream, "-show_entries",
                 "stream=" + entry, "-of", "default=nw=1:nk=1", "file:" + path});
  return lines.substr(0, lines.find('\n'));
}

std::vector<GreyPicture> frames_in(const std::string& path, Size size, int rate) {
  const std::string bytes =
      ffmpeg({"-i", "file:" + path, "-vf",
              fmt::format("fps={}:start_time=0,scale={}:{}", rate, size.width, size.height), "-pix_fmt",
              "gray", "-f", "rawvideo", "-"});
  std::vector<GreyPicture> frames(bytes.size() / size.area(), GreyPicture(size));
  for (std::size_t k = 0; k < frames.size(); ++k)
    std::memcpy(frames[k].pixels.data(), &bytes[k * size.area()], size.area());
  return frames;
}

std::vector<double> onsets(const std::string& samples) {
  std::vector<double> found;
  double last_loud = -1;
  for (std::size_t at = 0; at + 1 < samples.size(); at += 2) {
    std::int16_t level = 0;
    std::memcpy(&level, &samples[at], 2);
    if (std::abs(level) < 3000) continue;
    const double time = static_cast<double>(at) / 2 / 8000;
    if (time > last_loud + 0.1) found.push_back(time);
    last_loud = time;
  }
  return found;
}

std::vector<double> beeps_in(const std::string& path) {
  return onsets(ffmpeg(
      {"-i", "file:" + path, "-af", "aresample=8000:async=1:first_pts=0", "-ac", "1", "-f", "s16le", "-"}));
}

}  // namespace sandreel::test
