#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "libav/handles.hpp"
#include "platform/input_stream.hpp"
#include "support/error.hpp"

namespace sandreel {

/// Seconds of silence after which a server is given up.
constexpr int kLongestStall = 8;

/// The server has answered, and will not give what was asked for to this program.
struct Refused : Error {
  explicit Refused(const Error& problem) : Error(problem) {}
};

/// The body of one answer over HTTP or HTTPS. No redirection leads it to any other protocol.
class Connection final : public InputStream {
 public:
  /// Asks for the link from `offset` on. `name` is for messages. Throws Error.
  Connection(std::string name, const std::string& link, std::int64_t offset, const Cancelled& cancelled);

  std::size_t read(std::span<char> into, const Cancelled& cancelled) override;

  /// Of the whole file, if the server says.
  [[nodiscard]] std::optional<std::int64_t> size() const { return size_; }

  /// Whether the server takes requests for a part of it.
  [[nodiscard]] bool seekable() const { return (io_->seekable & AVIO_SEEKABLE_NORMAL) != 0; }

  /// Whether the last read failed for want of an answer.
  [[nodiscard]] bool stalled() const { return stalled_; }

 private:
  [[nodiscard]] std::string why_not_opened(int code, const std::string& link) const;

  std::string name_;
  const Cancelled* cancelled_ = nullptr;  ///< During a call.
  Owned<AVIOContext, avio_closep> io_;
  std::optional<std::int64_t> size_;
  std::int64_t position_;
  bool stalled_ = false;
  bool ended_ = false;
};

}  // namespace sandreel
