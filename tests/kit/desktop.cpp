#include "kit/desktop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "support/text.hpp"

namespace sandreel::test {
namespace {

bool leaks_ignored = false;
std::string screen_file;  // where Xvfb keeps its pixels, in the format of xwd

/// Wine keeps to one desktop, so scripts/test-windows starts that for all tests, with its files in this
/// folder.
const char* given_desktop() { return std::getenv("SANDREEL_TEST_DESKTOP"); }  // NOLINT(concurrency-mt-unsafe)

}  // namespace

void ignore_leaks() {
  ignore_leaks_of_children();
  leaks_ignored = true;
}

std::string font_config(const std::string& family, const std::string& folder) {
  return fmt::format(R"(<fontconfig>
      <dir>/usr/share/fonts/truetype/dejavu</dir><dir>{0}</dir><cachedir>{0}/font-cache</cachedir>
      <match><edit name="family" mode="prepend" binding="strong"><string>{1}</string></edit></match>
      </fontconfig>)",
                     folder, family);
}

SoundServer::SoundServer() {
  if (given_desktop() != nullptr) return;
  const std::string socket = home_ / "pulse.sock";
  set_variable("XDG_RUNTIME_DIR", home_ / "");  // which hides the user's own PipeWire too
  set_variable("PULSE_SERVER", "unix:" + socket);
  server_.emplace(Words{"env", "HOME=" + home_ / "", "pulseaudio", "-n", "--daemonize=no",
                        "--exit-idle-time=-1", "--use-pid-file=no", "-L",
                        "module-null-sink sink_name=speaker norewinds=1", "-L",
                        "module-native-protocol-unix auth-anonymous=1 socket=" + socket});
  if (!eventually([&] { return std::filesystem::exists(socket); })) throw std::runtime_error(server_->err());
}

void Screen::start() {
  keep_settings_in(home_ / "config");
  screen_file = given_desktop() != nullptr ? given_desktop() : home_ / "";
  screen_file += "/Xvfb_screen0";
  if (given_desktop() != nullptr) return;
  server_.emplace(Words{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir",
                        home_ / "", "-screen", "0", fmt::format("{}x{}x24", kSize.width, kSize.height)});
  if (!eventually([&] { return server_->out().ends_with('\n'); })) throw std::runtime_error(server_->err());
  set_variable("DISPLAY", fmt::format(":{}", trim(server_->out())));
  ignore_leaks();
  set_variable("SDL_VIDEODRIVER", "x11");
  set_variable("DBUS_SESSION_BUS_ADDRESS", "");  // so that the user's own desktop opens no dialog
  const std::string ready = home_ / "ready";
  std::filesystem::remove(ready);
  // Tests click on fixed places, so the controls must not be laid out in whatever font the system prefers.
  write_file(home_ / "fonts.conf", font_config("DejaVu Sans", home_ / ""));
  set_variable("FONTCONFIG_FILE", home_ / "fonts.conf");
  manager_.emplace(Words{"env", "HOME=" + home_ / "", "openbox", "--sm-disable", "--config-file",
                         std::string(SANDREEL_SOURCE) + "/tests/kit/openbox.xml", "--startup",
                         "touch " + ready});
  if (!eventually([&] { return std::filesystem::exists(ready); })) throw std::runtime_error(manager_->err());
}

GreyPicture Screen::photograph(int left, int top, Size size) {
  assert(left + size.width <= kSize.width && top + size.height <= kSize.height);
  // The file ends with the pixels, as blue, green, red and a spare byte.
  constexpr std::streamoff kRowBytes = std::streamoff{4} * kSize.width;
  std::ifstream file(screen_file, std::ios::binary);
  file.seekg((top - kSize.height) * kRowBytes, std::ios::end);
  std::string rows(kRowBytes * size.height, '\0');
  if (!file.read(rows.data(), std::ssize(rows))) throw std::runtime_error("the screen cannot be read");
  GreyPicture picture(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto* pixel = reinterpret_cast<const unsigned char*>(&rows[y * kRowBytes + 4L * (left + x)]);
      picture.row(y)[x] = static_cast<std::uint8_t>((18 * pixel[0] + 183 * pixel[1] + 55 * pixel[2]) / 256);
    }
  }
  return picture;
}

}  // namespace sandreel::test

// NOLINTNEXTLINE(readability-identifier-naming): LeakSanitizer looks for this name
extern "C" int __lsan_is_turned_off() { return sandreel::test::leaks_ignored ? 1 : 0; }
