#include "web/connection.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <new>
#include <string_view>
#include <system_error>
#include <utility>

#include "platform/link_text.hpp"
#include "platform/places.hpp"
#include "support/messages.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {
namespace {

constexpr long kPartialContent = 206;

std::string status_text(long status) {
  switch (status) {
    case Refused::kUnauthorised: return "401 (it needs a user's name and password)";
    case 403: return "403 (forbidden)";
    case Refused::kNotFound: return "404 (not found)";
    case 429: return "429 (too many requests)";
    default: return std::to_string(status);
  }
}

/// The number that follows the first `mark`.
std::optional<std::int64_t> number_after(char mark, std::string_view text) {
  text.remove_prefix(text.find(mark) + 1);
  std::int64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
  return number;
}

}  // namespace

/// libcurl's side of it. It receives only within `advance`, so a reader that waits holds the server back.
struct Connection::Transfer {
  Transfer(const Address& address, std::int64_t offset) {
    if (!multi || !easy) throw std::bad_alloc();
    set(CURLOPT_URL, link_to_request(address.link).c_str());
    for (const CURLoption protocols : {CURLOPT_PROTOCOLS_STR, CURLOPT_REDIR_PROTOCOLS_STR})
      set(protocols, "http,https");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_COOKIEFILE, "");  // those that a redirection sets are kept, in memory
    set(CURLOPT_HTTPAUTH, CURLAUTH_BASIC | CURLAUTH_DIGEST);
    set(CURLOPT_USERAGENT, "sandreel");
    set(CURLOPT_ACCEPT_ENCODING, "identity");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);  // closing does not wait for a name server
    const std::string last = address.longest_range ? std::to_string(offset + *address.longest_range - 1) : "";
    set(CURLOPT_RANGE, fmt::format("{}-{}", offset, last).c_str());
    for (const std::string& line : address.headers)
      headers.reset(curl_slist_append(headers.release(), line.c_str()));
    set(CURLOPT_HTTPHEADER, headers.get());
    if (address.proxy) {
      set(CURLOPT_PROXY, address.proxy->c_str());
      set(CURLOPT_NOPROXY, "");
    }
    if (const char* file = own_certificates()) set(CURLOPT_CAINFO, file);
    set(CURLOPT_SSL_OPTIONS, long{CURLSSLOPT_REVOKE_BEST_EFFORT});  // on Windows, as browsers have it
    set(CURLOPT_PREREQDATA, this);
    set(
        CURLOPT_PREREQFUNCTION,
        +[](void* self, char* /*to*/, char* /*from*/, int /*to_port*/, int /*from_port*/) {
          Transfer& transfer = *static_cast<Transfer*>(self);
          transfer.error_in_connecting = transfer.info(CURLINFO_OS_ERRNO);
          return CURL_PREREQFUNC_OK;
        });
    set(CURLOPT_WRITEDATA, &received);
    set(
        CURLOPT_WRITEFUNCTION, +[](char* bytes, std::size_t /*one*/, std::size_t count, void* into) {
          static_cast<std::string*>(into)->append(bytes, count);
          return count;
        });
    if (curl_multi_add_handle(multi.get(), easy.get()) != CURLM_OK) throw std::bad_alloc();
  }

  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { curl_multi_remove_handle(multi.get(), easy.get()); }

  template <typename Value>
  void set(CURLoption option, Value value) {
    if (const CURLcode code = curl_easy_setopt(easy.get(), option, value); code != CURLE_OK)
      throw Error(fmt::format("libcurl cannot make the request: {}", curl_easy_strerror(code)));
  }

  template <typename Value = long>
  [[nodiscard]] Value info(CURLINFO what) const {
    Value value{};
    (void)curl_easy_getinfo(easy.get(), what, &value);
    return value;
  }

  /// Of the last answer, in lower case; empty if it has none.
  [[nodiscard]] std::string header(const char* name) const {
    curl_header* found = nullptr;
    const bool has = curl_easy_header(easy.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK;
    return has ? lower_case(found->value) : "";
  }

  /// Takes what has come, or else waits a moment.
  void advance() {
    constexpr int kWaitMilliseconds = 20;
    int count = 0;
    if (curl_multi_perform(multi.get(), &count) != CURLM_OK) throw std::bad_alloc();
    if (const CURLMsg* end = curl_multi_info_read(multi.get(), &count)) result = end->data.result;
    if (!result && received.empty())
      (void)curl_multi_poll(multi.get(), nullptr, 0, kWaitMilliseconds, nullptr);
  }

  std::string received;
  std::optional<CURLcode> result;  ///< Once it has ended.
  long error_in_connecting = 0;    ///< Of an address that was tried in vain, which libcurl keeps.
  Owned<curl_slist, curl_slist_free_all> headers;
  Owned<CURLM, curl_multi_cleanup> multi{curl_multi_init()};
  Owned<CURL, curl_easy_cleanup> easy{curl_easy_init()};
};

