// The analysis of sound, sound apart from the picture, and songs alone, with no window.
#include "kit/music.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <numeric>
#include <span>

#include "film/auto_preset.hpp"
#include "kit/properties.hpp"
#include "kit/rendering.hpp"
#include "kit/sources.hpp"
#include "media/frame_reader.hpp"
#include "media/listener.hpp"
#include "media/open.hpp"
#include "media/sound_analyser.hpp"
#include "media/waveform.hpp"
#include "viewer/joining.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

class Music : public Render {
 protected:
  static Video opened(const InputRequest& request) { return open_requested(request, MediaFile{}.cancelled); }
  static SoundSource sound_of(const std::string& path) { return opened({.sound = path}).sound().value(); }

  std::string made(const std::string& name, const std::string& source, const Words& arguments = {}) {
    ffmpeg(Words{"-f", "lavfi", "-i", source} + arguments + Words{folder / name});
    return folder / name;
  }

  /// Each level's lowest and highest, in steps of 1/30 s.
  static std::pair<SoundLevels, SoundLevels> range_of(const std::string& path, double from, double to) {
    Listener listener(sound_of(path));
    std::pair range{SoundLevels{1, 1, 1, 1, 1}, SoundLevels{}};
    for (int step = round_to_int(30 * from); step < 30 * to; ++step) {
      const SoundLevels now = listener.levels(step / 30.0, (step + 1) / 30.0);
      for (const auto each : {&SoundLevels::level, &SoundLevels::bass, &SoundLevels::middle,
                              &SoundLevels::treble, &SoundLevels::beat}) {
        range.first.*each = std::min(range.first.*each, now.*each);
        range.second.*each = std::max(range.second.*each, now.*each);
      }
    }
    return range;
  }

  std::string still() { return convert("still.png", {"-frames:v", "1"}); }
};

TEST_F(Music, TheKicksOfADanceTrackAreFoundThroughMp3AndLittleElse) {
  for (const Dance& dance :
       {Dance{92, Dance::Bass::kHeld}, Dance{128}, Dance{140, Dance::Bass::kRolling}, Dance{174}}) {
    SCOPED_TRACE(dance.tempo);
    const Waveform waveform =
        read_waveform(sound_of(dance.write(folder / fmt::format("{}.mp3", dance.tempo))));
    EXPECT_GE(fraction_found(dance.kicks(), waveform.beats), 0.95);
    EXPECT_GE(fraction_found(waveform.beats, dance.kicks()), 0.9);
    EXPECT_NEAR(count_of(waveform.peaks) * Waveform::kInterval, dance.seconds, 0.02);
    EXPECT_EQ(std::ranges::max(waveform.peaks), 1);
  }
}

TEST(LiveAnalysis, KicksAreFoundAsTheyComeAtAnyTempoAndLoudness) {
  check_property(8, [] {
    const Dance dance{static_cast<double>(pick(95, 170)), static_cast<Dance::Bass>(pick(0, 2)), 14};
    std::vector<float> samples = dance.samples();
    std::ranges::transform(samples, samples.begin(),
                           [divisor = to_float(pick(1, 60))](float level) { return level / divisor; });
    SoundAnalyser analyser(0);
    std::vector<double> heard;
    for (int hop = 0; hop < dance.seconds * kHopsPerSecond; ++hop) {
      analyser.add_hop(
          std::span(samples).subspan(std::size_t{2} * hop * kHopSamples, std::size_t{2} * kHopSamples));
      if (analyser.beat(hop) > 0.5F) heard.push_back(SoundAnalyser::time_shown_by(hop));
    }
    // It takes a few beats to find the tempo.
    const auto settled = [](std::vector<double> times) {
      std::erase_if(times, [](double time) { return time < 4 || time > 13.5; });
      return times;
    };
    RC_ASSERT(fraction_found(settled(dance.kicks()), heard) >= 0.95);
    RC_ASSERT(fraction_found(settled(heard), dance.kicks()) >= 0.95);
  });
}

TEST_F(Music, QuietAndLoudMusicUseTheWholeRangeAndNoiseNoneOfIt) {
  const std::string loud = Dance{.seconds = 4}.write(folder / "loud.wav");
  ffmpeg({"-i", loud, "-af", "volume=0.02", folder / "quiet.wav"});
  for (const std::string& path : {loud, folder / "quiet.wav"}) {
    const auto [least, most] = range_of(path, 1, 4);
    EXPECT_GT(std::min({most.level, most.bass, most.middle, most.treble, most.beat}), 0.9) << path;
    EXPECT_LT(std::max({least.level, least.bass, least.middle, least.treble, least.beat}), 0.2) << path;
  }
  for (const std::string noise : {"white:a=0", "white:a=0.02", "pink:a=0.04", "brown:a=0.03"})
    EXPECT_EQ(
        range_of(made(noise.substr(0, 4) + noise.back() + ".wav", "anoisesrc=d=5:seed=1:c=" + noise), 0.5, 4)
            .second,
        SoundLevels{})
        << noise;
}

