#include "gpu/force_fields.hpp"

#include <algorithm>
#include <utility>

#include "field/grooves.hpp"
#include "pour/rules.hpp"

namespace sandreel::gpu {
namespace {

Size halved(Size size) { return {(size.width + 1) / 2, (size.height + 1) / 2}; }

}  // namespace

void ForceFields::resize(Size grid) {
  if (std::exchange(grid_, grid) == grid) return;
  int depths = 2;
  for (Size size = halved(grid); std::max(size.width, size.height) > kCoarsestSide; size = halved(size))
    ++depths;
  levels_ = GridLevels(grid, depths);
  grooved_ = false;
  compute_.set({{"box", box_}, {"grid", to_vector(grid)}});
  for (const char* name : {"target", "coming_target"}) compute_.clear(name, cells() * sizeof(glm::vec2));
  compute_.clear("drive", Size{grid.width + 2, grid.height + 2}.area() * sizeof(glm::vec2));
  for (const char* name : {"density", "shortage", "keys"}) compute_.reserve(name, cells() * sizeof(float));
  for (const char* name : {"source", "guess", "pressure"})
    compute_.reserve(name, levels_.all_cells() * sizeof(float));
  compute_.reserve("faces", levels_.all_cells() * sizeof(glm::vec2));
}

void ForceFields::upload(const char* name, const Grid& grid) {
  compute_.upload(name, std::as_bytes(std::span(grid.row(-1) - 1, grid.stride() * (grid.height() + 2))));
}

void ForceFields::begin_step(const SolverStep& step, const Physics& physics) {
  upload("from_cover", step.from.cover);
  upload("from_distance", step.from.distance);
  upload("to_cover", step.to.cover);
  upload("to_distance", step.to.distance);
  compute_.set({{"target_grid", to_vector(step.to.cover.size())}});
  if (!physics.pours()) {
    blend(step, 1);
    compute_.exchange("target", "coming_target");
  }
  if (physics.leaves_grooves()) age_grooves(physics, step.seconds);
  grooved_ = physics.leaves_grooves();
}

void ForceFields::age_grooves(const Physics& physics, float seconds) {
  const Size half = halved(grid_);
  if (!grooved_) {
    compute_.clear("finger", cells() * sizeof(float));
    compute_.clear("combed", half.area() * sizeof(float));
    compute_.clear("pyramid_source", half.area() * sizeof(glm::vec4));
  }
  compute_.run("grooves/fade", cells(),
               {{"kept", Grooves::finger_kept(seconds, physics.mark_time)}, {"streaks", physics.streaks}});
  if (physics.streaks == 0) return;
  GpuPyramid(compute_, half, 3).blurred(2);
  compute_.run("grooves/comb", cells_of(half), {{"seconds", seconds}});
  compute_.clear("pyramid_source", 0);
}

void ForceFields::blend(const SolverStep& step, float fraction) {
  white_fraction_ = mix(step.from.white_fraction, step.to.white_fraction, fraction);
  compute_.run("field/blend", cells(), {{"fraction", fraction}});
}

void ForceFields::run_in(std::string_view kernel, const CellWindow& window, const Stamp& disc) {
  compute_.run(kernel, std::max(window.size.width, 0) * std::max(window.size.height, 0),
               {{"window", glm::ivec4(window.first, to_vector(window.size))},
                {"disc", glm::vec3(disc.centre, disc.radius)},
                {"filling", disc.fills}});
}

void ForceFields::stamp(std::span<const Stamp> stamps) {
  for (const Stamp& stamp : stamps) run_in("field/stamp", cells_under(stamp, box_, grid_), stamp);
}

void ForceFields::apply_grooves(std::span<const Stamp> finger) {
  for (const Stamp& touch : finger)
    run_in("grooves/draw", Grooves::cells_under(touch.centre, touch.radius, box_, grid_), touch);
  compute_.run("grooves/apply", cells());
}

void ForceFields::set_coming(const Target& target, std::span<const Stamp> stamps) {
  upload("to_cover", target.cover);
  upload("to_distance", target.distance);
  compute_.exchange("target", "coming_target");
  compute_.run("field/blend", cells(), {{"fraction", 1.F}});
  stamp(stamps);
  compute_.exchange("target", "coming_target");
}

void ForceFields::set_flow(const VectorField& field) {
  compute_.upload("flow", std::as_bytes(all_values(field)));
  compute_.set({{"flow_grid", to_vector(field.size())}});
}

void ForceFields::add_drive(const VectorField& field) {
  set_flow(field);
  compute_.run("field/add_drive", (grid_.width + 2) * (grid_.height + 2));
}

void ForceFields::measure_density() {
  compute_.clear("density", 0);
  compute_.run("field/splat", pool_.room());
}

void ForceFields::measure_shortage() { compute_.run("field/find_shortage", cells()); }

void ForceFields::sum(int spouts) {
  compute_.clear("sums", (3 + kMostSpouts) * sizeof(int));
  compute_.run("field/sum", grid_.width * ((grid_.height + kStripRows - 1) / kStripRows),
               {{"spouts", spouts}});
}

void ForceFields::run_on(std::string_view kernel, int depth, int cells_depth) {
  compute_.run(kernel, levels_.cells(cells_depth), {{"level", levels_[depth]}});
}

/// The level `top` has had its first sweep, or has a guess.
void ForceFields::cycle(int top) {
  compute_.set({{"from_zero", false}});
  int depth = top;
  for (; levels_.cells(depth) > kGroupSize; ++depth) {
    run_on("wind/sweep_guess", depth, depth);
    run_on("wind/restrict", depth, depth + 1);
  }
  compute_.run("wind/coarse_levels", kGroupSize,
               {{"level", levels_[depth]}, {"depths", levels_.count() - depth}});
  while (--depth >= top) {
    for (const char* kernel : {"wind/correct", "wind/sweep_pressure", "wind/sweep_guess"})
      run_on(kernel, depth, depth);
  }
}

void ForceFields::solve_wind(const Physics& physics, const DriveRule& rule) {
  if (physics.wind) {
    compute_.run("wind/set_source", cells());
    compute_.run("wind/set_faces", cells(), {{"leak", physics.wind_leak}});
    for (int depth = 1; depth < levels_.count(); ++depth) run_on("wind/restrict_faces", depth - 1, depth);
    // As on the CPU, the first cycle leaves out the finest level.
    compute_.set({{"from_zero", true}});
    run_on("wind/restrict", 0, 1);
    cycle(1);
    compute_.set({{"from_zero", true}});
    run_on("wind/correct", 0, 0);
    cycle(0);
  }
  compute_.give("rule", rule);
  compute_.run("wind/drive", (grid_.width + 2) * (grid_.height + 2), {{"blowing", physics.wind}});
  if (grooved_ && physics.streaks > 0)
    compute_.run("grooves/note_motion", cells_of(halved(grid_)), {{"damping", rule.damping}});
}

Fields ForceFields::read() const {
  Fields fields{empty_target(grid_), VectorField(grid_)};
  const auto target = compute_.read_array<glm::vec2>("target", cells());
  each_cell(grid_, [&](int x, int y) {
    fields.target.cover.row(y)[x] = target[y * grid_.width + x].x;
    fields.target.distance.row(y)[x] = target[y * grid_.width + x].y;
  });
  fields.target.distance.mirror_border();
  compute_.read("drive",
                std::as_writable_bytes(std::span(fields.drive.row(-1) - 2, all_values(fields.drive).size())));
  return fields;
}

}  // namespace sandreel::gpu
