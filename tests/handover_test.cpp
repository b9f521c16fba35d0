#include <gmock/gmock.h>

#include "dump/dump_writer.hpp"
#include "film/capture.hpp"
#include "film/exporter.hpp"
#include "kit/desktop.hpp"
#include "kit/dump.hpp"
#include "kit/media.hpp"
#include "support/parallel.hpp"
#include "support/wall_clock.hpp"
#include "viewer/opener.hpp"
#include "viewer/playback.hpp"
#include "viewer/transport_control.hpp"

namespace sandreel::test {
namespace {

/// Every thread of the viewer, with no window, so that ThreadSanitizer sees only this program's own.
TEST(Handover, EveryThreadWorksAtOnceUnderAStreamOfCommands) {
  const ThreadLimit no_pool(1);  // ThreadSanitizer cannot see how oneTBB synchronises
  const SoundServer sound;
  const Folder folder;
  const Clip clip(folder / "clip.mp4", 3);
  RenderOptions options;
  options.params.particles = 600;
  options.params.beat = 1;

  options.output = folder / "export.mp4";
  options.size = {64, 48};
  Messages messages;
  Recordings recordings(options, false, messages);
  recordings.record_to(folder / "live.mp4", false);
  Exporter exporter(messages);
  BackgroundDump dump(folder / "dump", {});
  Opener opener(messages);
  Playback playback(make_cpu_solver(1), options.params);
  exporter.start(options, open_video(open_media(clip.path)));
  opener.open({.names = {clip.path}}, nullptr, options.params, true);

  using enum ControlAction;
  using enum PlayAction;
  const std::vector<std::pair<std::variant<ControlAction, PlayAction>, double>> commands{
      {kSeekBy, 0.4}, {kTogglePause, 0}, {kSingleStep, 0}, {kSingleStep, 0},   {kTogglePause, 0},
      {kSetSpeed, 2}, {kSeekTo, 1},      {kMark, 0},       {kDelaySound, 0.1}, {kSetSpeed, 1}};
  std::size_t sent = 0;
  int videos = 0;
  int states = 0;
  Moment last;
  ASSERT_TRUE(eventually([&] {
    const DisplayTiming timing{wall_time(), 0, 0.03, true};
    if (std::optional<Input> opened = opener.poll()) {
      playback.open(std::move(*opened), options.params);
      playback.control([](PlayControls& controls) { controls.loop = true; });
      ++videos;
    }
    exporter.update();
    recordings.update();
    if (videos == 0) return false;
    const Moment moment = playback.advance(timing);
    playback.shown(timing.wall);
    playback.source().take_due_frames();
    options.params.damping = to_float(300 + states);
    playback.configure(options.params, {.contours = states % 2 == 0, .metrics = true}, {}, false);
    playback.use_tool({Tool::kPlough, {0.1F, 0.9F}});
    if (!moment.state.snapshot) return false;
    recordings.add({timing.wall, moment.time(), playback.input().video, playback.transport(),
                    playback.starting(), false, [&] { return options.params; },
                    [](bool) {
                      return ColourPicture({64, 48});
                    }});
    if (std::exchange(last, moment).state.snapshot == moment.state.snapshot) return false;
    dump.add(moment.state.snapshot, moment.progress);
    // Frozen particles make a state only when they are told to.
    if (++states % 12 == 0 || playback.frozen()) {
      const auto& command = commands[sent++ % commands.size()];
      std::visit([&](auto action) { control_transport(action, command.second, playback, messages); },
                 command.first);
    }
    if (states == 70) opener.open({.names = {clip.path}}, nullptr, options.params, true);
    return states >= 150 && videos == 2 && !exporter.progress();
  })) << states
      << " states, at " << playback.transport().time
      << (playback.transport().running ? ", running " : ", held ")
      << playback.source().take_failure().value_or("");
  dump.finish();
  recordings.finish();
  EXPECT_EQ(count_of(parse_dump(read_file(folder / "dump"))), states);
  EXPECT_EQ(probe(folder / "export.mp4", "v:0", "nb_read_packets"), "90");
  EXPECT_GT(frames_in(folder / "live.mp4", {16, 12}).size(), 30U);
}

}  // namespace
}  // namespace sandreel::test
