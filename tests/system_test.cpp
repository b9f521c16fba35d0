// What each system does in its own way, and must come to the same.
#include <gmock/gmock.h>

#include <filesystem>

#include "kit/properties.hpp"
#include "kit/rendering.hpp"
#include "platform/byte_source.hpp"
#include "platform/input_names.hpp"
#include "platform/output_file.hpp"
#include "platform/scratch_file.hpp"
#include "support/error.hpp"

namespace sandreel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(System, AChildGetsEachWordAsItIs) {
  check_property(12, [] {
    std::string word = "x";
    for (int letters = pick(1, 8); letters > 0; --letters)
      word += *rc::gen::element<std::string>("\\", "\\", "\"", " ", "'", "%PATH%", "$HOME", "&", "^", "*",
                                             "é", "砂");
    std::string said;
    const auto child = open_program("child", {SANDREEL_EXECUTABLE, "params", "--set", word}, "",
                                    [&](const std::string& errors) { said = errors; });
    RC_ASSERT(read_up_to(*child, 100, [] { return false; }).empty());
    RC_ASSERT(said.starts_with("sandreel: --set needs KEY=VALUE, not '" + word + "'"));
  });
}

TEST(System, AChildReadsItsInputAndAWaitForItCanBeGivenUpAndTakenUpAgain) {
  const Folder folder;
  const Clip clip(folder / "clip.mp4", 2);
  const auto child = open_program(
      "child", {SANDREEL_EXECUTABLE, "render", "-", "--particles", "300", "--duration", "0.1", "--dump", "-"},
      read_file(clip.path), [](const std::string& /*errors*/) {});
  int asked = 0;
  std::array<char, 1> byte{};
  EXPECT_THROW(child->read(0, byte, [&] { return ++asked > 1; }), Error);
  EXPECT_EQ(parse_dump(read_up_to(*child, 1 << 20, [] { return false; })).size(), 3U);
}

TEST(System, AScratchFileIsWrittenAndReadFarBeyondFourGigabytes) {
  constexpr std::int64_t kFar = 5'000'000'000;
  const Descriptor file = scratch_file();
  write_scratch(file, kFar, std::string_view("sand"));
  std::string text(5, '?');
  read_scratch(file, kFar - 1, text);
  EXPECT_EQ(text, std::string("\0sand", 5));
  EXPECT_EQ(read_at(file, kFar + 4, text), 0);
}

TEST(System, AFileThatIsBeingReadIsReplacedAndItsReaderKeepsTheOldOne) {
  const Folder folder;
  write_whole(folder / "a", "old");
  {
    const auto reader = ByteSource::open(folder / "a");
    write_whole(folder / "a", "new", FileSet::anything());
    EXPECT_EQ(read_up_to(*reader, 9, [] { return false; }), "old");
  }
  EXPECT_EQ(read_file(folder / "a"), "new");
  EXPECT_THAT(folder.names(), ElementsAre("a"));
}

TEST(System, AScratchFolderGoesWithWhatIsInIt) {
  std::string path;
  {
    const ScratchFolder folder;
    path = folder.path();
    ASSERT_TRUE(make_folder(path + "/inner"));
    for (const char* name : {"/a", "/inner/b"}) write_whole(path + name, "x");
  }
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(System, PicturesMayBeNumberedByTheMillisecond) {
  const Folder folder;
  for (const char* name : {"1700000000123.png", "9.png"}) write_file(folder / name, "");
  EXPECT_THAT(NumberedNames(folder / "%d.png").existing(),
              ElementsAre(folder / "9.png", folder / "1700000000123.png"));
}

TEST_F(Render, NamesInAnyScriptAndOfAnyLengthAreReadListedAndWritten) {
  std::string deep = folder / "Песок 砂 🏖";
  while (deep.size() < 400) deep += "/a folder with a rather long name, and ünïcödé";
  output_of({"mkdir", "-p", deep});
  output_of({"cp", clip.path, deep + "/فيلم 10.mp4"});
  for (const char* name : {"/फ़िल्म 2.mp4", "/映像%d.png"}) {
    const Words arguments{"--duration", "0.1", "-o", deep + name};
    EXPECT_EQ(render(deep + "/فيلم 10.mp4", arguments).status, 0) << name;
    EXPECT_THAT(render(clip.path, arguments).err, HasSubstr("exists already"));
    EXPECT_EQ(render(clip.path, arguments + Words{"--force"}).status, 0) << name;
  }
  EXPECT_EQ(probe(deep + "/फ़िल्म 2.mp4", "v:0", "nb_read_packets"), "3");
  EXPECT_EQ(parse_dump(render(deep + "/映像%d.png", {"--dump", "-"}).out).size(), 3U);
  EXPECT_EQ(files_in_folder(deep).size(), 5U);
  output_of({"rm", "-r", folder / "Песок 砂 🏖"});
}

}  // namespace
}  // namespace sandreel::test
