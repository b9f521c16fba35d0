// The document, with no window and a scripted clock.

#include "document/document.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <thread>

#include "document/preset_watch.hpp"
#include "kit/process.hpp"
#include "kit/properties.hpp"
#include "params/preset.hpp"
#include "params/show.hpp"
#include "store/presets.hpp"
#include "support/error.hpp"
#include "viewer/auto_count.hpp"

namespace sandreel::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

edit::Set setting(const char* name, double value) { return {{{row_of(find_param(name)), value}}}; }

std::vector<Params> shows_left_unsaved() {
  std::vector<Params> shows;
  for (const fs::path& file : unsaved_shows()) shows.push_back(open_preset(file.string()));
  return shows;
}

/// A window's life, without the window.
class Sitting {
 public:
  explicit Sitting(const PresetChoice& look = {}, std::optional<int> count = {})
      : document(look, look.open(), messages, count) {
    document.apply(edit::SetSource{{{"/films/a.mp4"}}});
  }

  /// Each is a step of its own.
  void apply(std::initializer_list<Edit> edits) {
    for (const Edit& each : edits) {
      document.apply(each);
      document.apply(edit::EndStep{});
    }
  }

  /// The disk takes no time.
  void pass(double seconds) {
    wall += seconds;
    do {
      document.autosave(wall);
      std::this_thread::yield();
    } while (document.saving());
  }

  void add_three_cues() {
    for (const double time : {1, 2, 3})
      apply({edit::MovePlayhead{time}, edit::AddCue{}, setting("gravity", time)});
  }

  Messages messages;
  Document document;
  double wall = 0;
};

class Documents : public testing::Test {
 protected:
  void SetUp() override { use_config(folder / "config"); }
  static void use_config(const std::string& path) { keep_settings_in(path); }
  static Params resumed_show() {
    const PresetChoice look = last_session().value().look;
    return look.applied_to(look.open().params);
  }

  Folder folder;
};

TEST_F(Documents, CuesThatAnotherShowReplacesAreAmongTheUnsavedOnes) {
  const std::string own = folder / "own.toml";
  write_file(folder / "other.toml", "damping = 5");
  save_preset(path_to_save_preset("cued"), load_preset(std::string(kDemoShow)));
  for (const Edit& replacement :
       {Edit{edit::Open{{folder / "other.toml"}}}, Edit{edit::PickPreset{"cued"}}, Edit{edit::Reload{}}}) {
    fs::remove_all(user_folder(kUnsavedFolder));
    write_file(own, "damping = 6");
    Sitting sitting({own});
    sitting.add_three_cues();
    const Params cued = sitting.document.show();
    write_file(own, "damping = 7");
    sitting.apply({replacement});
    EXPECT_NE(sitting.document.show(), cued);
    EXPECT_EQ(sitting.document.close(), std::nullopt);
    EXPECT_THAT(shows_left_unsaved(), ElementsAre(cued));
  }
}

TEST_F(Documents, AChangedLookOutlastsTheNextPresetAndBrowsingLeavesNothingMore) {
  Sitting sitting({"", {"gravity=3"}});
  sitting.apply({edit::PickPreset{"ink"}, setting("damping", 123)});
  const Params changed = sitting.document.show();
  sitting.apply({edit::PickPreset{"snow"}, edit::PickPreset{"boids"}, edit::ToggleHold{},
                 edit::PickPreset{"pour"}, edit::ToggleHold{}, edit::ToggleHold{}});
  sitting.document.close();
  EXPECT_THAT(shows_left_unsaved(), ElementsAre(changed));
}

TEST_F(Documents, ARestoredShowLoadsAgainAfterAChangeAndGoesWhenItIsSaved) {
  Sitting first;
  first.apply({setting("damping", 123)});
  const edit::Open restore{{first.document.close().value().string()}};

  Sitting second;
  second.apply({restore, edit::AddCue{}});
  const Params cued = second.document.show();
  second.apply({restore});
  EXPECT_EQ(second.document.show(), first.document.show());
  second.apply({edit::Save{path_to_save_preset("mine")}});
  second.document.close();
  EXPECT_EQ(second.document.preset().name, "mine");
  EXPECT_EQ(open_preset("mine"), first.document.show());
  EXPECT_THAT(shows_left_unsaved(), ElementsAre(cued));
}

