#include "film/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "draw/framing.hpp"
#include "draw/palettes.hpp"
#include "film/sound_track.hpp"
#include "params/preset.hpp"
#include "store/embedded_look.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr int kSmallestSide = 64;
constexpr double kLowestRate = 24;  // frames a second; NTSC's 23.976 counts as that

// A grain's parcel is about as many pixels wide in a film of any size.
constexpr double kThousandsAt720 = 60;
constexpr double kCountPower = 1.907;  // 130,000 at 1080
constexpr int kLargestCountedSide = 2160;

// Of a target size.
constexpr double kTargetMargin = 0.96;
constexpr double kFixedBytes = 6000;
constexpr double kBytesPerPacket = 12;
constexpr double kMinPictureRate = 10000;  // bits a second
constexpr double kMinBitsPerPixel = 0.06;  // with fewer, a smaller picture looks better
constexpr double kMaxBitsPerPixel = 2;

Size scaled(Size size, double area) {
  const double min = static_cast<double>(kSmallestSide) / std::min(size.width, size.height);
  const double scale = std::min(std::max(std::sqrt(area), min), 1.0);
  return even({round_to_int(size.width * scale), round_to_int(size.height * scale)});
}

}  // namespace

AVRational film_rate(const RenderOptions& options, const Video& video) {
  if (options.fps) return as_fraction(*options.fps);
  if (video.rate.interval() > 1) return {30, 1};  // a time-lapse or a slide show
  AVRational rate{video.rate.frames, video.rate.seconds};
  // Sand moves however seldom the picture does. A multiple keeps each picture on a frame.
  if (av_q2d(rate) < kLowestRate - 0.05)
    rate = av_mul_q(rate, {static_cast<int>(std::ceil(kLowestRate / av_q2d(rate) - 1e-9)), 1});
  const bool gif = options.output && film_format(*options.output) == FilmFormat::kGif;
  while (gif && av_q2d(rate) > kFastestGif) rate = av_div_q(rate, {2, 1});
  return rate;
}

Size film_size(float aspect, int short_side) {
  const int long_side = short_side * 8 / 3;
  return even(fit(aspect, aspect >= 1 ? Size{long_side, short_side} : Size{short_side, long_side}));
}

void count_for_film(RenderOptions& options, const Params& preset, float aspect) {
  const FilmFormat format = options.output ? film_format(*options.output) : FilmFormat::kMp4;
  const Size film = options.size.value_or(film_size(aspect, default_short_side(format)));
  const Size picture = options.fill ? film : fit(aspect, film);
  const double side = std::min({picture.width, picture.height, kLargestCountedSide});
  const int suited = 1000 * round_to_int(kThousandsAt720 * std::pow(side / 720, kCountPower));
  const auto count_for = [suited](const Params& look) {
    return std::max(look.particles, look.fines ? suited : 0);
  };

  Params& show = options.params;
  show.particles = count_for(preset);
  show.cues = show.cues.edited([&](std::vector<Cue>& cues) {
    for (Cue& cue : cues) {
      if (!cue.preset.empty() && built_in_preset(cue.preset).fines)
        cue.values.emplace(row_named("particles"),
                           static_cast<double>(count_for(built_in_preset(cue.preset))));
    }
  });
}

FilmSpec plan_film(const RenderOptions& options, const Video& video, double start, double length,
                   double size_scale) {
  const FilmFormat format = film_format(*options.output);
  FilmSpec spec{.path = *options.output,
                .size = even(options.size.value_or(film_size(video.aspect, default_short_side(format)))),
                .rate = film_rate(options, video),
                .quality = options.quality,
                .transparent = options.transparent,
                .draft = options.target_bytes ? Draft::kHeld : Draft::kPart,
                .replaceable = options.replaceable,
                .settings = film_settings(options.params, options.seed),
                .colours = options.params.plain() ? gamut_of(options.params) : ColourList{}};
  const std::optional<SoundSource> sound = video.sound();
  std::optional<int> sound_rate;
  if (options.target_bytes && format == FilmFormat::kGif) {
    spec.size = scaled(spec.size, size_scale);  // a GIF has no bit rate to set
  } else if (options.target_bytes) {
    if (!std::isfinite(length))
      throw file_error(video.file.name(), "does not say how long it is, so a target size needs a duration");
    const double rate = av_q2d(spec.rate);
    const double total =
        8 * ((*options.target_bytes * kTargetMargin - kFixedBytes) / length - kBytesPerPacket * (rate + 50));
    if (sound) sound_rate = round_to_int(std::clamp<double>(total / 5, 24000, kSoundBitRate));
    const double picture = total - sound_rate.value_or(0);
    if (picture < kMinPictureRate) {
      throw Error(fmt::format("{} is too little for {} of film; ask for more, or a shorter range",
                              format_bytes(*options.target_bytes), format_time(length)));
    }
    const double pixels = rate * static_cast<double>(spec.size.area());
    if (!options.size) spec.size = scaled(spec.size, picture / pixels / kMinBitsPerPixel);
    spec.bit_rate = size_scale * std::min(picture, kMaxBitsPerPixel * pixels);
  }
  if (sound)
    spec.sound = [=](Muxer& muxer) { return original_sound(muxer, *sound, start, length, sound_rate); };
  return spec;
}

}  // namespace sandreel
