#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "libav/handles.hpp"
#include "platform/byte_source.hpp"
#include "support/error.hpp"

namespace sandreel {

/// Seconds of silence after which a server is given up.
constexpr int kLongestStall = 8;

/// The server has answered, and will not give what was asked for to this program.
struct Refused : Error {
  explicit Refused(const Error& problem) : Error(problem) {}
};

/// The body of one answer over HTTP or HTTPS. No redirection leads it to any other protocol.
class Connection final : public ByteSource {
 public:
  /// Asks for the link from `offset` on. `name` is for messages. Throws Error.
  Connection(std::string name, const std::string& link, std::int64_t offset, const Cancelled& cancelled);

  std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) override;

  /// Of the whole file, if the server says.
  [[nodiscard]] std::optional<std::int64_t> length() const { return length_; }

  /// Whether the server takes requests for a part of it.
  [[nodiscard]] bool seekable() const { return (io_->seekable & AVIO_SEEKABLE_NORMAL) != 0; }

  /// Whether the last call failed for want of an answer.
  [[nodiscard]] bool stalled() const { return stalled_; }

 private:
  int wait_for(const std::function<int()>& call, const Cancelled& cancelled);
  [[nodiscard]] std::string why_not_opened(int code, const std::string& link) const;

  const Cancelled* cancelled_ = nullptr;  ///< During a call.
  Owned<AVIOContext, avio_closep> io_;
  std::optional<std::int64_t> length_;
  bool stalled_ = false;
  bool ended_ = false;
};

}  // namespace sandreel
