// Songs and microphones in the real window.
#include <filesystem>

#include "kit/controllers.hpp"
#include "kit/sources.hpp"
#include "kit/viewing.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

/// Gives the sound server a microphone, which hears what is played to the sink "room".
void add_microphone() {
  output_of({"pactl", "load-module", "module-null-sink", "sink_name=room", "norewinds=1"});
  output_of({"pactl", "load-module", "module-remap-source", "master=room.monitor", "source_name=mic",
             "source_properties=device.description=Lectern"});
  output_of({"pactl", "set-default-sink", "speaker"});
}

bool is_listening() {
  return output_of({"pactl", "list", "source-outputs"}).find("sandreel") != std::string::npos;
}

TEST_F(Viewing, ASongThatIsDroppedOnATitleIsPlayedExportedAndResumedWithIt) {
  const Clip clip(folder / "clip.mp4", 1);
  ffmpeg({"-i", clip.path, "-vn", folder / "my song.flac"});
  const Process speaker = SoundServer::record();
  start({"--text", "HI", "--preset", "sand", "--set", "opening=formed"});
  ASSERT_TRUE(sand_appears());
  drop(folder / "my song.flac");
  ASSERT_TRUE(eventually([&] { return !onsets(speaker.out()).empty(); })) << viewer->err();
  press("e");
  ASSERT_TRUE(says("exported 1.0 s"));
  EXPECT_THAT(beeps_in(made(".mp4").at(0)), testing::ElementsAre(testing::DoubleNear(0.5, 0.01)));
  EXPECT_THAT(copied_call(),
              testing::AllOf(HasSubstr("--text=HI"), HasSubstr("--sound '" + folder / "my song.flac'")));
  quit();
  start({"--resume", "--exit-at-end", "--record", "take.mp4"});
  expect_clean_exit();
  EXPECT_EQ(beeps_in(folder / "take.mp4").size(), 1U);
}

TEST_F(Viewing, AMicrophoneAndAKnobMoveACamerasSandAndItIsRecordedButNeverPlayedOrOpenedUnasked) {
  add_microphone();
  const JackServer jack;
  VirtualDevice knobs("Test knobs");
  std::filesystem::create_directories(screen.config(""));
  write_file(screen.config("settings.toml"), "version = 1\n[ties]\n'cc 7, channel 1' = 'hold'\n");
  write_file(folder / "show.toml",
             "version = 3\ngravity = 40\n[[follow]]\nfrom = 'bass'\nto = 'hold'\nrange = [1, 0]\n");
  ffmpeg({"-f", "lavfi", "-i", "sine=70:d=1.5,volume=4", folder / "bass.wav"});
  const Words camera = camera_at(folder / "video0");
  const auto is_held = [] { return sand(0, 60).fraction > 0.1F; };
  const auto has_fallen = [] { return sand(0, 60).fraction < 0.02F; };
  const Process speaker = SoundServer::record();
  start({"video0", "--sound", "mic:lect", "--midi", "knobs", "--preset", "show.toml", "--record", "take.mp4"},
        camera);
  ASSERT_TRUE(eventually(is_held)) << viewer->err();
  EXPECT_TRUE(is_listening());
  Process bass({"paplay", "-d", "room", folder / "bass.wav"});
  EXPECT_TRUE(eventually(has_fallen));
  bass.wait();
  EXPECT_TRUE(eventually(is_held));
  knobs.send({0xB0, 7, 0});
  EXPECT_TRUE(eventually(has_fallen));
  knobs.send({0xB0, 7, 127});
  EXPECT_TRUE(eventually(is_held));
  quit();
  EXPECT_THAT(onsets(speaker.out()), testing::IsEmpty());
  EXPECT_THAT(beeps_in(folder / "take.mp4"), testing::Not(testing::IsEmpty()));

  start({"--resume"}, camera);
  ASSERT_TRUE(eventually(is_held)) << viewer->err();
  EXPECT_FALSE(is_listening());
  quit();
  start({"--sound", "mic:studio"});
  EXPECT_THAT(viewer->wait().err, HasSubstr("no microphone 'studio', only 'Lectern'"));
}

}  // namespace
}  // namespace sandreel::test
