#include "engine/dye_forecast.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "engine/bars.hpp"
#include "pour/edges.hpp"
#include "pour/rules.hpp"
#include "support/wide_vectors.hpp"

namespace sandreel {
namespace {

constexpr double kLongestMove = 0.1;   // seconds: a frame that is shown for longer is held, and then moves
constexpr double kLongestGap = 0.5;    // between steps; a longer one is a seek
constexpr float kDarkestSand = 0.14F;  // over the white of the shot

// Sand would come off a moving edge as an even drizzle. So where the picture changes most, some of what still
// fits goes with it. Rates are for each square height and second.
constexpr float kCrackTries = 2400;
constexpr float kMostCracks = 30;
constexpr float kCrackingChange = 0.045F;
constexpr float kClodRadius = 0.022F;  // heights

/// Each clod is three discs. `change` takes a place.
template <typename Change>
void add_clods(const Change& change, float aspect, float seconds, std::uint64_t key,
               std::vector<glm::vec3>& clods) {
  std::uint64_t draws = 0;
  const auto chance = [&] { return hash_unit(key, draws++); };
  const auto two_chances = [&] {
    const float first = chance();
    return glm::vec2(first, chance());
  };
  int cracks = static_cast<int>(kMostCracks * aspect * seconds + chance());
  for (int tries = round_to_int(kCrackTries * aspect * seconds); tries > 0 && cracks > 0; --tries) {
    const glm::vec2 place = two_chances() * glm::vec2(aspect, 1);
    if (change(place) < kCrackingChange * (1 + chance())) continue;
    --cracks;
    const float radius = kClodRadius * (0.7F + 0.6F * chance());
    for (int part = 0; part < 3; ++part)
      clods.emplace_back(place + 2 * radius * (two_chances() - 0.5F), radius);
  }
}

}  // namespace

void DyeForecast::append(const Frame& frame, float aspect, Horizon& horizon) {
  Entry entry{frame, 1, frame.time, VectorField(flow_grid(aspect))};
  FlowPyramid pyramid;
  if (frame.picture) {
    entry.white = exposure_.observe(*frame.picture, frame.time).value_or(Levels{}).light;
    pyramid = flow_pyramid(*frame.picture, aspect);
  }
  if (!entries_.empty() && !pyramid.empty() && !last_pyramid_.empty()) {
    entry.moving_since = std::max(entries_.back().frame.time, frame.time - kLongestMove);
    if (std::optional<VectorField> flow = flow_between(last_pyramid_, pyramid, aspect)) {
      entry.flow = std::move(*flow);
      add_clods([&](glm::vec2 place) { return change_at(place, last_pyramid_, pyramid, entry.flow, aspect); },
                aspect, to_float(frame.time - entry.moving_since), std::llround(1000 * frame.time),
                horizon.clods);
    } else {
      // Motion that is too fast to follow looks like one cut after another.
      entry.unrelated = true;
      horizon.cut = !entries_.back().unrelated || entry.moving_since > entries_.back().frame.time;
    }
  }
  last_pyramid_ = std::move(pyramid);
  entries_.push_back(std::move(entry));
}

VectorField DyeForecast::moved_between(double from, double to, float aspect) const {
  VectorField moved(flow_grid(aspect));
  const glm::vec2 cells_per_height =
      glm::vec2(moved.size().width, moved.size().height) / glm::vec2(aspect, 1);
  for (const Entry& entry : entries_) {
    const double shared = std::min(to, entry.frame.time) - std::max(from, entry.moving_since);
    if (shared <= 0) continue;
    const auto part = to_float(shared / (entry.frame.time - entry.moving_since));
    const auto follow = [&](int x, int y) {
      const glm::vec2 so_far = moved.at(x, y);
      moved.set(x, y,
                so_far + part * entry.flow.interpolate(glm::vec2(x, y) + 0.5F + so_far * cells_per_height));
    };
    with_wide_vectors([&] { each_cell(moved.size(), follow); });
  }
  return moved;
}

std::shared_ptr<const Dyes> DyeForecast::dyes_of(Entry& entry, const Physics& physics, Size grid,
                                                 glm::vec2 fraying) {
  const float white = physics.auto_threshold && !physics.invert ? entry.white : 1;
  const float threshold = physics.auto_threshold ? kDarkestSand * white
                          : physics.invert       ? 1 - physics.threshold
                                                 : physics.threshold;
  const Recipe recipe{{white, threshold, physics.invert, physics.local_contrast}, grid, fraying};
  if (entry.dyes && entry.recipe == recipe) return entry.dyes;
  const Frame& frame = entry.frame;
  Dyes dyes = frame.colour ? make_dyes(*frame.colour, frame.shape.get(), recipe.rule, grid)
                           : Dyes{ColourPicture({1, 1}), empty_target(grid)};
  clear_bars(frame, dyes.target);
  if (!frame.shape || frame.keyed) fray(kShallowFraying * fraying, frame.time, dyes.target);
  entry.recipe = recipe;
  return entry.dyes = std::make_shared<const Dyes>(std::move(dyes));
}

bool DyeForecast::follows_on(const Frame& shown, double time, bool paused) const {
  if (entries_.empty()) return false;
  const Frame& first = entries_.front().frame;
  if (paused) return entries_.size() == 1 && first.picture == shown.picture;
  const bool remade = first.time == shown.time && first.picture != shown.picture;  // as by another `key`
  return !remade && shown.time >= first.time && time < now_ + kLongestGap;
}

DyeForecast::Step DyeForecast::follow(const StepInput& input, const Stage& stage, Size grid,
                                      glm::vec2 fraying) {
  const Physics& physics = input.params;
  const double start = input.coming.empty() ? input.start_time : input.coming_origin;
  const double end = start + input.end_time - input.start_time;
  Step step;
  Horizon& horizon = step.horizon;
  horizon.afresh = !follows_on(input.from, start, input.start_time == input.end_time);
  if (horizon.afresh) {
    entries_.clear();
    append(input.from, input.aspect, horizon);
    carried_to_ = start;
  }
  horizon.skipped =
      horizon.afresh || input.start_time == input.end_time ? 0 : to_float(std::max(start - now_, 0.0));
  now_ = end;

  const double last_horizon = entries_.back().frame.time;
  const float fall = fall_seconds(physics.pour_speed, physics.gravity, std::max(stage.max.y, 1.F));
  for (const Frame& frame : input.coming.empty() ? std::vector{input.from, input.to} : input.coming) {
    const double last = entries_.back().frame.time;
    if (frame.time > last && last < end + fall + input.seconds) append(frame, input.aspect, horizon);
  }
  const double reached = entries_.back().frame.time;
  const double carried_from = std::exchange(carried_to_, std::min(std::max(end, carried_to_), reached));
  horizon.lead = to_float(std::max(reached - end, 0.0));
  horizon.moved = moved_between(carried_from, carried_to_, input.aspect);
  horizon.onward = moved_between(carried_to_, reached, input.aspect);
  horizon.advance = moved_between(last_horizon, reached, input.aspect);

  while (entries_.size() > 1 && entries_[1].frame.time <= start + kSameTime) entries_.pop_front();
  const auto target_of = [&](Entry& entry) {
    const std::shared_ptr<const Dyes> dyes = dyes_of(entry, physics, grid, fraying);
    return std::shared_ptr<const Target>(dyes, &dyes->target);
  };
  step.from = target_of(entries_.front());
  step.to =
      input.to.picture != input.from.picture && entries_.size() > 1 ? target_of(entries_[1]) : step.from;
  horizon.target = target_of(entries_.back());
  horizon.colours = {entries_.back().dyes, &entries_.back().dyes->colours};
  return step;
}

}  // namespace sandreel
