// What only Windows has.
#include <gmock/gmock.h>

#include <filesystem>
#include <future>

#include "kit/rendering.hpp"
#include "platform/byte_source.hpp"
#include "platform/input_names.hpp"
#include "platform/output_file.hpp"
#include "platform/places.hpp"
#include "platform/system.hpp"
#include "platform/windows/win32.hpp"
#include "store/presets.hpp"

namespace sandreel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using OnWindows = Render;

std::string with_drive(const std::string& path) {
  return std::filesystem::absolute(path).make_preferred().string();
}

TEST_F(OnWindows, ANameMayHaveADriveThePrefixOfLongPathsOrAnotherCase) {
  const std::string name = with_drive(clip.path);
  ASSERT_THAT(name, testing::StartsWith("Z:\\"));
  for (const std::string& given : {name, R"(\\?\)" + name, with_file_scheme(name)}) {
    EXPECT_EQ(render(given, {"--duration", "0.1", "-o", with_drive(out), "--force"}).status, 0) << given;
    EXPECT_THAT(render(given, {"-o", folder / "CLIP.MP4", "--force"}).err, HasSubstr("is the input"));
  }
  EXPECT_THAT(render(clip.path, {"-o", folder / "a.mp4", "--dump", folder / "A.MP4"}).err,
              HasSubstr("two outputs"));
  EXPECT_THAT(names_in('"' + name + "\"\r\n"), ElementsAre(name));
  EXPECT_EQ(plain_name(R"(\\?\UNC\server\share\a.mp4)"), R"(\\server\share\a.mp4)");
}

TEST_F(OnWindows, ANameThatItDoesNotAllowIsRefusedAndMakesNoHiddenStream) {
  for (const char* name : {"clip.mp4:take.mp4", "what?.mp4", "a|b.mp4"}) {
    const Outcome outcome = render(clip.path, {"-o", folder / name});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("a character that is not allowed"));
  }
  EXPECT_THAT(folder.names(), ElementsAre("clip.mp4"));
}

TEST_F(OnWindows, AFileThatAPlayerHoldsIsLeftAndTheFilmGoesBesideIt) {
  write_file(out, "old");
  const Descriptor player(HandleToLong(
      CreateFileW(to_utf16(out).c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr)));
  const Outcome outcome = render(clip.path, {"--duration", "0.1", "-o", out, "--force"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_file(out), "old");
  EXPECT_EQ(probe(folder / "out-2.mp4", "v:0", "nb_read_packets"), "3");
}

TEST_F(OnWindows, ANamedPipeIsReadAndAnotherIsWrittenOnceItIsThere) {
  const auto serve = [](const std::string& name, DWORD direction) {
    Descriptor pipe(
        HandleToLong(CreateNamedPipeW(to_utf16(name).c_str(), direction, 0, 1, 0, 0, 0, nullptr)));
    ConnectNamedPipe(handle_of(pipe), nullptr);
    return pipe;
  };
  const std::string from = R"(\\.\pipe\sandreel-test-in)";
  const std::string to = R"(\\.\pipe\sandreel-test-out)";
  const std::string stream = read_file(convert("a.mkv", {"-c", "copy"}));
  auto written = std::async(std::launch::async, [&] {
    const Descriptor pipe = serve(from, PIPE_ACCESS_OUTBOUND);
    return write_at(pipe, 0, stream) == std::ssize(stream) && flush_to_disk(pipe);
  });
  Process renderer(call(from, {"--dump", to}));
  ASSERT_TRUE(eventually([&] {
    return renderer.err().find("waiting for a program to read") != std::string::npos;
  })) << renderer.err();
  Pipe reader(serve(to, PIPE_ACCESS_INBOUND));
  std::string dump;
  std::array<char, 4096> block{};
  for (std::int64_t count = 0; (count = reader.read(block, 30000)) > 0;) dump.append(block.data(), count);
  EXPECT_EQ(renderer.wait().status, 0);
  EXPECT_TRUE(written.get());
  EXPECT_EQ(parse_dump(dump).size(), 60U);
}

TEST_F(OnWindows, ItsShellRedirectsAFilmInAndOut) {
  const auto in_cmd = [&](const std::string& after) {
    write_file(folder / "run.bat",
               "@\"" + with_drive(SANDREEL_EXECUTABLE) + "\" render - --particles 100 " + after);
    return run({"env", "-C", folder / "", "wine", "cmd", "/c", "run.bat"});
  };
  in_cmd("-o - <clip.mp4 >out.mkv");
  EXPECT_EQ(probe(folder / "out.mkv", "v:0", "nb_read_packets"), "60");
  EXPECT_THAT(in_cmd("-o clip.mp4 --force <clip.mp4").err, HasSubstr("is the input"));
}

TEST_F(OnWindows, SettingsAreInAppDataAndAPresetsNameCannotLeadOutOfIt) {
  set_variable("APPDATA", with_drive(folder / "Roaming"));
  EXPECT_EQ(config_folder(), with_drive(folder / "Roaming/sandreel"));
  for (const char* name : {R"(a\..\..\b)", "C:b"}) EXPECT_THROW(path_to_save_preset(name), Error) << name;
}

TEST_F(OnWindows, AShareACameraAndAPipeKeepTheirNamesInASessionAndACopiedCommand) {
  for (const char* name : {R"(\\server\share\a.mp4)", "camera:0", R"(\\.\pipe\sand)"}) {
    EXPECT_EQ(tidy_path(name).string(), name);
    EXPECT_EQ(without_file_scheme(with_file_scheme(name)).string(), name);
  }
  EXPECT_EQ(path_from("C:\\films", R"(\\server\share)").string(), R"(\\server\share)");
}

TEST_F(OnWindows, AWildcardIsExpandedButNotInALink) {
  for (const char* name : {"b10.mkv", "b2.mkv"}) write_file(folder / name, "");
  EXPECT_THAT(names_matching(folder / "*.mkv"), ElementsAre(folder / "b2.mkv", folder / "b10.mkv"));
  for (const std::string& word : {folder / "*.avi", std::string("http://a/../*?b")})
    EXPECT_THAT(names_matching(word), ElementsAre(word));
}

TEST_F(OnWindows, WhatIsLeftOutOrAbsentIsNamed) {
  write_file(folder / "logo.svg", R"(<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>)");
  EXPECT_THAT(render(folder / "logo.svg", {"-o", out}).err, HasSubstr("cannot draw SVG; save it as a PNG"));
  EXPECT_THAT(render("camera:99", {"-o", out}).err, HasSubstr("camera:99: there is no such camera"));
}

TEST(PowerShell, AWordStaysText) {
  for (const auto& [word, quoted] : {std::pair{R"(C:\films\a.mp4)", R"(C:\films\a.mp4)"},
                                     {"a & b's, c", R"("a & b's, c")"},
                                     {"$(a) it's", "'$(a) it''s'"},
                                     {"“it’s”", "'“it’’s”'"}})
    EXPECT_EQ(for_shell(word), quoted);
}

}  // namespace
}  // namespace sandreel::test
