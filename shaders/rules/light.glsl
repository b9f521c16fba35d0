// The light that varies smoothly. It needs `style`, and for sunlight `surface_at(body, cells)`, which interpolates
// a body's map, `air_cover_at(cells)`, likewise of the sand in the air, and the `held_area` of the particles.
CONST float kPackedCover = 0.7F;  // of the area

// In heights, or over them.
CONST float kRepose = 0.62F;  // the slope at the usual `relief`
CONST float kHighestCrest = 0.105F;
CONST float kDeepest = 0.25F;  // from an outline: all that lies further in is level
CONST float kFoot = 0.007F;  // how thick the sand is at its outline
CONST float kFlockDepth = 0.035F;  // how far a dense flock stands out from the wall
CONST float kToneDepth = 0.012F;  // the depth that gives the brightest tone its height
CONST float kWidestDune = 0.1F;

CONST float kDyedBevel = 0.022F;  // dyed sand is level this far from its outline: crests would cut facets into a face
CONST float kSprayLost = 0.5F;    // of dyed spray, in front of the picture
CONST float kEmbossing = 7;       // lumps, by which white dyed sand stands out from black

CONST float kAirDepth = 0.035F;  // from falling sand to its shadow
CONST float kDust = 0.3F;
CONST float kSkyHidden = 0.5F;  // from what lies beside thick sand

// Beside a picture that covers this much of the stage, loose sand is in its shade.
CONST float kPlainPicture = 0.012F;
CONST float kCurtainShade = 3.5F;  // how much light the sand in the air takes from itself, where it is packed
CONST float kHeapLight = 0.66F;
CONST float kLoneHeapLight = 0.85F;  // with no picture

CONST float kScattered = 3.6F;   // of a lightbox's absorption, the part that is blurred
CONST float kThinCover = 0.12F;  // grains that lie further apart scatter no light among themselves
CONST float kLampCentre = 1.1F;
CONST float kVignette = 0.22F;

// The cells that a particle covers, where 1 is packed.
SHARED float cover_of(float radius, float opacity) PURE {
  return kHalfTurn / kPackedCover * style.cells_per_height.x * style.cells_per_height.y * radius * radius * opacity;
}

// How much loose sand is dimmed, so that it does not hide the picture.
SHARED float shade_of_picture() PURE { return min(held_area / kPlainPicture, 1.0F); }
SHARED float shade_on_air() PURE { return style.closing != 0 ? 0.0F : shade_of_picture(); }
SHARED float heap_light() PURE { return mix(kLoneHeapLight, kHeapLight, shade_of_picture()); }

// Sand that is let go behind a picture is only a shade. If it was the picture, it keeps its relief as it crumbles.
// On a lightbox all sand is one body.
SHARED bool is_in_held_body(int layer, bool unbroken) PURE {
  return layer == kHeldLayer || style.lightbox != 0 || (unbroken && shade_on_air() < 0.5F);
}

// Dyed sand falls in front of the picture. Its clods are solid, and only they count as cover in the air.
SHARED bool covers_air(bool unbroken) PURE { return style.dyed == 0 || unbroken; }

// The gaps between grains that have their own colours show the mean of those. The heap's hide the picture's.
SHARED vec4 gap_colour_of(int layer, uint colour) PURE {
  return vec4(colour != 0U ? linear_colour(colour) : vec3(style.shades[128]), 1.0F) * (layer == kHeapedLayer ? 1.0F : 0.0625F);
}
SHARED vec3 gap_colour_from(vec4 sum) PURE { return vec3(sum) / (sum.w + 1e-3F); }

// --- The relief ---

// A grain's height over the body that it lies in, in lumps. Dyed sand lies thickest where it is palest.
SHARED float rise_of(int layer, Id id, float lump, uint colour) PURE {
  if (style.dyed == 0 || layer == kHeapedLayer) return rough_lump(id, lump);
  float paleness = float((colour >> 16U & 255U) + 2U * (colour >> 8U & 255U) + (colour & 255U)) / 1020.0F;
  return rough_lump(id, lump) + kEmbossing * paleness;
}

