// A seek shows the picture of that time: the same that a read from the start gives.
#include <fmt/format.h>

#include <filesystem>

#include "kit/matchers.hpp"
#include "kit/properties.hpp"
#include "kit/rendering.hpp"
#include "libav/timeline.hpp"
#include "media/frame_reader.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Size kSize{64, 48};

std::deque<Frame> all_frames(const Video& video) {
  std::deque<Frame> frames;
  FrameReader reader(video, kSize, 0);
  while (std::optional<Frame> frame = reader.next()) frames.push_back(*frame);
  return frames;
}

void check_seeks(const Video& video, const std::deque<Frame>& frames, int cases) {
  check_property(cases, [&] {
    const double time =
        frames.front().time + (frames.back().time - frames.front().time) * pick(0, 1010) / 1000;
    auto expected = std::ranges::upper_bound(frames, time + kSameTime, {}, &Frame::time) - 1;
    FrameReader reader(video, kSize, time);
    for (int count = 0; count < 4 && expected != frames.end(); ++count, ++expected) {
      const Frame frame = reader.next().value();
      RC_ASSERT(std::abs(frame.time - expected->time) < 1e-4);
      RC_ASSERT((frame.picture->pixels == expected->picture->pixels));
    }
  });
}

TEST(Seeking, GivesThePictureOfThatTimeInEveryContainer) {
  const Folder folder;
  const Clip clip(folder / "clip.mp4", 8);
  for (const std::string& path : containers_of(clip, folder)) {
    SCOPED_TRACE(path);
    const Video video = open_video(open_media(path));
    const std::deque<Frame> frames = all_frames(video);
    ASSERT_EQ(frames.size(), path.ends_with("trimmed.mp4") ? 195U : 240U);
    EXPECT_NEAR(frames.back().time - frames.front().time,
                static_cast<double>(frames.size() - 1) * video.rate.interval(), 0.04);
    EXPECT_NEAR(video.duration.value_or(frames.back().time), frames.back().time, 0.2);
    EXPECT_EQ(video.file.damage->take_warning("", 99), std::nullopt);
    check_seeks(video, frames, 12);
  }
}

TEST(Seeking, ALargeStreamThatIsOnlySampledHasTheSameClock) {
  const Folder folder;
  const Clip clip(folder / "clip.mp4", 4);
  std::string bytes;
  for (const char* offset : {"100", "0", "0", "7000", "50"}) {
    ffmpeg(
        {"-stream_loop", "3", "-i", clip.path, "-bf", "2", "-output_ts_offset", offset, folder / "part.ts"});
    bytes += read_file(folder / "part.ts");
  }
  write_file(folder / "long.ts", bytes);
  Video video = open_video(open_media(folder / "long.ts"));
  const std::deque<Frame> frames = all_frames(video);
  const Timeline sampled = scan_timeline(video.file, video.picture_stream, std::ssize(bytes) / 4).value();
  EXPECT_EQ(sampled.parts.size(), 5U);
  EXPECT_LT(sampled.marks.size(), video.file.timeline->marks.size() / 2);
  EXPECT_NEAR(static_cast<double>(sampled.end), static_cast<double>(video.file.timeline->end), 1000);
  video.file.timeline = std::make_shared<const Timeline>(sampled);
  check_seeks(video, frames, 40);
}

TEST(Seeking, ClipsThatAreShorterThanTheSamplesAreApartAreNotLost) {
  const Folder folder;
  const auto part = [&](const std::string& seconds) {
    ffmpeg({"-f", "lavfi", "-i", "testsrc=s=32x24:r=10:d=" + seconds, "-g", "1", "-q:v", "5",
            folder / "part.ts"});
    return read_file(folder / "part.ts");
  };
  const std::string brief = part("3");
  const std::string film = part("600");
  const std::string mixed = film + brief + brief + film;
  std::string many;
  for (int clip = 0; clip < 211; ++clip) many += brief;
  for (const auto& [bytes, parts] : {std::pair{brief + film, 2U}, {mixed, 4U}, {many, 211U}}) {
    write_file(folder / "long.ts", bytes);
    const Video video = open_video(open_media(folder / "long.ts"));
    const Timeline sampled =
        scan_timeline(video.file, video.picture_stream, 64 * std::ssize(brief) / 4).value();
    EXPECT_EQ(sampled.parts.size(), parts);
    EXPECT_EQ(sampled.end, video.file.timeline->end);
  }
}

