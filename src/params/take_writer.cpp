#include "params/take_writer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "params/show.hpp"

namespace sandreel {
namespace {

constexpr double kSampleSeconds = 0.033;  // moves that come sooner after each other are one cue
constexpr double kBackwardJump = 0.05;    // the clock is corrected by less
constexpr double kForwardJump = 2;
constexpr double kErasedAhead = 0.2;  // the particles run ahead of the clock

double to_tick(double seconds) { return std::floor(seconds * 1000) / 1000; }

bool is_hold(const Cue& cue) { return cue.tool && cue.tool->tool != Tool::kBlast; }

}  // namespace

void TakeWriter::erase_until(Cues& cues, double time) {
  const double from = std::exchange(erased_until_, time);
  const auto replaced = [&](const Cue& cue) {
    if (cue.take == 0 || cue.take == take_ || cue.at < from || cue.at >= time) return false;
    return (held_ && is_hold(cue)) ||
           std::ranges::any_of(moved_, [&](int row) { return cue.values.contains(row); });
  };
  if (std::ranges::none_of(cues.between(from, time), replaced)) return;
  cues = cues.edited([&](std::vector<Cue>& all) {
    for (Cue& cue : all) {
      if (!replaced(cue)) continue;
      for (const int row : moved_) cue.values.erase(row);
      if (held_ && is_hold(cue)) cue.tool.reset();
    }
    std::erase_if(all, [](const Cue& cue) {
      return cue.take != 0 && cue.values.empty() && !cue.tool && cue.preset.empty();
    });
  });
}

/// Its take then stands alone, if this one is moved or deleted.
void TakeWriter::end_earlier_stroke(Cues& cues, double time) {
  const std::span<const Cue> before = cues.between(0, time);
  const auto last = std::find_if(before.rbegin(), before.rend(), is_hold);
  if (!holds_tool_at(cues, time) || last->take == 0) return;
  const Cue release{
      .at = std::max(last->at, to_tick(time - kCueTolerance)), .take = last->take, .tool = ToolEvent{}};
  cues = cues.edited([&](std::vector<Cue>& all) { all.push_back(release); });
}

void TakeWriter::advance(Cues& cues, double time) {
  if (take_ == 0 || time < time_ - kBackwardJump || time > time_ + kForwardJump) {
    finish(cues);
    for (const Cue& cue : cues.list()) take_ = std::max(take_, cue.take);
    ++take_;
    erased_until_ = time_ = std::max(time, 0.0);
  }
  time_ = std::max(time_, time);
  erase_until(cues, time_ + kErasedAhead);
}

void TakeWriter::write(Cues& cues, const Params& before, const Params& after) {
  // The blend ends now, so that the value is reached when it was.
  Cue cue{.at = to_tick(std::max(time_ - kSampleSeconds, 0.0)),
          .over = kSampleSeconds,
          .linear = true,
          .take = take_};
  for (const ParamSpec& spec : param_table()) {
    if (spec.same(before, after)) continue;
    cue.values[row_of(spec)] = value_of(spec, after);
    moved_.insert(row_of(spec));
  }
  for (const auto& [leader, companion] : companion_rows()) {
    if (cue.values.contains(leader)) cue.values[companion] = value_of(param_table()[companion], after);
    if (moved_.contains(leader) || moved_.contains(companion)) moved_.insert({leader, companion});
  }
  if (cue.values.empty()) return;
  if (const std::optional<int> mark = mark_at(cues, time_)) cue.at = std::max(cue.at, cues.list()[*mark].at);
  erased_until_ = cue.at;
  erase_until(cues, time_ + kErasedAhead);
  cues = cues.edited([&](std::vector<Cue>& all) {
    const auto last = std::find_if(all.rbegin(), all.rend(), [&](const Cue& old) {
      return old.at <= cue.at && (old.take == 0 || (old.take == take_ && !old.tool));
    });
    if (last == all.rend() || last->take == 0 || last->at <= cue.at - kSampleSeconds)
      return all.push_back(cue);
    for (const auto& [row, value] : cue.values) last->values[row] = value;
  });
}

void TakeWriter::write(Cues& cues, const ToolEvent& event) {
  Cue cue{.at = to_tick(time_), .take = take_, .tool = event};
  cue.tool->time = 0;
  if (!held_ && event.tool != Tool::kBlast && event.tool != Tool::kNone) end_earlier_stroke(cues, cue.at);
  const bool continuing = held_ && held_->tool == event.tool;
  if (event.tool != Tool::kBlast) held_ = event.tool == Tool::kNone ? std::nullopt : std::optional(event);
  erased_until_ = cue.at;
  erase_until(cues, time_ + kErasedAhead);
  cues = cues.edited([&](std::vector<Cue>& all) {
    // The middle of a stroke is thinned. Its first point stays.
    std::vector<Cue*> recent;
    for (Cue& old : all) {
      if (old.take == take_ && old.tool && old.at > cue.at - kSampleSeconds) recent.push_back(&old);
    }
    const auto same_tool = [&](const Cue* old) { return old->tool && old->tool->tool == event.tool; };
    if (!continuing || recent.size() < 2 || !std::ranges::all_of(recent, same_tool))
      return all.push_back(cue);
    *recent.back() = cue;
  });
}

void TakeWriter::finish(Cues& cues) {
  if (held_) write(cues, {Tool::kNone, held_->position, held_->size});
  moved_.clear();
}

}  // namespace sandreel
