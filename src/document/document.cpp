#include "document/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "params/preset.hpp"
#include "params/show.hpp"
#include "store/presets.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr std::size_t kMaxSteps = 1000;

// Seconds.
constexpr double kSaveInterval = 0.5;  // with the time that writing takes, a crash loses under 2
constexpr double kPositionInterval = 2;
constexpr double kBackwardJump = 0.05;  // a source may begin an epoch about where it is, as to catch up
constexpr double kForwardJump = 2;
constexpr double kLongestPauseInTurn = 1;

}  // namespace

Document::Document(const PresetChoice& look, const Preset& preset, Messages& messages,
                   std::optional<int> count)
    : messages_(messages), state_(fresh_state(look, preset, count)), pours_stills_(look.pours_in(false)) {}

void Document::apply(const Edit& edit) {
  std::visit([this](const auto& each) { on(each); }, edit);
}

Params Document::with_opening(Params show) const {
  if (source_.poured_in == true && show.opening == Opening::kFormed) show.opening = Opening::kPour;
  return show;
}

Params Document::show() const { return with_opening(take_ ? take_->over(state_.show) : state_.show); }

Params Document::merged_show() const {
  Params show = with_opening(state_.show);
  if (take_) show.cues = take_->merged_into(show.cues);
  return show;
}

Params Document::at_playhead() const { return settled_at(show(), playhead_.time); }

bool Document::finds_count() const {
  return follows_footage() && state_.choice.preset.empty() && !state_.choice.sets("particles");
}

// Steps

/// Every change of the state ends here, so none escapes the autosave.
void Document::set_state(State state) {
  state_ = std::move(state);
  autosave_.put(state_.draft, unsaved() ? std::optional(state_.show) : std::nullopt);
  session_changed_ = true;
  take_changed_ = take_.has_value();
}

void Document::push_undo() {
  if (undo_.size() == kMaxSteps) undo_.erase(undo_.begin());
  undo_.push_back(state_);
  redo_.clear();
}

void Document::change(Params show) {
  if (show == state_.show) return;
  if (!std::exchange(in_step_, true)) push_undo();
  State next = state_;
  next.show = std::move(show);
  set_state(std::move(next));
}

/// As a step of its own. If the draft is another, that of the old state stays among the unsaved shows.
void Document::replace(State state) {
  end_take();
  if (state.draft != state_.draft && unsaved())
    messages_.hint("Your changes are kept under All presets, and Undo brings them back.");
  if (state.show != state_.show) push_undo();
  in_step_ = false;
  set_state(std::move(state));
}

void Document::on(edit::EndStep /*edit*/) { in_step_ = in_step_ && take_; }
void Document::on(edit::Undo /*edit*/) { step(undo_, redo_, "Nothing to undo"); }
void Document::on(edit::Redo /*edit*/) { step(redo_, undo_, "Nothing to redo"); }

void Document::step(std::vector<State>& from, std::vector<State>& to, const char* when_empty) {
  end_take();
  in_step_ = false;
  if (from.empty()) return messages_.echo(when_empty);
  to.push_back(state_);
  set_state(std::move(from.back()));
  from.pop_back();
}

// Values, cues and takes

void Document::on(const edit::Set& set) {
  const Params now = at_playhead();
  Params wanted = now;
  set_values(set.values, wanted);
  ParamValues changes = changes_between(now, wanted);
  Params show = state_.show;
  if (changes.erase(row_named("opening")) > 0) {  // which no cue can hold
    show.opening = wanted.opening;
    source_.poured_in = false;
  }
  if (take_ && !changes.empty()) {
    take_->write(show.cues, changes);
    take_changed_ = true;
  } else {
    set_at(show, playhead_.time, changes);
  }
  change(std::move(show));
  if (changes.contains(row_named("particles")))
    state_.count =
        wanted.particles == state_.preset.params.particles ? std::nullopt : std::optional(wanted.particles);
}

void Document::on(const edit::Turn& turn) {
  const bool goes_on = std::ranges::all_of(turn.values, [&](const auto& each) {
    const auto last = turned_at_.find(each.first);
    return last != turned_at_.end() && turn.wall < last->second + kLongestPauseInTurn;
  });
  const bool was_in_step = std::exchange(in_step_, in_step_ || goes_on);
  on(edit::Set{turn.values});
  if (!std::exchange(in_step_, was_in_step)) return;  // it has changed nothing, so it has no step yet
  for (const auto& [row, value] : turn.values) turned_at_[row] = turn.wall;
}

void Document::on(edit::ToggleHold /*edit*/) {
  const Params now = at_playhead();
  if (now.simulation != SimulationKind::kSand) return messages_.echo("Only sand can be let go");
  if (now.hold > 0) last_hold_ = now.hold;
  on(edit::Set{{{row_named("hold"), now.hold > 0 ? 0.0 : last_hold_}}});
  messages_.echo(now.hold > 0 ? "Let go" : "Holding");
}

void Document::on(const edit::UseTool& use) {
  if (!take_) return;
  take_->write(use.event);
  take_changed_ = true;
}

