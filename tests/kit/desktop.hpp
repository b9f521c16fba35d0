#pragma once

#include <csignal>
#include <optional>

#include "kit/process.hpp"
#include "support/picture.hpp"

namespace sandreel::test {

/// As `ignore_leaks_of_children`, and for this process too.
void ignore_leaks();

/// For Fontconfig: only DejaVu and the fonts in `folder`, with `family` as the desktop's.
std::string font_config(const std::string& family, const std::string& folder);

/// A private PulseAudio server with a null sink. This process and its children play to it.
class SoundServer {
 public:
  SoundServer();

  /// Starts to record what is played: its output is what `onsets` takes.
  static Process record() {
    return Process({"parec", "-d", "speaker.monitor", "--format=s16le", "--rate=8000", "--channels=1",
                    "--latency-msec=10"});
  }

  void signal(int number) const { server_.value().signal(number); }

 private:
  Folder home_;
  std::optional<Process> server_;
};

/// A private X display with a window manager. This process and its children draw on it, and have
/// a configuration folder of their own.
class Screen {
 public:
  static constexpr Size kSize{1110, 640};

  Screen() { start(); }

  [[nodiscard]] std::string config(const std::string& name) const {
    return home_ / ("config/sandreel/" + name);
  }

  /// As when the user logs out, and in again.
  void end() { server_.reset(); }
  void start();

  /// Part of the screen, from its upper left.
  static GreyPicture photograph(int left, int top, Size size);

 private:
  Folder home_;
  std::optional<Process> server_;
  std::optional<Process> manager_;
};

}  // namespace sandreel::test
