#pragma once

#include <cstdint>
#include <string>

#include "output/output_file.hpp"
#include "snapshot/snapshot.hpp"

namespace sandreel {

/// The end of each snapshot's header, by which a dump of this program's can be told from any other.
constexpr std::string_view kDumpMark = "\n0 1\n-0.01 0.01\nITEM: ATOMS id type x y vx vy radius\n";

/// Writes snapshots as a LAMMPS text dump, in picture heights and seconds.
class DumpWriter {
 public:
  explicit DumpWriter(std::string path) : file_(std::move(path)) {}

  /// Appends the particles as they are `progress` of the way through the snapshot's step.
  void write(const Snapshot& snapshot, float progress = 1);

  void finish(Ending ending = Ending::kComplete) { file_.commit(ending); }

 private:
  OutputFile file_;
  std::int64_t written_ = 0;
  std::string text_;
};

}  // namespace sandreel
