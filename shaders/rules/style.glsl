// The numbers of one scene, for the rules that follow. Its members run from the widest to the narrowest, so that
// C++ and GLSL lay it out alike.
struct Style {
  vec4 sun;  // a unit vector: to the right, up, and out of the wall
  vec4 sun_colour;
  vec4 sky_colour;
  vec4 ground;       // of the wall or the lamp, in linear light
  vec4 mean_colour;  // of the particles

  vec2 scale;  // from heights to pixels, whose y is down
  vec2 origin;
  vec2 pool;  // how the sun's light on the wall changes across the stage
  vec2 stage_min;
  vec2 cells_per_height;  // of the light map

  float picture_height;  // pixels
  float mean_radius;
  float drawn_size;
  float shutter;
  float shade_variety;
  float sheen;
  float sun_angle;
  float glints;
  float least_shadowed;  // a radius, in heights
  float gain;
  float contrast;
  float saturation;

  // Switches.
  int sunlit;
  int glowing;
  int lightbox;
  int negative;
  int boids;
  int darts;
  int balls;
  int by_speed;
  int by_palette;
  int own_colours;
};

CONST float kSunShare = 0.66F;  // of the light on a flat, open wall; the rest is the sky's

// Exposure, contrast and saturation.
SHARED vec3 graded(vec3 light, float gain, float contrast, float saturation) {
  if (gain == 1.0F && contrast == 1.0F && saturation == 1.0F) return light;
  float grey = max(dot(light, vec3(0.2126F, 0.7152F, 0.0722F)), 1e-6F);
  float mid_grey = 0.18F;
  return (contrast == 1.0F ? gain : gain * pow(gain * grey / mid_grey, contrast - 1.0F)) *
         max(mix(vec3(grey), light, saturation), 0.0F);
}
