#pragma once
// A show is parameters with cues. This says what they come to at any time, and edits them.

#include <array>
#include <utility>

#include "params/params.hpp"

namespace sandreel {

int row_of(const ParamSpec& spec);
ParamValue value_of(const ParamSpec& spec, const Params& params);
void set_value(const ParamSpec& spec, const ParamValue& value, Params& params);

/// Whether a cue's preset sets this parameter. It leaves the camera and the opening alone.
bool is_in_cued_preset(const ParamSpec& spec);

/// The parameters at a time of the video, with no cues.
Params params_at(const Params& show, double time);

/// The same, as they will be when every blend that has begun is over. It keeps the cues.
Params settled_at(const Params& show, double time);

/// The least and the most that a parameter ever is. It is not for colours.
std::pair<double, double> range_in(const Params& show, std::string_view name);

/// The uncued physics, with the highest count of the show.
Physics heaviest_physics(const Params& show);

/// Multiplies every count of particles in it.
void scale_count(Params& show, double factor);

/// Setting `palette` or `threshold` changes another parameter too, so a cue always holds that one as well.
/// These are the rows of each pair.
std::array<std::pair<int, int>, 2> companion_rows();

/// Puts a preset in a cue. Unless `name` is that of a built-in one, its values are written out, so that a
/// film holds all of its show.
void set_preset(Cue& cue, const std::string& name, const Params& preset);

/// Whether the cues before this time leave a plough or an attractor held.
bool holds_tool_at(const Cues& cues, double time);

/// The index of the last mark up to this time.
std::optional<int> mark_at(const Cues& cues, double time);

/// Gives the show the value that `wanted` has, at this time. It goes to the last mark; or to a later cue of a
/// take, if one sets this parameter; or else to the uncued parameters.
void set_at(Params& show, double time, const ParamSpec& spec, const Params& wanted);

/// Likewise for a whole preset.
void set_preset_at(Params& show, double time, const std::string& name, const Params& preset);

}  // namespace sandreel
