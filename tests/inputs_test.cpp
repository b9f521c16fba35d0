#include <filesystem>

#include "kit/matchers.hpp"
#include "kit/rendering.hpp"
#include "media/frame_reader.hpp"
#include "params/preset.hpp"

namespace sandreel::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Render, RotationAndPixelShapeAreObeyed) {
  for (const auto& [filter, angle] :
       {std::pair{"transpose=clock", "90"}, {"hflip,vflip", "180"}, {"transpose=cclock", "270"}}) {
    ffmpeg({"-i", convert("turned.mp4", {"-vf", filter}), "-c", "copy", "-metadata:s:v",
            std::string("rotate=") + angle, folder / "tagged.mp4"});
    expect_clip(folder / "tagged.mp4", 0, 6, {"--duration", "0.2"});
  }
  expect_clip(convert("anamorphic.mkv", {"-vf", "scale=120:120,setsar=4/3", "-an"}), 0, 6,
              {"--duration", "0.2"});
  EXPECT_EQ(probe(out, "a:0", "codec_name"), "");
}

TEST_F(Render, SoundThatPlayersWouldRefuseIsConvertedInStep) {
  expect_clip(convert("surround.mkv", {"-c:v", "copy", "-ac", "6", "-c:a", "flac"}), 0, 60);
  EXPECT_EQ(probe(out, "a:0", "channels"), "2");
  EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.5, 0.003), DoubleNear(1.5, 0.003)));
}

TEST_F(Render, AStillPictureLastsForTheDuration) {
  for (const char* name : {"still.png", "still.jpg", "still.gif"}) {
    const Outcome outcome = render(convert(name, {"-frames:v", "1"}), {"--dump", "-", "--duration", "0.5"});
    EXPECT_EQ(parse_dump(outcome.out).size(), 15U) << name;
  }
}

TEST_F(Render, ANameIsOnlyAName) {
  const std::string odd = folder / "東方 it's 100%d 12:30.MP4";
  std::filesystem::rename(clip.path, folder / "av:x %03d");
  EXPECT_EQ(render(folder / "av:x %03d", {"-o", odd, "--duration", "0.2"}).status, 0);
  EXPECT_EQ(probe(odd, "v:0", "nb_read_packets"), "6");
}

TEST_F(Render, NoControlCharacterOfANameReachesTheTerminal) {
  EXPECT_THAT(render(folder / "\x1B[2J\a\r\x7F\xC2\x9B\x9B 東方 Û.mp4", {"-o", out}).err,
              HasSubstr(R"(/\x1b[2J\x07\x0d\x7f\xc2\x9b\x9b 東方 Û.mp4: No such file)"));
  EXPECT_THAT(render(clip.path, {"-o", folder / "\x1B]0;.mp4", "--duration", "0.1"}).err,
              HasSubstr(R"(/\x1b]0;.mp4)"));
  EXPECT_THAT(run_sandreel({"--\x1B[2J"}).err, HasSubstr(R"(--\x1b[2J)"));
}

TEST_F(Render, ABadFileGivesOneLineAndStatus1AndLeavesNothing) {
  write_file(folder / "empty.mp4", "");
  write_file(folder / "page.mp4", "<html><body>Not found</body></html>");
  write_file(folder / "no-index.mp4", read_file(clip.path).substr(0, 3000));
  write_file(folder / "list.mp4", "ffconcat version 1.0\nfile clip.mp4\n");
  write_file(folder / "paths.M3U", "clip.mp4\n");
  write_file(folder / "songs", "\xEF\xBB\xBF#EXTM3U\n#EXTINF:2,Clip\nclip.mp4\n");
  std::filesystem::create_directory(folder / "folder.mp4");
  write_file(folder / "words.mp4", "1\n00:00:00,000 --> 00:00:01,000\nA subtitle\n");
  const Words before = folder.names();
  for (const auto& [name, cause] : {std::pair{"missing.mp4", "No such file"},
                                    {"empty.mp4", "is empty"},
                                    {"page.mp4", "web page"},
                                    {"no-index.mp4", "no index"},
                                    {"list.mp4", "playlist"},
                                    {"paths.M3U", "playlist"},
                                    {"songs", "playlist"},
                                    {"folder.mp4", "is a folder"},
                                    {"words.mp4", "has no video"}}) {
    for (const Outcome& outcome : {render(folder / name, {"-o", out}), run_sandreel({folder / name})}) {
      EXPECT_EQ(outcome.status, 1) << name;
      EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(name), HasSubstr(cause)));
      EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    }
  }
  EXPECT_EQ(folder.names(), before);
}

