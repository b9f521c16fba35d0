#pragma once

#include <optional>
#include <span>
#include <string>

#include "document/document.hpp"
#include "engine/count_finder.hpp"

namespace sandreel {

/// Gives the document the count that this machine can play, for as long as the user leaves that open.
class AutoCount {
 public:
  /// On a GPU the count could go far higher.
  AutoCount(Document& document, bool on_gpu);

  /// Each picture takes `picture_seconds` to draw.
  void observe(std::span<const StepCost> steps, double picture_seconds);
  /// For other footage.
  void search_again();
  [[nodiscard]] bool will_fall() const { return document_.finds_count() && finder_ && finder_->can_fall(); }

  /// Reading finer frames breaks the sound, so they are read at once for any count that may be found.
  [[nodiscard]] Physics physics_to_read_for() const;

 private:
  Document& document_;
  int reading_margin_;  ///< Frames are read for so many times the preset's count.
  std::string preset_;  ///< That the finder started from.
  std::optional<CountFinder> finder_;
};

}  // namespace sandreel
