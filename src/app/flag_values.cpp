#include "app/flag_values.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/error.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace sandreel {

namespace {

constexpr int kSmallestSide = 16;
constexpr int kLargestSide = 8192;
constexpr int kFastestRate = 240;

double within(double value, std::string_view text, double min, double max) {
  if (value < min || value > max)
    throw UsageError(fmt::format("must be from {} to {}, not {}", min, max, text));
  return value;
}

}  // namespace

double parse_within(std::string_view text, double min, double max) {
  return within(parse_number(text), text, min, max);
}

std::int64_t parse_integer(std::string_view text, double min, double max) {
  const double value = within(parse_count(text, max), text, min, max);
  if (value != std::round(value)) throw UsageError(fmt::format("must be a whole number, not {}", text));
  return std::llround(value);
}

Size parse_size(std::string_view text) {
  const std::string typed = lower_case(trim(text));
  const auto side = integer_from(kSmallestSide, kLargestSide);
  for (const std::string_view cross : {"x", "×", "*"}) {
    const std::size_t at = typed.find(cross);
    if (at != std::string::npos) return {side(typed.substr(0, at)), side(typed.substr(at + cross.size()))};
  }
  const std::string rows = typed == "4k" ? "2160p" : typed == "8k" ? "4320p" : typed;
  if (!rows.ends_with('p'))
    throw UsageError(fmt::format("'{}' is not a size such as 960x720, 1080p or 4k", text));
  const int height = integer_from(kSmallestSide, kLargestSide * 9 / 16)(rows.substr(0, rows.size() - 1));
  return {2 * round_to_int(height * 8.0 / 9), height};
}

double parse_duration(std::string_view text) {
  const double seconds = parse_time(text);
  if (seconds <= 0) throw UsageError("must be more than 0");
  return seconds;
}

double parse_rate(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return parse_within(text, 1, kFastestRate);
  const double rate = parse_number(text.substr(0, slash)) / parse_within(text.substr(slash + 1), 1, 1e6);
  return parse_within(fmt::format("{}", rate), 1, kFastestRate);
}

double parse_bytes(std::string_view text) {
  std::string number = lower_case(trim(text));
  const auto take_suffix = [&](char letter) {
    const bool found = number.ends_with(letter);
    if (found) number.pop_back();
    return found;
  };
  const bool in_bytes = take_suffix('b');
  const double thousand = take_suffix('i') ? 1024 : 1000;
  const int power = take_suffix('k') ? 1 : take_suffix('m') ? 2 : take_suffix('g') ? 3 : 0;
  const bool bare = power == 0 && !in_bytes;
  const double bytes =
      (power == 0 ? parse_amount(number) : parse_number(number)) * std::pow(thousand, bare ? 2 : power);
  if (bytes < 2e4 || bytes > 1e11)
    throw UsageError(
        fmt::format("must be from 20kB to 100GB, not {}{}", text, bare ? "; a bare number means MB" : ""));
  return bytes;
}

Endpoint parse_endpoint(std::string_view text) {
  constexpr int kLastPort = 65535;
  const std::size_t colon = text.rfind(':');
  const std::string_view port = colon == std::string_view::npos ? text : text.substr(colon + 1);
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (host.empty() || port.empty() || port.find_first_not_of("0123456789") != std::string_view::npos ||
      (!bracketed && host.find(':') != std::string_view::npos))
    throw UsageError(
        fmt::format("must be a port, or a host and a port, as in 9000 or 192.168.1.5:9000, not '{}'", text));
  Endpoint endpoint{.port = static_cast<int>(parse_integer(port, 1, kLastPort))};
  if (colon != std::string_view::npos) endpoint.host = host;
  return endpoint;
}

RendererChoice parse_renderer(std::string_view text) {
  if (plain_word(text) == "auto") return RendererChoice::kAuto;
  if (plain_word(text) == "gl") return RendererChoice::kGl;
  if (plain_word(text) == "cpu") return RendererChoice::kCpu;
  throw UsageError(fmt::format("must be auto, gl or cpu, not '{}'", text));
}

SolverChoice parse_solver(std::string_view text) {
  if (plain_word(text) == "auto") return SolverChoice::kAuto;
  if (plain_word(text) == "cpu") return SolverChoice::kCpu;
  if (plain_word(text) == "gpu") return SolverChoice::kGpu;
  throw UsageError(fmt::format("must be auto, cpu or gpu, not '{}'", text));
}

ContactModel parse_law(std::string_view text) {
  if (plain_word(text) == "linear") return ContactModel::kLinear;
  if (plain_word(text) == "hertz") return ContactModel::kHertz;
  throw UsageError(fmt::format("must be linear or hertz, not '{}'", text));
}

}  // namespace sandreel
