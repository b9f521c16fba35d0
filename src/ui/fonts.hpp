#pragma once

#include <imgui.h>

#include <memory>
#include <set>
#include <string_view>
#include <vector>

namespace sandreel {

/// Gives ImGui the desktop's sans-serif font, and takes what that lacks from any other font on the system.
class Fonts {
 public:
  /// `size` is in points.
  explicit Fonts(float size);
  Fonts(const Fonts&) = delete;
  Fonts& operator=(const Fonts&) = delete;
  ~Fonts();

  /// Its characters can be shown after the next `update`.
  void need(std::string_view text);

  /// Call between frames, with the screen's pixels for each point. Returns whether the atlas was rebuilt.
  bool update(float density);

  [[nodiscard]] bool stale() const { return stale_; }

 private:
  struct System;

  std::unique_ptr<System> system_;
  float size_;
  float density_ = 0;
  bool stale_ = true;
  std::set<ImWchar> characters_;
  std::vector<std::vector<ImWchar>> ranges_;  ///< ImGui keeps pointers to them.
};

}  // namespace sandreel