Connection::Connection(std::string name, const Address& address, std::int64_t offset,
                       const Cancelled& cancelled)
    : ByteSource(std::move(name), Access::kOnce), transfer_(std::make_unique<Transfer>(address, offset)) {
  assert(offset >= 0);
  if (!wait(cancelled)) {
    const Error silence =
        file_error(this->name(), fmt::format("the server has not answered for {} s", kLongestStall));
    if (transfer_->info(CURLINFO_REQUEST_SIZE) == 0) throw Refused(silence, 0);  // it was never reached
    throw Error(silence.what());
  }
  check_answer();
  read_headers(offset);
}

Connection::~Connection() = default;

bool Connection::wait(const Cancelled& cancelled) {
  const double began = wall_time();
  for (stalled_ = false; transfer_->received.empty() && !transfer_->result && !stalled_;) {
    if (cancelled()) throw file_error(name(), kStoppedReading);
    transfer_->advance();
    stalled_ = transfer_->received.empty() && wall_time() > began + kLongestStall;
  }
  return !stalled_;
}

void Connection::check_answer() const {
  const auto failure = [this](std::string_view cause) {
    return file_error(name(), fmt::format("cannot be fetched: {}", cause));
  };
  const long status = transfer_->info(CURLINFO_RESPONSE_CODE);
  const CURLcode result = transfer_->result.value_or(CURLE_OK);
  if (status / 100 == 2) return;
  if (status >= 400 || result == CURLE_OK)
    throw Refused(failure("the server answers " + status_text(status)), status);
  switch (result) {
    case CURLE_COULDNT_RESOLVE_HOST: throw Refused(failure("the host is unknown"), 0);
    case CURLE_COULDNT_CONNECT:
      throw Refused(
          failure(std::system_category().message(static_cast<int>(transfer_->info(CURLINFO_OS_ERRNO)))), 0);
    case CURLE_SSL_CONNECT_ERROR: throw Refused(failure("no secure connection can be made"), 0);
    case CURLE_GOT_NOTHING:
    case CURLE_RECV_ERROR: throw Refused(file_error(name(), "the connection was cut"), 0);
    case CURLE_PEER_FAILED_VERIFICATION:
      throw failure("its certificate is not trusted, or is another host's");
    case CURLE_UNSUPPORTED_PROTOCOL: throw failure("it leads to something other than http or https");
    default: throw failure(curl_easy_strerror(result));
  }
}

void Connection::read_headers(std::int64_t offset) {
  constexpr std::int64_t kEndless = std::int64_t{1} << 40U;  // a length that live servers give for none
  const Transfer& answer = *transfer_;
  const auto sent = answer.info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
  const bool partial = answer.info(CURLINFO_RESPONSE_CODE) == kPartialContent;
  const std::string range = answer.header("Content-Range");  // "bytes FIRST-LAST/LENGTH"
  const std::string encoding = answer.header("Content-Encoding");
  const std::int64_t length = partial ? number_after('/', range).value_or(-1) : sent;
  if (length >= 0 && length < kEndless && (encoding.empty() || encoding == "identity")) length_ = length;
  seekable_ = partial || answer.header("Accept-Ranges") == "bytes";
  ends_by_closing_ = sent < 0 && answer.header("Transfer-Encoding").empty() &&
                     answer.info(CURLINFO_HTTP_VERSION) < CURL_HTTP_VERSION_2_0;
  unwanted_ = offset - (partial ? number_after(' ', range).value_or(offset) : 0);
  if (unwanted_ < 0) throw file_error(name(), "the server sends another part than was asked for");
}

std::size_t Connection::read(std::int64_t offset, std::span<char> into, const Cancelled& cancelled) {
  std::string& received = transfer_->received;
  while (wait(cancelled) && !received.empty()) {
    const std::int64_t passed = std::min<std::int64_t>(unwanted_, std::ssize(received));
    const std::size_t count = received.copy(into.data(), into.size(), passed);
    received.erase(0, passed + count);
    unwanted_ -= passed;
    if (count > 0) return count;
  }
  if (stalled_) throw file_error(name(), fmt::format("the server has sent nothing for {} s", kLongestStall));
  // Many servers close TLS without its last message. A reset has an error number of its own.
  const bool closed = ends_by_closing_ && transfer_->result == CURLE_RECV_ERROR &&
                      transfer_->info(CURLINFO_OS_ERRNO) == transfer_->error_in_connecting;
  const std::string amount = format_bytes(static_cast<double>(offset));
  if (transfer_->result != CURLE_OK && !closed) {
    throw file_error(name(),
                     fmt::format("the connection was cut after {}{}", amount,
                                 length_ ? " of " + format_bytes(static_cast<double>(*length_)) : ""));
  }
  constexpr std::int64_t kShortestStream = 4096;  // what is shorter gets a better message from its reader
  if (std::exchange(tells_of_end_, false) && offset > kShortestStream)
    print_message(fmt::format("{}: the server has ended the stream, after {}", name(), amount));
  return 0;
}

std::string Connection::location() const { return transfer_->info<const char*>(CURLINFO_EFFECTIVE_URL); }

}  // namespace sandreel
