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
    : name_(std::move(name)), cancelled_(&cancelled), position_(offset) {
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
  const double began = wall_time();
  const int result = avio_open2(&opened, request.c_str(), AVIO_FLAG_READ, &interrupt, &options);
  av_dict_free(&options);
  cancelled_ = nullptr;
  io_.reset(opened);
  stalled_ = wall_time() > began + kLongestStall - 0.5;
  if (result < 0) {
    const Error problem = file_error(name_, cancelled() ? kStoppedReading : why_not_opened(result, request));
    if (result == AVERROR_HTTP_FORBIDDEN || result == AVERROR_HTTP_OTHER_4XX) throw Refused(problem);
    throw Error(problem.what());
  }
  if (const std::int64_t size = avio_size(opened); size >= 0 && size < kEndless) size_ = size;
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

std::size_t Connection::read(std::span<char> into, const Cancelled& cancelled) {
  constexpr std::int64_t kShortestStream = 4096;  // what is shorter gets a better message from its reader
  cancelled_ = &cancelled;
  const double began = wall_time();
  const int count =
      avio_read_partial(io_.get(), reinterpret_cast<unsigned char*>(into.data()), count_of(into));
  cancelled_ = nullptr;
  if (count > 0) {
    position_ += count;
    return count;
  }
  stalled_ = wall_time() > began + kLongestStall - 0.5;
  if (cancelled()) return 0;
  if (stalled_) throw file_error(name_, fmt::format("the server has sent nothing for {} s", kLongestStall));
  // Where no length was given, the close of the connection is the end, which FFmpeg calls EIO.
  if (!size_ && count != AVERROR(ECONNRESET)) {
    if (!std::exchange(ended_, true) && position_ > kShortestStream)
      print_message(fmt::format("{}: the server has ended the stream, after {}", name_,
                                format_bytes(static_cast<double>(position_))));
    return 0;
  }
  if (size_ && position_ >= *size_) return 0;
  throw file_error(
      name_, fmt::format("the connection was cut after {}{}", format_bytes(static_cast<double>(position_)),
                         size_ ? " of " + format_bytes(static_cast<double>(*size_)) : ""));
}

}  // namespace sandreel