TEST_F(Render, AFileThatIsCutShortGivesWhatIsThereAndAWarning) {
  const std::string whole = read_file(convert("whole.mkv", {"-c", "copy"}));
  write_file(folder / "cut.mkv", whole.substr(0, whole.size() / 2));
  const Outcome outcome = render(folder / "cut.mkv", {"-o", out});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("cut short"));
  EXPECT_GT(std::stoi(probe(out, "v:0", "nb_read_packets")), 10);
}

TEST_F(Render, ThePictureWaitsForItsStartAndIsHeldForLongerSound) {
  const std::string video =
      convert("middle.mkv", {"-vf", "trim=0.5:1", "-fps_mode", "passthrough", "-c:a", "flac"});
  const std::vector<Readback> dump =
      parse_dump(render(video, {"--dump", "-", "-o", out, "--set", "invert=true"}).out);
  ASSERT_THAT(dump.size(), testing::AnyOf(60U, 61U)) << "the sound has a little padding";
  EXPECT_TRUE(dump[10].particles.empty());
  EXPECT_GT(dump[15].particles.size(), 3000U);
  EXPECT_GT(dump[59].particles.size(), 3000U);
  EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.5, 0.003), DoubleNear(1.5, 0.003)));
}

TEST_F(Render, EveryKindOfPictureGivesTheSameParticles) {
  for (const std::string& path : kinds_of(clip, folder))
    expect_clip(path, 0, 15, {"--duration", "0.5", "--set", "threshold=0.7", "--fps", "30"});
}

TEST_F(Render, AnInterlacedPictureHasNoCombs) {
  const Video video = open_video(open_media(convert(
      "fields.mkv", {"-vf", "scale=480:360,select='not(mod(n,10))',tinterlace=interleave_top,setfield=tff",
                     "-flags", "+ildct", "-fps_mode", "vfr"})));
  const Frame frame = FrameReader(video, {480, 360}, 0).next().value();
  // The disc moves by a third of its width between the fields, and a comb would be that much wider.
  EXPECT_NEAR(bright_part(*frame.picture).centre.x, clip.disc_x(0), 0.005);
}

TEST_F(Render, ItCarriesOnAcrossAChangeOfSize) {
  const std::string first =
      read_file(convert("first.ts", {"-t", "1", "-an", "-bf", "0", "-output_ts_offset", "5"}));
  const std::string second = read_file(convert(
      "second.ts", {"-ss", "1", "-an", "-bf", "0", "-vf", "scale=320:240", "-output_ts_offset", "6"}));
  write_file(folder / "both.ts", first + second);
  expect_clip(folder / "both.ts", 0, 60);
}

TEST_F(Render, JoinedStreamsWhoseClockJumpsKeepTheirSoundInStep) {
  const auto part = [&](const std::string& offset) {
    return read_file(convert("part.ts", {"-bf", "0", "-output_ts_offset", offset}));
  };
  for (const char* offset : {"5", "3600"}) {
    write_file(folder / "joined.ts", part("5") + part(offset));
    ASSERT_EQ(render(folder / "joined.ts", {"-o", out, "--force"}).status, 0);
    const std::vector<GreyPicture> frames = frames_in(out, {160, 120});
    EXPECT_NEAR(count_of(frames), 121, 2);
    ASSERT_EQ(beeps_in(out).size(), 4U) << offset;
    for (const double beep : beeps_in(out))
      EXPECT_NEAR(std::fmod(clip.time_of(bright_part(frames.at(round_to_int(beep * 30))).centre.x), 1), 0.5,
                  0.05)
          << offset;
  }
}

