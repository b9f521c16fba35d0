// A name is taken atomically: nothing replaces a file that the user did not ask to replace.
#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <future>
#include <set>
#include <thread>

#include "kit/properties.hpp"
#include "kit/rendering.hpp"
#include "platform/output_file.hpp"
#include "store/presets.hpp"
#include "support/error.hpp"
#include "support/wall_clock.hpp"

namespace sandreel::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// As a careful user's program saves: only if the name is free.
bool save_if_free(const fs::path& path, const std::string& text) {
  const Descriptor file = create_file(path);
  return file && write_at(file, 0, text) == std::ssize(text);
}

/// Each kind of Draft, or else a user's program. Returns what was written, if anything was.
std::string write_as(int kind, int writer, const fs::path& path, const FileSet& replaceable, Ending ending) {
  const std::string text = fmt::format("writer {}", writer);
  if (kind == 3)
    return save_if_free(path.parent_path() / (writer % 2 == 0 ? "take.mp4" : "take-2.mp4"), text) ? text : "";
  OutputFile file(path, replaceable, static_cast<Draft>(kind));
  file.write(text);
  file.commit(ending);
  return read_file(file.path()) == text ? text : "not where it was said to be";
}

std::multiset<std::string> contents_of(const Folder& folder) {
  std::multiset<std::string> found;
  for (const std::string& name : folder.names()) {
    RC_ASSERT(name.ends_with(".mp4"));
    if (!fs::is_symlink(folder / name)) found.insert(read_file(folder / name));
  }
  return found;
}

TEST(Names, InAStormOfWritersNothingIsLostButTheOneFileThatMayBeReplaced) {
  check_property(150, [] {
    const Folder folder;
    const std::string path = folder / "take.mp4";
    FileSet replaceable;
    if (pick(0, 1) == 1) write_file(path, "old");
    replaceable.add(path);
    if (pick(0, 1) == 1 && !kOnWindows) fs::create_symlink("take.mp4", folder / "link.mp4");
    const int writers = pick(2, 8);
    std::atomic<int> waiting = writers;
    std::vector<std::future<std::string>> written;
    for (int writer = 0; writer < writers; ++writer) {
      const int kind = pick(0, 3);
      const Ending ending = pick(0, 3) == 0 ? Ending::kEarly : Ending::kComplete;
      const std::string name =
          fs::is_symlink(folder / "link.mp4") && pick(0, 1) == 1 ? folder / "link.mp4" : path;
      written.push_back(std::async(std::launch::async, [&, writer, kind, ending, name] {
        for (--waiting; waiting > 0;) std::this_thread::yield();
        return write_as(kind, writer, name, replaceable, ending);
      }));
    }
    std::multiset<std::string> expected;
    for (std::future<std::string>& text : written) expected.insert(text.get());
    expected.erase("");
    std::multiset<std::string> found = contents_of(folder);
    found.erase("old");
    RC_ASSERT(found == expected);
  });
}

TEST(Names, AFileThatIsChangedOrSwappedAfterTheCheckIsKept) {
  for (const bool swapped : {false, true}) {
    const Folder folder;
    write_file(folder / "a.txt", "old");
    FileSet replaceable;
    replaceable.add(folder / "a.txt");
    OutputFile file(folder / "a.txt", replaceable);
    file.write("ours");
    write_file(folder / (swapped ? "b.txt" : "a.txt"), "theirs");
    if (swapped) fs::rename(folder / "b.txt", folder / "a.txt");
    file.commit();
    EXPECT_EQ(read_file(folder / "a.txt"), "theirs");
    EXPECT_EQ(read_file(folder / "a-2.txt"), "ours");
  }
}

TEST(Names, APresetIsReplacedOnlyIfThatWasAskedFor) {
  const Folder folder;
  keep_settings_in(folder / "");
  const Params other = open_preset("ink");
  save_preset(path_to_save_preset("mine"), {});
  EXPECT_THROW(save_preset(path_to_save_preset("mine"), other), Error);
  EXPECT_EQ(open_preset("mine"), Params{});
  save_preset(path_to_save_preset("mine"), other, FileSet::anything());
  EXPECT_EQ(open_preset(preset_meant_by("Mine")), other);
}

