#pragma once

#include <SDL_events.h>
#include <SDL_video.h>

#include <functional>
#include <memory>
#include <vector>

#include "support/picture.hpp"
#include "ui/context.hpp"
#include "ui/preset_picker.hpp"

struct ImDrawList;

namespace sandreel {

/// Dear ImGui in an SDL window, with all the controls. The window's OpenGL context must be current for all
/// its life. Lengths are in the window's points.
class Gui {
 public:
  /// What the panel adds to the width of a window, and the timeline to its height.
  static Size margins(float scale);

  Gui(SDL_Window* window, float scale, bool visible, bool software_gl, PreviewSource previews);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// Passes an event to the controls, or turns it into a command. Returns false for one that is meant for the
  /// picture.
  bool handle(const SDL_Event& event, std::vector<Command>& commands);

  void execute(GuiAction action, const UiContext& ui);

  /// The room for the picture, from the window's upper left. In fullscreen, and in a small window,
  /// the controls lie over it.
  [[nodiscard]] Size room(Size window, bool fullscreen) const;

  /// Draws over the bound framebuffer, which has `density` pixels to a point. Any `capture` is called when
  /// all but the loupe is there, since no file is to show that.
  void draw(const UiContext& ui, Size window, float density, bool with_pointer,
            const std::function<void()>& capture);

  /// Whether a control is being dragged or typed in.
  [[nodiscard]] static bool in_use();

  /// Whether a text field has the keyboard.
  [[nodiscard]] static bool typing();

  [[nodiscard]] bool visible() const { return visible_; }

  /// Asks for the measures that the plots and the loupe need, while they are in sight.
  void request(Views& views) const;

  /// Whether the next picture will differ from the last, even if nothing else changes.
  [[nodiscard]] bool animating() const;

 private:
  struct Parts;

  [[nodiscard]] bool overlaid(Size window, bool fullscreen) const;
  bool panel_shown(Size window, bool fullscreen);
  void draw_panel(const UiContext& ui, float left, float width, float height);
  void draw_controls(const UiContext& ui, Size window, float density);
  void fade(const Status& status);

  std::unique_ptr<Parts> parts_;
  Size margins_;
  bool visible_;
  bool panel_revealed_ = false;
  bool wants_large_timeline_ = false;
  int large_timeline_height_ = 0;  ///< 0 unless it is shown.
  bool plotting_ = false;
  bool tuning_ = false;
  const ImDrawList* loupe_drawn_ = nullptr;
  bool help_shown_ = false;
  bool info_shown_ = false;
  bool repeating_ = false;  ///< Whether the last key press came from holding the key.
  bool key_consumed_ = false;
  double active_at_;  ///< The wall time at which the controls were last used.
  float opacity_ = 1;
  bool will_fade_ = false;
};

}  // namespace sandreel
