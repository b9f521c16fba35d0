#include "libav/connection.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <utility>

#include "platform/input_names.hpp"
#include "platform/system.hpp"
#include "support/messages.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

Connection::Connection(std::string name, const std::string& link, std::int64_t offset,
                       const Cancelled& cancelled)
    : ByteSource(std::move(name), Access::kOnce) {
  constexpr std::int64_t kEndless = std::int64_t{1} << 40U;  // a length that live servers give for none
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "http,https,httpproxy,tcp,tls", 0);
  av_dict_set(&options, "user_agent", "sandreel", 0);
  av_dict_set(&options, "icy", "0", 0);
  av_dict_set(&options, "tls_verify", "1", 0);
  av_dict_set(&options, "ca_file", own_certificates(), 0);
  av_dict_set_int(&options, "offset", offset, 0);
  for (const char* limit : {"timeout", "rw_timeout"})
    av_dict_set_int(&options, limit, std::int64_t{kLongestStall} * AV_TIME_BASE, 0);
  const AVIOInterruptCB interrupt{[](void* connection) {
                                    const Cancelled* asked = static_cast<Connection*>(connection)->cancelled_;
                                    return asked == nullptr || (*asked)() ? 1 : 0;
                                  },
                                  this};
  const std::string request = link_to_request(link);
  AVIOContext* opened = nullptr;
  const int result = wait_for(
      [&] { return avio_open2(&opened, request.c_str(), AVIO_FLAG_READ, &interrupt, &options); }, cancelled);
  av_dict_free(&options);
  io_.reset(opened);
  if (result < 0) {
    const Error problem =
        file_error(this->name(), cancelled() ? kStoppedReading : why_not_opened(result, request));
    if (result == AVERROR_HTTP_FORBIDDEN || result == AVERROR_HTTP_OTHER_4XX) throw Refused(problem);
    throw Error(problem.what());
  }
  if (const std::int64_t size = avio_size(opened); size >= 0 && size < kEndless) length_ = size;
}

/// FFmpeg has no one code for a timeout, so that is told by the time that a call has taken.
int Connection::wait_for(const std::function<int()>& call, const Cancelled& cancelled) {
  const double began = wall_time();
  cancelled_ = &cancelled;
  const int result = call();
  cancelled_ = nullptr;
  stalled_ = wall_time() > began + kLongestStall - 0.5;
  return result;
}

std::string Connection::why_not_opened(int code, const std::string& link) const {
  if (stalled_) return fmt::format("the server has not answered for {} s", kLongestStall);
  if (code == AVERROR_EOF || code == AVERROR(ECONNRESET)) return "the connection was cut";
  if (code != AVERROR(EIO)) return "cannot be fetched: " + av_error_text(code);
  // FFmpeg has one code for all of these.
  return link.starts_with("https")
             ? "cannot be fetched: the host is unknown, or its certificate is not trusted"
             : "cannot be fetched: the host is unknown, or it leads nowhere";
}

std::size_t Connection::read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) {
  constexpr std::int64_t kShortestStream = 4096;  // what is shorter gets a better message from its reader
  auto* bytes = reinterpret_cast<unsigned char*>(into.data());
  const int count = wait_for([&] { return avio_read_partial(io_.get(), bytes, count_of(into)); }, cancelled);
  if (count > 0) return count;
  if (cancelled()) throw file_error(name(), kStoppedReading);
  if (stalled_) throw file_error(name(), fmt::format("the server has sent nothing for {} s", kLongestStall));
  // Where no length was given, the close of the connection is the end, which FFmpeg calls EIO.
  if (!length_ && count != AVERROR(ECONNRESET)) {
    if (!std::exchange(ended_, true) && offset > kShortestStream)
      print_message(fmt::format("{}: the server has ended the stream, after {}", name(),
                                format_bytes(static_cast<double>(offset))));
    return 0;
  }
  if (length_ && offset >= *length_) return 0;
  throw file_error(name(),
                   fmt::format("the connection was cut after {}{}", format_bytes(static_cast<double>(offset)),
                               length_ ? " of " + format_bytes(static_cast<double>(*length_)) : ""));
}

}  // namespace sandreel
