#include "field/colourfulness.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <vector>

#include "field/patches.hpp"
#include "params/colours.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr Size kLattice{96, 72};
constexpr int kFewestPatches = 20;  // that are no speck
constexpr float kDistinct = 0.16F;  // between two colours, in some channel

float difference(glm::vec3 one, glm::vec3 other) { return level_of(glm::abs(one - other)); }

}  // namespace

bool is_colourful(const ColourPicture& picture) {
  // Noise gives colour to a patch of grey footage, but not to the mean of many.
  constexpr Size kBlocks{24, 18};
  constexpr int kPerBlock = kLattice.width / kBlocks.width * (kLattice.height / kBlocks.height);
  Picture<glm::vec3> blocks(kBlocks);
  for (const Patch& patch : patches_of(picture, {}, kLattice)) {
    const glm::ivec2 block(patch.place * glm::vec2(kBlocks.width, kBlocks.height));
    blocks.row(block.y)[block.x] += patch.colour / to_float(kPerBlock);
  }
  int toned = 0;  // black and white say nothing
  int coloured = 0;
  for (const glm::vec3 colour : blocks.pixels) {
    const float level = level_of(colour);
    const float chroma = chroma_of(colour);
    toned += level > 0.03F && level - chroma < 0.93F ? 1 : 0;
    coloured += chroma > 0.018F + 0.03F * level ? 1 : 0;
  }
  return coloured > toned / 16 + 1;
}

bool has_several_inks(const ColourPicture& picture) {
  // Edges are left out, since video smears their colours.
  std::vector<glm::vec3> flat;
  for (const Patch& patch : patches_of(picture, {}, kLattice)) {
    if (patch.roughness < 0.04F) flat.push_back(patch.colour);
  }
  if (flat.empty()) return false;
  const auto take_commonest = [&flat] {
    const glm::vec3 median = median_of(flat);
    const glm::vec3 colour =
        std::ranges::min(flat, {}, [&](glm::vec3 each) { return difference(each, median); });
    std::erase_if(flat, [&](glm::vec3 each) { return difference(each, colour) < kDistinct; });
    return colour;
  };
  const glm::vec3 ground = take_commonest();
  const int inked = count_of(flat);
  if (inked < kFewestPatches) return false;
  const glm::vec3 ink = take_commonest();
  const auto is_bright_hue = [](glm::vec3 colour) {
    return chroma_of(colour) > 0.35F && level_of(colour) > 0.55F;
  };
  if (is_bright_hue(ground) && is_bright_hue(ink)) return true;
  const glm::vec3 axis = glm::normalize(ink - ground);
  const auto is_third = [&](glm::vec3 colour) {
    return difference(colour, ground + axis * glm::dot(colour - ground, axis)) > kDistinct / 2;
  };
  return std::ranges::count_if(flat, is_third) > std::max(inked / 20, kFewestPatches);
}

bool varies_within(const ColourPicture& picture, const GreyPicture& shape) {
  assert((shape.size == Size{2 * picture.size.width, 2 * picture.size.height}));
  // Along the outline, scaling mixes in whatever colour the transparent pixels have.
  const float solid = 0.97F * to_float(std::ranges::max(shape.pixels)) / 255;
  std::vector<glm::vec3> colours;
  for (int y = 0; y < picture.size.height; ++y) {
    const std::uint8_t* above = shape.row(2 * y);
    const std::uint8_t* below = shape.row(2 * y + 1);
    for (int x = 0; x < picture.size.width; ++x, above += 2, below += 2) {
      const float opacity = to_float(above[0] + above[1] + below[0] + below[1]) / (4 * 255);
      if (opacity > solid) colours.push_back(unpack(picture.row(y)[x]) / opacity);
    }
  }
  if (colours.empty()) return false;
  const glm::vec3 usual = median_of(colours);
  const auto differs = [usual](glm::vec3 colour) { return difference(colour, usual) > kDistinct; };
  return 100 * std::ranges::count_if(colours, differs) > std::ssize(colours);
}

}  // namespace sandreel