// From the cover at a narrow blur and at a wider one. A small hole is not an outline, or it would be a crater.
SHARED bool is_inside(float cover, float soft_cover) PURE { return cover > 0.4F || soft_cover > 0.72F; }

// `cells` is from a cell's centre to that of the nearest one outside.
SHARED float depth_for(float cells) PURE {
  return cells > 0.0F ? min((cells + 0.5F) / style.cells_per_height.y, style.dyed != 0 ? kDyedBevel : kDeepest) : 0.0F;
}

// Crests would cut facets into a face, so tones are a low relief.
SHARED float depth_of_tone(float soft_cover) PURE { return kToneDepth * soft_cover; }

// Dry sand rises from its outline at its angle of repose, and levels off far inside. `depth` is from that outline.
SHARED float rise_at(float depth) PURE {
  float rise = kRepose / kHighestCrest * depth;
  return rise < 0.6F ? rise : 1.0F - 0.625F * max(1.4F - rise, 0.0F) * max(1.4F - rise, 0.0F);
}
SHARED float steepness_at(float depth) PURE {
  float levelling = clamp(1.25F * (1.4F - kRepose / kHighestCrest * depth), 0.0F, 1.0F);
  return 2.0F * style.relief * kRepose * levelling * min(depth * style.cells_per_height.y, 1.0F);
}
SHARED float lump_of(float lumps, float cover) PURE { return style.lump_height * lumps / (cover + 0.2F); }
SHARED float height_of(float depth, float cover, float lump) PURE {
  if (style.boids != 0) return kFlockDepth * cover;
  return 2.0F * style.relief * (kHighestCrest * rise_at(depth) + kFoot * clamp(2.0F * cover - 0.7F, 0.0F, 1.0F)) + 0.4F * lump * cover;
}

// A crest wanders with the lumps: a cell takes the depth of a point so many cells away.
SHARED vec2 wandering(int body, float depth, float lump) PURE {
  return vec2(1.6F, 0.95F) * style.cells_per_height * (lump * min(depth / 0.045F, body == kHeapBody ? 0.6F : 1.0F));
}

// The heap is seen from the side. From each peak of its skyline a ridge winds down towards the eye, and hides the
// lesser peaks beside it. This is the height that a point of the skyline gives to one `aside` of it.
SHARED float range_under(float skyline, float aside) PURE { return skyline - 0.2F * abs(aside); }

// The skyline is the sum of this up each column.
SHARED float skyline_cover(float soft_cover, float wide_cover) PURE { return mix(soft_cover, wide_cover, 0.6F); }

// The column, between the cells' centres, whose skyline gives the heap its depth at a point.
SHARED float ridge_column(vec2 at, float skyline) PURE {
  float way = 0.3F + 0.65F * sin(24.0F * at.y + 4.0F * at.x) + 0.12F * sin(71.0F * at.y - 7.0F * at.x);
  return clamp((at.x + max(skyline - at.y, 0.0F) * way) * style.cells_per_height.x - 0.5F, 0.0F, style.cells.x - 1.01F);
}
SHARED float depth_in_heap(float skyline, float y) PURE { return max(skyline + 0.015F - y, 0.0F); }

// `horizon` is the steepest slope up to any of the cells at `style.shadow_steps`.
SHARED float sun_past(float horizon) PURE {
  float clear = clamp(0.5F + (style.sun.z - horizon * length(vec2(style.sun))) / 0.16F, 0.0F, 1.0F);
  return clear * clear * (3.0F - 2.0F * clear);
}

