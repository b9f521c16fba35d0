#include "kit/media.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>

#include "support/text.hpp"

namespace sandreel::test {

std::string ffmpeg(const Words& arguments) {
  return output_of(Words{"ffmpeg", "-nostdin", "-v", "error", "-y"} + arguments);
}

Clip::Clip(std::string new_path, double new_seconds) : path(std::move(new_path)), seconds(new_seconds) {
  const std::string disc = fmt::format("255*clip({}*H+0.5-hypot(X+0.5-({}+{}*T)*H,Y+0.5-{}*H),0,1)", kRadius,
                                       kMargin, kTravel / seconds, 1 - kHeight);
  const Words recipe{
      "-f",
      "lavfi",
      "-i",
      fmt::format("color=black:s=160x120:r=30:d={},format=gray,geq='{}'", seconds, disc),
      "-f",
      "lavfi",
      "-i",
      fmt::format("aevalsrc='0.7*sin(2*PI*1000*t)*between(mod(t,1),0.5,0.6)':s=48000:d={}", seconds),
      "-pix_fmt",
      "yuv420p",
      "-preset",
      "veryfast",
      "-crf",
      "12",
      "-g",
      "20",
      "-f",
      "mp4"};
  // Most tests want one, so each is made once for a build.
  const std::string kept = fmt::format("{}/tests/clip-{:x}.mp4", SANDREEL_BUILD,
                                       std::hash<std::string>()(fmt::to_string(fmt::join(recipe, " "))));
  if (!std::filesystem::exists(kept)) {
    const std::string draft = fmt::format("{}.{}", kept, getpid());
    ffmpeg(recipe + Words{"file:" + draft});
    std::filesystem::rename(draft, kept);
  }
  std::filesystem::copy_file(kept, path, std::filesystem::copy_options::overwrite_existing);
}

Words kinds_of(const Clip& clip, const Folder& folder) {
  write_file(folder / "words.srt", "1\n00:00:00,000 --> 00:00:02,000\nWORDS WORDS\n");
  const std::string cover = folder / "cover.png";
  ffmpeg({"-i", clip.path, "-vf", "negate,scale=640:480", "-frames:v", "1", cover});
  const std::vector<std::pair<std::string, Words>> kinds{
      {"odd.mkv", {"-vf", "scale=161:121,setsar=1", "-c:v", "ffv1", "-pix_fmt", "yuv444p"}},
      {"ten-bit.mkv", {"-c:v", "ffv1", "-pix_fmt", "yuv420p10le"}},
      {"pq.mkv", {"-vf", "lutyuv=y=16+(val-16)*0.58", "-color_trc", "smpte2084", "-colorspace", "bt2020nc"}},
      {"hlg.mkv", {"-vf", "lutyuv=y=16+(val-16)*0.75", "-color_trc", "arib-std-b67"}},
      {"full-range.avi", {"-c:v", "mjpeg", "-q:v", "2", "-c:a", "pcm_s16le"}},
      {"transparent.mov",
       {"-vf", "format=gray,split[a][b];[a]lut=255,format=rgba[c];[c][b]alphamerge", "-c:v", "png"}},
      {"subtitled.mkv", {"-i", folder / "words.srt", "-c:v", "copy"}},
      {"covered.mp4",
       {"-i", cover, "-map", "1", "-map", "0", "-c", "copy", "-disposition:v:0", "attached_pic"}},
      {"short-sound.mp4", {"-c:v", "copy", "-af", "atrim=0:0.3"}},
      {"late.ts", {"-c:v", "copy", "-an", "-output_ts_offset", "3600"}},
      {"no-duration.webm", {"-an", "-live", "1", "-deadline", "realtime"}}};
  Words paths;
  for (const auto& [name, arguments] : kinds)
    ffmpeg(Words{"-i", clip.path} + arguments + Words{paths.emplace_back(folder / name)});
  return paths;
}

Words containers_of(const Clip& clip, const Folder& folder) {
  const Words h264{"-c:v", "libx264", "-preset", "veryfast", "-g", "100", "-sc_threshold", "0"};
  const Words hevc{"-c:v",      "libx265",      "-preset",
                   "ultrafast", "-x265-params", "log-level=none:keyint=50:scenecut=0"};
  const Words mpeg{"-bf", "2", "-g", "45", "-q:v", "3"};
  const std::vector<std::pair<std::string, Words>> kinds{
      {"a.mp4", h264},
      {"a.mkv", h264},
      {"a.flv", h264},
      {"a.ts", h264},
      {"a.avi", h264},
      {"a.h264", h264},
      {"fragments.mp4", h264 + Words{"-movflags", "frag_keyframe+empty_moov"}},
      {"no-index.mkv", h264 + Words{"-live", "1"}},
      {"open.ts", h264 + Words{"-x264-params", "open-gop=1:keyint=40"}},
      {"refresh.mkv", h264 + Words{"-x264-params", "intra-refresh=1:keyint=30"}},
      {"wrapping.m2ts", h264 + Words{"-output_ts_offset", "95440"}},
      {"hevc.mov", hevc},
      {"hevc.ts", hevc},
      {"a.hevc", hevc},
      {"a.webm", {"-deadline", "realtime", "-cpu-used", "8", "-g", "100"}},
      {"a.vob", mpeg},
      {"a.mpg", mpeg},
      {"a.m2v", mpeg},
      {"mpeg4.avi", mpeg},
      {"a.nut", mpeg},
      {"a.wmv", {}},
      {"a.ogv", {}},
      {"a.gif", {}},
      {"a.apng", {}},
      {"a.y4m", {}},
      {"a.mjpeg", {}},
      {"prores.mov", {"-c:v", "prores"}},
      {"frame%03d.png", {}}};
  Words paths;
  Words call{"-i", clip.path};
  for (const auto& [name, arguments] : kinds)
    call = call + arguments + Words{paths.emplace_back(folder / name)};
  ffmpeg(call);
  ffmpeg({"-ss", "1.5", "-i", folder / "a.mp4", "-c", "copy", paths.emplace_back(folder / "trimmed.mp4")});
  paths.push_back(joined(clip, folder / "joined.ts", clip.seconds / 2, "0"));
  paths.push_back(joined(clip, folder / "jump.ts", clip.seconds / 2, "5000"));
  paths.push_back(joined(clip, folder / "joined.vob", clip.seconds / 2, "0"));
  return paths;
}

std::string joined(const Clip& clip, const std::string& path, double cut, const std::string& offset) {
  const Words codec = path.ends_with(".ts") ? Words{"-c:v", "libx264", "-preset", "veryfast"}
                                            : Words{"-bf", "2", "-q:v", "3"};
  ffmpeg(Words{"-i", clip.path, "-t", std::to_string(cut)} + codec + Words{path});
  const std::string first = read_file(path);
  ffmpeg(Words{"-ss", std::to_string(cut), "-i", clip.path, "-output_ts_offset", offset} + codec +
         Words{path});
  write_file(path, first + read_file(path));
  return path;
}

std::string holed(const Clip& clip, const std::string& path) {
  ffmpeg({"-i", clip.path, "-c", "copy", "-cluster_time_limit", "300", path});
  std::string bytes = read_file(path);
  bytes.replace(bytes.size() / 3, bytes.size() / 3, bytes.size() / 3, '\0');
  write_file(path, bytes);
  return path;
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
