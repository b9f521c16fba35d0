#include "params/take.hpp"

#include <algorithm>
#include <utility>

#include "params/show.hpp"

namespace sandreel {
namespace {

constexpr double kSampleSeconds = 0.033;  // moves that come sooner after each other are one cue

}  // namespace

Take::Take(const Cues& cues, double time) : start_(std::max(time, 0.0)), time_(start_) {
  for (const Cue& cue : cues.list()) number_ = std::max(number_, cue.take + 1);
}

void Take::release(int row, double time) {
  if (const auto latch = latched_.extract(row)) replaced_.emplace(row, Span{latch.mapped().since, time});
}

void Take::advance(const Cues& cues, double time) {
  for (const Cue& cue : cues.between(time_ + kCueTolerance, time + kCueTolerance)) {
    if (cue.take != 0) continue;
    for (const ParamSpec& spec : param_table()) {
      if (sets(cue, spec)) release(row_of(spec), cue.at);
    }
  }
  time_ = std::max(time_, time);
}

void Take::write(const Cues& cues, const ParamValues& values) {
  // The blend ends now, so that the value is reached when it was. It never begins before a placed cue.
  const std::optional<int> placed = cues.placed_before(time_);
  const double earliest = placed ? cues.list()[*placed].at : 0;
  const double at = std::max(cue_time(time_ - kSampleSeconds), earliest);
  if (moves_.empty() || moves_.back().at <= at - kSampleSeconds || moves_.back().at < earliest)
    moves_.push_back({.at = at, .over = kSampleSeconds, .linear = true, .take = number_});
  for (const auto& [row, value] : values) {
    moves_.back().values[row] = value;
    latched_.try_emplace(row, Latch{moves_.back().at, value}).first->second.value = value;
  }
}

void Take::write(const ToolEvent& event) {
  Cue cue{.at = cue_time(time_), .take = number_, .tool = event};
  cue.tool->time = 0;
  if (event.tool == Tool::kNone) {
    if (!stroke_since_) return;  // it was pressed before the take began
    strokes_.push_back({*stroke_since_, cue.at + kCueTolerance});
    stroke_since_.reset();
  } else if (!acts_once(event.tool)) {
    stroke_since_ = stroke_since_.value_or(cue.at);
    // The middle of a stroke is thinned. Its first point stays.
    const auto just_before = [&](const Cue& old) {
      return old.tool->tool == event.tool && old.at > cue.at - kSampleSeconds;
    };
    if (tools_.size() >= 2 && std::all_of(tools_.end() - 2, tools_.end(), just_before)) tools_.pop_back();
  }
  tools_.push_back(cue);
}

void Take::finish() {
  const auto last_point = std::find_if(tools_.rbegin(), tools_.rend(), is_stroke);
  if (stroke_since_) write({Tool::kNone, last_point->tool->position, last_point->tool->size});
  while (!latched_.empty()) release(latched_.begin()->first, time_);
}

Params Take::over(Params show) const {
  Cues::Muted muted{.strokes = stroke_since_.has_value()};
  for (const auto& [row, latch] : latched_) {
    muted.rows.set(row);
    set_value(param_table()[row], latch.value, show);
  }
  show.cues = show.cues.muting(muted);
  return show;
}

Cues Take::merged_into(const Cues& cues) const {
  if (moves_.empty() && tools_.empty()) return cues;
  Take ended = *this;
  ended.finish();
  std::vector<Cue> all;
  for (Cue cue : cues.list()) {
    const auto within = [&](const Span& span) {
      return cue.take != 0 && cue.at >= span.from && cue.at < span.to;
    };
    for (const auto& [row, span] : ended.replaced_) {
      if (within(span)) cue.values.erase(row);
    }
    for (const Companion& companion : companions()) {
      if (!cue.values.contains(companion.row)) cue.values.erase(companion.leader);  // or it would come back
    }
    if (is_stroke(cue) && std::ranges::any_of(ended.strokes_, within)) cue.tool.reset();
    if (cue.take == 0 || !cue.values.empty() || cue.tool || !cue.preset.empty() ||
        cue.transition != Transition::kNone)
      all.push_back(std::move(cue));
  }
  // A stroke that is cut short gets an end of its own, in case this take is moved or deleted.
  for (const Span& stroke : ended.strokes_) {
    if (const Cue* held = stroke_at(cues, stroke.from); held != nullptr && held->take != 0)
      all.push_back({.at = std::max(held->at, cue_time(stroke.from - kCueTolerance)),
                     .take = held->take,
                     .tool = ToolEvent{}});
  }
  all.insert(all.end(), ended.moves_.begin(), ended.moves_.end());
  all.insert(all.end(), ended.tools_.begin(), ended.tools_.end());
  return Cues(std::move(all));
}

}  // namespace sandreel
