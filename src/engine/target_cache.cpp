#include "engine/target_cache.hpp"

#include <utility>

#include "pour/edges.hpp"

namespace sandreel {

TargetCache::Rule TargetCache::rule_for(const Physics& physics, const std::optional<Levels>& found) {
  const Levels levels = physics.auto_threshold && found ? *found : Levels{physics.threshold};
  if (physics.rendition == Rendition::kTone)
    return ToneRule{levels.dark,    levels.light,       physics.tone_floor,
                    physics.invert, physics.tone_curve, physics.local_contrast};
  return ThresholdRule{levels.threshold, physics.invert};
}

std::shared_ptr<const Target> TargetCache::target_for(const Frame& frame, const Physics& physics, Size grid,
                                                      glm::vec2 fraying) {
  Entry& entry = entries_[0];
  if (!entry.target || entry.picture != frame.picture) std::swap(entry, entries_[1]);
  if (!entry.target || entry.picture != frame.picture) {
    entry = {
        frame.picture, frame.picture ? exposure_.observe(*frame.picture, frame.time) : std::nullopt, {}, {}};
  }
  const bool by_shape = frame.shape && physics.rendition == Rendition::kSilhouette;
  entry.has_tones = entry.levels && !by_shape;
  const Rule rule = rule_for(physics, by_shape ? std::nullopt : entry.levels);
  if (!entry.target || entry.rule != rule || entry.target->cover.size() != grid || entry.fraying != fraying) {
    const auto make = [&](auto by) {
      return frame.picture ? make_target(by_shape ? *frame.shape : *frame.picture, by, grid)
                           : empty_target(grid);
    };
    entry.rule = rule;
    entry.fraying = fraying;
    Target target = std::visit(make, rule);
    fray(fraying, frame.time, target);
    entry.target = std::make_shared<const Target>(std::move(target));
  }
  return entry.target;
}

Target TargetCache::rough_target_for(const Frame& frame, const Physics& physics, Size grid) const {
  if (!frame.picture) return empty_target(grid);
  const bool by_shape = frame.shape && physics.rendition == Rendition::kSilhouette;
  const Rule rule = rule_for(physics, by_shape ? std::nullopt : entries_[0].levels);
  const auto* tones = std::get_if<ToneRule>(&rule);
  Target target = tones != nullptr ? make_target(*frame.picture, *tones, grid)
                                   : make_rough_target(by_shape ? *frame.shape : *frame.picture,
                                                       std::get<ThresholdRule>(rule), grid);
  fray(entries_[0].fraying, frame.time, target);
  return target;
}

}  // namespace sandreel
