#pragma once

#include "job/render_job.hpp"

namespace sandreel {

/// Tells on standard error how far a render has come: as a bar on a terminal, and in lines otherwise.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void update(const RenderProgress& progress);

  /// Takes the line off a terminal, to make room for a message.
  void clear();

 private:
  int attempt_ = 1;
  double began_;
  double last_told_;
  bool terminal_;
  bool showing_ = false;
};

}  // namespace sandreel