TEST_F(Render, JoinedStreamsAreOneFilmFromAnyStart) {
  const Clip whole(folder / "whole.mp4", 4);
  for (const auto& [name, offset] : {std::pair{"joined.ts", "0"}, {"jump.ts", "5000"}, {"joined.vob", "0"}}) {
    const std::string path = joined(whole, folder / name, 2, offset);
    for (const int start : {0, 1, 3}) {
      SCOPED_TRACE(path + " from " + std::to_string(start));
      const Outcome outcome =
          render(path, {"--start", std::to_string(start), "--particles", "1000", "-o", out, "--force"});
      EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
      const std::vector<GreyPicture> frames = frames_in(out, {160, 120});
      EXPECT_NEAR(count_of(frames), 30 * (4 - start), 2);
      const std::vector<double> beeps = beeps_in(out);
      ASSERT_EQ(count_of(beeps), 4 - start);
      for (int beep = 0; beep < count_of(beeps); ++beep) {
        EXPECT_NEAR(beeps[beep], beep + 0.5, 0.04);
        EXPECT_NEAR(whole.time_of(bright_part(frames.at(round_to_int(beeps[beep] * 30))).centre.x),
                    start + beep + 0.5, 0.08);
      }
    }
  }
}

TEST_F(Render, AStartFarFromItsKeyFrameShowsItsPicture) {
  ffmpeg({"-f", "lavfi", "-i",
          "color=black:160x120:r=10:d=40[a];color=white:30x60:r=10:d=40[b];[a][b]overlay=x=3*t:y=30", "-c:v",
          "libx264", "-pix_fmt", "yuv420p", folder / "far.ts"});
  ffmpeg({"-i", folder / "far.ts", "-c", "copy", folder / "far.h264"});
  for (const char* name : {"far.ts", "far.h264"}) {
    for (const int start : {15, 38}) {
      const std::vector<Readback> dump = parse_dump(
          render(folder / name, {"--start", std::to_string(start), "--duration", "0.3", "--dump", "-"}).out);
      ASSERT_EQ(dump.size(), 9U) << name;
      EXPECT_NEAR(centre_of(dump[0]).x, (3 * start + 15) / 120.0, 0.02) << name << start;
    }
  }
}

TEST_F(Render, DamageIsNamedWithItsTimesAndTheSoundStillDecodes) {
  const Clip whole(folder / "whole.mp4", 8);
  for (const char* name : {"holed.mp4", "holed.mkv", "holed.ts"}) {
    SCOPED_TRACE(name);
    const Outcome outcome = render(holed(whole, folder / name), {"--particles", "500", "-o", out, "--force"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, has_match("is damaged from 0:0[23][.].. to 0:0[56][.]..: "));
    EXPECT_EQ(run({"ffmpeg", "-v", "error", "-i", out, "-f", "null", "-"}).err, "");
    EXPECT_NEAR(beeps_in(out).back(), 7.5, 0.03);
  }
}

TEST_F(Render, NoiseInTheMiddleIsPassedOver) {
  for (const char* name : {"damaged.mp4", "damaged.mkv", "damaged.ts"}) {
    std::string bytes = read_file(convert(name, {"-c", "copy", "-cluster_time_limit", "100"}));
    for (std::size_t k = bytes.size() * 4 / 10; k < bytes.size() / 2; ++k)
      bytes[k] = static_cast<char>(hash_unit(k, 0) * 127);
    write_file(folder / name, bytes);
    EXPECT_EQ(render(folder / name, {"--particles", "500", "-o", out, "--force"}).status, 0) << name;
    EXPECT_NEAR(std::stoi(probe(out, "v:0", "nb_read_packets")), 60, 5) << name;
  }
}

TEST_F(Render, GapsInTheSoundBecomeSilence) {
  const Clip whole(folder / "whole.mp4", 4);
  for (const auto& [name, kept, first] :
       {std::tuple{"late.mp4", "gte(t,2)", 2.5}, {"gap.mkv", "not(between(t,1,3))", 0.5}}) {
    ffmpeg({"-i", whole.path, "-c:v", "copy", "-af", fmt::format("aselect='{}'", kept), "-c:a", "aac",
            folder / name});
    EXPECT_THAT(render(folder / name, {"--particles", "500", "-o", out, "--force"}).err,
                Not(HasSubstr("warning")));
    // As a player hears it that only counts samples.
    EXPECT_THAT(onsets(ffmpeg({"-i", out, "-ar", "8000", "-ac", "1", "-f", "s16le", "-"})),
                testing::ElementsAre(testing::DoubleNear(first, 0.03), testing::DoubleNear(3.5, 0.03)))
        << name;
  }
}

TEST_F(Render, AFailureToReadIsNotTakenForTheEnd) {
  const std::string path = convert("large.avi", {"-c:v", "rawvideo", "-an"});
  FrameReader reader(open_video(open_media(path)), kSize, 0);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
  EXPECT_THAT(
      [&] {
        while (reader.next()) continue;
      },
      testing::ThrowsMessage<Error>(HasSubstr("has become shorter")));
}

}  // namespace
}  // namespace sandreel::test
