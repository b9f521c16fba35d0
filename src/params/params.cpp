#include "params/params.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr bool kLog = true;
constexpr std::array kSteppingNames{"fixed", "adaptive"};
constexpr std::array kLawNames{"linear", "hertz"};
constexpr std::array kPopulationNames{"follow", "fixed", "conserved"};
constexpr std::array kPaletteNames{"dune", "ash", "ember", "shore", "frost", "glass"};

const std::array kTable{
    ParamSpec{"stiffness", &Params::stiffness, "Physics", "1/s²",
              "Spring constant of a contact, over a grain's mass.", 1000, 2000000, kLog},
    ParamSpec{"damping", &Params::damping, "Physics", "1/s",
              "Drag of the air, which is also how firmly the wind carries a grain.", 0.5, 3000, kLog},
    ParamSpec{"substeps", &Params::substeps, "Physics", "per 1/30 s",
              "Time steps of the solver. More of them allow stiffer grains.", 1, 200, kLog},

    ParamSpec{"stepping", &Params::stepping, "Time steps", "",
              "Whether substeps are always as many, or more in fast motion and fewer when calm.", 0, 1, false,
              kSteppingNames},
    ParamSpec{"least_substeps", &Params::least_substeps, "Time steps", "per 1/30 s",
              "Adaptive stepping takes no fewer, unless most_substeps is less.", 1, 200, kLog},
    ParamSpec{"most_substeps", &Params::most_substeps, "Time steps", "per 1/30 s",
              "Adaptive stepping takes no more.", 1, 400, kLog},

    ParamSpec{"contact_law", &Params::contact_law, "Contacts", "",
              "A linear spring, or Hertz-Mindlin's, which stiffens as grains are pressed.", 0, 1, false,
              kLawNames},
    ParamSpec{"contact_damping", &Params::contact_damping, "Contacts", "",
              "Dashpot of a contact, as a share of critical damping. Less is bouncier.", 0.05, 1},
    ParamSpec{"friction", &Params::friction, "Contacts", "",
              "Coulomb's coefficient of sliding friction, which also sets grains spinning.", 0, 1.5},
    ParamSpec{"rolling_friction", &Params::rolling_friction, "Contacts", "",
              "Resistance to rolling, as of angular grains. It needs some friction to bite.", 0, 1},
    ParamSpec{"cohesion", &Params::cohesion, "Contacts", "heights/s²",
              "Pull between two grains that touch, as of wet sand.", 0, 500},

    ParamSpec{"gravity", &Params::gravity, "Forces", "heights/s²", "Downward acceleration.", 0, 50},
    ParamSpec{"boundary", &Params::boundary, "Forces", "1/s²",
              "Push towards the silhouette, for each unit of distance outside it.", 0, 100000, kLog},
    ParamSpec{"boundary_reach", &Params::boundary_reach, "Forces", "heights",
              "Distance outside the silhouette at which that push stops growing.", 0.001, 0.2, kLog},

    ParamSpec{"particles", &Params::particles, "Grains", "",
              "Grains in an all-white picture; in every picture, unless the population follows.", 100,
              2000000, kLog},
    ParamSpec{"population", &Params::population, "Grains", "",
              "What follows the white area: the number of grains, nothing, or their size.", 0, 2, false,
              kPopulationNames},
    ParamSpec{"packing", &Params::packing, "Grains", "",
              "Share of the picture that so many grains cover, which sets their size.", 0.05, 0.85},
    ParamSpec{"size_spread", &Params::size_spread, "Grains", "",
              "How far a grain's radius may differ from the mean, as a share of it.", 0, 0.5},
    ParamSpec{"swell_time", &Params::swell_time, "Grains", "s",
              "Time that a new grain takes to reach its size.", 0.01, 1, kLog},
    ParamSpec{"fade_time", &Params::fade_time, "Grains", "s",
              "Time for which a surplus grain falls and fades.", 0.01, 3, kLog},
    ParamSpec{"dust_size", &Params::dust_size, "Grains", "",
              "Share of its radius that a surplus grain shrinks to.", 0.1, 1},
    ParamSpec{"dust_drag", &Params::dust_drag, "Grains", "1/s",
              "Drag of the air on a surplus grain. More lets it drift down.", 0.1, 100, kLog},

    ParamSpec{"wind", &Params::wind, "Wind", "",
              "Air that carries sand from where there is too much to where there is too little."},
    ParamSpec{"wind_response", &Params::wind_response, "Wind", "s",
              "Time in which the wind aims to deliver the sand. Longer is dreamier.", 0.002, 1, kLog},
    ParamSpec{"wind_speed", &Params::wind_speed, "Wind", "heights/s", "Top speed of the wind.", 0.1, 20,
              kLog},
    ParamSpec{"wind_updates", &Params::wind_updates, "Wind", "per 1/30 s",
              "How often the wind, the boundary force and the population are worked out.", 1, 16},
    ParamSpec{"wind_leak", &Params::wind_leak, "Wind", "",
              "How freely air flows through empty space, over how it does through sand. Less hurries strays.",
              0.005, 1, kLog},
    ParamSpec{"lookahead", &Params::lookahead, "Wind", "s",
              "How far ahead the forces aim, up to the next frame, so that the sand arrives on time.", 0,
              0.04},

    ParamSpec{"threshold", &Params::threshold, "Picture", "",
              "Brightness from which a pixel counts as white.", 0.01, 0.99},
    ParamSpec{"invert", &Params::invert, "Picture", "", "Fill the dark parts of the picture instead."},

    ParamSpec{"palette", &Params::palette, "Look", "", "Colours of the grains and the background.", 0, 5,
              false, kPaletteNames},
    ParamSpec{"shade_variety", &Params::shade_variety, "Look", "", "How much grains differ in shade.", 0, 1},
    ParamSpec{"relief", &Params::relief, "Look", "", "Strength of the light and shadow on each grain.", 0, 1},
    ParamSpec{"drawn_size", &Params::drawn_size, "Look", "",
              "Radius that is drawn, over the radius that collides.", 0.3, 1.6},
    ParamSpec{"shutter", &Params::shutter, "Look", "s", "Exposure time, which draws fast grains as streaks.",
              0, 0.02},
};

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t k = 0; k < to.size(); ++k) {
      const std::size_t replaced = diagonal + (letter == to[k] ? 0 : 1);
      diagonal = costs[k + 1];
      costs[k + 1] = std::min({replaced, costs[k] + 1, diagonal + 1});
    }
  }
  return costs.back();
}