TEST_F(Music, AToneIsInOneBandAndHasNoBeat) {
  const auto heard = [&](const std::string& pitch) {
    return range_of(made(pitch + ".flac", "sine=d=3:f=" + pitch), 0.5, 2).second;
  };
  const auto is = [](float bass, float middle, float treble) {
    using testing::FloatNear;
    return testing::FieldsAre(FloatNear(1, 0.05F), FloatNear(bass, 0.05F), FloatNear(middle, 0.05F),
                              FloatNear(treble, 0.05F), 0);
  };
  EXPECT_THAT(heard("60"), is(1, 0, 0));
  EXPECT_THAT(heard("800"), is(0, 1, 0));
  EXPECT_THAT(heard("7000"), is(0, 0, 1));
}

TEST_F(Music, StepsHearTheWaveformsBeatsAndTheSameAfterASeek) {
  const SoundSource sound = sound_of(Dance{.seconds = 14}.write(folder / "dance.flac"));
  Listener through(sound);
  Listener sought(sound);
  std::vector<double> beats;
  for (int step = 0; step < 14 * 30; ++step) {
    const SoundLevels heard = through.levels(step / 30.0, (step + 1) / 30.0);
    if (heard.beat > 0) beats.push_back((step + 0.5) / 30);
    if (step < 11 * 30) continue;
    const SoundLevels other = sought.levels(step / 30.0, (step + 1) / 30.0);
    ASSERT_NEAR(other.bass, heard.bass, 0.01) << step;
    ASSERT_NEAR(other.beat, heard.beat, 0.01) << step;
  }
  EXPECT_THAT(beats, testing::Pointwise(testing::DoubleNear(0.017), read_waveform(sound).beats));
}

TEST_F(Music, AStillLastsAsLongAsASoundOfAnyKindAndKeepsInStepWithIt) {
  const std::string picture = still();
  for (const auto& [name, coding] : {std::pair{"mono.mp3", Words{"-ac", "1", "-ar", "22050"}},
                                     {"surround.flac", {"-ac", "6", "-ar", "96000"}},
                                     {"odd.wav", {"-ar", "11111", "-c:a", "pcm_u8"}},
                                     {"sound.ogg", {}},
                                     {"sound.opus", {}},
                                     {"sound.m4a", {}}}) {
    SCOPED_TRACE(name);
    const Outcome outcome = render(
        picture, {"--sound", convert(name, Words{"-vn"} + coding), "--start", "1", "-o", out, "--force"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("warning")));
    EXPECT_NEAR(std::stoi(probe(out, "v:0", "nb_read_packets")), 30, 1);
    EXPECT_THAT(beeps_in(out), testing::ElementsAre(testing::DoubleNear(0.5, 0.01)));
  }
  const std::string guessed =
      made("guessed.mp3", "aevalsrc='gt(t,4)*(random(0)-0.5)':d=8", {"-q:a", "2", "-write_xing", "0"});
  EXPECT_NEAR(opened({.title = Title{"A"}, .sound = guessed}).duration.value(), 8, 0.08);
}

TEST_F(Music, AVideoKeepsItsLengthUnderAShorterOrLongerSound) {
  const Clip longer(folder / "longer.mp4", 4);
  ffmpeg(
      {"-ss", "0.25", "-i", longer.path, "-vn", folder / "long.wav", "-vn", "-t", "1", folder / "short.wav"});
  expect_clip(clip.path, 0, 60, {"--sound", folder / "long.wav"});
  EXPECT_THAT(beeps_in(out), testing::Pointwise(testing::DoubleNear(0.01), {0.25, 1.25}));
  EXPECT_NEAR(std::stod(probe(out, "a:0", "duration")), 2, 0.05);
  expect_clip(clip.path, 0, 60, {"--sound", folder / "short.wav"});
  EXPECT_THAT(beeps_in(out), testing::Pointwise(testing::DoubleNear(0.01), {0.25}));
  const Server server(folder);
  expect_clip(server.link("whole/clip.mp4"), 0, 60, {"--sound", server.link("parts/long.wav")});
  EXPECT_THAT(beeps_in(out), testing::Pointwise(testing::DoubleNear(0.01), {0.25, 1.25}));
}

