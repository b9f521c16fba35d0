#pragma once

#include <imgui.h>
#include <glm/vec2.hpp>

#include <deque>
#include <memory>
#include <optional>

#include "opengl/objects.hpp"
#include "snapshot/sample.hpp"
#include "support/picture.hpp"
#include "ui/context.hpp"

namespace sandreel {

/// A lens on the picture, which shows the simulated grains at one place. It keeps that place, and the recent
/// measures there, even while it is closed.
class Loupe {
 public:
  struct Measures {
    float overlap;
    float kinetic_energy;
  };

  /// Opens it for some seconds.
  void touch();

  void toggle_pin(const UiContext& ui);

  /// On its place, once it has one.
  void drop_ball();

  /// Asks for the sample that it needs, or that its plots do.
  void request(bool plotted, Views& views) const;

  /// Takes in the sample of the picture that is being drawn.
  void observe(const UiContext& ui);

  /// Within `room`, which has `density` pixels to a point. Returns all that it drew, or null.
  const ImDrawList* draw(const UiContext& ui, ImVec2 room, float density, bool controls_shown);

  /// Whether it is open only for a while.
  [[nodiscard]] bool lingering() const;

  /// They are kPlotInterval apart.
  [[nodiscard]] const std::deque<Measures>& history() const { return history_; }

 private:
  void follow(const Sample& sample);
  void paint(int side);
  void drag(const Status& status);

  std::optional<glm::vec2> centre_;  ///< While it has none, the engine picks one.
  bool dragged_ = false;             ///< It stays where the user has put it.
  bool pinned_ = false;
  bool dropping_ = false;
  double open_until_ = 0;  ///< Wall time.
  float side_ = 0;         ///< 1 if the lens is to the right of its place, and -1 if to the left.

  std::shared_ptr<const Sample> sample_;
  std::shared_ptr<const Sample> picked_;  ///< The first at this place.
  std::shared_ptr<const Sample> painted_;
  float usual_overlap_ = 0;
  std::deque<Measures> history_;
  double measured_at_ = 0;

  ColourPicture picture_;
  GlTexture texture_;
};

}  // namespace sandreel
