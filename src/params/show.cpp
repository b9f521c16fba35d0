#include "params/show.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "params/colours.hpp"
#include "params/preset.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr double kNegligible = 1e-9;

/// Whether what the user changes later goes into it. Adding a closing must not make it hold the colours.
bool takes_changes(const Cue& cue) {
  return cue.take == 0 && (cue.transition == Transition::kNone || !cue.values.empty() || !cue.preset.empty());
}

double progress_of(const Keyframe& key, double time) {
  if (key.over == 0) return 1;
  const double part = std::clamp((time - key.at) / key.over, 0.0, 1.0);
  return key.linear ? part : part * part * (3 - 2 * part);
}

/// Where a slider is logarithmic so is the blend, so a zoom is steady.
double blend_number(const ParamSpec& spec, const Keyframe& key, double from, double time) {
  const double to = std::get<double>(key.value);
  const double part = progress_of(key, time);
  return part < 1 && spec.logarithmic && from > 0 && to > 0 ? from * std::pow(to / from, part)
                                                            : std::lerp(from, to, part);
}

std::span<const Keyframe> keys_until(const Cues& cues, const ParamSpec& spec, double time) {
  const std::span<const Keyframe> keys = cues.keys(row_of(spec));
  return {keys.begin(), std::ranges::upper_bound(keys, time + kCueTolerance, {}, &Keyframe::at)};
}

/// A cue that comes during a blend starts from where that has got to.
double number_at(const ParamSpec& spec, std::span<const Keyframe> keys, double uncued, double time) {
  if (keys.back().from) return blend_number(spec, keys.back(), *keys.back().from, time);
  if (progress_of(keys.back(), time) == 1) return std::get<double>(keys.back().value);
  double value = uncued;
  for (std::size_t k = 0; k < keys.size(); ++k)
    value = blend_number(spec, keys[k], value, k + 1 < keys.size() ? keys[k + 1].at : time);
  return value;
}

void add_key(const ParamSpec& spec, const Cue& cue, ParamValue value, std::vector<Keyframe>& keys) {
  Keyframe key{cue.at, cue.over, cue.linear, std::move(value), std::nullopt};
  if (!keys.empty()) {
    const bool settled = progress_of(keys.back(), cue.at) == 1;
    if (keys.back().value == key.value && (settled || !spec.is_number())) return;
    key.uncued_part = keys.back().uncued_part * (1 - progress_of(keys.back(), cue.at));
    if (spec.is_number() && key.uncued_part < kNegligible) key.from = number_at(spec, keys, spec.min, cue.at);
  }
  keys.push_back(std::move(key));
}

/// The gradient and the ground each follow from several parameters, so they blend as wholes.
struct ColourBlend {
  std::array<std::string_view, 4> causes;
  ColourList Look::*result;
  ColourList (*shown)(const Look&);
};

ColourList gradient_shown(const Look& cued) {
  constexpr int kStops = 18;
  Look look = cued;
  look.shade_variety = 1;
  const Shades shades = shades_of(look);
  ColourList stops;
  for (int stop = 0; stop < kStops; ++stop)
    stops.push_back(pack(shades[stop * (kShades - 1) / (kStops - 1)]));
  return stops;
}

ColourList ground_shown(const Look& look) { return {ground_of(look)}; }

