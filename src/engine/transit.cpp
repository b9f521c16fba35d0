#include "engine/transit.hpp"

#include <glm/common.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "engine/closing.hpp"
#include "engine/opening.hpp"
#include "params/colours.hpp"

namespace sandreel {
namespace {

/// Of a picture with next to no sand, the whole, for what may follow it.
Stage bounds_of_sand(const Target& picture, float aspect) {
  constexpr float kLeastCover = 0.05F;
  constexpr float kLeastWhite = 0.002F;
  const glm::ivec2 cells(picture.cover.width(), picture.cover.height());
  glm::ivec2 low = cells;
  glm::ivec2 high(0);
  for (int y = 0; y < cells.y; ++y) {
    for (int x = 0; x < cells.x; ++x) {
      if (picture.cover.row(y)[x] < kLeastCover) continue;
      low = glm::min(low, {x, y});
      high = glm::max(high, {x + 1, y + 1});
    }
  }
  if (high.x == 0 || picture.white_fraction < kLeastWhite) return {{}, {aspect, 1}};
  const glm::vec2 cell = glm::vec2(aspect, 1) / glm::vec2(cells);
  return {glm::vec2(low) * cell, glm::vec2(high) * cell};
}

/// Of the parts that get sand.
glm::vec3 mean_colour(const ColourPicture& colours, const Target& picture) {
  const glm::vec2 size(colours.size.width, colours.size.height);
  glm::vec4 sum(1e-3F);
  each_cell(colours.size, [&](int x, int y) {
    const glm::vec2 at = (glm::vec2(x, y) + 0.5F) / size;
    sum += picture.cover.sample({at.x, 1 - at.y}, glm::vec2(1)) * glm::vec4(unpack(colours.row(y)[x]), 1);
  });
  return glm::vec3(sum) / sum.w;
}

}  // namespace

void Transit::Beginning::note(const TransitionState& state, const StepInput& input, const Target& picture) {
  if (!state) return time.reset();
  const bool afresh = input.restart || input.new_source || state.seconds == 0;
  if (std::exchange(time, state.began) == state.began && !afresh) return;
  sand = bounds_of_sand(picture, input.aspect);
  white = picture.white_fraction;
  colour = input.to.colour ? mean_colour(*input.to.colour, picture) : glm::vec3(1);
}

std::shared_ptr<const ColourPicture> Transit::coloured(std::shared_ptr<const ColourPicture> picture) const {
  if (!picture || mixed_ == 0) return picture;
  auto mixed = std::make_shared<ColourPicture>(*picture);
  for (std::uint32_t& pixel : mixed->pixels)
    pixel = std::max(pack(glm::mix(unpack(pixel), opening_.colour, mixed_)) & 0xFFFFFFU, 1U);
  return mixed;
}

std::optional<Sweep> Transit::apply(const StepInput& input, const Stage& stage,
                                    std::initializer_list<std::shared_ptr<const Target>*> targets) {
  const auto& [opening, closing] = input.transitions;
  const bool sought = std::exchange(reached_, input.end_time) != input.start_time;
  const Target& last = ***targets.begin();
  opening_.note(opening, input, last);
  closing_.note(closing, input, last);
  mixed_ = mixing_of(opening);
  if (!opening && !closing) return std::nullopt;

  std::optional<Sweep> sweep;
  if (closing)
    sweep = sweep_for({closing, closing_.sand, stage, input.fills_frame && input.params.floor,
                       input.end_time - input.start_time, input.from.picture != input.to.picture, sought},
                      input.params);
  for (std::shared_ptr<const Target>* target : targets) {
    if (!*target) continue;
    Target shaped = opening ? opening_target(**target, {opening, opening_.sand, opening_.white,
                                                        input.fills_frame, input.aspect})
                            : **target;
    if (sweep) {
      const float left = erode(*sweep, input.aspect, shaped);
      if (target == *targets.begin()) sweep->left = left;
    }
    *target = std::make_shared<const Target>(std::move(shaped));
  }
  return sweep;
}

}  // namespace sandreel
