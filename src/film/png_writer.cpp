#include "film/png_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "store/embedded_look.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {
constexpr std::string_view kFailure = "cannot encode a PNG";
}  // namespace

PngEncoder::PngEncoder(Size size, std::string settings)
    : converter_(size, "format=rgb24"), settings_(std::move(settings)) {
  encoder_->width = size.width;
  encoder_->height = size.height;
  encoder_->pix_fmt = AV_PIX_FMT_RGB24;
  encoder_->time_base = kMicroseconds;
  encoder_->compression_level = 2;  // higher levels gain little on grains
  av_check(avcodec_open2(encoder_.get(), nullptr, nullptr), kFailure);
}

std::string PngEncoder::encode(const ColourPicture& picture) {
  const AvPacket packet = new_packet();
  av_check(avcodec_send_frame(encoder_.get(), converter_.convert(picture)), kFailure);
  av_check(avcodec_receive_packet(encoder_.get(), packet.get()), kFailure);
  return with_png_comment({packet->data, packet->data + packet->size}, settings_);
}

PngSequence::PngSequence(const FilmSpec& spec)
    : names_(spec.path), replaceable_(names_.existing()), encoder_(spec.size, spec.settings) {
  const OutputFile trial(names_.name(1));
}

void PngSequence::write(const ColourPicture& picture) {
  last_ = encoder_.encode(picture);
  repeat(false);
}

void PngSequence::repeat(bool /*cheaply*/) {
  const std::filesystem::path path = names_.name(count_ + 1);
  if (free_name(path) != path && !std::ranges::binary_search(replaceable_, path))
    throw file_error(path, "has appeared since the start, and is left as it is");
  write_whole(path, last_);
  ++count_;
  bytes_ += std::ssize(last_);
}

std::string PngSequence::name() const {
  if (count_ <= 1) return names_.name(1).string();
  return fmt::format("{} ... {}", names_.name(1).string(), names_.name(count_).filename().string());
}

}  // namespace sandreel
