#pragma once

#include "film/film_writer.hpp"
#include "film/options.hpp"
#include "media/video.hpp"

namespace sandreel {

/// The frame rate of a render.
AVRational film_rate(const RenderOptions& options, const Video& video);

constexpr int default_short_side(FilmFormat format) { return format == FilmFormat::kGif ? 360 : 720; }

/// The size of a render whose shorter side is given. Its sides are even.
Size film_size(float aspect, int short_side);

/// Gives a show whose count nobody has chosen the one that suits the film's size. Only looks that begin with
/// fines follow the size, and none gets fewer than `preset` has.
void count_for_film(RenderOptions& options, const Params& preset, float aspect);

/// What to write for a render of `length` seconds from `start`. With a target size, it plans for `size_scale`
/// times that. Throws Error if the target cannot be met.
FilmSpec plan_film(const RenderOptions& options, const Video& video, double start, double length,
                   double size_scale);

/// Rounds the sides up, for the half-size colour planes.
constexpr Size even(Size size) { return {size.width + size.width % 2, size.height + size.height % 2}; }

}  // namespace sandreel
