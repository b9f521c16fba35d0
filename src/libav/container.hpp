#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "libav/cropping.hpp"
#include "libav/handles.hpp"
#include "libav/media_file.hpp"
#include "support/error.hpp"

namespace sandreel {

/// The most pixels that a picture may have. 8K has 33 million.
constexpr std::int64_t kMaxPixels = 150000000;

/// It is a web page, a playlist, or nothing that FFmpeg knows.
struct NotMedia : Error {
  explicit NotMedia(const Error& problem) : Error(problem) {}
};

/// A media file that FFmpeg has open, with its packets as they are stored. It opens nothing else, whatever
/// the file refers to.
class Container {
 public:
  enum class Kind { kBytes, kCamera };

  /// Throws Error, naming the file and what it is instead, if it is not a media file.
  explicit Container(MediaFile file, Kind kind = Kind::kBytes);
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;
  ~Container();

  [[nodiscard]] AVFormatContext& format() const { return *format_; }

  /// Null unless it is such a photograph. In a MediaFile, it saves the next Container the decoding.
  [[nodiscard]] const std::shared_ptr<const HeifPicture>& heif() const { return file_.heif; }

  [[nodiscard]] Cropping cropping(int stream) const { return croppings_.at(stream); }

  /// The first bytes.
  [[nodiscard]] const std::string& opening() const { return opening_; }

  /// The timestamp, in microseconds, from which the file's time counts.
  [[nodiscard]] std::int64_t origin() const;

  /// The next packet of any stream, with times in microseconds. False at the end. It passes over what cannot
  /// be parsed, and throws Error if the file cannot be read.
  bool read(AVPacket& packet);

  /// Whether the last packet was marked as corrupt, or came after bytes that were passed over.
  [[nodiscard]] bool saw_damage() const { return saw_damage_; }

  /// Goes to a key frame near that timestamp, which is most often before it. False if the format cannot.
  bool seek_time(int stream, std::int64_t time);
  void seek_bytes(std::int64_t position);

 private:
  static int read_bytes(void* container, std::uint8_t* into, int size);
  static std::int64_t move_in_bytes(void* container, std::int64_t offset, int whence);
  void start_reading();
  std::string read_rest();
  const AVInputFormat* probe();
  void open_format(const AVInputFormat* kind);
  void read_stream_info();
  void check_reading() const;
  bool read_picture(AVPacket& packet);

  MediaFile file_;
  std::string opening_;
  std::optional<std::string> header_{std::in_place};  ///< What FFmpeg has read, until the file is open.
  std::vector<Cropping> croppings_;
  std::exception_ptr failure_;  ///< To read the bytes.
  std::int64_t offset_ = 0;
  AvIo io_;
  Owned<AVFormatContext, avformat_close_input> format_;
  std::int64_t next_picture_ = 0;  ///< Of a sequence.
  std::int64_t packet_end_ = -1;   ///< In the file.
  bool saw_damage_ = false;
};

/// Throws Error if that is over kMaxPixels.
void check_picture_size(const std::string& file, double width, double height);

}  // namespace sandreel
