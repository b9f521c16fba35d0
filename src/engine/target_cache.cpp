#include "engine/target_cache.hpp"

#include <utility>

#include "engine/bars.hpp"
#include "params/colours.hpp"
#include "pour/edges.hpp"

namespace sandreel {
namespace {

using MakeOutline = Target (*)(const GreyPicture&, ThresholdRule, Size);

Target target_by(const std::variant<ThresholdRule, ToneRule>& rule, const Frame& frame, Size grid,
                 glm::vec2 fraying, MakeOutline make_outline) {
  if (!frame.picture) return empty_target(grid);
  const auto* tones = std::get_if<ToneRule>(&rule);
  Target target;
  if (tones == nullptr) {
    target = make_outline(frame.shape ? *frame.shape : *frame.picture, std::get<ThresholdRule>(rule), grid);
  } else if (frame.shape) {
    target = make_target(*frame.picture, *tones, make_outline(*frame.shape, {}, grid));
  } else {
    target = make_target(*frame.picture, *tones, grid);
  }
  const bool fills_black =
      tones != nullptr ? tones->invert || tones->floor > 0 : std::get<ThresholdRule>(rule).invert;
  if (fills_black) clear_bars(frame, target);
  fray(tones == nullptr ? fraying : kShallowFraying * fraying, frame.time, target);
  return target;
}

}  // namespace

bool TargetCache::has_tones(const Frame& frame) const {
  return detector_.sees_tones() && (!frame.shape || frame.keyed);
}

/// By the levels of the entry that was used last.
TargetCache::Rule TargetCache::rule_for(const Frame& frame, const Params& params) const {
  const std::optional<Levels>& found = entries_[0].levels;
  const Levels levels = params.auto_threshold && found ? *found : Levels{params.threshold};
  const auto tones = [&](bool invert) {
    return ToneRule{levels.dark, levels.light,      params.tone_floor,
                    invert,      params.tone_curve, params.local_contrast};
  };
  if (params.rendition == Rendition::kTone) return tones(params.invert);
  // A silhouette can be read in negative, but a face cannot, so dark particles always fill the dark.
  if (params.picks_rendition() && has_tones(frame)) return tones(params.invert || darker_than_ground(params));
  return frame.shape ? ThresholdRule{params.threshold} : ThresholdRule{levels.threshold, params.invert};
}

std::shared_ptr<const Target> TargetCache::target_for(const Frame& frame, const Params& params, Size grid,
                                                      glm::vec2 fraying) {
  Entry& entry = entries_[0];
  if (!entry.target || entry.picture != frame.picture) std::swap(entry, entries_[1]);
  if (!entry.target || entry.picture != frame.picture) {
    entry = {
        frame.picture, frame.picture ? exposure_.observe(*frame.picture, frame.time) : std::nullopt, {}, {}};
    if (frame.picture) detector_.observe(frame);
  }
  entry.has_tones = has_tones(frame);
  const Rule rule = rule_for(frame, params);
  if (!entry.target || entry.rule != rule || entry.target->cover.size() != grid || entry.fraying != fraying) {
    entry.rule = rule;
    entry.fraying = fraying;
    entry.target = std::make_shared<const Target>(target_by(rule, frame, grid, fraying, make_target));
  }
  return entry.target;
}

Target TargetCache::rough_target_for(const Frame& frame, const Params& params, Size grid) const {
  return target_by(rule_for(frame, params), frame, grid, entries_[0].fraying, make_rough_target);
}

}  // namespace sandreel
