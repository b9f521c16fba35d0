#pragma once

#include <memory>

#include "draw/cutout.hpp"
#include "film/options.hpp"
#include "opengl/context.hpp"

namespace sandreel {

/// What simulates and draws a film with no display. The two share any GPU, so that particles can stay there.
class Offscreen {
 public:
  /// Throws Error if OpenGL was asked for and there is none, or if the particles would not fit in memory.
  Offscreen(const RenderOptions& options, float aspect);

  /// What to simulate: a crop has more particles.
  [[nodiscard]] const Params& show() const { return show_; }

  /// Neither it nor its snapshots may outlive this.
  [[nodiscard]] std::unique_ptr<Solver> make_solver() const;

  /// Prints anything that the solver has to say.
  void report() const;

  /// The picture lasts until the next call.
  const ColourPicture& draw(const Snapshot& snapshot, Size size);

 private:
  [[nodiscard]] bool stays_on_gpu() const;

  const RenderOptions& options_;
  Params show_;
  std::unique_ptr<HeadlessGl> gl_;
  std::shared_ptr<Device> device_;
  std::shared_ptr<SolverControl> control_ = std::make_shared<SolverControl>();
  std::unique_ptr<Renderer> renderer_;
  CutoutRenderer cutout_;
  ColourPicture picture_;
};

}  // namespace sandreel