double parse_value(const ParamSpec& spec, std::string_view text) {
  const auto refusal = [&] { return UsageError(fmt::format("must be {}, not '{}'", spec.range(), text)); };
  if (spec.kind() == ParamKind::kSwitch) {
    if (text == "true" || text == "on" || text == "yes" || text == "1") return 1;
    if (text == "false" || text == "off" || text == "no" || text == "0") return 0;
    throw refusal();
  }
  if (spec.kind() == ParamKind::kChoice) {
    const auto choice = std::ranges::find(spec.choices, text);
    if (choice == spec.choices.end()) throw refusal();
    return static_cast<double>(choice - spec.choices.begin());
  }
  const double value = parse_number(text);
  if (value < spec.least || value > spec.most) throw refusal();
  if (spec.kind() == ParamKind::kWhole && value != std::round(value)) throw refusal();
  return value;
}

}  // namespace

ParamKind ParamSpec::kind() const {
  if (std::holds_alternative<float Params::*>(member)) return ParamKind::kReal;
  if (std::holds_alternative<int Params::*>(member)) return ParamKind::kWhole;
  return choices.empty() ? ParamKind::kSwitch : ParamKind::kChoice;
}

double ParamSpec::get(const Params& params) const {
  return std::visit([&](auto field) { return static_cast<double>(params.*field); }, member);
}

void ParamSpec::set(Params& params, double value) const {
  const double legal = std::isnan(value) ? least : std::clamp(value, least, most);
  std::visit(
      [&]<typename Value>(Value Params::*field) {
        if constexpr (std::is_floating_point_v<Value>) {
          params.*field = static_cast<Value>(legal);
        } else {
          params.*field = static_cast<Value>(std::lround(legal));
        }
      },
      member);
}

std::string ParamSpec::format(const Params& params) const {
  const double value = get(params);
  switch (kind()) {
    case ParamKind::kSwitch: return value != 0 ? "true" : "false";
    case ParamKind::kChoice: return fmt::format("\"{}\"", choices[static_cast<std::size_t>(value)]);
    default: return fmt::format("{}", static_cast<float>(value));
  }
}

std::string ParamSpec::range() const {
  switch (kind()) {
    case ParamKind::kSwitch: return "true or false";
    case ParamKind::kChoice: return fmt::format("one of {}", fmt::join(choices, ", "));
    case ParamKind::kWhole: return fmt::format("a whole number from {} to {}", least, most);
    default: return fmt::format("from {} to {}", least, most);
  }
}

std::span<const ParamSpec> param_table() { return kTable; }

const ParamSpec& find_param(std::string_view name) {
  const ParamSpec& nearest = *std::ranges::min_element(
      kTable, {}, [&](const ParamSpec& spec) { return edit_distance(name, spec.name); });
  if (name == nearest.name) return nearest;
  throw UsageError(fmt::format("there is no parameter '{}'; the nearest is '{}'", name, nearest.name));
}

void set_param(Params& params, std::string_view name, std::string_view text) {
  const ParamSpec& spec = find_param(name);
  try {
    spec.set(params, parse_value(spec, trim(text)));
  } catch (const UsageError& problem) {
    throw UsageError(fmt::format("{}: {}", name, problem.what()));
  }
}

}  // namespace sandreel
