#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>
#include <optional>
#include <system_error>
#include <utility>

#include "support/error.hpp"

namespace sandreel {

namespace {

constexpr std::string_view kDigits = "0123456789";

std::optional<double> to_number(std::string_view digits) {
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double number = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return problem == std::errc{} && end == last && std::isfinite(number) ? std::optional(number)
                                                                        : std::nullopt;
}

UsageError comma_error(std::string_view text) {
  return UsageError{fmt::format("'{}' has a comma: use a point, not a decimal comma", text)};
}

/// Whether it is a whole number with this mark between its thousands.
bool grouped_by(char mark, std::string_view digits) {
  for (std::size_t k = 0; k < digits.size(); ++k) {
    const bool between = (digits.size() - k) % 4 == 0;
    if (between ? digits[k] != mark : kDigits.find(digits[k]) == std::string_view::npos) return false;
  }
  return digits.size() > 4 && digits[0] != mark && digits[0] != '0';
}

/// "83.5", "1:23.5" or "0:01:23.5".
std::optional<double> from_clock(std::string_view text) {
  if (std::ranges::count(text, ':') > 2 || text.find_first_not_of("0123456789:.") != std::string::npos)
    return std::nullopt;
  double seconds = 0;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(':', begin), text.size());
    const std::optional<double> part = to_number(text.substr(begin, end - begin));
    if (!part || (begin > 0 && *part >= 60)) return std::nullopt;
    seconds = seconds * 60 + *part;
    begin = end + 1;
  }
  return seconds;
}

/// "5s", "1m30s", "1h 5min" or "250ms". The seconds after minutes need no unit.
std::optional<double> from_units(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> kUnits{
      {{"h", 3600}, {"min", 60}, {"m", 60}, {"sec", 1}, {"s", 1}, {"ms", 1e-3}}};
  double seconds = 0;
  for (double last = std::numeric_limits<double>::infinity(); !text.empty();) {
    const std::size_t letters = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::size_t end = std::min(text.find_first_of(kDigits, letters), text.size());
    const std::string_view name =
        letters == end && last == 60 ? "s" : trim(text.substr(letters, end - letters));
    const auto* unit = std::ranges::find(kUnits, name, [](const auto& entry) { return entry.first; });
    const std::optional<double> count = to_number(text.substr(0, letters));
    if (!count || unit == kUnits.end() || unit->second >= last) return std::nullopt;
    seconds += *count * (last = unit->second);
    text.remove_prefix(end);
  }
  return seconds;
}

}  // namespace

double parse_number(std::string_view text) {
  if (const std::optional<double> number = to_number(trim(text))) return *number;
  if (text.find(',') != std::string_view::npos) throw comma_error(text);
  throw UsageError(fmt::format("'{}' is not a number", text));
}

double parse_amount(std::string_view text) {
  std::string digits = lower_case(trim(text));
  const double unit = digits.ends_with('k') ? 1e3 : digits.ends_with('m') ? 1e6 : 1;
  if (unit != 1) digits.pop_back();
  if (grouped_by(',', std::string_view(digits).substr(0, digits.find('.')))) std::erase(digits, ',');
  if (digits.find(',') != std::string::npos) throw comma_error(text);
  // Through the exponent, so that 1.1k is exactly 1100.
  const std::optional<double> number = to_number(std::string(trim(digits)) + (unit == 1     ? ""
                                                                              : unit == 1e3 ? "e3"
                                                                                            : "e6"));
  if (!number) throw UsageError(fmt::format("'{}' is not a number", text));
  return *number;
}

double parse_count(std::string_view text, double max) {
  std::string digits(trim(text));
  if (!grouped_by('.', digits)) return parse_amount(text);
  std::erase(digits, '.');
  if (parse_number(digits) > max) return parse_amount(text);
  throw UsageError(fmt::format("'{}' is ambiguous: write {} without a point", text, digits));
}

double parse_time(std::string_view text) {
  constexpr double kMaxSeconds = 1e7;
  const std::string typed = lower_case(trim(text));
  if (typed.find(',') != std::string::npos) throw comma_error(text);
  const std::optional<double> seconds =
      typed.find_first_of("hms") == std::string::npos ? from_clock(typed) : from_units(typed);
  if (!seconds || *seconds > kMaxSeconds)
    throw UsageError(fmt::format("'{}' is not a time such as 83.5, 1:23.5 or 1m30s", text));
  return *seconds;
}

std::string plain_word(std::string_view text) {
  std::string word = lower_case(trim(text));
  std::ranges::replace(word, '-', '_');
  for (std::size_t at = 0; (at = word.find("color", at)) != std::string::npos;) word.insert(at + 4, 1, 'u');
  return word;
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

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string system_error_text(int code) {
  return code == EILSEQ ? "the name has a character that is not allowed there"
                        : std::generic_category().message(code);
}

}  // namespace sandreel