TEST_F(Documents, APresetLeavesAnUnsavedShowOnlyWhereItOverwritesAndThenEvenOfARestoredOne) {
  Sitting first;
  first.apply({setting("zoom", 2), edit::MovePlayhead{5}, edit::AddCue{}, edit::PickPreset{"embers"},
               setting("gravity", 3)});
  first.document.close();
  EXPECT_THAT(shows_left_unsaved(), ElementsAre(first.document.show()));

  Sitting second(last_session().value().look);
  second.apply({edit::MovePlayhead{6}, edit::PickPreset{"snow"}});
  second.document.close();
  EXPECT_THAT(shows_left_unsaved(),
              testing::UnorderedElementsAre(first.document.show(), second.document.show()));
}

TEST_F(Documents, OnlyAnUnsavedShowIsDiscardedAndOneThatIsStillOpenComesBack) {
  Sitting working;
  working.apply({setting("damping", 123)});
  working.pass(1);
  Sitting other;
  other.apply({edit::Save{path_to_save_preset("mine")}, edit::Discard{path_to_save_preset("mine")},
               edit::Discard{unsaved_shows().at(0)}});
  EXPECT_THAT(saved_preset_names(), ElementsAre("mine"));
  EXPECT_THAT(unsaved_shows(), IsEmpty());
  working.pass(1);
  EXPECT_THAT(shows_left_unsaved(), ElementsAre(working.document.show()));
}

TEST_F(Documents, WhatCannotBeWrittenIsSaidAndGoesToAnotherFolder) {
  write_file(folder / "config", "a file, so no folder can be made in it");
  Sitting sitting;
  sitting.add_three_cues();
  sitting.apply({edit::Open{{"ink"}}, setting("damping", 123)});
  sitting.pass(1);
  EXPECT_THAT(sitting.messages.visible().back().text, HasSubstr("not being saved"));
  EXPECT_THAT([&] { sitting.document.close(); }, testing::ThrowsMessage<Error>(HasSubstr("cannot write")));
  EXPECT_THROW(sitting.document.close(folder / "missing"), Error);

  const Folder elsewhere;
  EXPECT_EQ(open_preset(sitting.document.close(elsewhere / "").value().string()), sitting.document.show());
  EXPECT_THAT(elsewhere.names(), SizeIs(2));
}

TEST_F(Documents, AShowThatGrowsPast16MbWhenItIsWrittenIsSavedAndOneThatCouldNotBeIsRefused) {
  Params colourful;
  colourful.colours.assign(256, 0x123456);
  save_preset(folder / "colourful.toml", colourful);
  const auto write_show = [&](int cues) {
    std::string text;
    for (int k = 0; k < cues; ++k) text += fmt::format("[[cue]]\nat = {}\npreset = 'colourful.toml'\n", k);
    write_file(folder / "show.toml", text);
  };
  write_show(8000);
  Sitting sitting({folder / "show.toml"});
  sitting.apply({setting("gravity", 1)});
  const fs::path kept = sitting.document.close().value();
  EXPECT_GT(fs::file_size(kept), 16'000'000U);
  EXPECT_TRUE(open_preset(kept.string()) == sitting.document.show());

  write_show(32000);
  EXPECT_THAT([&] { open_preset(folder / "show.toml"); }, testing::ThrowsMessage<Error>(HasSubstr("64 MB")));
}

TEST_F(Documents, AStrokeIsOneTakeHoweverTheClockStumblesAndASeekBeginsAnother) {
  Sitting sitting;
  sitting.apply({edit::MovePlayhead{5}, edit::ToggleTake{}});
  for (const edit::MovePlayhead move : {edit::MovePlayhead{5.5}, {5.2}, {9}, {9.01, 1}, {10, 1}, {1, 2}})
    sitting.apply({move, edit::UseTool{{Tool::kPlough, {0.5F, 0.5F}}}});
  sitting.apply({edit::ToggleTake{}});
  const Cues cues = sitting.document.show().cues;
  for (const Cue& cue : cues.list()) EXPECT_EQ(cue.take, cue.at < 5 ? 2 : 1) << cue.at;
  EXPECT_THAT(cues.list(), SizeIs(8));
  sitting.apply({edit::Undo{}});
  EXPECT_TRUE(sitting.document.show().cues.empty());
}