TEST_F(Render, RendersThatRaceForOneNameEachLeaveTheirFilm) {
  std::vector<std::unique_ptr<Process>> renders;
  renders.reserve(6);
  for (int seed = 0; seed < 6; ++seed)
    renders.push_back(std::make_unique<Process>(
        call(clip.path, {"-o", out, "--duration", "0.5", "--seed", std::to_string(seed)})));
  std::size_t done = 0;
  for (const auto& process : renders) {
    const Outcome outcome = process->wait();
    done += outcome.status == 0 ? 1 : 0;
    if (outcome.status != 0) {
      EXPECT_THAT(outcome.err, HasSubstr("exists already"));
    }
  }
  std::set<std::string> films;
  for (const std::string& name : folder.names()) films.insert(read_file(folder / name));
  EXPECT_EQ(films.size(), done + 1) << "beside the clip";
}

TEST_F(Render, AFileThatAppearsBetweenTwoTriesForTheTargetSizeIsKept) {
  Process process(call(clip.path, {"-o", folder / "out.gif", "--target-size", "20kB", "--size", "480x360"}));
  ASSERT_TRUE(eventually([&] { return folder.names().size() > 1; }));
  ASSERT_TRUE(save_if_free(folder / "out.gif", "mine"));
  EXPECT_THAT(process.wait().err, HasSubstr("rendered again"));
  EXPECT_EQ(read_file(folder / "out.gif"), "mine");
  EXPECT_EQ(probe(folder / "out-2.gif", "v:0", "nb_read_packets"), "60");
}

TEST_F(Render, OnlyTheLastTryForTheTargetSizeGoesIntoAPipe) {
  output_of({"mkfifo", folder / "pipe.gif"});
  Process reader({"cat", folder / "pipe.gif"});
  const Outcome outcome =
      render(clip.path, {"-o", folder / "pipe.gif", "--target-size", "100kB", "--size", "480x360"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("rendered again"));
  write_file(folder / "got.gif", reader.wait().out);
  EXPECT_LE(fs::file_size(folder / "got.gif"), 100000U);
  EXPECT_EQ(probe(folder / "got.gif", "v:0", "nb_read_packets"), "60");
}

TEST_F(Render, ALinkToAnOpenDescriptorIsWrittenThrough) {
  fs::create_symlink("/proc/self/fd/1", folder / "link");
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(run(Words{"sh", "-c", R"("$@" >>"$0")", folder / "all.dump"} +
                  call(clip.path, {"--dump", folder / "link", "--duration", "0.1"}))
                  .status,
              0);
  const std::string both = read_file(folder / "all.dump");
  EXPECT_EQ(both.substr(0, both.size() / 2), both.substr(both.size() / 2));
  EXPECT_EQ(parse_dump(both.substr(both.size() / 2)).size(), 3U);
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
}

TEST_F(Render, ALinkStaysALinkAndAReplacedFileKeepsItsMode) {
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  fs::create_symlink("real.mp4", out);
  ASSERT_EQ(render(clip.path, {"-o", out, "--duration", "0.1"}).status, 0);
  fs::permissions(folder / "real.mp4", kPrivate);
  ASSERT_EQ(render(clip.path, {"-o", out, "--duration", "0.2", "--force"}).status, 0);
  EXPECT_TRUE(fs::is_symlink(out));
  EXPECT_EQ(fs::status(folder / "real.mp4").permissions(), kPrivate);
  EXPECT_EQ(probe(folder / "real.mp4", "v:0", "nb_read_packets"), "6");
}

TEST_F(Render, PicturesThatAreLeftOfALongerRunAreNamed) {
  EXPECT_THAT(render(clip.path, {"-o", folder / "f.png", "--duration", "0.3"}).err,
              testing::Not(HasSubstr("warning")));
  EXPECT_THAT(render(clip.path, {"-o", folder / "f.png", "--duration", "0.1", "--force"}).err,
              HasSubstr("the 6 pictures " + folder / "f-00004.png ... f-00009.png are from before"));
}

TEST_F(Render, ItSaysWhichReaderItWaitsForAndStopsAtOneSignal) {
  output_of({"mkfifo", folder / "absent.mkv", folder / "stuck"});
  const Descriptor never_read = open_to_read(folder / "stuck");
  for (const auto& [command, words] :
       {std::pair{call(clip.path, {"-o", folder / "absent.mkv"}),
                  "waiting for a program to read " + folder / "absent.mkv"},
        {Words{"sh", "-c", R"(exec "$@" >"$0")", folder / "stuck"} + call(clip.path, {"--dump", "-"}),
         "waiting for the reader of standard output"}}) {
    Process process(command);
    const std::string awaited = words;
    ASSERT_TRUE(eventually([&] { return process.err().find(awaited) != std::string::npos; }))
        << process.err();
    const double asked = wall_time();
    process.signal(SIGTERM);
    const Outcome outcome = process.wait();
    EXPECT_LT(wall_time() - asked, 2);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("stopped waiting"));
  }
}

}  // namespace
}  // namespace sandreel::test
