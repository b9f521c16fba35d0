#include "gpu/force_fields.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "field/rules.hpp"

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
  marked_ = false;
  compute_.set({{"box", box_}, {"grid", to_vector(grid)}});
  compute_.clear("target", cells() * sizeof(glm::vec2));
  compute_.clear("drive", Size{grid.width + 2, grid.height + 2}.area() * sizeof(glm::vec2));
  for (const char* name : {"density", "shortage", "keys"}) compute_.reserve(name, cells() * sizeof(float));
  for (const char* name : {"source", "guess", "pressure"})
    compute_.reserve(name, levels_.all_cells() * sizeof(float));
  compute_.reserve("faces", levels_.all_cells() * sizeof(glm::vec2));
}

void ForceFields::begin_step(const SolverStep& step, const Physics& physics) {
  const auto upload = [this](const char* name, const Grid& grid) {
    compute_.upload(name, std::as_bytes(std::span(grid.row(-1) - 1, grid.stride() * (grid.height() + 2))));
  };
  upload("from_cover", step.from.cover);
  upload("from_distance", step.from.distance);
  upload("to_cover", step.to.cover);
  upload("to_distance", step.to.distance);
  compute_.set({{"target_grid", to_vector(step.to.cover.size())}});
  if (physics.leaves_marks()) age_marks(physics, step.seconds);
  marked_ = physics.leaves_marks();
}

void ForceFields::age_marks(const Physics& physics, float seconds) {
  const Size half = halved(grid_);
  if (!marked_) {
    compute_.clear("finger", cells() * sizeof(float));
    compute_.clear("combed", half.area() * sizeof(float));
    compute_.clear("pyramid_source", half.area() * sizeof(glm::vec4));
  }
  compute_.run(
      "marks/fade", cells(),
      {{"kept", physics.mark_time > 0 ? std::exp(-kFingerFadings * seconds / physics.mark_time) : 0.F},
       {"streaks", physics.streaks}});
  if (physics.streaks == 0) return;
  GpuPyramid(compute_, half, 3).blurred(2);
  compute_.run("marks/comb", cells_of(half), {{"seconds", seconds}});
  compute_.clear("pyramid_source", 0);
}

void ForceFields::blend(float fraction) { compute_.run("field/blend", cells(), {{"fraction", fraction}}); }

void ForceFields::run_in(std::string_view kernel, const CellWindow& window, const Stamp& disc) {
  compute_.run(kernel, std::max(window.size.width, 0) * std::max(window.size.height, 0),
               {{"window", glm::ivec4(window.first, to_vector(window.size))},
                {"disc", glm::vec3(disc.centre, disc.radius)},
                {"filling", disc.fills}});
}

void ForceFields::edit_target(const ToolActions& actions) {
  for (const Stamp& stamp : actions.stamps) run_in("field/stamp", cells_under(stamp, box_, grid_), stamp);
  if (!marked_) return;
  for (const Stamp& touch : actions.finger)
    run_in("marks/draw", cells_near(touch.centre, touch.radius * (1 + kRidgeWidth), box_, grid_), touch);
  compute_.run("marks/apply", cells());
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

void ForceFields::solve_wind(const Physics& physics, const DriveRule& rule, float seconds) {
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
  const auto [gain, speed, damping, boundary, reach] = rule;
  compute_.run("wind/drive", (grid_.width + 2) * (grid_.height + 2),
               {{"wind_gain", physics.wind ? gain : 0.F},
                {"wind_speed", speed},
                {"damping", damping},
                {"boundary", boundary},
                {"boundary_reach", reach}});
  if (marked_ && physics.streaks > 0)
    compute_.run("marks/note_motion", cells_of(halved(grid_)), {{"gain", seconds / damping}});
}

Fields ForceFields::read() const {
  Fields fields{Grid(grid_), VectorField(grid_)};
  const auto target = compute_.read_array<glm::vec2>("target", cells());
  each_cell(grid_, [&](int x, int y) { fields.distance.row(y)[x] = target[y * grid_.width + x].y; });
  fields.distance.mirror_border();
  compute_.read("drive",
                std::as_writable_bytes(std::span(fields.drive.row(-1) - 2, all_values(fields.drive).size())));
  return fields;
}

}  // namespace sandreel::gpu
