#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "platform/files.hpp"

namespace sandreel {

/// An empty file in `scratch_place` that goes when it is closed. All three throw Error.
Descriptor scratch_file();

void write_scratch(const Descriptor& file, std::int64_t offset, std::span<const char> bytes);
void read_scratch(const Descriptor& file, std::int64_t offset, std::span<char> into);

/// A private folder in the same place, which is removed with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace sandreel