void Document::on(const edit::SetFollow& set) {
  const ParamSpec& spec = param_table()[set.row];
  assert(spec.is_number());
  Params show = state_.show;
  show.follows.erase(set.row);
  if (set.follow) {
    Follow& follow = show.follows[set.row] = *set.follow;
    for (double& end : follow.range) end = spec.nearest(end);
    follow.base = std::holds_alternative<Signal>(follow.from) ? spec.nearest(follow.base) : 0;
  }
  change(std::move(show));
}

void Document::on(edit::AddCue /*edit*/) {
  const double at = cue_time(playhead_.time);
  const Cues& cues = state_.show.cues;
  if (const std::optional<int> placed = cues.placed_before(at); placed && cues.list()[*placed].at == at)
    return messages_.echo("There is a cue here already");
  on(edit::SetCues{cues.edited([at](std::vector<Cue>& all) { all.push_back({.at = at}); })});
  messages_.echo("Cue at " + format_moment(at) + ": what you change now takes effect there");
}

void Document::on(const edit::SetCues& set) {
  Params show = state_.show;
  show.cues = set.cues.muting({});
  change(std::move(show));
}

void Document::on(edit::ToggleTake /*edit*/) {
  if (take_) return end_take();
  in_step_ = false;
  take_.emplace(state_.show.cues, playhead_.time);
  messages_.echo("Writing a take");
}

void Document::end_take() {
  if (!take_) return;
  const Cues merged = take_->merged_into(state_.show.cues);
  take_.reset();
  messages_.echo(in_step_ || merged != state_.show.cues ? "The take is kept" : "Nothing was written");
  on(edit::SetCues{merged});
  in_step_ = false;
  set_state(state_);  // in case the take was saved, and came to nothing
}

void Document::on(const edit::MovePlayhead& move) {
  const bool sought = std::exchange(playhead_, move).epoch != move.epoch;
  if (take_ && sought &&
      (move.time < take_->time() - kBackwardJump || move.time > take_->time() + kForwardJump)) {
    on(edit::SetCues{take_->merged_into(state_.show.cues)});
    take_.emplace(state_.show.cues, move.time);
  }
  if (take_) take_->advance(state_.show.cues, move.time);
}

// Presets and files

Document::State Document::fresh_state(const PresetChoice& choice, const Preset& preset,
                                      std::optional<int> count) {
  const Params show = choice.applied_to(preset.params);
  return {show, show, choice, preset, ++drafts_, choice.sets("particles") ? show.particles : count};
}

/// A large file takes seconds to read, which must not hold up the saving of earlier edits.
Preset Document::open_file(const PresetChoice& choice) {
  if (!choice.automatic() && preset_file(choice.preset)) {
    put_changes();
    autosave_.flush();
  }
  return choice.open(footage_);
}

/// Whether a preset at the playhead would take the place of values or follows that the user has set.
bool Document::pick_would_overwrite(const Params& picked) const {
  const Params& show = state_.show;
  if (picked.follows != show.follows && (!state_.opened || state_.opened->follows != show.follows))
    return true;
  const std::optional<int> placed = show.cues.placed_before(playhead_.time);
  if (!placed && !state_.opened) return true;
  ParamValues own = placed ? show.cues.list()[*placed].values : changes_between(*state_.opened, show);
  own.erase(row_named("particles"));  // which stays
  return std::ranges::any_of(own,
                             [](const auto& each) { return is_in_cued_preset(param_table()[each.first]); });
}

/// The last preset's follows leave with it. The user's own stay through the built-in presets.
Follows Document::follows_after(const Preset& picked) const {
  Follows follows = picked.params.follows;
  if (picked.file) return follows;
  for (const Follows::value_type& each : state_.show.follows) {
    if (std::ranges::count(state_.preset.params.follows, each) == 0) follows[each.first] = each.second;
  }
  return follows;
}

void Document::on(const edit::PickPreset& pick) {
  const PresetChoice choice{saved_preset_file(pick.name).value_or(pick.name).string()};
  const Preset preset = open_file(choice);
  Params look = preset.params;
  if (!preset.file && state_.count) look.particles = *state_.count;

  if (take_) {  // it moves all the sliders at once
    edit::Set moves;
    for (const ParamSpec& spec : param_table()) {
      if (is_in_cued_preset(spec)) moves.values[row_of(spec)] = value_of(spec, look);
    }
    return on(moves);
  }
  messages_.echo("Preset " + preset.name);
  if (!look.cues.empty()) return replace(fresh_state(choice, preset, state_.count));

  State next = state_;
  set_preset_at(next.show, playhead_.time, preset.file ? "" : pick.name, look);
  const bool uncued = !next.show.cues.placed_before(playhead_.time);
  if (uncued) next.show.follows = follows_after(preset);
  if (next.show != state_.show && pick_would_overwrite(next.show)) {
    next.draft = ++drafts_;
    next.supersedes = false;
  }
  if (uncued) {
    next.preset = preset;
    next.choice = choice_for(next.show, preset);
    next.opened = next.choice.applied_to(preset.params);
  }
  replace(std::move(next));
}