// The gradients are for each cell. `wide` is the cover of the held sand and of the heap at the widest blur.
SHARED Surface surface_of(int body, vec2 depth_gradient, vec2 lump_gradient, float depth, float horizon, float cover, vec2 wide) PURE {
  vec2 uphill = depth_gradient * style.cells_per_height;
  if (body == kHeapBody) uphill = vec2(4.5F * uphill.x, -1.0F);
  float behind_heap = body == kHeapBody ? 0.0F : min(1.8F * wide.y, 1.0F);
  float beside_sand = body == kHeapBody ? 0.0F : wide.x * (1.0F - cover);
  float steepness = body == kHeapBody ? 2.8F * style.relief * kRepose : steepness_at(depth);
  bool toned = body == kHeldBody && style.tones != 0;
  if (toned) steepness = 2.0F * style.relief * kRepose * sqrt(dot(uphill, uphill) + 0.01F);
  float level = clamp((depth - 0.17F) / (kDeepest - 0.17F), 0.0F, 1.0F);
  // Avalanches smooth a flank, and the foot of a high one sees less of the sky.
  float hollow = body == kHeapBody ? 0.0F : wide.x * cover * (0.16F - 0.26F * rise_at(depth));
  vec2 bump = lump_gradient * style.cells_per_height * (body == kHeapBody || style.dyed != 0 ? 0.55F : toned ? 0.12F : 0.28F + 0.72F * level * level);
  if (style.dyed != 0) bump *= kRepose / sqrt(kRepose * kRepose + dot(bump, bump));
  Surface surface = {uphill, bump, steepness,
                     sun_past(horizon) * (1.0F - 0.8F * behind_heap), 1.0F - kSkyHidden * max(behind_heap, beside_sand) - hollow, cover};
  return surface;
}

// --- The light on it ---

// Giving `uphill` its length again makes a crest sharper than the map's cells.
SHARED Illumination light_on_sand(Surface surface) PURE {
  vec2 slope = surface.uphill * (surface.steepness / sqrt(dot(surface.uphill, surface.uphill) + 0.01F)) + surface.bump;
  // Sand is rough: it brightens less than a smooth surface as it turns to the sun.
  float facing = max(style.sun.z - dot(slope, vec2(style.sun)), 0.0F);
  float sun = surface.sun * facing * (style.sun.z + 1.1F) / (style.sun.z * (facing + 1.1F * sqrt(1.0F + dot(slope, slope))));
  sun *= max(1.0F - 0.9F * dot(surface.bump, vec2(style.sun)), 0.0F);
  // The shade is lit by the sky above, and by the sunlit sand across from it.
  float shade = max(1.0F - sun, 0.0F);
  float sky = surface.sky * max(1.0F - 0.3F * slope.y - 0.5F * surface.bump.y + 0.7F * shade * dot(surface.bump, vec2(style.sun)), 0.3F);
  float bounce = 0.15F * shade * sky;
  Illumination lit = {sky * vec3(style.sky_colour) + (sun + bounce * vec3(style.mean_colour)) * vec3(style.sun_colour), sun, 1.0F, surface.cover};
  return lit;
}

// Light must grow faster than the cover, for the eye to see the cover as a tone.
SHARED float held_light(float cover) PURE { return style.tones != 0 ? 0.08F + cover * (0.6F + 0.6F * cover) : 1.0F; }

// `place` is on the stage, from -1 to 1.
SHARED float pool_on_sand(vec2 place) PURE { return 1.0F + 0.3F * dot(style.pool, place); }

// Of the sand in the air, between the sun and a place.
SHARED float air_before(vec2 cells) PURE { return air_cover_at(cells + vec2(style.sun) * (kAirDepth * style.cells_per_height.y)); }

// A clod shades its own far side. The rest is spray, which is faint where it would hide the picture.
SHARED Illumination light_on_dyed_air(vec2 cells, float behind, bool unbroken) PURE {
  float exposed = unbroken ? air_cover_at(cells) - air_cover_at(cells + vec2(style.sun) * (0.5F * float(kCellBlock))) : 0.0F;
  float sun = clamp((unbroken ? 1.15F : 1.0F) + 3.0F * exposed, 0.25F, 1.7F);
  Illumination lit = {vec3(style.sky_colour) + sun * vec3(style.sun_colour), sun, unbroken ? 1.0F : 1.0F - kSprayLost * behind, unbroken ? 1.0F : 0.0F};
  return lit;
}

