#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "platform/byte_source.hpp"

namespace sandreel {

class Feed;
class Segments;
struct Address;
struct HeifPicture;
struct Timeline;

/// The stretches of a file that could not be decoded, in seconds. Any thread may use it.
class DamageLog {
 public:
  void add(double from, double to);

  /// Names those that begin before `time` and have not been named yet.
  std::optional<std::string> take_warning(const std::string& file, double time);

 private:
  struct Stretch {
    double from;
    double to;
    bool named = false;
  };

  std::mutex lock_;
  std::vector<Stretch> stretches_;
};

/// Numbered pictures that are the frames of one film.
struct PictureSequence {
  static constexpr int kRate = 30;

  std::string pattern;
  std::vector<std::filesystem::path> paths;
};

/// All that a reader needs to know of a file, a link or a stream. Copies are cheap.
struct MediaFile {
  std::shared_ptr<ByteSource> bytes;  ///< Of a sequence, the first picture. A camera's are only its name.
  std::shared_ptr<Feed> feed{};       ///< Has the packets of whatever can be read only once.
  std::shared_ptr<const PictureSequence> sequence{};
  std::shared_ptr<Segments> segments{};        ///< Of which `bytes` are all.
  std::optional<std::int64_t> origin{};        ///< In place of its own: see Container.
  std::shared_ptr<const Timeline> timeline{};  ///< If its own times cannot be relied on.
  std::shared_ptr<const HeifPicture> heif{};   ///< Once it has been decoded.
  std::shared_ptr<DamageLog> damage = std::make_shared<DamageLog>();
  std::string title{};  ///< What a web page calls it.
  bool waits = true;    ///< For what has not come yet. If not, a feed's sound starves, and a download throws.
  Cancelled cancelled = [] { return false; };  ///< Once this is true, reading throws Error.

  [[nodiscard]] bool local() const { return !feed && bytes->access() == ByteSource::Access::kLocal; }
  [[nodiscard]] const std::string& name() const { return sequence ? sequence->pattern : bytes->name(); }
};

/// The path itself; or, if nothing has that name and it is a pattern such as "f%03d.png", the files that
/// match.
std::vector<std::filesystem::path> files_named(const std::filesystem::path& path);

/// Opens those; or the link, the pipe or the camera that has this name. All three throw Error.
MediaFile open_media(const std::filesystem::path& path, const Cancelled& cancelled = MediaFile{}.cancelled);
MediaFile open_bytes(std::shared_ptr<ByteSource> bytes, const Cancelled& cancelled);

/// `name` is for messages.
MediaFile open_link(const std::string& name, const Address& address, const Cancelled& cancelled);

/// Whether opening it depends on no server, writer or device.
bool opens_at_once(const std::filesystem::path& path);

}  // namespace sandreel