void blend_colours(const Params& show, const ColourBlend& blend, double time, Look& look) {
  constexpr int kMostAtOnce = 4;
  struct Stage {
    Look look;
    float progress;
  };
  // From the latest blend back to a look that had settled.
  std::vector<Stage> stages;
  for (double until = time; stages.empty() || stages.back().progress < 1;) {
    Params then;
    static_cast<Look&>(then) = show;
    const Keyframe* last = nullptr;
    for (const ParamSpec& spec : param_table()) {
      const std::span<const Keyframe> keys = keys_until(show.cues, spec, until);
      if (keys.empty() || std::ranges::count(blend.causes, spec.name) == 0) continue;
      set_value(spec, keys.back().value, then);
      if (last == nullptr || keys.back().at > last->at) last = &keys.back();
    }
    const bool easing = last != nullptr && count_of(stages) < kMostAtOnce;
    stages.push_back({then, easing ? to_float(progress_of(*last, until)) : 1});
    if (easing) until = last->at - 1.5 * kCueTolerance;
  }
  if (stages.size() == 1) return;
  ColourList colours = blend.shown(stages.back().look);
  for (auto stage = stages.rbegin() + 1; stage != stages.rend(); ++stage) {
    const ColourList to = blend.shown(stage->look);
    for (std::size_t k = 0; k < to.size(); ++k)
      colours[k] = pack(glm::mix(unpack(colours[k]), unpack(to[k]), stage->progress)) & 0xFFFFFFU;
  }
  look.*blend.result = std::move(colours);
}

}  // namespace

bool is_in_cued_preset(const ParamSpec& spec) {
  return std::string_view(spec.group.name) != "Camera" && std::string_view(spec.name) != "opening";
}

bool sets(const Cue& cue, const ParamSpec& spec) {
  return cue.values.contains(row_of(spec)) || (!cue.preset.empty() && is_in_cued_preset(spec));
}

double cue_time(double seconds) { return std::floor(std::max(seconds, 0.0) * 1000) / 1000; }

Cues::Cues(std::vector<Cue> cues) {
  assert(param_table().size() <= muted_.rows.size());
  if (cues.empty()) return;
  std::ranges::stable_sort(cues, {}, &Cue::at);
  std::vector<int> placed;
  std::vector<std::vector<Keyframe>> keys(param_table().size());
  for (Cue& cue : cues) {
    assert(cue.at >= 0 && cue.over >= 0);
    if (takes_changes(cue)) placed.push_back(static_cast<int>(&cue - cues.data()));
    add_companions(cue.values);
    for (const auto& [row, value] : cue.values) add_key(param_table()[row], cue, value, keys[row]);
    if (cue.preset.empty()) continue;
    const Params& preset = built_in_preset(cue.preset);
    for (const ParamSpec& spec : param_table()) {
      if (is_in_cued_preset(spec) && !cue.values.contains(row_of(spec)))
        add_key(spec, cue, value_of(spec, preset), keys[row_of(spec)]);
    }
  }
  shared_ = std::make_shared<const Shared>(Shared{std::move(cues), std::move(placed), std::move(keys)});
}

std::optional<int> Cues::placed_before(double time) const {
  if (!shared_) return std::nullopt;
  const auto later = std::ranges::lower_bound(shared_->placed, count_of(between(0, time + kCueTolerance)));
  return later == shared_->placed.begin() ? std::nullopt : std::optional(*std::prev(later));
}

std::span<const Cue> Cues::between(double from, double to) const {
  return {std::ranges::lower_bound(list(), from, {}, &Cue::at),
          std::ranges::lower_bound(list(), std::max(from, to), {}, &Cue::at)};
}

Params settled_at(const Params& show, double time) {
  Params now = show;
  for (const ParamSpec& spec : param_table()) {
    if (const std::span<const Keyframe> keys = keys_until(show.cues, spec, time); !keys.empty())
      set_value(spec, keys.back().value, now);
  }
  return now;
}

Params params_at(const Params& show, double time, const Signals& signals) {
  if (show.plain()) return show;
  Params now = show;
  now.cues = {};
  now.follows = {};
  for (const ParamSpec& spec : param_table()) {
    const std::span<const Keyframe> keys = keys_until(show.cues, spec, time);
    if (!keys.empty())
      set_value(spec, spec.is_number() ? number_at(spec, keys, spec.get(show), time) : keys.back().value,
                now);
  }
  for (const auto& [row, follow] : show.follows) {
    const ParamSpec& spec = param_table()[row];
    spec.set(now, followed_value(spec, follow, spec.get(now), signals));
  }
  blend_colours(show, {{"palette", "colours", "dark_on_light"}, &Look::colours, gradient_shown}, time, now);
  blend_colours(show,
                {{"palette", "background", "dark_on_light", "lighting"}, &Look::background, ground_shown},
                time, now);
  return now;
}

