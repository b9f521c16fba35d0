#include <array>

#include "params/params.hpp"

namespace sandreel {
namespace {

constexpr bool kLog = true;
constexpr std::array kSimulationNames{"sand", "boids"};
constexpr std::array kGuideNames{"wind", "cells"};
constexpr std::array kShapeNames{"dart", "dot"};
constexpr std::array kSteppingNames{"fixed", "adaptive"};
constexpr std::array kLawNames{"linear", "hertz"};
constexpr std::array kPopulationNames{"follow", "fixed", "conserved", "pour"};
constexpr std::array kPaletteNames{"dune", "ash", "ember", "shore", "frost", "glass", "dusk", "plasma"};
constexpr std::array kRenditionNames{"silhouette", "tone", "auto", "dye"};
constexpr std::array kColouringNames{"palette", "speed", "pressure", "birthplace", "picture"};

constexpr std::array kOpeningNames{"formed", "pour", "heap"};
constexpr std::array kLightingNames{"flat", "sun", "glow", "lightbox"};
constexpr std::array kGrainNames{"mineral", "ball"};

constexpr ParamGroup kChoice{"Simulation"};
constexpr ParamGroup kPhysics{"Physics", Scope::kSand};
constexpr ParamGroup kTimeSteps{"Time steps", Scope::kSand};
constexpr ParamGroup kContacts{"Contacts", Scope::kSand};
constexpr ParamGroup kFlock{"Flock", Scope::kBoids};
constexpr ParamGroup kFlight{"Flight", Scope::kBoids};
constexpr ParamGroup kGuide{"Guide", Scope::kBoids};
constexpr ParamGroup kForces{"Forces", Scope::kSand};
constexpr ParamGroup kParticles{"Particles"};
constexpr ParamGroup kPour{"Pour", Scope::kPour};
constexpr ParamGroup kWind{"Wind", Scope::kWithWind};
constexpr ParamGroup kPicture{"Picture"};
constexpr ParamGroup kLook{"Look"};
constexpr ParamGroup kLight{"Light"};
constexpr ParamGroup kCamera{"Camera"};

constexpr ParamGroup only(ParamGroup group, Scope scope) { return {group.name, scope}; }

const std::array kTable{
    ParamSpec{"simulation", &Params::simulation, kChoice, "",
              "Whether the particles collide as sand or fly as a flock.", 0, 1, false, kSimulationNames},

    ParamSpec{"stiffness", &Params::stiffness, kPhysics, "1/s²",
              "Spring constant of a contact, over a grain's mass.", 1000, 2000000, kLog},
    ParamSpec{"damping", &Params::damping, kPhysics, "1/s",
              "Drag of the air, which is also how firmly the wind carries a grain.", 0.5, 3000, kLog},
    ParamSpec{"substeps", &Params::substeps, kPhysics, "per 1/30 s",
              "Time steps of the solver. More of them allow stiffer grains.", 1, 200, kLog},
    ParamSpec{"hold", &Params::hold, kPhysics, "",
              "How firmly the picture holds its sand. Less lets it sag and crumble, and at 0 all falls.", 0,
              1},

    ParamSpec{"stepping", &Params::stepping, kTimeSteps, "",
              "Whether substeps are always as many, or more in fast motion and fewer when calm.", 0, 1, false,
              kSteppingNames},
    ParamSpec{"least_substeps", &Params::least_substeps, only(kTimeSteps, Scope::kAdaptiveSand), "per 1/30 s",
              "The minimum for adaptive stepping, unless most_substeps is lower.", 1, 200, kLog},
    ParamSpec{"most_substeps", &Params::most_substeps, only(kTimeSteps, Scope::kAdaptiveSand), "per 1/30 s",
              "The maximum for adaptive stepping.", 1, 400, kLog},
    ParamSpec{"safe_steps", &Params::safe_steps, kTimeSteps, "",
              "Hold stiffness and boundary to what the substeps can bear. Off, too few make the sand boil."},

    ParamSpec{"contact_law", &Params::contact_law, kContacts, "",
              "A linear spring, or Hertz-Mindlin's, which stiffens as grains are pressed.", 0, 1, false,
              kLawNames},
    ParamSpec{"contact_damping", &Params::contact_damping, kContacts, "",
              "Dashpot of a contact, as a fraction of critical damping. Less is bouncier.", 0.05, 1},
    ParamSpec{"friction", &Params::friction, kContacts, "",
              "Coulomb's coefficient of sliding friction, which also sets grains spinning.", 0, 1.5},
    ParamSpec{"rolling_friction", &Params::rolling_friction, kContacts, "",
              "Resistance to rolling, as of angular grains. It has no effect without friction.", 0, 1},
    ParamSpec{"cohesion", &Params::cohesion, kContacts, "heights/s²",
              "Pull between two grains that touch, as of wet sand.", 0, 500},

    ParamSpec{"separation", &Params::separation, kFlock, "heights/s",
              "How fast a boid backs away from those that are too near.", 0, 2},
    ParamSpec{"alignment", &Params::alignment, kFlock, "heights/s",
              "How strongly a boid follows its neighbours' heading.", 0, 2},
    ParamSpec{"flock_cohesion", &Params::flock_cohesion, kFlock, "heights/s",
              "How fast a boid moves towards the middle of its neighbours.", 0, 2},
    ParamSpec{"cruise_speed", &Params::cruise_speed, kFlock, "heights/s", "A boid never flies slower.", 0, 1},
    ParamSpec{"turn_rate", &Params::turn_rate, kFlock, "rad/s", "A boid never turns faster.", 1, 400, kLog},

    ParamSpec{"flock_steps", &Params::flock_steps, kFlight, "per 1/30 s", "Time steps of the flock.", 1, 16},
    ParamSpec{"top_speed", &Params::top_speed, kFlight, "heights/s", "A boid never flies faster.", 0.05, 25,
              kLog},
    ParamSpec{"steering", &Params::steering, kFlight, "heights/s²", "A boid never accelerates harder.", 0.1,
              2000, kLog},
    ParamSpec{"perception", &Params::perception, kFlight, "spacings",
              "How far a boid sees. A spacing is the boids' distance in an all-white picture.", 0.2, 3},
    ParamSpec{"personal_space", &Params::personal_space, kFlight, "spacings",
              "How near a boid lets others come.", 0.1, 3},
    ParamSpec{"sparse_perception", &Params::sparse_perception, kFlight, "",
              "Fraction of the perception that is left when the flock is smallest.", 0.1, 1},
    ParamSpec{"sparse_space", &Params::sparse_space, kFlight, "",
              "Fraction of the personal space that is left then.", 0.1, 1},
    ParamSpec{"spatial_hash", &Params::spatial_hash, kFlight, "",
              "Find neighbours by cell. Without it, a flock of up to 10,000 tries every pair."},

    ParamSpec{"guide", &Params::guide, kGuide, "",
              "What leads boids into the picture: the wind, or the published method's cells.", 0, 1, false,
              kGuideNames},
    ParamSpec{"homing", &Params::homing, only(kGuide, Scope::kBoidsInWind), "1/s",
              "Speed that the wind adds towards the silhouette, for each unit of distance outside it.", 0,
              120},
    ParamSpec{"cell_size", &Params::cell_size, kGuide, "heights",
              "Side of the cells that the picture is cut into.", 0.01, 0.2, kLog},
    ParamSpec{"cell_targets", &Params::cell_targets, only(kGuide, Scope::kBoidsInCells), "",
              "Head for the centre of a lit cell's white pixels, and not at its middle."},
    ParamSpec{"flow_field", &Params::flow_field, only(kGuide, Scope::kBoidsInCells), "",
              "Give each dark cell the direction to the nearest lit one."},
    ParamSpec{"cell_limit", &Params::cell_limit, only(kGuide, Scope::kBoidsInCells), "",
              "Boids in a cell with more than this look for room.", 1, 100, kLog},
    ParamSpec{"search_rings", &Params::search_rings, only(kGuide, Scope::kBoidsInCells), "",
              "How many rings of cells around it they search.", 0, 8},
    ParamSpec{"overlay", &Params::overlay, kGuide, "",
              "Show each cell's count of boids, and the direction that it gives them."},

    ParamSpec{"gravity", &Params::gravity, kForces, "heights/s²", "Downward acceleration.", 0, 50},
    ParamSpec{"boundary", &Params::boundary, kForces, "1/s²",
              "Push towards the silhouette, for each unit of distance outside it.", 0, 100000, kLog},
    ParamSpec{"boundary_reach", &Params::boundary_reach, only(kForces, Scope::kWithWind), "heights",
              "Distance outside the silhouette at which that push stops growing.", 0.001, 0.2, kLog},

    ParamSpec{"particles", &Params::particles, kParticles, "",
              "Grains in an all-white picture; in every picture, unless the population follows.", 100,
              16000000, kLog},
    ParamSpec{"least_particles", &Params::least_particles, only(kParticles, Scope::kFading), "",
              "Particles in an all-black picture, if the population follows.", 0, 20000},
    ParamSpec{
        "population", &Params::population, kParticles, "",
        "What follows the white area: the number of grains, nothing, their size, or sand that is poured.", 0,
        3, false, kPopulationNames},
    ParamSpec{"packing", &Params::packing, kParticles, "",
              "Fraction of the picture that so many grains cover, which sets their size.", 0.01, 0.85},
    ParamSpec{"size_spread", &Params::size_spread, kParticles, "",
              "How far a grain's radius may differ from the mean, as a fraction of it.", 0, 0.5},
    ParamSpec{"swell_time", &Params::swell_time, kParticles, "s",
              "Time that a new grain takes to reach its size.", 0.01, 1, kLog},
    ParamSpec{"fade_time", &Params::fade_time, only(kParticles, Scope::kFading), "s",
              "Time for which a surplus grain falls and fades.", 0.01, 3, kLog},
    ParamSpec{"dust_size", &Params::dust_size, only(kParticles, Scope::kFading), "",
              "Fraction of its radius that a surplus grain shrinks to.", 0.1, 1},
    ParamSpec{"dust_drag", &Params::dust_drag, only(kParticles, Scope::kFadingSand), "1/s",
              "Drag of the air on a surplus grain. More lets it drift down.", 0.1, 100, kLog},

    ParamSpec{"pour_speed", &Params::pour_speed, kPour, "heights/s",
              "Speed at which sand enters the top of the frame.", 0.3, 3.5},
    ParamSpec{"turbulence", &Params::turbulence, kPour, "heights/s",
              "Speed of the gusts that blow falling sand sideways.", 0, 2},
    ParamSpec{"floor", &Params::floor, kPour, "",
              "Whether falling sand heaps up at the bottom of the frame."},
    ParamSpec{"dune_height", &Params::dune_height, kPour, "heights",
              "The usual height of the dunes' peaks. They grow higher while the picture is empty.", 0.02,
              0.4},

    ParamSpec{"wind", &Params::wind, kWind, "",
              "Air that carries sand from where there is too much to where there is too little."},
    ParamSpec{"wind_response", &Params::wind_response, kWind, "s",
              "Time that the wind takes to move the sand into place. Longer is softer.", 0.002, 1, kLog},
    ParamSpec{"wind_speed", &Params::wind_speed, kWind, "heights/s", "Top speed of the wind.", 0.1, 20, kLog},
    ParamSpec{"wind_updates", &Params::wind_updates, only(kWind, Scope::kSand), "per 1/30 s",
              "How often the wind, the boundary force and the population are updated.", 1, 16},
    ParamSpec{"wind_leak", &Params::wind_leak, kWind, "",
              "How freely air flows through empty space, compared with sand. Less moves stray grains faster.",
              0.005, 1, kLog},

    ParamSpec{"rendition", &Params::rendition, kPicture, "",
              "Fill the picture's white; follow its brightness; either, by the footage; or pour its colours.",
              0, 3, false, kRenditionNames},
    ParamSpec{"threshold", &Params::threshold, only(kPicture, Scope::kThreshold), "",
              "Brightness from which a pixel counts as white. Setting it turns auto_threshold off.", 0.01,
              0.99},
    ParamSpec{"auto_threshold", &Params::auto_threshold, kPicture, "",
              "Fit the threshold, or the range of tones, to the footage. Silhouette films keep theirs."},
    ParamSpec{"tone_floor", &Params::tone_floor, only(kPicture, Scope::kTones), "",
              "Density in black, over that in white.", 0, 1},
    ParamSpec{"tone_curve", &Params::tone_curve, only(kPicture, Scope::kTones), "",
              "Power to which a tone is raised to give its density.", 0.3, 3, kLog},
    ParamSpec{"local_contrast", &Params::local_contrast, only(kPicture, Scope::kTonesOrDye), "",
              "How much a tone is set off from those around it. A dull picture gets most.", 0, 2},
    ParamSpec{"streaks", &Params::streaks, only(kPicture, Scope::kGrooves), "",
              "Depth of the furrows and ridges that motion leaves in the sand.", 0, 1},
    ParamSpec{"mark_time", &Params::mark_time, only(kPicture, Scope::kGrooves), "s",
              "Time for which the mouse's marks last. Above 0, it draws as a finger does.", 0, 30, kLog},
    ParamSpec{"lookahead", &Params::lookahead, kPicture, "s",
              "How far ahead in the video the target is taken, so that the particles arrive on time.", 0,
              0.5},
    ParamSpec{"invert", &Params::invert, kPicture, "", "Fill the dark parts of the picture instead."},
    ParamSpec{"key", &Params::key, kPicture, "",
              "The colour of a ground that gets no sand. Auto finds a green or blue screen.",
              static_cast<double>(KeyColour::kAuto), static_cast<double>(KeyColour::kWhite)},
    ParamSpec{"beat", &Params::beat, kPicture, "heights/s",
              "How hard each beat of the sound shakes particles loose.", 0, 5},
    ParamSpec{"opening", &Params::opening, kPicture, "",
              "Whether the first picture is there at once, is poured in, or rises from a heap.", 0, 2, false,
              kOpeningNames},

    ParamSpec{"palette", &Params::palette, kLook, "",
              "Colours of the grains and the background. Setting it clears colours.", 0, 7, false,
              kPaletteNames},
    ParamSpec{"colours", &Params::colours, kLook, "",
              "Your own gradient, from the darkest grains to the palest. It replaces the palette's.", 0, 256},
    ParamSpec{"background", &Params::background, kLook, "",
              "Your own colour for the wall, the paper or the lamp.", 0, 1},
    ParamSpec{"colouring", &Params::colouring, kLook, "",
              "What picks a grain's place in the palette; or the picture gives it a colour.", 0, 4, false,
              kColouringNames},
    ParamSpec{"dark_on_light", &Params::dark_on_light, kLook, "", "Draw in ink on paper."},
    ParamSpec{"shade_variety", &Params::shade_variety, kLook, "", "How much grains differ in shade.", 0, 1},
    ParamSpec{"relief", &Params::relief, kLook, "",
              "Strength of the light and shadow on each grain. 0 is flat.", 0, 1},
    ParamSpec{"drawn_size", &Params::drawn_size, kLook, "",
              "Radius that is drawn, over the radius that collides.", 0.3, 1.6},
    ParamSpec{"shutter", &Params::shutter, kLook, "s", "Exposure time, which draws fast grains as streaks.",
              0, 0.02},
    ParamSpec{"boid_shape", &Params::boid_shape, only(kLook, Scope::kBoids), "", "How a boid is drawn.", 0, 1,
              false, kShapeNames},
    ParamSpec{"sheen", &Params::sheen, only(kLook, Scope::kBoids), "",
              "How much a boid's shade follows its heading, as wings catch the light.", 0, 1},
    ParamSpec{"trail", &Params::trail, kLook, "s", "Length of the trail behind a particle.", 0, 0.5},

    ParamSpec{
        "lighting", &Params::lighting, kLight, "",
        "Plain discs; sunlight with relief and shadow; particles that shine; or dark sand on lit glass.", 0,
        3, false, kLightingNames},
    ParamSpec{"sun_angle", &Params::sun_angle, only(kLight, Scope::kSun), "degrees",
              "Where the light comes from: 0 is the right, 90 above and 180 the left.", 0, 360},
    ParamSpec{"sun_height", &Params::sun_height, only(kLight, Scope::kSun), "degrees",
              "Its angle to the wall. A low sun gives deep relief and long shadows.", 10, 90},
    ParamSpec{"warmth", &Params::warmth, only(kLight, Scope::kSun), "",
              "Colour of the sun, from blue through white at 0 to orange. The shade has the opposite.", -1,
              1},
    ParamSpec{"fines", &Params::fines, only(kLight, Scope::kFines), "",
              "Draw each grain as a parcel of fine sand. Off, the simulated grains are shown."},
    ParamSpec{"grain_shape", &Params::grain_shape, only(kLight, Scope::kSun), "",
              "Chips with facets; or glossy balls, which have no fines.", 0, 1, false, kGrainNames},
    ParamSpec{"glints", &Params::glints, only(kLight, Scope::kSun), "",
              "How many grains can flash in the sun; at 1, one in fifty.", 0, 1},
    ParamSpec{"bloom", &Params::bloom, only(kLight, Scope::kBloom), "",
              "How much light spills around what is bright.", 0, 1},
    ParamSpec{"exposure", &Params::exposure, kLight, "stops", "Each stop doubles the light.", -3, 3},
    ParamSpec{"contrast", &Params::contrast, kLight, "", "How far light and dark lie from mid grey.", 0.3, 3,
              kLog},
    ParamSpec{"saturation", &Params::saturation, kLight, "", "Strength of the colours. 0 is grey.", 0, 2},

    ParamSpec{"zoom", &Params::zoom, kCamera, "", "How much the picture is enlarged.", 1, 64, kLog},
    ParamSpec{"pan_x", &Params::pan_x, kCamera, "heights",
              "How far right of the picture's middle the camera looks. It stops at the edge.", -8, 8},
    ParamSpec{"pan_y", &Params::pan_y, kCamera, "heights", "How far above the middle it looks.", -8, 8},
};

}  // namespace

std::span<const ParamSpec> param_table() { return kTable; }

bool ParamGroup::applies(const Params& params) const {
  const bool boids = params.simulation == SimulationKind::kBoids;
  const bool in_cells = boids && params.guide == GuideKind::kCells;
  const bool tones = params.rendition == Rendition::kTone || params.picks_rendition();
  switch (scope) {
    case Scope::kSand: return !boids;
    case Scope::kAdaptiveSand: return !boids && params.stepping == SteppingRule::kAdaptive;
    case Scope::kPour: return params.pours();
    case Scope::kFading: return !params.pours();
    case Scope::kFadingSand: return !boids && !params.pours();
    case Scope::kBoids: return boids;
    case Scope::kWithWind: return !in_cells;
    case Scope::kBoidsInWind: return boids && !in_cells;
    case Scope::kBoidsInCells: return in_cells;
    case Scope::kThreshold: return params.rendition != Rendition::kTone;
    case Scope::kTones: return tones;
    case Scope::kTonesOrDye: return tones || params.rendition == Rendition::kDye;
    case Scope::kGrooves: return params.rendition == Rendition::kTone;
    case Scope::kSun: return params.lighting == Lighting::kSun;
    case Scope::kFines:
      return !boids && (params.lighting == Lighting::kSun || params.lighting == Lighting::kLightbox);
    case Scope::kBloom: return params.lighting == Lighting::kSun || params.lighting == Lighting::kGlow;
    default: return true;
  }
}

}  // namespace sandreel
