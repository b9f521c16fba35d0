#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>
#include <string>
#include <utility>

#include "kit/process.hpp"

namespace sandreel::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

void expect_installed(const std::string& prefix) {
  const Folder elsewhere;
  const Words program{"env", "-C", elsewhere / "", prefix + "/bin/sandreel"};
  EXPECT_THAT(output_of(program + Words{"--version"}), testing::MatchesRegex("sandreel [0-9.]+\n"));
  output_of(program +
            Words{"render", "--preset", "snow", "--particles", "500", "--duration", "0.1", "-o", "demo.mp4"});
  EXPECT_THAT(elsewhere.names(), testing::ElementsAre("demo.mp4"));
  EXPECT_EQ(output_of({"desktop-file-validate", prefix + "/share/applications/sandreel.desktop"}), "");
  EXPECT_THAT(read_file(prefix + "/share/icons/hicolor/scalable/apps/sandreel.svg"), HasSubstr("<svg"));
  EXPECT_THAT(read_file(prefix + "/share/man/man1/sandreel.1"), HasSubstr(".TH SANDREEL"));
}

TEST(Installation, TheInstalledProgramRunsFromAnyFolder) {
  const Folder prefix;
  output_of({"cmake", "--install", SANDREEL_BUILD, "--prefix", prefix / ""});
  expect_installed(prefix / "");
}

TEST(Installation, ThePackageNamesItsLibraries) {
  const Folder folder;
  output_of({"cpack", "--config", std::string(SANDREEL_BUILD) + "/CPackConfig.cmake", "-B", folder / ""});
  const std::string package = folder / folder.names().back();
  EXPECT_THAT(output_of({"dpkg-deb", "--field", package, "Depends"}),
              AllOf(HasSubstr("libmpv"), HasSubstr("libsdl2"), HasSubstr("libavcodec"), HasSubstr("libgl1"),
                    Not(HasSubstr("-dev"))));
  output_of({"dpkg-deb", "--extract", package, folder / "root"});
  expect_installed(folder / "root/usr");
}

TEST(Installation, AnotherBuildOfLibcurlIsKeptAndNothingIsRemoved) {
  const Folder tools;
  for (const auto& [name, body] :
       {std::pair{"dpkg-query", R"(case $4 in "$HAS") ;; make | libcurl4*) exit 1 ;; esac; echo installed)"},
        {"apt-get", R"(echo "$@")"},
        {"apt-cache", ""},
        {"sudo", R"(exec "$@")"}}) {
    write_file(tools / name, std::string("#!/bin/sh\n") + body + "\n");
    std::filesystem::permissions(tools / name, std::filesystem::perms::owner_all);
  }
  const std::string script = SANDREEL_SOURCE "/scripts/install-packages";
  const auto install_with = [&](const std::string& package) {
    return run({"env", "PATH=" + tools / ":/usr/bin:/bin", "HAS=" + package, script, "build"}).err;
  };
  for (const char* package : {"libcurl4-gnutls-dev", "libcurl4-nss-dev"})
    EXPECT_THAT(install_with(package), testing::EndsWith("--no-remove --no-install-recommends make\n"));
  EXPECT_THAT(install_with("none"), testing::EndsWith(" make libcurl4-openssl-dev\n"));
}

TEST(Installation, TheManPageAndTheManualNameEveryOption) {
  std::string page = read_file(SANDREEL_BUILD "/sandreel.1");
  std::erase(page, '\\');
  const std::string manual = read_file(SANDREEL_SOURCE "/docs/use.md");
  for (const Words& command : {Words{}, Words{"render"}, Words{"params"}, Words{"bench"}}) {
    std::istringstream help(run_sandreel(command + Words{"--help"}).out);
    for (std::string word; help >> word;) {
      if (word.find("--") == std::string::npos) continue;
      word.erase(0, word.find("--"));
      const std::string option = word.substr(0, word.find_first_of(",;:"));
      EXPECT_NE(page.find(option), std::string::npos) << option;
      EXPECT_NE(manual.find(option), std::string::npos) << option;
    }
  }
}

TEST(Installation, WithoutAptWhatIsMissingIsNamed) {
  const Folder tools;
  for (const std::string name : {"bash", "dirname", "realpath", "make"})
    std::filesystem::create_symlink("/usr/bin/" + name, tools / name);
  const Outcome outcome = run({"env", "PATH=" + tools / "", SANDREEL_SOURCE "/scripts/run"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("the program cmake"), HasSubstr("the library mpv"),
                                 Not(HasSubstr("program make"))));
}

}  // namespace
}  // namespace sandreel::test
