#pragma once

#include <algorithm>
#include <bitset>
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

/// By their rows in the table of parameters.
using ParamValues = std::map<int, ParamValue>;

/// How the picture comes to be, or goes: two openings and three closings.
enum class Transition { kNone, kPour, kHeap, kFall, kBlow, kWipe };

/// What changes at one time of the video. Times are in seconds.
struct Cue {
  double at = 0;
  double over = 0;      ///< Numbers and colours blend for so long, from `at` on.
  bool linear = false;  ///< If not, they start and stop gently.
  int take = 0;         ///< The performance that wrote it, from 1; or 0 for a placed cue.

  std::string preset{};             ///< A built-in one, or none.
  ParamValues values{};             ///< They go over the preset.
  std::optional<ToolEvent> tool{};  ///< Its own time is not used.

  Transition transition = Transition::kNone;  ///< It takes `over`.

  bool operator==(const Cue&) const = default;
};

/// Whether it holds a plough or an attractor, or lets one go.
inline bool is_stroke(const Cue& cue) { return cue.tool && !acts_once(cue.tool->tool); }

/// One change of one parameter.
struct Keyframe {
  double at;
  double over;
  bool linear;
  ParamValue value;
  std::optional<double> from;  ///< The number that it blends from, unless that depends on the uncued value.
  double uncued_part = 1;      ///< How much it does.
};

/// Cues in order of time. They never change, so copies are cheap.
class Cues {
 public:
  /// What a take that is being written plays in their place.
  struct Muted {
    std::bitset<256> rows{};
    bool strokes = false;
    bool operator==(const Muted&) const = default;
  };

  Cues() = default;

  /// Those at one time keep their order.
  explicit Cues(std::vector<Cue> cues);

  [[nodiscard]] bool empty() const { return !shared_; }
  [[nodiscard]] std::span<const Cue> list() const { return shared_ ? shared_->list : std::span<const Cue>(); }
  /// The changes of the parameter in this row of the table, in order of time.
  [[nodiscard]] std::span<const Keyframe> keys(int row) const {
    return shared_ && !muted_.rows[row] ? shared_->keys[row] : std::span<const Keyframe>();
  }
  [[nodiscard]] bool plays_tool(const Cue& cue) const {
    return cue.tool && !(muted_.strokes && is_stroke(cue));
  }
  /// The index of the last placed cue that this time has reached. One that only opens or closes the picture
  /// does not count.
  [[nodiscard]] std::optional<int> placed_before(double time) const;
  /// Those from one time up to, but not at, another.
  [[nodiscard]] std::span<const Cue> between(double from, double to) const;

  /// A copy, after `edit` has had its list.
  template <typename Edit>
  [[nodiscard]] Cues edited(Edit edit) const {
    std::vector<Cue> copy(list().begin(), list().end());
    edit(copy);
    return Cues(std::move(copy));
  }

  [[nodiscard]] Cues muting(const Muted& muted) const {
    Cues copy = *this;
    copy.muted_ = muted;
    return copy;
  }

  bool operator==(const Cues& other) const {
    return muted_ == other.muted_ && (shared_ == other.shared_ || std::ranges::equal(list(), other.list()));
  }

 private:
  struct Shared {
    std::vector<Cue> list;
    std::vector<int> placed;
    std::vector<std::vector<Keyframe>> keys;
  };

  std::shared_ptr<const Shared> shared_;
  Muted muted_;
};

/// Times of cues are kept to a millisecond. One counts as reached this much before its time.
constexpr double kCueTolerance = 1e-3;

}  // namespace sandreel
