// The window, on Windows' own desktop.
#include "kit/sources.hpp"
#include "kit/viewing.hpp"

namespace sandreel::test {
namespace {

using WindowsDesktop = Viewing;

bool is_in_front(const std::string& title) {
  return eventually([&] {
    return run({"xdotool", "getactivewindow", "getwindowname"}).out.find(title) != std::string::npos;
  });
}

TEST_F(WindowsDesktop, ItsOwnDialogOpensAFileWhileTheSandPlaysOn) {
  const Clip clip(folder / "clip.mp4", 20);
  const Clip other(folder / "other one.mp4", 20);
  start({clip.path});
  ASSERT_TRUE(sand_appears());
  press("o");
  ASSERT_TRUE(is_in_front("Open videos or a preset"));
  enter(std::filesystem::absolute(other.path).make_preferred().string());
  ASSERT_TRUE(is_in_front("other one.mp4"));
  quit();
  EXPECT_THAT(read_file(screen.config("settings.toml")), testing::HasSubstr("other one.mp4"));
}

TEST_F(WindowsDesktop, QuittingDoesNotWaitForTheDialog) {
  start({});
  ASSERT_TRUE(is_in_front("sandreel"));
  ASSERT_TRUE(sand_appears());
  press("o");
  ASSERT_TRUE(is_in_front("Open videos or a preset"));
  EXPECT_EQ(quit_in_time(SIGINT).status, 0);
}

TEST_F(WindowsDesktop, ALiveStreamOnStandardInputIsSeenAndHeard) {
  const Clip clip(folder / "clip.mp4", 5);
  const Process speaker = SoundServer::record();
  start(
      {"-", "--exit-at-end", "--preset", "sand"},
      {"sh", "-c", R"(ffmpeg -v error -re -i "$0" -c:v rawvideo -c:a pcm_s16le -f nut - | "$@")", clip.path});
  EXPECT_TRUE(shows_time(clip, 3.5));
  expect_clean_exit();
  EXPECT_THAT(onsets(speaker.out()), testing::SizeIs(testing::AllOf(testing::Ge(3), testing::Le(5))));
}

TEST_F(WindowsDesktop, ADroppedLinkIsPlayed) {
  const Clip clip(folder / "linked.mp4", 20);
  const Server server(folder);
  start({});
  ASSERT_TRUE(sand_appears());
  drop(server.link("parts/linked.mp4"), "UTF8_STRING");
  EXPECT_TRUE(is_in_front("linked.mp4"));
  quit();
}

}  // namespace
}  // namespace sandreel::test