std::pair<double, double> range_in(const Params& show, std::string_view name) {
  const ParamSpec& spec = find_param(name);
  std::pair range(spec.get(show), spec.get(show));
  for (const Keyframe& key : show.cues.keys(row_of(spec)))
    range = {std::min(range.first, std::get<double>(key.value)),
             std::max(range.second, std::get<double>(key.value))};
  const auto found = show.follows.find(row_of(spec));
  if (found == show.follows.end() || std::holds_alternative<Knob>(found->second.from)) return range;
  const Follow& follow = found->second;
  const double lower_end = follow.range[0] < follow.range[1] ? 0 : 1;
  return {value_in_range(spec, follow, range.first, lower_end),
          value_in_range(spec, follow, range.second, 1 - lower_end)};
}

Physics heaviest_physics(const Params& show) {
  Physics physics = show;
  physics.particles = round_to_int(range_in(show, "particles").second);
  return physics;
}

void scale_count(Params& show, double factor) {
  if (factor == 1) return;
  const ParamSpec& spec = find_param("particles");
  const auto scaled = [&](double count) {
    return std::clamp(std::round(count * factor), spec.min, spec.max);
  };
  spec.set(show, scaled(show.particles));
  show.cues = show.cues.edited([&](std::vector<Cue>& cues) {
    for (Cue& cue : cues) {
      if (!cue.preset.empty()) cue.values.emplace(row_of(spec), spec.get(built_in_preset(cue.preset)));
      if (const auto count = cue.values.find(row_of(spec)); count != cue.values.end())
        count->second = scaled(std::get<double>(count->second));
    }
  });
}

void set_preset(Cue& cue, const std::string& name, const Params& preset) {
  cue.preset = std::ranges::count(preset_names(), name) > 0 ? name : kBasePreset;
  std::erase_if(cue.values, [](const auto& entry) { return is_in_cued_preset(param_table()[entry.first]); });
  for (const auto& [row, value] : changes_between(built_in_preset(cue.preset), preset)) {
    if (is_in_cued_preset(param_table()[row])) cue.values[row] = value;
  }
}

const Cue* stroke_at(const Cues& cues, double time) {
  const std::span<const Cue> before = cues.between(0, time);
  const auto last = std::find_if(before.rbegin(), before.rend(), is_stroke);
  return last != before.rend() && last->tool->tool != Tool::kNone ? &*last : nullptr;
}

void set_at(Params& show, double time, const ParamValues& values) {
  const std::span<const Cue> before = show.cues.between(0, time + kCueTolerance);
  std::map<std::ptrdiff_t, ParamValues> for_cues;
  for (const auto& [row, value] : values) {
    const ParamSpec& spec = param_table()[row];
    const auto last = std::find_if(before.rbegin(), before.rend(),
                                   [&](const Cue& cue) { return takes_changes(cue) || sets(cue, spec); });
    if (last == before.rend() || std::string_view(spec.name) == "opening") {
      set_value(spec, value, show);
    } else {
      for_cues[before.rend() - last - 1][row] = value;
    }
  }
  if (for_cues.empty()) return;
  show.cues = show.cues.edited([&](std::vector<Cue>& cues) {
    for (auto& [index, changed] : for_cues) {
      changed.merge(cues[index].values);
      cues[index].values = changed;
    }
  });
}

void set_preset_at(Params& show, double time, const std::string& name, const Params& preset) {
  const std::optional<int> placed = show.cues.placed_before(time);
  if (!placed) {
    for (const ParamSpec& spec : param_table()) {
      if (is_in_cued_preset(spec) || !spec.same(preset, {})) spec.copy(preset, show);
    }
    return;
  }
  show.cues = show.cues.edited([&](std::vector<Cue>& cues) { set_preset(cues[*placed], name, preset); });
}

}  // namespace sandreel
