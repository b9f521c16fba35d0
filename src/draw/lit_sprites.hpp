#pragma once

#include <glm/vec4.hpp>

#include <vector>

#include "draw/backdrop.hpp"

namespace sandreel {

#include "shaders/constants.glsl"

/// One particle in linear light. Lengths are in pixels, y is down. shaders/shading.glsl has the shapes.
struct LitSprite {
  glm::vec2 head;
  float radius;

  /// For a mineral, the two rows that turn an offset into its own frame. For a ball or a streak: its heading,
  /// length and flare.
  glm::vec4 form{};
  glm::vec3 colour{};  ///< Already multiplied by the opacity.
  float opacity = 0;   ///< With 0 it only adds light.
  glm::vec3 sun{};
  glm::vec2 cuts{};
  int shape = kStreakShape;
};

/// A lit scene, which both renderers draw: the sprites go over the backdrop in order.
struct LitBatch {
  Size size;
  Backdrop backdrop;
  std::vector<LitSprite> sprites;
  bool absorbing =
      false;  ///< Each sprite's colour is instead the part of the light behind it that it takes away.
};

/// The light, and the rules that turn a particle into sprites under it.
struct LitRules : LightMap {
  Shades shades{};

  [[nodiscard]] glm::vec3 shade_at(float tone) const { return shades[shade_index(tone)]; }

#include "shaders/rules/placing.glsl"

#include "shaders/rules/lit_sprites.glsl"
};

/// Lights scenes, and keeps its memory from one to the next.
class LitSprites {
 public:
  const LitBatch& build(const Scene& scene);

  /// Turns the scene that was last built into one that gives no light of its own, in front of an even
  /// `light`.
  const LitBatch& what_is_hidden(const Scene& scene, float light);

  [[nodiscard]] const LitBatch& batch() const { return batch_; }

 private:
  /// A sprite to be made: a particle's body, its glint, or a piece of its trail.
  struct Item {
    int particle;
    int place;  ///< First its depth, and then its index in the batch.
    std::uint8_t part;
  };

  void list_by_depth(const Scene& scene, const HostParticles& host);

  LitRules rules_;
  BackdropPainter painter_{rules_};
  std::vector<Item> items_;

  LitBatch batch_;
};

}  // namespace sandreel
