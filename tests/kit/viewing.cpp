#include "kit/viewing.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>

#include "store/presets.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"

namespace sandreel::test {

void Viewing::start_with_no_count(const Words& arguments, const Words& prefix) {
  std::filesystem::remove(folder / "stats");
  viewer = std::make_unique<Process>(
      Words{"env", "-C", folder / ""} + prefix +
      Words{SANDREEL_PROGRAM, "--size", "1110x640", "--ui-scale", "1", "--stats", "stats"} + arguments);
}

void Viewing::drag(glm::ivec2 from, int across) {
  const std::string y = std::to_string(from.y);
  xdotool({"mousemove", std::to_string(from.x), y, "sleep", "0.1", "mousedown", "1", "sleep", "0.15",
           "mousemove", std::to_string(from.x + across), y, "sleep", "0.15", "mouseup", "1", "sleep", "0.2"});
}

void Viewing::choose(glm::ivec2 list, int row) {
  drag(list);
  drag(list + glm::ivec2(0, 27 + 20 * row));
}

void Viewing::enter(const std::string& text) {
  xdotool({"sleep", "0.4", "type", "--delay", "4", "--", text + "\r"});
  sleep_seconds(0.2);
}

void Viewing::open(const std::string& path) {
  press(kOnWindows ? "shift+o" : "o");  // which is the window's own dialog
  enter(path);
}

void Viewing::drop(const std::string& path, const char* type) {
  // Debian's own Python is the one that sees Debian's packages.
  output_of({"timeout", "20", "/usr/bin/python3", std::string(SANDREEL_SOURCE) + "/tests/kit/drop.py",
             output_of({"xdotool", "getactivewindow"}), path, type});
}

Bright Viewing::sand(int top, int bottom) {
  const Size band{800, bottom - top};
  Bright found = bright_part(Screen::photograph(0, top, band));
  found.centre *= to_float(band.height) / 600;
  return found;
}

bool Viewing::sand_appears() {
  return eventually([] { return sand().fraction > 0.05F; });
}

double Viewing::time_shown(const Clip& clip) {
  constexpr int kEdge = 18;  // pixels
  const GreyPicture band = Screen::photograph(0, 390, {800, 40});
  const auto level = [&](int x) {
    int sum = 0;
    for (int y = 0; y < band.size.height; ++y) sum += band.row(y)[std::clamp(x, 0, band.size.width - 1)];
    return sum / band.size.height;
  };
  glm::ivec2 widest(0);
  for (int x = 0, first = 0; x < band.size.width; ++x) {
    if (level(x) <= 68) first = x + 1;
    if (x - first > widest.y - widest.x) widest = {first, x};
  }
  if (widest.y - widest.x < 2 * kEdge) return std::numeric_limits<double>::quiet_NaN();
  const auto half_way = [&](int end, int inward) {
    const int half = (level(end - inward * kEdge) + level(end + inward * kEdge)) / 2;
    int x = end - inward * kEdge;
    while (level(x) < half) x += inward;
    return x;
  };
  return clip.time_of((half_way(widest.x, 1) + half_way(widest.y, -1) + 1) / 2.0 / 600);
}

bool Viewing::shows_time(const Clip& clip, double time, double within) {
  return eventually([&] { return std::abs(time_shown(clip) - time) < within; });
}

bool Viewing::timeline_shows() {
  return bright_part(Screen::photograph(0, 605, {1110, 30})).fraction > 0.01F;
}

testing::AssertionResult Viewing::says(const std::string& words) const {
  if (eventually([&] { return viewer->err().find(words) != std::string::npos; }))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it said only: " << viewer->err();
}

std::string Viewing::copied_call() const {
  const std::size_t before = viewer->err().size();
  press("ctrl+c");
  std::string call;
  EXPECT_TRUE(eventually([&] {
    if (viewer->err().find("copied: ", before) == std::string::npos) return false;
    // The X server may hear of it after the message is out.
    std::string line = call = run({"xclip", "-o", "-selection", "clipboard"}).out;
    std::ranges::replace(line, '\n', ' ');
    return viewer->err().find("copied: " + line + "\n", before) != std::string::npos;
  }));
  return call;
}

Params Viewing::copied_show() const {
  const std::string call = copied_call();
  const std::size_t file = call.find("--preset /");
  return file == std::string::npos ? Params()
                                   : open_preset(call.substr(file + 9, call.find(".toml") - file - 4));
}

Words Viewing::made(const std::string& extension) const {
  Words paths;
  for (const std::string& name : folder.names()) {
    if (name.starts_with("sandreel-") && name.ends_with(extension)) paths.push_back(folder / name);
  }
  return paths;
}

void Viewing::expect_clean_exit() {
  const Outcome outcome = viewer->wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

void Viewing::quit() {
  press("q");
  expect_clean_exit();
}

Outcome Viewing::quit_in_time(int signal) {
  signal == 0 ? press("q") : viewer->signal(signal);
  const double asked = wall_time();
  Outcome outcome = viewer->wait();
  EXPECT_LT(wall_time() - asked, 2) << outcome.err;
  return outcome;
}

double Viewing::statistic(const std::string& name) const {
  const std::string json = read_file(folder / "stats");
  return std::stod(json.substr(json.find('"' + name + "\": ") + name.size() + 4));
}

}  // namespace sandreel::test
