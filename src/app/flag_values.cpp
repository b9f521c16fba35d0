#include "app/flag_values.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {

namespace {

constexpr int kSmallestSide = 16;
constexpr int kLargestSide = 8192;
constexpr int kFastestRate = 240;

}  // namespace

double parse_within(std::string_view text, double min, double max) {
  const double value = parse_number(text);
  if (value < min || value > max)
    throw UsageError(fmt::format("must be from {} to {}, not {}", min, max, text));
  return value;
}

std::int64_t parse_integer(std::string_view text, double min, double max) {
  const double value = parse_within(text, min, max);
  if (value != std::round(value)) throw UsageError(fmt::format("must be a whole number, not {}", text));
  return std::llround(value);
}

Size parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos)
    throw UsageError(fmt::format("'{}' is not a size such as 960x720", text));
  const auto side = integer_from(kSmallestSide, kLargestSide);
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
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
  std::string_view number = trim(text);
  const auto take_suffix = [&](std::string_view letters) {
    const bool found = !number.empty() && letters.find(number.back()) != std::string_view::npos;
    if (found) number.remove_suffix(1);
    return found;
  };
  double unit = take_suffix("Bb") ? 1 : 1e6;
  if (take_suffix("kK")) {
    unit = 1e3;
  } else if (take_suffix("mM")) {
    unit = 1e6;
  } else if (take_suffix("gG")) {
    unit = 1e9;
  }
  const double bytes = parse_number(number) * unit;
  if (bytes < 2e4 || bytes > 1e11) throw UsageError(fmt::format("must be from 20kB to 100GB, not {}", text));
  return bytes;
}

RendererChoice parse_renderer(std::string_view text) {
  if (text == "auto") return RendererChoice::kAuto;
  if (text == "gl") return RendererChoice::kGl;
  if (text == "cpu") return RendererChoice::kCpu;
  throw UsageError(fmt::format("must be auto, gl or cpu, not '{}'", text));
}

ContactModel parse_law(std::string_view text) {
  if (text == "linear") return ContactModel::kLinear;
  if (text == "hertz") return ContactModel::kHertz;
  throw UsageError(fmt::format("must be linear or hertz, not '{}'", text));
}

}  // namespace sandreel
