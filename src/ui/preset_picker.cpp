#include "ui/preset_picker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/numeric.hpp"
#include "ui/controller_controls.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr std::array kListedPresets{
    ListedPreset{"pour", "Sand with weight, which falls away into dunes."},
    ListedPreset{"pour-snow", "Snow that drifts down in gusts."},
    ListedPreset{"pour-marbles", "Balls that rain down, bounce and roll."},
    ListedPreset{"lightbox", "Dark sand on lit glass. Draw in it."},
    ListedPreset{"lab", "The physics laid bare. Try the sliders."},
    ListedPreset{"embers", "Grains that shine, and flare as they move."},
    ListedPreset{"starlings", "A dark flock, and its shadow on a wall."},
    ListedPreset{"dyed", "Sand that is poured in the picture's colours."},
    ListedPreset{"mosaic", "Sunlit chips in the picture's colours."},
    ListedPreset{"pour-wet", "Wet sand that drops off in clods."},
    ListedPreset{"boids", "A bright flock that swirls in the dark."},
    ListedPreset{"ink", "Specks of ink on paper."},

    ListedPreset{"sand", "Plain sand in a wind."},
    ListedPreset{"song", "Sand that bursts on the beat, and is drawn back."},
    ListedPreset{"song-cover", "Dyed sand that the beat shakes down."},
    ListedPreset{"fine", "The sharpest silhouette, for rendering."},
    ListedPreset{"strata", "Coloured bands that the film stirs."},
    ListedPreset{"dry-sand", "Rough grains, with friction."},
    ListedPreset{"wet-sand", "Grains that cling, tear and crack."},
    ListedPreset{"snow", "Flakes that trail behind the shape."},
    ListedPreset{"marbles", "Hard balls that clatter."},
    ListedPreset{"stipple", "Dots, as dense as the picture is bright."},
    ListedPreset{"sparks", "Flat sparks, thrown to the beat."},
    ListedPreset{"colour", "Flat beads in the picture's colours."},
    ListedPreset{"classic", "The published four forces, on a fixed number of grains."},
    ListedPreset{"boids-classic", "The published boids, led by a grid of cells."},
};

void draw_own_presets(const UiContext& ui) {
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
  int id = 0;
  if (!ui.status.saved_presets.empty()) coloured_text("Yours", kAccent);
  for (const std::string& name : ui.status.saved_presets) {
    if (row(id++, name, ink, name == ui.document.preset().name)) ui.send(edit::PickPreset{name});
    offer_pad_learning(name, ui);
  }
  std::vector<std::filesystem::path> unsaved(ui.status.unsaved_shows.begin(), ui.status.unsaved_shows.end());
  std::erase(unsaved, ui.document.unsaved_file());
  constexpr int kAlwaysShown = 4;
  if (!unsaved.empty()) coloured_text("Unsaved", kAccent);
  for (int k = 0; k < count_of(unsaved); ++k) {
    if (k == kAlwaysShown && !ImGui::CollapsingHeader("Older ones")) break;
    const std::filesystem::path& path = unsaved[k];
    if (row(id++, path.stem().string(), ink, path == ui.document.preset().file, button_width(1) - em(5)))
      ui.send(edit::Open{{path.string()}});
    tooltip("It was unsaved when another took its place, or when its window closed");
    ImGui::SameLine();
    ImGui::PushID(id);
    if (ImGui::SmallButton("Discard")) ui.send(edit::Discard{path});
    ImGui::PopID();
  }
}

}  // namespace

std::span<const ListedPreset> listed_presets() { return kListedPresets; }

void PresetPicker::draw_picture(int index, const UiContext& ui, glm::vec2 corner, glm::vec2 size) {
  if (!ImGui::IsItemVisible()) return;
  const ListedPreset& preset = kListedPresets[index];
  const auto [texture, fresh] = textures_.try_emplace(preset.name);
  if (fresh) {
    const ColourPicture picture = previews_(preset.name);
    glBindTexture(GL_TEXTURE_2D, texture->second.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, picture.size.width, picture.size.height, 0, GL_BGRA,
                 GL_UNSIGNED_BYTE, picture.pixels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum side : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTexParameteri(GL_TEXTURE_2D, side, GL_CLAMP_TO_EDGE);
  }
  const ImVec2 low(corner.x, corner.y);
  const ImVec2 high(corner.x + size.x, corner.y + size.y);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  // A low tile shows the middle of the picture.
  constexpr float kPreviewAspect = 4.F / 3;
  const float cropped = std::max(1 - kPreviewAspect * size.y / std::max(size.x, 1.F), 0.F) / 2;
  canvas.AddImage(texture_id(texture->second.name()), low, high, {0, cropped}, {1, 1 - cropped},
                  ImGui::GetColorU32(IM_COL32_WHITE));
  if (index < kNumberedPresets) {
    canvas.AddRectFilled(low, {low.x + em(0.9F), low.y + em()}, ImGui::GetColorU32(ImGuiCol_WindowBg, 0.75F));
    canvas.AddText({low.x + em(0.15F), low.y}, ImGui::GetColorU32(ImGuiCol_Text),
                   std::to_string(index + 1).c_str());
  }
  const bool current = ui.document.preset().name == preset.name;
  if (current || ImGui::IsItemHovered())
    canvas.AddRect(low, high, ImGui::GetColorU32(current ? ImGuiCol_CheckMark : ImGuiCol_TextDisabled), 0, 0,
                   em(0.13F));
}

void PresetPicker::draw_featured(const UiContext& ui) {
  constexpr int kInARow = 4;
  const glm::vec2 size(button_width(kInARow), std::round(em(2.6F)));
  for (int index = 0; index < kFeaturedPresets; ++index) {
    const ListedPreset& preset = kListedPresets[index];
    if (index % kInARow > 0) ImGui::SameLine();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    if (ImGui::InvisibleButton(preset.name, {std::max(size.x, 1.F), size.y}))
      ui.send(edit::PickPreset{preset.name});
    draw_picture(index, ui, {at.x, at.y}, size);
    const std::string key = index < kNumberedPresets ? fmt::format(" ({})", index + 1) : "";
    tooltip(fmt::format("{}{}\n{}", preset.name, key, preset.line));
    offer_pad_learning(preset.name, ui);
  }
}

void PresetPicker::draw_all(const UiContext& ui) {
  draw_own_presets(ui);
  const glm::vec2 size(std::round(em(5.6F)), std::round(em(4.2F)));
  coloured_text("For any video", kAccent);
  for (int index = 0; index < count_of(kListedPresets); ++index) {
    if (index == kFeaturedPresets && !ImGui::CollapsingHeader("More")) break;
    const ListedPreset& preset = kListedPresets[index];
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = std::max(button_width(1), 1.F);
    if (ImGui::InvisibleButton(preset.name, {width, size.y})) ui.send(edit::PickPreset{preset.name});
    draw_picture(index, ui, {at.x, at.y}, size);
    const float left = at.x + size.x + em(0.6F);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddText({left, at.y + em(0.3F)}, ImGui::GetColorU32(ImGuiCol_Text), preset.name);
    canvas.AddText(nullptr, 0, {left, at.y + em(1.5F)}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                   preset.line, nullptr, at.x + width - left);
    offer_pad_learning(preset.name, ui);
  }
}

}  // namespace sandreel
