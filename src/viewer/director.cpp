#include "viewer/director.hpp"

#include <cmath>
#include <utility>

#include "params/show.hpp"
#include "store/presets.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr double kSaveInterval = 0.7;  // seconds: with the time that it takes, a crash loses under 2

}  // namespace

void Director::update(double time) {
  if (controls_.cues != shown_.cues) show_.cues = controls_.cues;
  if (controls_.opening != shown_.opening) show_.opening = shown_.opening = controls_.opening;

  if (writer_) {
    writer_->advance(show_.cues, time);
    writer_->write(show_.cues, shown_, controls_);
  } else {
    for (const ParamSpec& spec : param_table()) {
      if (!spec.same(shown_, controls_)) set_at(show_, time_, spec, controls_);
    }
    for (const auto& [leader, companion] : companion_rows()) {
      if (!param_table()[leader].same(shown_, controls_))
        set_at(show_, time_, param_table()[companion], controls_);
    }
  }
  time_ = time;
  controls_ = shown_ = settled_at(show_, time);
}

void Director::add_mark(double time) {
  const double at = std::floor(std::max(time, 0.0) * 1000) / 1000;
  if (const std::optional<int> mark = mark_at(show_.cues, at); mark && show_.cues.list()[*mark].at == at)
    return messages_.echo("There is a cue here already");
  show_.cues = show_.cues.edited([at](std::vector<Cue>& cues) { cues.push_back({.at = at}); });
  messages_.echo("Cue at " + format_moment(at) + ": what you change now takes effect there");
}

void Director::perform(const Params& preset) {
  for (const ParamSpec& spec : param_table()) {
    if (is_in_cued_preset(spec)) spec.copy(preset, controls_);
  }
}

void Director::prepare_for(bool poured_in) {
  finish();
  if (std::exchange(chose_opening_, false) && show_.opening == Opening::kPour)
    show_.opening = Opening::kFormed;
  chose_opening_ = poured_in && show_.opening == Opening::kFormed;
  if (chose_opening_) show_.opening = Opening::kPour;
}

void Director::toggle_writing() {
  if (writer_) return finish();
  path_ = new_show_path();
  saved_ = show_;
  has_file_ = failing_ = false;
  writer_.emplace().advance(show_.cues, time_);
  messages_.echo("Writing a take");
}

void Director::note(const ToolEvent& event) {
  if (writer_) writer_->write(show_.cues, event);
}

void Director::await_save() {
  if (!saving_.valid()) return;
  try {
    saving_.get();
    failing_ = false;
    if (!std::exchange(has_file_, true)) messages_.info("the take is being saved to " + path_.string());
  } catch (const Error& problem) {
    saved_ = {};  // so that it is tried again
    if (!std::exchange(failing_, true)) messages_.error(problem.what());
  }
}

void Director::save_if_due(double wall) {
  if (ready(saving_)) await_save();
  if (!writer_ || saving_.valid() || wall < saved_at_ + kSaveInterval || saved_ == show_) return;
  saved_at_ = wall;
  saving_ = std::async(std::launch::async, save_show, path_, saved_ = show_, has_file_);
}

void Director::finish() {
  if (!writer_) return;
  writer_->finish(show_.cues);
  await_save();
  save_if_due(saved_at_ + 2 * kSaveInterval);
  await_save();
  saved_at_ = 0;
  writer_.reset();
  messages_.echo(has_file_ ? "The take is kept" : "Nothing was written");
}

}  // namespace sandreel
