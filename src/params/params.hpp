#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "params/cues.hpp"
#include "params/follow.hpp"

namespace sandreel {

/// `substeps` and `wind_updates` count for each 1/30 s of the video, whatever its frame rate.
constexpr double kReferenceSeconds = 1.0 / 30;

enum class SimulationKind { kSand, kBoids };
enum class GuideKind { kWind, kCells };
enum class BoidShape { kDart, kDot };
enum class ContactModel { kLinear, kHertz };
enum class SteppingRule { kFixed, kAdaptive };
enum class PopulationRule { kFollow, kFixed, kConserved, kPour };
enum class Palette { kDune, kAsh, kEmber, kShore, kFrost, kGlass, kDusk, kPlasma };
enum class Rendition { kSilhouette, kTone, kAuto, kDye };
enum class Colouring { kPalette, kSpeed, kPressure, kBirthplace, kPicture };

/// The ground that gets no sand: a green or blue screen if there is one, none, or else a colour, as 0xRRGGBB.
enum class KeyColour { kAuto = -2, kNone = -1, kWhite = 0xFFFFFF };

enum class Opening { kFormed, kPour, kHeap };
enum class Lighting { kFlat, kSun, kGlow, kLightbox };
enum class GrainShape { kMineral, kBall };

// The table in table.cpp gives each parameter's meaning, unit and range. The defaults are the `sand` preset.
// Lengths are in picture heights and times in seconds.

/// The parameters that decide where the particles go.
struct Physics {
  SimulationKind simulation = SimulationKind::kSand;

  float stiffness = 210000;
  float damping = 700;
  int substeps = 20;
  float hold = 1;

  SteppingRule stepping = SteppingRule::kFixed;
  int least_substeps = 14;
  int most_substeps = 60;
  bool safe_steps = true;

  ContactModel contact_law = ContactModel::kLinear;
  float contact_damping = 0.1F;
  float friction = 0;
  float rolling_friction = 0;
  float cohesion = 0;

  float gravity = 6;
  float boundary = 35000;
  float boundary_reach = 0.017F;

  float separation = 0.22F;
  float alignment = 0.13F;
  float flock_cohesion = 0.03F;
  float cruise_speed = 0.15F;
  float turn_rate = 70;

  int flock_steps = 2;
  float top_speed = 10;
  float steering = 600;
  float perception = 2.2F;
  float personal_space = 1.6F;
  float sparse_perception = 1;
  float sparse_space = 1;
  bool spatial_hash = true;

  GuideKind guide = GuideKind::kWind;
  float homing = 20;
  float cell_size = 1.F / 30;
  bool cell_targets = true;
  bool flow_field = true;
  int cell_limit = 5;
  int search_rings = 4;

  int particles = 30000;
  int least_particles = 0;
  PopulationRule population = PopulationRule::kFollow;
  float packing = 0.78F;
  float size_spread = 0.28F;
  float swell_time = 0.06F;
  float fade_time = 0.5F;
  float dust_size = 0.48F;
  float dust_drag = 6;

  float pour_speed = 2.5F;
  float turbulence = 0.1F;
  bool floor = true;
  float dune_height = 0.11F;

  bool wind = true;
  float wind_response = 0.0065F;
  float wind_speed = 14;
  int wind_updates = 4;
  float wind_leak = 0.02F;
  float lookahead = 0.024F;

  Rendition rendition = Rendition::kSilhouette;
  bool auto_threshold = true;
  float threshold = 0.5F;
  float tone_floor = 0;
  float tone_curve = 1;
  float local_contrast = 0;
  float streaks = 0;
  float mark_time = 0;
  bool invert = false;
  KeyColour key = KeyColour::kAuto;
  float beat = 0;
  Opening opening = Opening::kFormed;

  bool pouring_in = false;  ///< No parameter: an opening sets it, and so pours particles of any kind.

  /// Boids are poured only by an opening. At other times their number follows the picture.
  [[nodiscard]] bool pours() const {
    return pouring_in || (simulation == SimulationKind::kSand && population == PopulationRule::kPour);
  }
  /// Whether each grain keeps the colour that it is poured with.
  [[nodiscard]] bool dyes() const {
    return simulation == SimulationKind::kSand && pours() && rendition == Rendition::kDye;
  }
  /// Whether the footage decides between a silhouette and tones. A threshold that is held fixed is always
  /// used.
  [[nodiscard]] bool picks_rendition() const { return rendition == Rendition::kAuto && auto_threshold; }
  [[nodiscard]] bool leaves_grooves() const {
    return rendition == Rendition::kTone && (streaks > 0 || mark_time > 0);
  }
  bool operator==(const Physics&) const = default;
};

/// The parameters that decide only how the particles are drawn.
struct Look {
  Palette palette = Palette::kDune;
  ColourList colours;
  ColourList background;  ///< One at most.
  Colouring colouring = Colouring::kPalette;
  bool dark_on_light = false;
  float shade_variety = 0.8F;
  float relief = 0.5F;
  float drawn_size = 1.2F;
  float shutter = 0.004F;
  BoidShape boid_shape = BoidShape::kDart;
  float sheen = 0.7F;
  float trail = 0;
  bool overlay = false;