TEST_F(Render, LongerSoundIsKeptWhereOnlyTheFileHasALength) {
  const Outcome outcome =
      render(convert("short.flv", {"-vf", "trim=0:0.7", "-c:v", "libx264", "-c:a", "aac"}), {"-o", out});
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("cut short")));
  EXPECT_EQ(beeps_in(out).size(), 2U);
}

TEST_F(Render, TimestampsRuleAndNotFrameCounts) {
  const std::string video =
      convert("uneven.mkv", {"-vf", "select='gt(t,1)+not(mod(n,2))'", "-fps_mode", "vfr", "-an"});
  expect_clip(video, 0, 30, {"--fps", "15"}, 15);
  // At 30000/1001, a count of frames would be 3.6 s out by now.
  ffmpeg({"-f", "lavfi", "-i", "color=black:s=16x12:r=30000/1001:d=3602", "-vf",
          "negate=enable='gte(t,3601)'", "-preset", "ultrafast", folder / "hour.mp4"});
  const std::vector<Readback> dump =
      parse_dump(render(folder / "hour.mp4", {"--start", "1:00:00.5", "--dump", "-"}).out);
  ASSERT_EQ(dump.size(), 45U);
  EXPECT_TRUE(dump[12].particles.empty());
  EXPECT_GT(dump[16].particles.size(), 3900U);
}

TEST_F(Render, AnOldStreamIsDecodedWithItsWorkaroundFromAnyStart) {
  std::string bytes = read_file(clip.path);
  bytes.replace(bytes.find("x264 - core ") + 12, 3, "142");
  write_file(folder / "old.mp4", bytes);
  EXPECT_EQ(open_video(open_media(folder / "old.mp4")).x264_build, 142);
}

TEST_F(Render, WhatIsPastALimitIsRefusedBeforeTheMemoryIsTaken) {
  std::string huge = read_file(convert("small.png", {"-frames:v", "1"}));
  huge.replace(16, 8, std::string("\0\0\xC3\x50\0\0\xC3\x50", 8));  // 50000x50000
  write_file(folder / "huge.png", huge);
  write_file(folder / "huge.toml", std::string(kLargestPresetBytes + 1, '#'));
  for (const auto& [outcome, words] :
       {std::pair{render(folder / "huge.png", {"-o", out}), "50000x50000, is over the limit"},
        {render(convert("thin.png", {"-vf", "scale=2000:20,setsar=1", "-frames:v", "1"}), {"-o", out}),
         "16 times"},
        {render(clip.path, {"-o", out, "--size", "99999x100"}), "to 8192"},
        {render(clip.path, {"-o", out, "--particles", "1e9"}), "to 16000000"},
        {render(clip.path, {"-o", out, "--preset", folder / "huge.toml"}), "over 64 MB"}}) {
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
  EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(Render, AFileNeverLeadsToAnother) {
  // Opening a pipe that nobody writes to would never return.
  output_of({"mkfifo", folder / "other.ts"});
  for (const std::string list : {"ffconcat version 1.0\nfile other.ts\n",
                                 "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.ts\n#EXT-X-ENDLIST\n",
                                 "# mpv EDL v0\nother.ts\n", "[playlist]\nFile1=other.ts\n",
                                 "FILE \"other.ts\" WAVE\n TRACK 01 AUDIO\n"}) {
    write_file(folder / "list.mp4", list);
    const Outcome outcome = run({"timeout", "20", "env", "-C", folder / "", SANDREEL_PROGRAM, "list.mp4"});
    EXPECT_EQ(outcome.status, 1) << list;
    EXPECT_THAT(outcome.err, has_match("not a video|has no video"));
  }
}

}  // namespace
}  // namespace sandreel::test