TEST_F(Documents, ATakeFollowsThePlayheadBackFrameByFrame) {
  Sitting sitting;
  sitting.apply({edit::MovePlayhead{2}, edit::ToggleTake{}});
  for (std::uint32_t frame = 1; frame <= 30; ++frame)
    sitting.apply({edit::MovePlayhead{2 - frame / 30.0, frame}});
  sitting.apply({edit::UseTool{{Tool::kBlast}}});
  EXPECT_NEAR(sitting.document.merged_show().cues.list()[0].at, 1, 0.04);
}

TEST_F(Documents, WritingATakeLeavesTheShowsCuesAloneUntilItEnds) {
  std::vector<Cue> many;
  many.reserve(54000);
  for (int k = 0; k < 54000; ++k)
    many.push_back({.at = k / 30.0, .take = 1, .values = setting("gravity", k % 9).values});
  Sitting sitting;
  sitting.apply({edit::SetCues{Cues(many)}, edit::ToggleTake{}});
  const Cue* const before = sitting.document.show().cues.list().data();
  for (int point = 0; point < 300; ++point) {
    sitting.apply({edit::MovePlayhead{point / 25.0}, edit::UseTool{{Tool::kPlough, {0.5F, 0.5F}}},
                   setting("gravity", 20 + point % 2)});
    ASSERT_EQ(sitting.document.at_playhead().gravity, 20 + point % 2);
    ASSERT_EQ(sitting.document.show().cues.list().data(), before);
  }
  sitting.apply({edit::ToggleTake{}});
  const Params show = sitting.document.show();
  EXPECT_EQ(std::ranges::count_if(show.cues.list(), is_stroke), 301);
  EXPECT_GE(params_at(show, 6).gravity, 20);
  EXPECT_LT(params_at(show, 13).gravity, 9);
}

TEST_F(Documents, TheUsersCountStaysThroughBuiltInPresetsAndAnyOtherDoesNot) {
  for (const int count : {3000, load_preset("pour").particles}) {
    Sitting given({"", {fmt::format("particles={}", count)}});
    given.apply({edit::PickPreset{"pour"}, edit::PickPreset{"pour-snow"}, edit::PickPreset{"lightbox"}});
    EXPECT_EQ(given.document.show().particles, count);
    EXPECT_TRUE(given.document.count_given());
    EXPECT_FALSE(given.document.unsaved());
  }
  Sitting saving({"", {"particles=3000"}});
  saving.apply({edit::Save{folder / "mine.toml"}, setting("gravity", 1)});
  saving.document.close();
  Sitting resumed(last_session().value().look, last_session().value().count);
  resumed.apply({edit::PickPreset{"ink"}});
  EXPECT_EQ(resumed.document.show().particles, 3000);

  Sitting found;
  found.apply({edit::FoundCount{51000}, edit::PickPreset{"marbles"}});
  EXPECT_EQ(found.document.show(), load_preset("marbles"));
  found.apply({setting("particles", 777), edit::PickPreset{"ink"}});
  EXPECT_EQ(found.document.show().particles, 777);
}