  Lighting lighting = Lighting::kFlat;
  float sun_angle = 130;
  float sun_height = 35;
  float warmth = 0.5F;
  bool fines = false;
  GrainShape grain_shape = GrainShape::kMineral;
  float glints = 0.5F;
  float bloom = 0.02F;
  float exposure = 0;
  float contrast = 1;
  float saturation = 1;

  float zoom = 1;
  float pan_x = 0;
  float pan_y = 0;

  bool operator==(const Look&) const = default;
};

/// Everything that can be tuned: what a preset holds.
struct Params : Physics, Look {
  Cues cues;  ///< How the others change as the video goes on. params/show.hpp applies them.
  Follows follows;

  /// Whether it holds only values, which `--set` can give.
  [[nodiscard]] bool plain() const { return cues.empty() && follows.empty(); }
  bool operator==(const Params&) const = default;
};

enum class ParamKind { kFloat, kInteger, kBool, kChoice, kColours, kKey };

/// What a parameter acts on.
enum class Scope {
  kAll,
  kSand,
  kAdaptiveSand,
  kPour,
  kFading,
  kFadingSand,
  kBoids,
  kWithWind,
  kBoidsInWind,
  kBoidsInCells,
  kThreshold,
  kTones,
  kTonesOrDye,
  kGrooves,
  kSun,
  kFines,
  kBloom
};

/// The heading that a parameter stands under, and when it has any effect.
struct ParamGroup {
  const char* name;
  Scope scope = Scope::kAll;

  [[nodiscard]] bool applies(const Params& params) const;
};

/// One row of the table that feeds the panel, `--set`, preset files and the reference page.
struct ParamSpec {
  using Member =
      std::variant<float Params::*, int Params::*, bool Params::*, SimulationKind Params::*,
                   GuideKind Params::*, BoidShape Params::*, ContactModel Params::*, SteppingRule Params::*,
                   PopulationRule Params::*, Palette Params::*, Rendition Params::*, Colouring Params::*,
                   Lighting Params::*, GrainShape Params::*, Opening Params::*, ColourList Params::*,
                   KeyColour Params::*>;

  const char* name;
  Member member;
  ParamGroup group;
  const char* unit;
  const char* help;
  double min = 0;
  double max = 1;                          ///< For colours, how many there may be.
  bool logarithmic = false;                ///< How a slider spaces the range.
  std::span<const char* const> choices{};  ///< The names of an enumeration's values.

  [[nodiscard]] ParamKind kind() const;
  /// Only a number blends in a cue, has a slider, and can follow.
  [[nodiscard]] bool is_number() const {
    return kind() == ParamKind::kFloat || kind() == ParamKind::kInteger;
  }

  /// Switches read as 0 or 1, and choices and keys as their number. Neither this nor `set` is for colours.
  [[nodiscard]] double get(const Params& params) const;

  /// Stores the nearest legal value.
  void set(Params& params, double value) const;

  /// What `get` gives after that.
  [[nodiscard]] double nearest(double value) const;

  [[nodiscard]] bool same(const Params& one, const Params& other) const;
  void copy(const Params& from, Params& to) const;

  /// The value as it is written in a preset file.
  [[nodiscard]] std::string format(const Params& params) const;
  [[nodiscard]] std::string format(const ParamValue& any) const;

  /// The legal values in words, such as "1 to 200".
  [[nodiscard]] std::string range() const;
};

std::span<const ParamSpec> param_table();

/// Throws UsageError, naming the nearest parameter, if there is none of this name.
const ParamSpec& find_param(std::string_view name);

int row_of(const ParamSpec& spec);
inline int row_named(std::string_view name) { return row_of(find_param(name)); }
ParamValue value_of(const ParamSpec& spec, const Params& params);
void set_value(const ParamSpec& spec, const ParamValue& value, Params& params);

/// Reads typed text. Throws UsageError.
ParamValue parse_value(const ParamSpec& spec, std::string_view text);

/// Setting `threshold` also turns `auto_threshold` off, and `palette` clears `colours`.
struct Companion {
  int leader;  ///< Both are rows of the table.
  int row;
  ParamValue value;
};
std::span<const Companion> companions();

/// Those that the values do not hold yet.
void add_companions(ParamValues& values);

/// Sets them, and their companions.
void set_values(ParamValues values, Params& params);

/// What `set_values` needs to turn the uncued parameters of one into those of the other.
ParamValues changes_between(const Params& from, const Params& to);

/// Sets a parameter, and any companion, from typed text. Throws UsageError.
void set_param(Params& params, std::string_view name, std::string_view text);

}  // namespace sandreel
