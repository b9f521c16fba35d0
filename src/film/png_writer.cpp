#include "film/png_writer.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "store/embedded_look.hpp"
#include "support/error.hpp"
#include "support/messages.hpp"

namespace sandreel {
namespace {
constexpr std::string_view kFailure = "cannot encode a PNG";
}  // namespace

PngEncoder::PngEncoder(Size size, std::string settings, bool transparent)
    : converter_(size, transparent ? "format=rgba" : "format=rgb24", transparent),
      settings_(std::move(settings)) {
  encoder_->width = size.width;
  encoder_->height = size.height;
  encoder_->pix_fmt = transparent ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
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
    : names_(spec.path),
      replaceable_(spec.replaceable),
      encoder_(spec.size, spec.settings, spec.transparent) {
  const OutputFile trial(names_.name(1));
}

void PngSequence::write(const ColourPicture& picture) {
  last_ = encoder_.encode(picture);
  repeat(false);
}

void PngSequence::repeat(bool /*cheaply*/) {
  write_whole(names_.name(count_ + 1), last_, replaceable_);
  ++count_;
  bytes_ += std::ssize(last_);
}

void PngSequence::commit(Ending /*ending*/) {
  const std::vector<std::filesystem::path> old = names_.existing(count_ + 1);
  if (old.empty()) return;
  print_message(
      old.size() == 1
          ? fmt::format("warning: {} is from before, and not part of this film", old.front().string())
          : fmt::format("warning: the {} pictures {} ... {} are from before, and not part of this film",
                        old.size(), old.front().string(), old.back().filename().string()));
}

std::string PngSequence::name() const {
  if (count_ <= 1) return names_.name(1).string();
  return fmt::format("{} ... {}", names_.name(1).string(), names_.name(count_).filename().string());
}

}  // namespace sandreel