TEST_F(Documents, APhotoGetsItsPresetItsOpeningAndAnAutomaticCountAndIsNoChange) {
  Sitting sitting;
  const Document& document = sitting.document;
  sitting.apply({edit::FoundCount{51000}, edit::SetSource{{{"photo.jpg"}}, Footage::kTones, true},
                 edit::FoundCount{90000}});
  EXPECT_EQ(document.preset().name, "lightbox");
  EXPECT_EQ(document.show().opening, Opening::kPour);
  EXPECT_EQ(document.show().particles, 90000);
  EXPECT_TRUE(document.finds_count());
  EXPECT_FALSE(document.count_given());
  EXPECT_FALSE(document.changed());

  sitting.apply({setting("opening", 0), edit::ToggleHold{}, edit::FoundCount{20000},
                 edit::SetSource{{{"film.mp4"}}, Footage::kSilhouettes}});
  EXPECT_EQ(document.preset().name, "lightbox");
  EXPECT_EQ(document.show().opening, Opening::kFormed);
  EXPECT_EQ(document.show().particles, 90000);
  for (const PresetChoice& fixed : {PresetChoice{"auto"}, {"pour"}, {"", {"Particles=30k"}}})
    EXPECT_FALSE(Sitting(fixed).document.finds_count());
}

TEST_F(Documents, TheCountFollowsTheCostOfStepsUntilAnythingIsChanged) {
  Sitting sitting;
  AutoCount count(sitting.document, false);
  const auto shed_for_a_while = [&] {
    count.observe(std::vector(90, StepCost{1.0 / 30, 1.2, true, sitting.document.show().particles}), 0);
    return sitting.document.show().particles;
  };
  const int rows_for = count.physics_to_read_for().particles;
  const int fallen = shed_for_a_while();
  EXPECT_LT(fallen, load_preset("pour").particles);
  sitting.apply({edit::ToggleHold{}});
  EXPECT_EQ(shed_for_a_while(), fallen);
  EXPECT_EQ(count.physics_to_read_for().particles, rows_for);
}

TEST_F(Documents, ADragIsOneStepAndAChangeGoesIntoTheCueInEffect) {
  Sitting sitting;
  Document& document = sitting.document;
  sitting.apply({edit::MovePlayhead{4}, edit::AddCue{}, edit::AddCue{}});
  for (const double value : {1, 2, 3}) document.apply(setting("gravity", value));
  sitting.apply({edit::EndStep{}, edit::PickPreset{"embers"}});
  EXPECT_EQ(params_at(document.show(), 3), load_preset("pour"));
  EXPECT_EQ(params_at(document.show(), 4), load_preset("embers"));
  sitting.apply({edit::Undo{}});
  EXPECT_EQ(document.at_playhead().gravity, 3);
  sitting.apply({edit::Undo{}, edit::Undo{}});
  EXPECT_FALSE(document.can_undo() || document.unsaved());
  sitting.apply({edit::Redo{}});
  EXPECT_THAT(document.show().cues.list(), ElementsAre(Cue{.at = 4}));
}

TEST_F(Documents, TheSessionComesBackWholeAndNoShowHoldsItsPaths) {
  const InputList list{
      {fs::absolute("/films/東方 it's " + kNoText + ".mp4"), "-", "https://example.org/v?k=1"},
      {{2, 1}, true, 1.5, 20, fs::absolute("/songs/a " + kNoText + ".mp3"), false, true},
      2};
  const Views views{Reference::kMask, true, false, true, false, true};
  Sitting sitting({"snow", {"gravity=3"}});
  sitting.apply({edit::SetSource{list}, edit::SetViews{views}, edit::MovePlayhead{12.5}});
  sitting.pass(1);
  const Session last = last_session().value();
  EXPECT_THAT(last.source.names, ElementsAre(list.names[0], list.names[2]));
  const InputChoices& choices = last.source.choices;
  EXPECT_EQ(std::tuple(last.source.index, choices.tracks.picture, choices.tracks.sound, choices.mirror,
                       choices.start, choices.duration, last.position),
            std::tuple(1, 2, 1, true, 1.5, 20, 12.5));
  EXPECT_EQ(choices.sound, list.choices.sound);
  EXPECT_EQ(last.views, views);
  EXPECT_EQ(resumed_show(), sitting.document.show());
  EXPECT_THAT(unsaved_shows(), IsEmpty());
  if (!kOnWindows) {  // where all of %APPDATA% is the user's alone
    EXPECT_EQ(fs::status(user_folder("session")).permissions(), fs::perms::owner_all);
  }

  sitting.apply(
      {edit::SetSource{{.title = Title{"a\n\"b\"", "Serif"}, .aspect = 0.5F}, {}, true}, edit::AddCue{}});
  EXPECT_THAT(read_file(sitting.document.close().value().string()), testing::Not(HasSubstr("/films")));
  EXPECT_EQ(last_session().value().source.title, sitting.document.source().title);
  EXPECT_EQ(last_session().value().source.aspect, 0.5F);
  Sitting resumed(last_session().value().look);
  resumed.apply({edit::SetSource{last_session().value().source, {}, true}});
  EXPECT_EQ(resumed.document.show().opening, Opening::kPour);
  EXPECT_EQ(resumed.document.show(), sitting.document.show());
}

