#include "params/colours.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <span>

#include "support/numeric.hpp"
#include "support/picture.hpp"

namespace sandreel {
namespace {

struct Stop {
  float tone;
  std::uint32_t colour;
};

struct Colours {
  std::uint32_t background;
  std::array<Stop, 6> stops;  ///< Most grains lie in the middle; a few are dark mineral or bright quartz.
};

constexpr std::array kPalettes{
    Colours{0x0E0B0A,
            {{{0, 0x6B4426},
              {0.12F, 0xB9803F},
              {0.3F, 0xDDAA62},
              {0.62F, 0xF0C985},
              {0.88F, 0xFAE0AC},
              {1, 0xFFFBEA}}}},
    Colours{0x0A0B0D,
            {{{0, 0x4C5058},
              {0.12F, 0x90959D},
              {0.3F, 0xB9BDC3},
              {0.62F, 0xD8DADD},
              {0.88F, 0xEEEFF0},
              {1, 0xFFFFFF}}}},
    Colours{0x100708,
            {{{0, 0x681A14},
              {0.12F, 0xB5381B},
              {0.3F, 0xE05C22},
              {0.62F, 0xF5882F},
              {0.88F, 0xFFB84D},
              {1, 0xFFEFB0}}}},
    Colours{0x061014,
            {{{0, 0x4A3824},
              {0.12F, 0x836340},
              {0.3F, 0xA58254},
              {0.62F, 0xBE9C68},
              {0.88F, 0xD2B582},
              {1, 0xF2F0E2}}}},
    Colours{0x070D1E,
            {{{0, 0x6F93C9},
              {0.12F, 0xA9C6EE},
              {0.3F, 0xCFE2FA},
              {0.62F, 0xE9F3FF},
              {0.88F, 0xFAFDFF},
              {1, 0xFFFFFF}}}},
    Colours{0x0B0B10,
            {{{0, 0x7A4DF0},
              {0.22F, 0x2F86F5},
              {0.4F, 0x22CDB0},
              {0.58F, 0xF7D038},
              {0.78F, 0xF2543D},
              {1, 0xF56FC0}}}},
    Colours{0x090A1C,
            {{{0, 0x4A62D8},
              {0.2F, 0x6C92F2},
              {0.42F, 0xA596EE},
              {0.62F, 0xF2A6C4},
              {0.82F, 0xFFD0A0},
              {1, 0xFFF6DC}}}},
    Colours{0x07050F,
            {{{0, 0x43208C},
              {0.2F, 0x8A26A0},
              {0.42F, 0xD63F7A},
              {0.62F, 0xFA7D3C},
              {0.82F, 0xFFC93C},
              {1, 0xFFFFD8}}}},
};

constexpr std::uint32_t kPaper = 0xF6F1E7;
constexpr std::uint32_t kLamp = 0xFBEFD2;
constexpr std::uint32_t kWallLift = 0x151921;
constexpr std::uint32_t kPlasterLift = 0x1F2020;

const Colours& colours_of(const Look& look) { return kPalettes.at(static_cast<std::size_t>(look.palette)); }

std::vector<Stop> gradient_of(const Look& look) {
  if (look.colours.empty()) return {colours_of(look).stops.begin(), colours_of(look).stops.end()};
  std::vector<Stop> stops;
  const int last = count_of(look.colours) - 1;
  for (int k = 0; k <= std::max(last, 1); ++k)
    stops.push_back({to_float(k) / to_float(std::max(last, 1)), look.colours[std::min(k, last)]});
  return stops;
}

glm::vec3 colour_at(std::span<const Stop> stops, float tone) {
  std::size_t above = 1;
  while (above + 1 < stops.size() && stops[above].tone < tone) ++above;
  const Stop& low = stops[above - 1];
  const Stop& high = stops[above];
  return glm::mix(unpack(low.colour), unpack(high.colour), (tone - low.tone) / (high.tone - low.tone));
}

}  // namespace

ColourList stops_of(const Look& look) {
  if (!look.colours.empty()) return look.colours;
  ColourList stops;
  for (const float tone : {0.F, 0.25F, 0.5F, 0.75F, 1.F})
    stops.push_back(pack(colour_at(colours_of(look).stops, tone)) & 0xFFFFFFU);
  return stops;
}

std::uint32_t ground_of(const Look& look) {
  if (!look.background.empty()) return look.background.front();
  if (look.lighting == Lighting::kLightbox) return kLamp;
  if (look.dark_on_light) return kPaper;
  if (look.lighting != Lighting::kSun) return colours_of(look).background;
  // A shadow needs a wall that is not black.
  return colours_of(look).background + (look.fines ? kPlasterLift : kWallLift);
}

std::uint32_t surround_of(const Look& look) { return colours_of(look).background; }

bool darker_than_ground(const Look& look) {
  if (look.background.empty() && look.colours.empty()) return look.dark_on_light;
  return brightness_of(pack(shades_of(look)[kShades / 2])) < brightness_of(ground_of(look));
}

Shades shades_of(const Look& look) {
  const std::vector<Stop> stops = gradient_of(look);
  Shades shades{};
  for (int shade = 0; shade < kShades; ++shade) {
    const float tone = mix(0.6F, to_float(shade) / (kShades - 1), look.shade_variety);
    shades[shade] = colour_at(stops, tone);
    // Ink keeps the hue, and the palest tone becomes the deepest.
    if (look.dark_on_light && look.colours.empty())
      shades[shade] *= shades[shade] * mix(0.85F, 0.12F, std::sqrt(tone));
  }
  return shades;
}

}  // namespace sandreel
