#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "kit/process.hpp"
#include "kit/properties.hpp"
#include "params/preset.hpp"
#include "store/presets.hpp"
#include "store/user_settings.hpp"
#include "support/numeric.hpp"
#include "ui/preset_picker.hpp"
#include "ui/readable.hpp"
#include "viewer/previews.hpp"
#include "viewer/render_call.hpp"

namespace sandreel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Settings : public testing::Test {
 protected:
  void SetUp() override {
    keep_settings_in(folder / "");
    std::filesystem::create_directory(folder / "sandreel");
  }

  Words stored() {
    Words names;
    const UserSettings settings = read_settings(messages);
    for (const std::filesystem::path& path : settings.recent) names.push_back(path.string());
    return names;
  }

  Folder folder;
  std::string file = folder / "sandreel/settings.toml";
  Messages messages;
};

TEST_F(Settings, AFileOfVersion1OpensWholeAndKeepsWhatIsNotKnown) {
  write_file(file, "later = 3\n" + read_file(SANDREEL_SOURCE "/tests/fixtures/settings-1.toml"));
  EXPECT_THAT(stored(), ElementsAre("/films/東方 it's.mp4", "/films/b.mkv"));
  store_settings({{"/films/c.mp4"}});
  EXPECT_THAT(stored(), ElementsAre(kOnWindows ? R"(Z:\films\c.mp4)" : "/films/c.mp4", "/films/東方 it's.mp4",
                                    "/films/b.mkv"));
  EXPECT_THAT(read_file(file), HasSubstr("later = 3"));
  EXPECT_TRUE(messages.visible().empty());
}

TEST_F(Settings, ARecentFileGoesFirstOnceAndANameThatIsNoTextIsLeftOut) {
  const auto whole = [](const char* name) { return std::filesystem::absolute(name).string(); };
  for (const char* name : {"a.mp4", "b.mkv", "c.mp4", "b.mkv"}) store_settings({{name}});
  if (!kOnWindows) store_settings({{kNoText + ".mp4"}});
  EXPECT_THAT(stored(), ElementsAre(whole("b.mkv"), whole("c.mp4"), whole("a.mp4")));
  EXPECT_TRUE(messages.visible().empty());
}

// The first release wrote the files in this folder. Every parameter in them differs from its default.
const std::string kReleased = SANDREEL_SOURCE "/tests/fixtures/41c18fa/";

TEST_F(Settings, ThoseOfTheFirstReleaseOpenWhole) {
  write_file(file, read_file(kReleased + "settings.toml"));
  EXPECT_THAT(stored(), ElementsAre("/tmp/films/東方 it's.mp4"));
  EXPECT_TRUE(messages.visible().empty());
}

TEST(StoredLooks, ThoseOfTheFirstReleaseOpenWhole) {
  for (const char* name : {"look.toml", "look.mp4", "look.mkv", "look.webm", "look.gif", "look.png"}) {
    SCOPED_TRACE(name);
    const std::string opened = format_values(open_preset(kReleased + name));
    std::istringstream lines(read_file(kReleased + "look.toml"));
    int values = 0;
    for (std::string line; std::getline(lines, line);) {
      if (line.empty() || line.starts_with('#') || line.starts_with("version")) continue;
      EXPECT_THAT(opened, HasSubstr("\n" + line + "\n"));
      ++values;
    }
    EXPECT_EQ(values, 67);
  }
}

/// Each line that is no comment is in what `opened` is written as, and those of the cues are in their order.
void expect_whole(const std::string& path, const Params& opened) {
  const std::string text = format_values(opened);
  std::istringstream lines(read_file(path));
  std::size_t at = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#') || line.starts_with("version")) continue;
    at = text.find(line + "\n", at);
    ASSERT_NE(at, std::string::npos) << line;
    if (at < text.find("[[cue]]")) at = 0;
  }
}

TEST_F(Settings, ThoseOfTheSecondReleaseAndItsShowsOpenWhole) {
  const std::string released = SANDREEL_SOURCE "/tests/fixtures/6497f42/";
  for (const char* name : {"show.toml", "show.mp4", "show.png"}) {
    SCOPED_TRACE(name);
    const Params show = open_preset(released + name);
    expect_whole(released + "show.toml", show);
    EXPECT_EQ(show.cues.list().size(), 12U);
    EXPECT_EQ(std::ranges::count(show.cues.list(), 1, &Cue::take), 9);
  }
  const std::string every_key = SANDREEL_SOURCE "/tests/fixtures/show-2.toml";
  expect_whole(every_key, open_preset(every_key));

  write_file(file, read_file(released + "settings.toml"));
  const UserSettings settings = read_settings(messages);
  EXPECT_THAT(stored(), ElementsAre("/tmp/films/東方 it's.mp4"));
  EXPECT_EQ(settings.window, (Size{880, 480}));
  EXPECT_EQ(settings.volume, 96);
}

TEST_F(Settings, ASavedPresetWinsOverABuiltInOneButNotWithinAFile) {
  for (const char* name : {"pour", "sand"}) {
    write_file(preset_folder() / fmt::format("{}.toml", name), "version = 1\nparticles = 1234\n");
    EXPECT_EQ(open_preset(name).particles, 1234);
  }
  EXPECT_EQ(saved_preset_names(), (Words{"pour", "sand"}));
  EXPECT_EQ(parse_preset("preset = 'pour'", "file"), load_preset("pour"));
  RenderOptions options;
  options.params = load_preset("pour");
  EXPECT_THAT(render_call(options), testing::Not(testing::HasSubstr("--preset pour ")));
}

