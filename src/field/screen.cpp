#include "field/screen.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "field/patches.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr int kGreen = 1;
constexpr int kBlue = 2;
constexpr float kDimLevel = 0.3F;

int channel_of(glm::vec3 screen) { return screen.g > screen.b ? kGreen : kBlue; }

/// How far a channel is ahead of both others, over its own level. A shadow leaves it the same.
float purity_of(glm::vec3 colour, int channel) {
  return (colour[channel] - std::max(colour.r, colour[3 - channel])) / std::max(colour[channel], 0.1F);
}

/// From that channel's own hue: 1 is cyan, and -1 is yellow or magenta.
float hue_of(glm::vec3 colour, int channel) {
  const float other = colour[3 - channel];
  return (other - colour.r) / std::max(colour[channel] - std::min(colour.r, other), 0.01F);
}

/// Plants are yellower than a screen, and the sky and the sea are paler or nearer to cyan.
bool is_screen_colour(glm::vec3 colour) {
  const int channel = channel_of(colour);
  const float hue = hue_of(colour, channel);
  const float purity = purity_of(colour, channel);
  if (channel == kBlue) return colour.b > 0.45F && hue > -0.2F && hue < 0.45F && purity > 0.54F;
  return colour.g > kDimLevel && hue > -0.35F && hue < 0.6F &&
         purity > 0.28F + 0.95F * std::max(0.1F - hue, 0.F);
}

bool is_part_of(glm::vec3 screen, const Patch& patch) {
  const int channel = channel_of(screen);
  return patch.roughness < 0.01F + 0.05F * patch.colour[channel] &&
         purity_of(patch.colour, channel) > 0.7F * purity_of(screen, channel) &&
         std::abs(hue_of(patch.colour, channel) - hue_of(screen, channel)) <
             (channel == kBlue ? 0.07F : 0.12F);
}

bool is_lit(const Patch& patch) { return level_of(patch.colour) > kDimLevel; }

/// Black alone on a colour, or white alone on blue, is a title card or a tinted silhouette, whose ground may
/// be its figure in the next scene.
bool shows_subject(const Patch& patch, int channel) {
  const bool white = level_of(patch.colour) - chroma_of(patch.colour) > 0.7F;
  return is_lit(patch) && purity_of(patch.colour, channel) < 0.1F && (!white || channel == kGreen);
}

bool at_top(const Patch& patch) { return patch.place.y < 0.1F; }
bool at_side(const Patch& patch) { return std::abs(patch.place.x - 0.5F) > 0.42F; }
bool at_border(const Patch& patch) { return at_top(patch) || at_side(patch); }
bool low_at_side(const Patch& patch) { return at_side(patch) && patch.place.y > 0.6F; }

/// The fraction of a region that is screen.
float share_of(glm::vec3 screen, std::span<const Patch> patches, bool (*within)(const Patch&)) {
  const auto shown = [&](const Patch& patch) { return within(patch) && is_part_of(screen, patch); };
  return to_float(std::ranges::count_if(patches, shown)) / to_float(std::ranges::count_if(patches, within));
}

/// The bottom edge is not asked, since people and floors are there.
std::optional<glm::vec3> screen_around(std::span<const Patch> patches) {
  constexpr float kLeastBorder = 0.5F;
  for (const int channel : {kGreen, kBlue}) {
    std::vector<glm::vec3> colours;
    for (const Patch& patch : patches) {
      if (at_border(patch) && purity_of(patch.colour, channel) > 0.2F) colours.push_back(patch.colour);
    }
    if (colours.empty()) continue;
    const glm::vec3 screen = median_of(colours);
    const bool like_sky = channel == kBlue && share_of(screen, patches, low_at_side) < 0.3F;
    if (is_screen_colour(screen) && !like_sky && share_of(screen, patches, at_border) > kLeastBorder &&
        share_of(screen, patches, at_top) > 0.4F)
      return screen;
  }
  return std::nullopt;
}

/// A known screen as brightly as it is lit now, if enough of it is in view.
std::optional<glm::vec3> follow_screen(glm::vec3 screen, std::span<const Patch> patches) {
  constexpr float kLeastInView = 0.08F;
  std::vector<glm::vec3> colours;
  for (const Patch& patch : patches) {
    if (is_part_of(screen, patch)) colours.push_back(patch.colour);
  }
  if (to_float(colours.size()) < kLeastInView * to_float(patches.size())) return std::nullopt;
  return screen * (level_of(median_of(colours)) / level_of(screen));
}

}  // namespace

std::optional<glm::vec3> ScreenFinder::observe(const ColourPicture& picture, glm::ivec2 bars) {
  const std::vector<Patch> patches = patches_of(picture, bars, {40, 30});
  if (const std::optional<glm::vec3> found = screen_around(patches)) {
    const int channel = channel_of(*found);
    const auto is_subject = [channel](const Patch& patch) { return shows_subject(patch, channel); };
    const auto is_ground = [channel](const Patch& patch) { return purity_of(patch.colour, channel) > 0.2F; };
    if (screen_ || std::ranges::any_of(patches, is_subject)) {
      opening_ = false;
      return screen_ = found;
    }
    if (opening_ && std::ranges::all_of(patches, is_ground)) return found;
  }
  const std::optional<glm::vec3> followed = screen_ ? follow_screen(*screen_, patches) : std::nullopt;
  if (std::ranges::none_of(patches, is_lit)) return followed;  // a fade decides nothing
  opening_ = false;
  return screen_ = followed;
}

}  // namespace sandreel
