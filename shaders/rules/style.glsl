CONST int kShadowSteps = 20;

struct Grade {
  float gain;
  float contrast;
  float saturation;
};

// The numbers of one scene, for the rules that follow. Its members run from the widest to the narrowest, so that
// C++ and GLSL lay it out alike.
struct Style {
  vec4 shades[256];  // the palette: in linear light, or for a flat look graded sRGB, inverted if it is `negative`
  vec4 turns[32];    // unit vectors in no order, which are the same on every machine
  vec4 shadow_steps[kShadowSteps];  // from a cell to those that may shade it: whole cells, and then 1 over the heights
  vec4 sun;  // a unit vector: to the right, up, and out of the wall
  vec4 sun_colour;
  vec4 sky_colour;
  vec4 ground;       // of the wall or the lamp, in linear light
  vec4 mean_colour;  // of the particles
  vec4 disc_light;   // on flat shapes, as `shade_flat` takes it

  Material material;

  vec2 scale;  // from heights to pixels, whose y is down
  vec2 origin;
  vec2 pool;  // how the sun's light on the wall changes across the stage
  vec2 stage_min;
  vec2 cells;  // of the light map
  vec2 cells_per_height;

  Grade grade;
  float progress;
  float picture_height;  // pixels
  float mean_radius;
  float drawn_size;
  float shutter;
  float shade_variety;
  float fine_contrast;
  float parcel_opacity;
  float gap_light;  // between packed grains or fines, over theirs
  float roughness;  // of the wall
  float sheen;
  float sun_angle;
  float glints;
  float least_shadowed;  // a radius, in heights
  float relief;
  float lump_height;
  float bloom;
  float dimming;  // of the particles, under an overlay

  // Switches.
  int lit;
  int sunlit;
  int glowing;
  int lightbox;
  int negative;  // flat pixels are inverted at the end, so that the darkest wins
  int boids;
  int darts;
  int balls;
  int fines;
  int tones;  // sunlit or glowing sand lies as thickly as the picture is bright
  int by_speed;
  int by_palette;
  int own_colours;
  int dyed;
  int closing;
};

CONST int kCellBlock = 4;  // each side of a light map has a multiple of this many cells
CONST int kColourBlock = 2;  // cells, each way, that share the colour of their gaps
CONST int kTrailPieces = 3;
CONST float kHalfTurn = 3.14159265F;
CONST float kSunShare = 0.66F;  // of the light on a flat, open wall; the rest is the sky's
CONST float kNeutralAbsorption = 0.6F;

// A body of sand at one place, or the wall beside it.
struct Surface {
  vec2 uphill;  // about 1 long on a flank, and shorter across a crest
  vec2 bump;    // the slope of its lumps
  float steepness;
  float sun;  // the parts of these two lights that reach it
  float sky;
  float cover;
};

// The light that reaches a particle.
struct Illumination {
  vec3 light;
  float sun;  // over that on a flat, open wall
  float opacity;
  float cover;  // of the sand that it lies among
};

SHARED float brightest(vec3 colour) { return max(max(colour.r, colour.g), colour.b); }
SHARED vec3 inverted_if(bool negative, vec3 colour) { return negative ? 1.0F - colour : colour; }
SHARED bool is_neutral(Grade grade) { return grade.gain == 1.0F && grade.contrast == 1.0F && grade.saturation == 1.0F; }

SHARED vec3 graded(vec3 light, Grade grade) {
  if (is_neutral(grade)) return light;
  float grey = max(dot(light, vec3(0.2126F, 0.7152F, 0.0722F)), 1e-6F);
  float mid_grey = 0.18F;
  return (grade.contrast == 1.0F ? grade.gain : grade.gain * pow(grade.gain * grey / mid_grey, grade.contrast - 1.0F)) *
         max(mix(vec3(grey), light, grade.saturation), 0.0F);
}

// For an sRGB colour, which keeps its hue where it would be brighter than can be shown.
SHARED vec3 graded_colour(vec3 colour, Grade grade) {
  if (is_neutral(grade)) return colour;
  vec3 light = graded(to_linear(colour), grade);
  return to_srgb(light / max(brightest(light), 1.0F));
}

// How a lightbox's sand of this colour takes away each channel of the light.
SHARED vec3 absorption_of(vec3 colour, Grade grade) {
  vec3 tint = -log(max(colour, 0.02F));
  return grade.contrast * max(kNeutralAbsorption + 0.6F * mix(vec3(tint.y), tint, grade.saturation), 0.0F);
}