TEST_F(Settings, AnOlderShowKeepsTheUsersPresetWhoseNameHasSinceBeenBuiltIn) {
  write_file(preset_folder() / "song.toml", "version = 2\nstiffness = 1234\n");
  const auto opened = [](const std::string& text) {
    write_file(preset_folder() / "show.toml", text);
    return open_preset("show");
  };
  EXPECT_EQ(opened("version = 2\npreset = 'song'").stiffness, 1234);
  EXPECT_EQ(params_at(opened("version = 2\n[[cue]]\nat = 1\npreset = 'song'"), 5).stiffness, 1234);
  EXPECT_EQ(opened("version = 2\npreset = 'lab'"), load_preset("lab"));
  EXPECT_EQ(opened("version = 3\npreset = 'song'"), load_preset("song"));
}

TEST_F(Settings, AFileOfALaterVersionIsLeftAlone) {
  write_file(file, "version = 2\nrecent = 5\n");
  store_settings({{"/films/a.mp4"}});
  EXPECT_EQ(read_file(file), "version = 2\nrecent = 5\n");
}

TEST(RenderCall, BringsAnyLookBackThroughAShell) {
  check_property(8, [] {
    RenderOptions options;
    options.params = load_preset(*rc::gen::elementOf(preset_names()));
    for (const ParamSpec& spec : param_table()) {
      if (pick(0, 3) == 0) set_within(spec, options.params, pick(0, 1000) / 1000.0);
    }
    const std::string call = render_call(options);
    RC_ASSERT(output_of({"sh", "-c", SANDREEL_PROGRAM " params" + call.substr(call.find(" --preset"))}) ==
              format_preset(options.params));
  });
}

TEST_F(Settings, TheWindowAndTheVolumeAreAddedToAFileOfVersion1AndOddOnesAreIgnored) {
  write_file(file, "window = 'large'\nvolume = [1]\n" +
                       read_file(SANDREEL_SOURCE "/tests/fixtures/settings-1.toml"));
  const UserSettings first = read_settings(messages);
  EXPECT_FALSE(first.window || first.volume);
  store_settings({.window = Size{800, 600}, .volume = 40});
  store_settings({.volume = 30});
  const UserSettings second = read_settings(messages);
  EXPECT_EQ(second.window, (Size{800, 600}));
  EXPECT_EQ(second.volume, 30);
  EXPECT_THAT(stored(), testing::SizeIs(2));
}

TEST(Panel, EveryBuiltInPresetIsListedOnceWithItsPicture) {
  Words listed;
  for (const ListedPreset& preset : listed_presets()) {
    listed.emplace_back(preset.name);
    EXPECT_EQ(preview_of(preset.name).size, (Size{192, 144}));
  }
  EXPECT_THAT(listed, testing::UnorderedElementsAreArray(preset_names()));
}

TEST(Panel, ThePicturesRowsAreThoseThatItsRenditionUses) {
  const auto rows = [](const Params& params) {
    Words shown;
    for (const char* name : {"threshold", "tone_floor", "local_contrast", "streaks"}) {
      if (find_param(name).group.applies(params)) shown.emplace_back(name);
    }
    return shown;
  };
  EXPECT_EQ(rows(load_preset("sand")), (Words{"threshold"}));
  EXPECT_EQ(rows(load_preset("pour")), (Words{"threshold", "tone_floor", "local_contrast"}));
  EXPECT_EQ(rows(load_preset("dyed")), (Words{"threshold", "local_contrast"}));
  EXPECT_EQ(rows(load_preset("lightbox")), (Words{"tone_floor", "local_contrast", "streaks"}));
}

TEST(Panel, ValuesReadAsPeopleWriteThemAndCanBeTypedSo) {
  EXPECT_EQ(readable_value(find_param("particles"), 1234567), "1,234,567");
  EXPECT_EQ(readable_value(find_param("hold"), 0.6F), "60%");
  EXPECT_EQ(readable_value(find_param("shutter"), 0.004F), "4 ms");
  for (const char* typed : {"50", "50 %", " 0.5"})
    EXPECT_EQ(plain_value(find_param("hold"), 1, typed), "0.5");
  EXPECT_EQ(plain_value(find_param("fade_time"), 0.5, "2 s"), "2");
  check_property(200, [] {
    const ParamSpec& spec = param_table()[pick(0, count_of(param_table()) - 1)];
    if (!spec.is_number()) return;
    Params params;
    spec.set(params, std::lerp(spec.min, spec.max, std::pow(pick(0, 1000) / 1000.0, 3)));
    const double value = spec.get(params);
    set_param(params, spec.name, plain_value(spec, spec.max, readable_value(spec, value)));
    RC_ASSERT(std::abs(spec.get(params) - value) <= 1e-3 * std::abs(value));
  });
}

TEST(Panel, ALinkIsNamedWithoutItsSecrets) {
  for (const char* link :
       {"http://me:secret@cam:8080", "http://me:s@cret@cam:8080/", "https://cam:8080/?token=a/b"})
    EXPECT_EQ(short_name(link), "cam:8080");
  EXPECT_EQ(short_name("https://me:secret@host/@films/a@b.mp4?token=x#y"), "a@b.mp4");
}

TEST(RenderCall, QuotesAnyName) {
  const std::string name = "/it's $HOME `x` \\\"*\n東方.mp4";
  RenderOptions options;
  options.video = name;
  EXPECT_EQ(output_of({"sh", "-c", R"(sandreel() { printf %s "$2"; }; )" + render_call(options)}), name);
}

}  // namespace
}  // namespace sandreel::test
