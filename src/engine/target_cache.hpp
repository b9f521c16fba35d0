#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <memory>
#include <optional>
#include <variant>

#include "engine/tone_detector.hpp"
#include "field/exposure.hpp"
#include "field/target.hpp"
#include "params/params.hpp"
#include "source/source.hpp"

namespace sandreel {

/// Turns frames into targets, and remembers the last two, since each serves for two steps.
class TargetCache {
 public:
  /// `fraying` is from `fray_depths`.
  std::shared_ptr<const Target> target_for(const Frame& frame, const Params& params, Size grid,
                                           glm::vec2 fraying = {});

  /// For a frame to come, by the levels of the last one.
  [[nodiscard]] Target rough_target_for(const Frame& frame, const Params& params, Size grid) const;

  /// Whether the last target follows the picture's brightness.
  [[nodiscard]] bool draws_tones() const { return std::holds_alternative<ToneRule>(entries_[0].rule); }

  /// Whether the last frame was ordinary footage rather than a silhouette.
  [[nodiscard]] bool saw_tones() const { return entries_[0].has_tones; }

 private:
  using Rule = std::variant<ThresholdRule, ToneRule>;

  struct Entry {
    std::shared_ptr<const GreyPicture> picture;
    std::optional<Levels> levels;
    Rule rule;
    std::shared_ptr<const Target> target;
    bool has_tones = false;
    glm::vec2 fraying{};
  };

  [[nodiscard]] bool has_tones(const Frame& frame) const;
  [[nodiscard]] Rule rule_for(const Frame& frame, const Params& params) const;

  Exposure exposure_;
  ToneDetector detector_;
  std::array<Entry, 2> entries_;  ///< The one that was used last comes first.
};

}  // namespace sandreel
