#pragma once

#include <cstdint>
#include <string>

#include "output/output_file.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// Writes snapshots as a LAMMPS text dump, in picture heights and seconds.
class DumpWriter {
 public:
  explicit DumpWriter(std::string path) : file_(std::move(path)) {}

  /// Appends the particles as they are `progress` of the way through the snapshot's step.
  void write(const Snapshot& snapshot, float progress = 1);

  void finish() { file_.commit(); }

 private:
  OutputFile file_;
  std::int64_t written_ = 0;
  std::string text_;
};

}  // namespace sandreel
