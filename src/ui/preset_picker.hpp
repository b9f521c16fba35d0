#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>

#include "opengl/objects.hpp"
#include "ui/context.hpp"

namespace sandreel {

/// The presets of the number keys, from 1.
inline constexpr std::array kNumberedPresets{"pour",   "pour-snow", "pour-marbles", "lightbox",
                                             "mosaic", "embers",    "starlings",    "sand"};

struct ListedPreset {
  const char* group;
  const char* name;
  const char* line;  ///< What it is.
};

/// Every built-in preset, group by group.
std::span<const ListedPreset> listed_presets();

/// Gives the picture of a built-in preset.
using PreviewSource = std::function<ColourPicture(const std::string& preset)>;

/// Presets, to be picked from their pictures.
class PresetPicker {
 public:
  explicit PresetPicker(PreviewSource previews) : previews_(std::move(previews)) {}

  /// Those of the number keys, in two rows.
  void draw_numbered(const UiContext& ui);

  /// The user's own, and all that are built in.
  void draw_all(const UiContext& ui);

 private:
  void draw_picture(const ListedPreset& preset, const UiContext& ui, glm::vec2 corner, glm::vec2 size);

  PreviewSource previews_;
  std::map<std::string, GlTexture> textures_;
};

}  // namespace sandreel
