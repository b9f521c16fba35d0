// The light that varies smoothly. It needs `style`, and for sunlight `light_at(map, cells)`, which interpolates
// one of these maps, and `held_area` and `poured_count`, of the particles.
CONST int kHeldSunMap = 0;
CONST int kHeapSunMap = 1;
CONST int kWallSunMap = 2;
CONST int kHeldSoftMap = 3;

CONST float kPackedCover = 0.7F;  // of the area
CONST float kSandDepth = 0.02F;   // heights that it stands out from the wall
CONST float kBrightestSlope = 1.9F;
CONST float kSkyHidden = 0.55F;  // from what lies beside thick sand

// Beside a picture that covers this much of the stage, loose sand has only so much of its light.
CONST float kPlainPicture = 0.012F;
CONST float kFallingLight = 0.15F;
CONST float kTrickleLight = 0.5F;
CONST float kCurtainArea = 0.12F;  // square heights: so much poured sand is as dim as falling sand
CONST float kHeapLight = 0.42F;
CONST float kLoneHeapLight = 0.8F;  // with no picture

CONST float kBounce = 0.3F;  // the light in the gaps between packed grains, over theirs

CONST float kScattered = 3.6F;   // of a lightbox's absorption, the part that is blurred
CONST float kThinCover = 0.12F;  // grains that lie further apart scatter no light among themselves
CONST float kLampCentre = 1.1F;
CONST float kVignette = 0.22F;

// The cells that a particle covers, where 1 is packed.
SHARED float cover_of(float radius, float opacity) PURE {
  return kHalfTurn / kPackedCover * style.cells_per_height.x * style.cells_per_height.y * radius * radius * opacity;
}

SHARED vec2 sun_slant() PURE { return vec2(style.sun) / style.sun.z; }
SHARED float sun_on(vec2 slope) PURE {
  return clamp((1.0F - dot(slope, sun_slant())) / sqrt(1.0F + dot(slope, slope)), 0.0F, kBrightestSlope);
}

// From a cell's lower left corner to what shades its centre.
SHARED vec2 to_the_caster() PURE { return sun_slant() * kSandDepth * style.cells_per_height + 0.5F; }
SHARED float past_heap(float soft_caster, float wide) PURE { return (1.0F - soft_caster) * (1.0F - kSkyHidden * wide); }

// How much loose sand is dimmed, so that it does not hide the picture.
SHARED float shade_of_picture() PURE { return min(held_area / kPlainPicture, 1.0F); }
SHARED float heap_light() PURE { return mix(kLoneHeapLight, kHeapLight, shade_of_picture()); }
SHARED vec3 daylight(float sun) PURE { return vec3(style.sky_colour) + sun * vec3(style.sun_colour); }

SHARED Illumination sunlight_at(vec2 position, int layer) PURE {
  vec2 cells = (position - style.stage_min) * style.cells_per_height;
  if (layer == kHeldLayer || layer == kHeapedLayer) {
    float sun = layer == kHeldLayer ? light_at(kHeldSunMap, cells) : light_at(kHeapSunMap, cells);
    Illumination packed_sand = {daylight(sun) * (layer == kHeldLayer ? 1.0F : heap_light()), sun, 1.0F};
    return packed_sand;
  }
  float sun = 1.0F;
  float dimming = kFallingLight;
  if (layer == kPouredLayer) {
    float curtain = poured_count * kHalfTurn * style.mean_radius * style.mean_radius / kCurtainArea;
    dimming = mix(mix(kTrickleLight, kFallingLight, min(curtain, 1.0F)), 1.25F, light_at(kHeldSoftMap, cells));
  } else {
    sun = light_at(kWallSunMap, cells);
  }
  // Half of the dimming lets the wall show through, or pale sand would turn grey.
  float half_dimming = sqrt(mix(1.0F, dimming, shade_of_picture()));
  Illumination loose_sand = {daylight(sun) * half_dimming, sun, min(half_dimming, 1.0F)};
  return loose_sand;
}

SHARED vec2 packed_part(vec2 cover) PURE { return clamp(2.5F * cover - 1.5F, 0.0F, 1.0F); }
SHARED float light_on_wall(vec2 wide, float wall_sun) PURE {
  return kSunShare * wall_sun + (1.0F - kSunShare) * (1.0F - kSkyHidden * max(wide.x, wide.y));
}

// In sunlight: the wall, or the gaps between packed grains. `place` is on the stage, from -1 to 1, and each other
// pair is of the held sand and of the heap.
SHARED vec3 wall_light(vec2 place, vec2 cover, vec2 wide, vec2 sun, float wall_sun) PURE {
  vec2 dense = packed_part(cover);
  vec3 wall = vec3(style.ground) * (1.0F + dot(style.pool, place)) * light_on_wall(wide, wall_sun);
  vec3 gaps = kBounce * vec3(style.mean_colour) * daylight(mix(sun.x, sun.y * heap_light(), dense.y));
  return graded(mix(wall, gaps, max(dense.x, dense.y)), style.grade);
}

// Sand of this `absorption` scatters part of a lightbox's light away. The contrast is in that.
SHARED vec3 unscattered(float cover, vec3 absorption) PURE {
  return exp(-kScattered * absorption * (cover * cover / (cover + kThinCover)));
}

// A lightbox's glass.
SHARED vec3 lamp_light(vec2 place, float cover, vec3 absorption) PURE {
  Grade of_lamp = {style.grade.gain, 1.0F, style.grade.saturation};
  return graded(vec3(style.ground), of_lamp) * (kLampCentre - kVignette * dot(place, place)) * unscattered(cover, absorption);
}

// For the bloom: the block of the light map's cells that a sprite lies in, and how much of that it covers.
SHARED vec3 footprint_of(REF(Sprite) sprite) PURE {
  float streak = sprite.shape == kMineralShape ? 0.0F : sprite.form.x;
  float area = (2.0F * sprite.radius + streak * sprite.form.y) * (kHalfTurn / 2.0F * sprite.radius + streak);
  vec2 blocks_per_height = style.cells_per_height / float(kCellBlock);
  return vec3(((sprite.head - style.origin) / style.scale - style.stage_min) * blocks_per_height,
              area * blocks_per_height.x * blocks_per_height.y / (style.scale.x * -style.scale.y));
}
