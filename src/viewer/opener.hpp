#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "viewer/playback.hpp"

namespace sandreel {

/// Opens videos in the background, while the present one plays on.
class Opener {
 public:
  explicit Opener(std::uint64_t seed) : seed_(seed) {}

  /// It takes the place of any earlier wish.
  void open(const std::filesystem::path& path) { wanted_ = path; }

  /// Call it often. It hands a video over once that has a picture to show, and throws Error for one that
  /// cannot be played.
  std::unique_ptr<Playback> take(const Params& params, const Viewing& viewing);

 private:
  std::uint64_t seed_;
  std::optional<std::filesystem::path> wanted_;
  std::future<std::unique_ptr<Playback>> opening_;
  std::unique_ptr<Playback> opened_;
};

}  // namespace sandreel
