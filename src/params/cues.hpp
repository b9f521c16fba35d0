#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "params/tool_event.hpp"

namespace sandreel {

/// Each is 0xRRGGBB, in sRGB.
using ColourList = std::vector<std::uint32_t>;

/// A switch is 0 or 1, and a choice its index.
using ParamValue = std::variant<double, ColourList>;

/// What changes at one time of the video. Times are in seconds.
struct Cue {
  double at = 0;
  double over = 0;      ///< Numbers and colours blend for so long, from `at` on.
  bool linear = false;  ///< If not, they start and stop gently.
  int take = 0;         ///< The performance that wrote it, from 1; or 0 for a mark.

  std::string preset{};                ///< A built-in one, or none.
  std::map<int, ParamValue> values{};  ///< By their rows in the table of parameters. They go over the preset.
  std::optional<ToolEvent> tool{};     ///< Its own time is not used.

  bool operator==(const Cue&) const = default;
};

/// The changes of one parameter, in order of time.
struct Track {
  struct Key {
    double at;
    double over;
    bool linear;
    ParamValue value;
    std::optional<double> from;  ///< The number that it blends from, unless that depends on the uncued value.
    double uncued_part = 1;      ///< How much it does.
  };

  int row;
  std::vector<Key> keys;
};

/// Cues in order of time. They never change, so copies are cheap.
class Cues {
 public:
  Cues() = default;

  /// Those at one time keep their order.
  explicit Cues(std::vector<Cue> cues);

  [[nodiscard]] bool empty() const { return !shared_; }
  [[nodiscard]] std::span<const Cue> list() const { return shared_ ? shared_->list : std::span<const Cue>(); }
  [[nodiscard]] std::span<const Track> tracks() const {
    return shared_ ? shared_->tracks : std::span<const Track>();
  }

  /// Those from one time up to, but not at, another.
  [[nodiscard]] std::span<const Cue> between(double from, double to) const;

  /// A copy, after `edit` has had its list.
  template <typename Edit>
  [[nodiscard]] Cues edited(Edit edit) const {
    std::vector<Cue> copy(list().begin(), list().end());
    edit(copy);
    return Cues(std::move(copy));
  }

  bool operator==(const Cues& other) const {
    return shared_ == other.shared_ || (shared_ && other.shared_ && shared_->list == other.shared_->list);
  }

 private:
  struct Shared {
    std::vector<Cue> list;
    std::vector<Track> tracks;
  };

  std::shared_ptr<const Shared> shared_;
};

/// Times of cues are kept to a millisecond. One counts as reached this much before its time.
constexpr double kCueTolerance = 1e-3;

}  // namespace sandreel