TEST_F(Music, ASoundThatCannotBeUsedIsNamedAndNeverReplaced) {
  const std::string picture = still();
  write_file(folder / "notes.mp3", "no music");
  output_of({"mkfifo", folder / "pipe"});
  for (const auto& [sound, cause] :
       {std::pair{folder / "missing.mp3", "missing.mp3: No such file"},
        {picture, "still.png: has no sound"},
        {folder / "notes.mp3", "notes.mp3: is not a sound file"},
        {made("nothing.wav", "anullsrc", {"-t", "0"}), "nothing.wav: is empty or damaged"},
        {folder / "pipe", "no pipe"},
        {"mic", "--sound mic --record"}}) {
    const Outcome outcome = render(picture, {"--sound", sound, "-o", out});
    EXPECT_EQ(outcome.status, sound == "mic" ? 2 : 1);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(out));
  EXPECT_THAT(render(picture, {"--sound", clip.path, "-o", clip.path, "--force"}).err,
              HasSubstr("is the input"));
  EXPECT_THAT(render(picture, {"--sound", clip.path, "--start", "3", "-o", out}).err,
              HasSubstr("clip.mp4: --start"));
}

TEST_F(Music, ASongShowsItsCoverOrElseItsTitleOrElseItsName) {
  const auto picture_of = [](const Video& video) {
    return FrameReader(video, {320, 180}, 0).next().value().picture->pixels;
  };
  const auto words = [&](const std::string& text) { return picture_of(open_title({text}, kTitleAspect)); };
  const std::string picture = still();
  for (const std::string kind : {".mp3", ".flac", ".m4a"}) {
    const Video song = opened({convert("cover" + kind, {"-i", picture, "-map", "0:a", "-map", "1", "-c:v",
                                                        "copy", "-disposition:v", "attached_pic"})});
    EXPECT_EQ(picture_of(song), picture_of(opened({picture}))) << kind;
    EXPECT_EQ(footage_of(song), Footage::kSongCover);
    EXPECT_NEAR(song.duration.value(), 2, 0.03) << kind;
  }
  for (const std::string kind : {".mp3", ".opus"})
    EXPECT_EQ(picture_of(opened({convert("tag" + kind, {"-vn", "-metadata", "title=<b>100%"})})),
              words("<b>100%"));
  EXPECT_EQ(picture_of(opened({convert("my_song.wav", {"-vn"})})), words("my song"));
  EXPECT_EQ(picture_of(opened({convert("plain.ogg", {"-vn", "-metadata", "title=\U0010FFFD"})})),
            words("plain"));
}

TEST_F(Music, TheSandOfASongMovesOnItsBeatsWithNoOptionsAndTheSameEachTime) {
  const Dance dance{.tempo = 100, .seconds = 2};
  const Words arguments{
      "render", dance.write(folder / "OO.mp3"), "--particles", "6000", "--set", "opening=formed", "--dump",
      "-"};
  const Outcome outcome = run_sandreel(arguments);
  EXPECT_THAT(outcome.err, HasSubstr("chose the preset song,"));
  const std::vector<Readback> dump = parse_dump(outcome.out);
  ASSERT_EQ(count_of(dump), 60);
  const auto speed_at = [&](double time) {
    const std::vector<Particle>& grains = dump.at(round_to_int(30 * time)).particles;
    return std::transform_reduce(grains.begin(), grains.end(), 0.F, std::plus(),
                                 [](const Particle& grain) { return glm::length(grain.velocity); }) /
           to_float(grains.size());
  };
  for (const double kick : dance.kicks()) EXPECT_GT(speed_at(kick + 0.06), 3 * speed_at(kick - 0.06)) << kick;
  EXPECT_TRUE(run_sandreel(arguments).out == outcome.out);
}

TEST_F(Music, ASongAndAStillJoinInEitherOrderAndNothingElseDoes) {
  using Pair = std::pair<std::vector<std::filesystem::path>, std::optional<std::filesystem::path>>;
  const std::string picture = still();
  const std::string song = convert("song.mp3", {"-vn"});
  const auto after = [](const std::string& shown, std::vector<std::filesystem::path> dropped) {
    const InputList list = joined({std::move(dropped)}, joinable_in({{shown}}, opened({shown})));
    return Pair{list.names, list.choices.sound};
  };
  const Pair together{{picture}, song};
  EXPECT_EQ(after(picture, {song}), together);
  EXPECT_EQ(after(song, {picture}), together);
  EXPECT_EQ(after(clip.path, {song, picture}), together);
  EXPECT_EQ(after(clip.path, {song}), (Pair{{song}, {}}));
  EXPECT_EQ(after(song, {song}), (Pair{{song}, {}}));
  EXPECT_EQ(after(picture, {clip.path}), (Pair{{clip.path}, {}}));
  EXPECT_EQ(after(song, {clip.path, picture}), (Pair{{clip.path, picture}, {}}));
}

}  // namespace
}  // namespace sandreel::test