void Document::on(const edit::Open& open) {
  replace(fresh_state(open.choice, open_file(open.choice), open.count ? open.count : state_.count));
  messages_.echo("Preset " + state_.preset.name);
}

void Document::on(edit::Reload /*edit*/) {
  if (!state_.preset.file) return;
  const PresetChoice choice{state_.preset.file->string()};
  const Preset preset = open_file(choice);
  if (preset.params == state_.preset.params) return;
  replace(fresh_state(choice, preset, state_.count));
  note_file(choice.preset, preset.params);
  messages_.echo("Reloaded " + preset.name);
}

void Document::on(const edit::Save& save) {
  end_take();
  const Params saved = show();
  save_preset(save.file, saved, save.replace ? FileSet::anything() : FileSet());
  const std::optional<std::filesystem::path> origin = state_.supersedes ? state_.preset.file : std::nullopt;
  in_step_ = false;
  set_state({saved,
             saved,
             {save.file.string()},
             {preset_name_of(save.file), save.file, saved},
             state_.draft,
             state_.count});
  note_file(save.file, saved);
  if (origin != save.file) drop_unsaved(origin);
  messages_.info("saved the preset to " + save.file.string());
}

void Document::on(const edit::Discard& discard) { drop_unsaved(discard.file); }

/// Any other file is left alone.
void Document::drop_unsaved(std::optional<std::filesystem::path> file) {
  const auto is_it = [&](const std::filesystem::path& each) { return same_file(each, *file); };
  if (!file || std::ranges::none_of(unsaved_shows(), is_it)) return;
  const std::filesystem::path dropped = std::move(*file);
  note_file(dropped, std::nullopt);
  put_changes();
  autosave_.flush();  // so that the session no longer names it
  std::error_code ignored;
  std::filesystem::remove(dropped, ignored);
}

/// A state that came from this file is unsaved from now on, unless it equals what the file holds.
void Document::note_file(const std::filesystem::path& file, const std::optional<Params>& content) {
  const auto update = [&](State& state) {
    if (!state.preset.file || !same_file(*state.preset.file, file)) return;
    state.opened = content;
    state.choice.settings.clear();
    state.preset.params = content.value_or(state.preset.params);
    if (!content) state.preset.file.reset();  // another show may get its name
  };
  std::ranges::for_each(undo_, update);
  std::ranges::for_each(redo_, update);
  State now = state_;
  update(now);
  set_state(std::move(now));
}

// The source and the views

void Document::on(const edit::SetSource& set) {
  end_take();
  source_ = set.source;
  has_source_ = true;
  playhead_.time = set.source.choices.start;
  session_changed_ = true;
  if (!source_.poured_in)
    source_.poured_in = set.still && !source_.choices.in_list &&
                        (pours_stills_ || state_.choice.pours_in(source_.title.has_value()));
  footage_ = set.footage.value_or(footage_);
  if (!set.footage || !follows_footage()) return;
  const Preset suited = state_.choice.open(footage_);
  if (suited.name == state_.preset.name) return;
  replace(fresh_state(state_.choice, suited, state_.count));
  print_message(describe_choice(footage_));
  messages_.echo("Preset " + suited.name);
}

void Document::on(const edit::SetViews& set) {
  views_ = set.views;
  session_changed_ = true;
}

void Document::on(const edit::FoundCount& found) {
  if (!finds_count()) return;
  state_.show.particles = state_.preset.params.particles = found.particles;
  state_.opened = state_.show;
}

// Saving

void Document::put_changes() {
  // Another window may have discarded the file.
  if (std::exchange(take_changed_, false) || (unsaved() && !saving() && !unsaved_file())) {
    autosave_.put(state_.draft, state_.show, take_);
    session_changed_ = true;
  }
  const bool moved = std::abs(playhead_.time - stored_position_) >= kPositionInterval;
  if (!std::exchange(session_changed_, false) && !moved) return;
  stored_position_ = playhead_.time;
  // The demo as it starts does not take the place of what the user may yet resume.
  if (!has_source_ || (source_.demo() && !can_undo() && !take_ && state_.choice.automatic())) return;
  autosave_.put({source_, playhead_.time, state_.choice, views_, state_.count}, state_.draft);
}

void Document::autosave(double wall) {
  autosave_.poll();
  if (const std::optional<std::string>& failure = autosave_.failure();
      !std::exchange(failing_, failure.has_value()) && failure)
    messages_.error("your changes are not being saved: " + *failure);
  if (saving() || wall < saved_at_ + kSaveInterval) return;
  saved_at_ = wall;
  put_changes();
  autosave_.start();
}

std::optional<std::filesystem::path> Document::close(const std::optional<std::filesystem::path>& folder) {
  end_take();
  session_changed_ = true;
  put_changes();
  autosave_.flush(folder);
  if (autosave_.failure()) throw Error(*autosave_.failure());
  assert(unsaved() || !unsaved_file());
  if (unsaved() && state_.supersedes) drop_unsaved(state_.preset.file);
  return unsaved_file();
}

}  // namespace sandreel
