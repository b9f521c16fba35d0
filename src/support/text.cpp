#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <system_error>

#include "support/error.hpp"

namespace sandreel {

double parse_number(std::string_view text) {
  std::string_view digits = trim(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double number = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, problem] = std::from_chars(digits.data(), last, number);
  if (problem == std::errc{} && end == last && std::isfinite(number)) return number;
  if (end != last && *end == ',') {
    throw UsageError(
        fmt::format("'{}' has a comma: use a point, not a decimal comma, and no thousands mark", text));
  }
  throw UsageError(fmt::format("'{}' is not a number", text));
}

double parse_time(std::string_view text) {
  constexpr double kMaxSeconds = 1e7;
  const std::string not_a_time = fmt::format("'{}' is not a time such as 83.5 or 1:23.5", text);
  if (std::ranges::count(text, ':') > 2 || text.find_first_not_of("0123456789:.,") != std::string::npos) {
    throw UsageError(not_a_time);
  }
  double seconds = 0;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(':', begin), text.size());
    if (end == begin) throw UsageError(not_a_time);
    const double part = parse_number(text.substr(begin, end - begin));
    seconds = seconds * 60 + part;
    if ((begin > 0 && part >= 60) || seconds > kMaxSeconds) throw UsageError(not_a_time);
    begin = end + 1;
  }
  return seconds;
}

std::string format_time(double seconds) {
  const auto whole = static_cast<long>(std::max(seconds, 0.0));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string format_moment(double seconds) {
  const double hundredths = std::round(100 * std::max(seconds, 0.0));
  return fmt::format("{}.{:02.0f}", format_time(hundredths / 100), std::fmod(hundredths, 100));
}

std::string format_bytes(double bytes) {
  return bytes < 1e6 ? fmt::format("{:.0f} kB", bytes / 1e3) : fmt::format("{:.1f} MB", bytes / 1e6);
}

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return extension;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string system_error_text(int code) { return std::generic_category().message(code); }

}  // namespace sandreel
