#include "output/png_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <utility>

#include "output/stored_settings.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {
namespace fs = std::filesystem;
constexpr std::string_view kFailure = "cannot encode a PNG";
}  // namespace

PngEncoder::PngEncoder(Size size, std::string settings)
    : converter_(size, "format=rgb24"), settings_(std::move(settings)) {
  encoder_->width = size.width;
  encoder_->height = size.height;
  encoder_->pix_fmt = AV_PIX_FMT_RGB24;
  encoder_->time_base = kMicroseconds;
  encoder_->compression_level = 2;  // grains hardly compress, however long it tries
  av_check(avcodec_open2(encoder_.get(), nullptr, nullptr), kFailure);
}

std::string PngEncoder::encode(const ColourPicture& picture) {
  const AvPacket packet = new_packet();
  av_check(avcodec_send_frame(encoder_.get(), converter_.convert(picture)), kFailure);
  av_check(avcodec_receive_packet(encoder_.get(), packet.get()), kFailure);
  return with_png_comment({packet->data, packet->data + packet->size}, settings_);
}

NumberedNames::NumberedNames(const std::string& path) {
  const std::size_t percent = path.rfind('%');
  if (percent != std::string::npos && percent >= path.size() - fs::path(path).filename().string().size()) {
    const std::size_t letter = path.find_first_not_of("0123456789", percent + 1);
    if (letter <= percent + 3 && path[letter] == 'd') {
      digits_ = 1;
      std::from_chars(&path[percent + 1], &path[letter], digits_);
      before_ = path.substr(0, percent);
      after_ = path.substr(letter + 1);
      return;
    }
  }
  after_ = fs::path(path).extension();
  before_ = path.substr(0, path.size() - after_.size()) + "-";
}

std::string NumberedNames::name(long number) const {
  return fmt::format("{}{:0{}}{}", before_, number, std::max(digits_, 1), after_);
}

std::vector<std::string> NumberedNames::existing() const {
  const fs::path sample = name(1);
  const std::size_t stem = fs::path(before_).filename().string().size();
  std::vector<std::string> found;
  std::error_code ignored;
  for (const auto& entry :
       fs::directory_iterator(sample.has_parent_path() ? sample.parent_path() : ".", ignored)) {
    const std::string file = entry.path().filename();
    long number = 0;
    if (file.size() <= stem + after_.size()) continue;
    std::from_chars(&file[stem], &file[file.size() - after_.size()], number);
    if (number > 0 && fs::path(name(number)).filename() == file) found.push_back(name(number));
  }
  std::ranges::sort(found);
  return found;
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
  const std::string name = names_.name(count_ + 1);
  if (free_name(name) != name && !std::ranges::binary_search(replaceable_, name))
    throw file_error(name, "has appeared since the start, and is left as it is");
  write_whole(name, last_);
  ++count_;
  bytes_ += std::ssize(last_);
}

std::string PngSequence::path() const {
  if (count_ <= 1) return names_.name(1);
  return fmt::format("{} ... {}", names_.name(1), fs::path(names_.name(count_)).filename().string());
}

}  // namespace sandreel
