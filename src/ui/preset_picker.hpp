#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "opengl/objects.hpp"
#include "ui/context.hpp"

namespace sandreel {

struct ListedPreset {
  const char* name;
  const char* line;  ///< What it is.
};

/// How many of the first presets have a number key; and how many suit any video, and are not under "More".
constexpr int kNumberedPresets = 8;
constexpr int kFeaturedPresets = 12;

/// Every built-in preset.
std::span<const ListedPreset> listed_presets();

/// Gives the picture of a built-in preset.
using PreviewSource = std::function<ColourPicture(const std::string& preset)>;

/// Presets, to be picked from their pictures.
class PresetPicker {
 public:
  explicit PresetPicker(PreviewSource previews) : previews_(std::move(previews)) {}

  /// Those that suit any video, in a grid.
  void draw_featured(const UiContext& ui);

  /// The user's own, and all that are built in.
  void draw_all(const UiContext& ui);

 private:
  void draw_picture(int index, const UiContext& ui, glm::vec2 corner, glm::vec2 size);

  PreviewSource previews_;
  std::map<std::string, GlTexture> textures_;
};

}  // namespace sandreel
