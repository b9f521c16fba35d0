#pragma once

#include <glm/vec3.hpp>

#include <memory>
#include <vector>

#include "field/target.hpp"

namespace sandreel {

/// How a picture becomes the colours of sand. Brightnesses are from 0 to 1.
struct DyeRule {
  float white = 1;      ///< Of the shot.
  float threshold = 0;  ///< What is darker gets no sand; or with `invert`, what is as near to white.
  bool invert = false;
  float local_contrast = 0;

  bool operator==(const DyeRule&) const = default;
};

/// What a frame wants of dyed sand.
struct Dyes {
  ColourPicture colours;  ///< Each is 0x00RRGGBB, and none is 0.
  Target target;
};

/// `opacity` may be null. If not, it is twice as wide and high, and all that is opaque gets sand.
Dyes make_dyes(const ColourPicture& picture, const GreyPicture* opacity, const DyeRule& rule, Size grid);

/// The frame that dyed sand is poured for at the end of a step, and how the picture moves until then.
struct Horizon {
  std::shared_ptr<const Target> target;
  std::shared_ptr<const ColourPicture> colours;
  float lead = 0;       ///< Seconds from the end of the step to that frame.
  float skipped = 0;    ///< Seconds between the last step and this one.
  bool afresh = false;  ///< It does not follow from the last step's, as after a seek.
  bool cut = false;     ///< There is one between the two.

  /// Discs of that frame, as a centre and a radius, whose sand is to fall in one piece.
  std::vector<glm::vec3> clods;

  // In heights.
  VectorField moved;    ///< During this step.
  VectorField onward;   ///< From its end to that frame.
  VectorField advance;  ///< From the last step's horizon to this one.
};

}  // namespace sandreel