TEST_F(Documents, WatchingTheDemoDoesNotReplaceTheSession) {
  Sitting().document.close();
  Sitting demo;
  demo.apply({edit::SetSource{}, edit::MovePlayhead{9}, edit::FoundCount{40000}});
  demo.document.close();
  EXPECT_THAT(last_session().value().source.names, ElementsAre(fs::absolute("/films/a.mp4")));
}

TEST_F(Documents, AFileThatChangesIsReportedOnceItIsAtRestAndABadOneChangesNothing) {
  const std::string file = folder / "mine.toml";
  write_file(file, "gravity = 1");
  Sitting sitting({file});
  PresetWatch watch;
  EXPECT_FALSE(watch.poll(1, file) || watch.poll(2, file));
  write_file(file, "gravty = 2");
  EXPECT_THAT((std::vector{watch.poll(3, file), watch.poll(4, file), watch.poll(5, file)}),
              ElementsAre(false, true, false));
  EXPECT_THAT([&] { sitting.apply({edit::Reload{}}); },
              testing::ThrowsMessage<Error>(HasSubstr("mine.toml:1:")));
  EXPECT_EQ(sitting.document.show().gravity, 1);

  write_file(file, "gravity = 2");
  sitting.apply({edit::Reload{}});
  EXPECT_EQ(sitting.document.show().gravity, 2);
  sitting.apply({edit::Undo{}});
  EXPECT_EQ(open_preset(sitting.document.close().value().string()).gravity, 1) << "which no file held";
}

/// Knows nothing of drafts: it only notes what the user has had in front of them.
class Witness {
 public:
  explicit Witness(const Folder& folder) : folder_(folder) { begin({}); }

  void act() {
    Document& document = sitting_->document;
    const Params before = whole_show();
    const bool was_unsaved = document.unsaved() || before != document.show();
    const Edit edit = any_edit();
    document.apply(edit);
    const Params after = whole_show();
    if (std::holds_alternative<edit::Undo>(edit) || std::holds_alternative<edit::Redo>(edit)) {
      forget(after);
    } else if (std::holds_alternative<edit::Open>(edit) || std::holds_alternative<edit::Reload>(edit)) {
      if (was_unsaved && after != before) replaced_.push_back({sitting_->wall, before});
    } else if (std::holds_alternative<edit::PickPreset>(edit)) {
      note_overwritten(before, after);
    }
    seen_.push_back({sitting_->wall, after});
    if (pick(0, 2) > 0) document.apply(edit::EndStep{});
    sitting_->pass(pick(0, 400) / 1000.0);
  }

  /// What is resumed was open within 2 s of the end, and all that was replaced before then is kept.
  void end_and_resume(bool crash) {
    if (!crash) sitting_->document.close();
    const double safe_until = sitting_->wall - (crash ? 2 : 0);
    sitting_.reset();

    std::erase_if(replaced_, [&](const Seen& seen) { return seen.wall > safe_until; });
    const std::vector<Params> kept = shows_left_unsaved();
    for (Seen& seen : replaced_) {
      RC_ASSERT(std::ranges::any_of(kept, [&](const Params& show) { return seen.is_in(show); }));
      seen.wall = -2;
    }
    while (seen_.size() > 1 && seen_[1].wall <= safe_until) seen_.erase(seen_.begin());
    const std::vector<Seen> recent = seen_;
    begin(last_session().value().look);
    RC_ASSERT(std::ranges::count(recent, whole_show(), &Seen::show) > 0);
    forget(whole_show());
  }

