#pragma once

#include <gmock/gmock.h>

#include "kit/dump.hpp"
#include "kit/media.hpp"
#include "kit/pictures.hpp"

namespace sandreel::test {

/// The real program's `render`, with no display. The preset is `sand` unless the arguments name another.
class Render : public testing::Test {
 protected:
  static Words call(const std::string& video, const Words& arguments) {
    return Words{"env", "-u",          "DISPLAY", "-u",     "WAYLAND_DISPLAY", SANDREEL_PROGRAM, "render",
                 video, "--particles", "4000",    "--size", "160x120",         "--preset",       "sand"} +
           arguments;
  }
  static Outcome render(const std::string& video, const Words& arguments) {
    return run(call(video, arguments));
  }

  std::string convert(const std::string& name, const Words& arguments) {
    ffmpeg(Words{"-i", clip.path} + arguments + Words{folder / name});
    return folder / name;
  }

  /// Renders a video that shows the clip, and checks each frame's particles and the sound against it.
  void expect_clip(const std::string& video, double start, int frames, const Words& arguments = {},
                   double rate = 30) {
    SCOPED_TRACE(video);
    const Outcome outcome = render(video, Words{"--dump", "-", "-o", out, "--force"} + arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::vector<Readback> dump = parse_dump(outcome.out);
    ASSERT_EQ(count_of(dump), frames);
    EXPECT_EQ(probe(out, "v:0", "nb_read_packets"), std::to_string(frames));
    for (int frame = 0; frame < frames; ++frame) {
      ASSERT_NEAR(dump[frame].aspect, kAspect, 0.005);
      ASSERT_NEAR(centre_of(dump[frame]).x, clip.disc_x(start + frame / rate), 0.005) << frame;
      ASSERT_NEAR(centre_of(dump[frame]).y, Clip::kHeight, 0.005) << frame;
    }
  }

  Folder folder;
  Clip clip{folder / "clip.mp4", 2};
  std::string out = folder / "out.mp4";
};

}  // namespace sandreel::test
