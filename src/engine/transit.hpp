#pragma once

#include <glm/vec3.hpp>

#include <initializer_list>
#include <memory>
#include <optional>

#include "engine/scheduler.hpp"
#include "field/target.hpp"
#include "pour/sweep.hpp"

namespace sandreel {

/// Applies a step's opening and closing to its targets. Each keeps to the picture that it began with, so that
/// its front never goes back.
class Transit {
 public:
  /// Replaces the targets that are not null. The first is the one that the step ends on. Returns the sweep,
  /// if there is a closing.
  std::optional<Sweep> apply(const StepInput& input, const Stage& stage,
                             std::initializer_list<std::shared_ptr<const Target>*> targets);

  /// The colours that grains are to take from a picture, which may be null, in the step that was last
  /// applied.
  [[nodiscard]] std::shared_ptr<const ColourPicture> coloured(
      std::shared_ptr<const ColourPicture> picture) const;

 private:
  struct Beginning {
    std::optional<double> time;
    Stage sand;
    float white = 0;
    glm::vec3 colour{};

    void note(const TransitionState& state, const StepInput& input, const Target& picture);
  };

  Beginning opening_;
  Beginning closing_;
  float mixed_ = 0;
  double reached_ = 0;  ///< The time at which the last step ended.
};

}  // namespace sandreel