SHARED Illumination sunlight_at(vec2 position, int layer, bool unbroken) PURE {
  vec2 cells = (position - style.stage_min) * style.cells_per_height;
  Surface surface = surface_at(layer == kHeapedLayer ? kHeapBody : kHeldBody, cells);
  if (layer == kHeapedLayer || is_in_held_body(layer, unbroken)) {
    if (style.dyed != 0 && layer == kHeldLayer) surface.sun *= clamp(1.15F - 2.2F * air_before(cells), 0.0F, 1.0F);
    Illumination packed_sand = light_on_sand(surface);
    packed_sand.light *= pool_on_sand(cells * (2.0F / style.cells) - 1.0F) * (layer == kHeapedLayer ? heap_light() : held_light(surface.cover));
    return packed_sand;
  }
  if (style.dyed != 0) return light_on_dyed_air(cells, surface.cover, unbroken);
  // A trickle is bright, and a curtain shades itself. Poured sand is in front of the picture, and the rest behind.
  float air = air_cover_at(cells);
  float dimming = 1.0F / (1.0F + mix(0.6F, kCurtainShade, shade_on_air()) * air);
  float sun = layer == kPouredLayer ? 1.0F : surface.sun;
  if (layer == kPouredLayer) dimming = mix(dimming, 1.0F, surface.cover);
  // Part of the dimming lets the wall show through, or pale sand would turn grey.
  float opacity = style.fines != 0 ? dimming / sqrt(sqrt(dimming)) : sqrt(dimming);
  Illumination loose_sand = {(vec3(style.sky_colour) + sun * vec3(style.sun_colour)) * (dimming / opacity), sun, opacity, 0.0F};
  return loose_sand;
}

SHARED float packed_part(float cover) PURE { return clamp(2.5F * cover - 1.4F, 0.0F, 1.0F); }
// The gaps in thin sand are dusty, or a face would be pocked with them.
SHARED float hidden_by_held(float cover) PURE { return style.tones != 0 ? cover * cover : packed_part(style.dyed != 0 ? cover + 0.3F : cover); }
SHARED float light_on_wall(float sun, float sky) PURE { return kSunShare * sun + (1.0F - kSunShare) * sky; }

// In sunlight: the wall, or the gaps between packed grains; and how much of the wall's roughness shows. `place`
// is on the stage, from -1 to 1, `sand` is the colour of the grains there, and `air` is `air_before` it. It is not yet graded.
SHARED vec4 wall_light(vec2 place, vec3 sand, float air, REF(Surface) held, REF(Surface) heap) PURE {
  vec2 dense = vec2(hidden_by_held(held.cover), packed_part(heap.cover));
  float bare = 1.0F - max(dense.x, dense.y);
  // Dust lies in the plaster beside the sand. Sand in the air shades it.
  float dust = 1.0F - held.sky;
  vec3 light = mix(vec3(style.ground), vec3(style.mean_colour), style.roughness * kDust * dust * dust) *
               ((1.0F + dot(style.pool, place)) * light_on_wall(held.sun / (1.0F + 1.5F * air), held.sky));
  vec3 gaps = sand * (pool_on_sand(place) * style.gap_light);
  light = mix(light, gaps * light_on_sand(held).light * held_light(held.cover), dense.x);
  if (dense.y > 0.0F) light = mix(light, gaps * light_on_sand(heap).light * heap_light(), dense.y);
  return vec4(light, style.roughness * bare * (0.3F + 0.7F * held.sun + 3.0F * dust));
}

// On a lightbox, the parcels of thin sand spread until they meet.
SHARED float spread_cover(float cover, float soft_cover) PURE { return mix(soft_cover, cover, clamp(2.5F * soft_cover - 1.0F, 0.0F, 1.0F)); }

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
  float grain = style.mean_radius * style.scale.y;
  if (sprite.shape == kParcelShape || sprite.shape == kSprayShape) area = kHalfTurn * grain * grain;
  vec2 blocks_per_height = style.cells_per_height / float(kCellBlock);
  return vec3(((sprite.head - style.origin) / style.scale - style.stage_min) * blocks_per_height,
              area * blocks_per_height.x * blocks_per_height.y / (style.scale.x * -style.scale.y));
}