 private:
  struct Seen {
    double wall;
    Params show;
    std::optional<double> value{};  ///< If only this of it was replaced.

    [[nodiscard]] bool is_in(const Params& other) const {
      return value ? holds(other, *value) : other == show;
    }
  };

  static bool holds(const Params& show, double gravity) {
    return show.gravity == gravity || std::ranges::any_of(show.cues.list(), [&](const Cue& cue) {
             const auto found = cue.values.find(row_of(find_param("gravity")));
             return found != cue.values.end() && found->second == ParamValue(gravity);
           });
  }

  /// A take replaces values as it is meant to, and a file that the user has saved keeps them.
  void note_overwritten(const Params& before, const Params& after) {
    for (const double value : typed_) {
      if (holds(before, value) && !holds(after, value) && !sitting_->document.take() &&
          !saved_.contains(value))
        replaced_.push_back({sitting_->wall, before, value});
    }
  }

  void begin(const PresetChoice& look) {
    sitting_ = std::make_unique<Sitting>(look);
    sitting_->pass(1);
    seen_ = {{0, whole_show()}};
    time_ = 0;
    epoch_ = 0;
  }

  /// It is open again, and may be changed.
  void forget(const Params& show) {
    std::erase_if(replaced_, [&](const Seen& seen) { return seen.is_in(show); });
  }

  /// With a take that is being written, as if it ended now.
  [[nodiscard]] Params whole_show() const { return sitting_->document.merged_show(); }

  Edit any_edit() {
    const std::string file = folder_ / fmt::format("{}.toml", pick(0, 1));
    const auto rewrite = [](const fs::path& path) {
      write_file(path.string(), fmt::format("damping = {}\n[[cue]]\nat = 1\nzoom = 2", pick(1, 99)));
    };
    const std::optional<fs::path>& own = sitting_->document.preset().file;
    switch (pick(0, 15)) {
      case 0: return edit::AddCue{};
      case 1: return edit::ToggleTake{};
      case 2: return edit::UseTool{{static_cast<Tool>(pick(0, 3)), {0.5F, 0.25F}}};
      case 3: return edit::MovePlayhead{time_ += pick(0, 900) / 1000.0, epoch_};
      case 4: return edit::MovePlayhead{time_ = pick(0, 9), ++epoch_};
      case 5: return edit::PickPreset{*rc::gen::elementOf(preset_names())};
      case 6:
        if (!fs::exists(file)) rewrite(file);
        return edit::Open{{file}};
      case 7:
        if (own && own->parent_path() == fs::path(file).parent_path()) rewrite(*own);
        return edit::Reload{};
      case 8:
        std::ranges::copy_if(typed_, std::inserter(saved_, saved_.end()),
                             [&](double value) { return holds(whole_show(), value); });
        return edit::Save{file, true};
      case 9:
      case 10: return edit::Undo{};
      case 11: return edit::Redo{};
      case 12: return setting("palette", pick(0, 7));
      default: return setting("gravity", typed_.emplace_back(40 + static_cast<double>(typed_.size()) / 64));
    }
  }

  const Folder& folder_;
  std::unique_ptr<Sitting> sitting_;
  std::vector<Seen> seen_;
  std::vector<Seen> replaced_;
  std::vector<double> typed_;  ///< Each gravity that is set is a new one, which no preset has.
  std::set<double> saved_;
  double time_ = 0;
  std::uint32_t epoch_ = 0;
};

TEST_F(Documents, NoWorkOlderThanTwoSecondsIsLostToAnyEditsUndosLoadsAndCrashes) {
  check_property(25, [] {
    const Folder home;
    use_config(home / "config");
    Witness witness(home);
    for (int sittings = 0; sittings < 3; ++sittings) {
      for (int edits = pick(0, 30); edits > 0; --edits) witness.act();
      witness.end_and_resume(pick(0, 2) > 0);
    }
  });
}

}  // namespace
}  // namespace sandreel::test
