#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/byte_source.hpp"
#include "support/error.hpp"

namespace sandreel {

/// Seconds of silence after which a server is given up.
constexpr int kLongestStall = 8;

/// A link, and how to ask for it.
struct Address {
  std::string link;
  std::vector<std::string> headers{};           ///< Each as "Name: value".
  std::optional<std::string> proxy{};           ///< In place of the environment's. Empty for none.
  std::optional<std::int64_t> longest_range{};  ///< The most bytes that one request asks for.
};

/// The server cannot be reached, or has answered with an error.
struct Refused : Error {
  static constexpr int kUnauthorised = 401;
  static constexpr int kNotFound = 404;

  Refused(const Error& problem, long new_status) : Error(problem), status(new_status) {}

  long status;  ///< HTTP's, or 0.
};

/// The body of one answer over HTTP or HTTPS. No redirection leads it to any other protocol.
class Connection final : public ByteSource {
 public:
  /// Asks for the link from `offset` on. `name` is for messages. Throws Error.
  Connection(std::string name, const Address& address, std::int64_t offset, const Cancelled& cancelled);
  ~Connection() override;

  /// The answer may end before the file does. One that is cut throws.
  std::size_t read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) override;

  /// Of the whole file, if the server says.
  [[nodiscard]] std::optional<std::int64_t> length() const { return length_; }

  /// Whether the server takes requests for a part of it.
  [[nodiscard]] bool seekable() const { return seekable_; }

  /// Whether the last call failed for want of an answer.
  [[nodiscard]] bool stalled() const { return stalled_; }

  /// The link after any redirection.
  [[nodiscard]] std::string location() const;

  /// Has the user told when the answer ends, if nothing shows whether it is complete.
  void tell_of_end() { tells_of_end_ = ends_by_closing_; }

 private:
  struct Transfer;

  /// Until there are bytes, or the answer has ended. False if the server has stalled.
  bool wait(const Cancelled& cancelled);
  void check_answer() const;
  void read_headers(std::int64_t offset);

  std::unique_ptr<Transfer> transfer_;
  std::optional<std::int64_t> length_;
  std::int64_t unwanted_ = 0;  ///< Bytes that the server sends before those that were asked for.
  bool seekable_ = false;
  bool ends_by_closing_ = false;  ///< The answer has neither a length nor chunks.
  bool tells_of_end_ = false;
  bool stalled_ = false;
};

}  // namespace sandreel
