#pragma once

#include <gmock/gmock.h>

#include "kit/desktop.hpp"
#include "kit/media.hpp"
#include "kit/pictures.hpp"
#include "params/params.hpp"

namespace sandreel::test {

// Places in the window, which fills the screen. The picture is the 800x600 at its upper left.
constexpr glm::ivec2 kSaveButton{1063, 19};
constexpr glm::ivec2 kPresetButton{900, 19};
constexpr glm::ivec2 kSecondListed{900, 228};
constexpr glm::ivec2 kFourthPicture{1055, 133};
constexpr glm::ivec2 kThirdPalette{900, 255};
constexpr glm::ivec2 kRestoreButton{240, 570};
constexpr glm::ivec2 kResumeButton{250, 570};
constexpr glm::ivec2 kSaveThereButton{390, 570};
constexpr glm::ivec2 kShowTab{896, 80};
constexpr glm::ivec2 kPlotsTab{955, 80};
constexpr glm::ivec2 kViewsTab{1013, 80};
constexpr glm::ivec2 kRecordTab{1063, 80};
constexpr glm::ivec2 kSimulationChoice{1000, 289};
constexpr glm::ivec2 kParticlesSlider{940, 328};
constexpr glm::ivec2 kHoldSlider{940, 362};
constexpr glm::ivec2 kStiffnessSlider{940, 396};
constexpr glm::ivec2 kDampingSlider{860, 430};
constexpr glm::ivec2 kSubstepsSlider{940, 479};
constexpr glm::ivec2 kBackgroundSwatch{1000, 504};  // after two notches of the wheel
constexpr glm::ivec2 kDampingValue{840, 445};
constexpr glm::ivec2 kDampingReset{923, 415};
constexpr glm::ivec2 kCompareChoice{1000, 176};
constexpr glm::ivec2 kContoursSwitch{823, 237};
constexpr glm::ivec2 kSolverChoice{1000, 528};
constexpr glm::ivec2 kTitleField{950, 321};
constexpr glm::ivec2 kTitleButton{950, 395};
constexpr glm::ivec2 kClosingButton{1028, 219};
constexpr glm::ivec2 kFirstCueLength{925, 300};
constexpr glm::ivec2 kFormatChoice{1000, 366};
constexpr glm::ivec2 kBackgroundChoice{1000, 394};
constexpr glm::ivec2 kSizeChoice{1000, 450};  // under that
constexpr glm::ivec2 kRangeStartField{90, 478};
constexpr glm::ivec2 kRangeLengthField{215, 478};
constexpr glm::ivec2 kFitButton{490, 478};
constexpr glm::ivec2 kMiddleOfSound{400, 565};
constexpr glm::ivec2 kCancelButton{1063, 247};
constexpr glm::ivec2 kPlayButton{24, 620};
constexpr glm::ivec2 kMiddleOfTrack{434, 620};
constexpr int kHalfASlider = 145;

/// The real program in a real window, driven from outside. It works in `folder`.
class Viewing : public testing::Test {
 protected:
  /// `prefix` holds variables for its environment, or a program to run it with.
  void start(const Words& arguments, const Words& prefix = {}) {
    start_with_no_count(Words{"--particles", "4000"} + arguments, prefix);
  }
  void start_with_no_count(const Words& arguments, const Words& prefix = {});

  static void xdotool(const Words& words) { output_of(Words{"xdotool"} + words); }
  static void press(const std::string& key) { xdotool({"key", key}); }
  static void point_at(glm::ivec2 place) {
    xdotool({"mousemove", std::to_string(place.x), std::to_string(place.y)});
  }
  static void drag(glm::ivec2 from, int across = 0);
  static void choose(glm::ivec2 list, int row);
  static void enter(const std::string& text);
  static void open(const std::string& path);
  static void drop(const std::string& path, const char* type = "text/uri-list");

  /// The sand in a band of the picture, by default the one that a clip's disc runs along.
  static Bright sand(int top = 260, int bottom = 460);
  static bool sand_appears();
  static bool plays_past(const Clip& clip, double time) {
    return sand_appears() && eventually([&] { return time_shown(clip) > time; });
  }
  /// By the two edges of the disc, of which one is lit and one in shade. Trickles do not count.
  static double time_shown(const Clip& clip);
  static bool shows_time(const Clip& clip, double time, double within = 0.3);
  static bool timeline_shows();
  static std::string window_name() { return output_of({"xdotool", "getactivewindow", "getwindowname"}); }

  /// Waits for these words on its standard error.
  [[nodiscard]] testing::AssertionResult says(const std::string& words) const;

  /// What "Copy as command line" gives now.
  [[nodiscard]] std::string copied_call() const;
  /// The show that it names, or the parameters' defaults if it has no cues.
  [[nodiscard]] Params copied_show() const;

  /// The paths of the files with this extension that it has named by itself.
  [[nodiscard]] Words made(const std::string& extension) const;

  void expect_clean_exit();
  void quit();

  /// Presses q, or sends a signal, and expects it to end within the two seconds that it promises.
  Outcome quit_in_time(int signal = 0);
  [[nodiscard]] double statistic(const std::string& name) const;

  Screen screen;
  SoundServer sound;
  Folder folder;
  std::unique_ptr<Process> viewer;
};

}  // namespace sandreel::test
