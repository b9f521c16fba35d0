#pragma once
// A show is parameters with cues and follows. This says what they come to at any time, and edits them.

#include <utility>

#include "params/params.hpp"

namespace sandreel {

/// Whether a cue's preset sets this parameter. It leaves the camera and the opening alone.
bool is_in_cued_preset(const ParamSpec& spec);

/// Whether the cue does, by its own values or by its preset.
bool sets(const Cue& cue, const ParamSpec& spec);

/// A time of the video, as a cue holds it.
double cue_time(double seconds);

/// The parameters at a time of the video, with no cues and no follows.
Params params_at(const Params& show, double time, const Signals& signals = {});

/// Their own values, as they will be when every blend that has begun is over. It keeps the cues and follows.
Params settled_at(const Params& show, double time);

/// The least and the most that a parameter ever is. It is not for colours.
std::pair<double, double> range_in(const Params& show, std::string_view name);

/// The uncued physics, with the highest count of the show.
Physics heaviest_physics(const Params& show);

/// Multiplies every count of particles in it.
void scale_count(Params& show, double factor);

/// Puts a preset in a cue. Unless `name` is that of a built-in one, its values are written out, so that a
/// film holds all of its show.
void set_preset(Cue& cue, const std::string& name, const Params& preset);

/// The last point before this time of a stroke that is still held then; or null.
const Cue* stroke_at(const Cues& cues, double time);

/// Gives the show these values at this time. Each goes to the last placed cue; or to a later cue of a take,
/// if one sets that parameter; or else to the uncued parameters.
void set_at(Params& show, double time, const ParamValues& values);

/// Likewise for a whole preset.
void set_preset_at(Params& show, double time, const std::string& name, const Params& preset);

}  // namespace sandreel
