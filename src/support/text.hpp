#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sandreel {

/// Reads a finite number, whatever the locale. Throws UsageError.
double parse_number(std::string_view text);

/// The same, but it also reads "100k", "1.5M" and "100,000".
double parse_amount(std::string_view text);

/// The same for a whole number of at most `max`. It refuses "100.000" where a hundred thousand may be meant.
double parse_count(std::string_view text, double max);

/// A name as it is compared: in lower case, with "colour" for "color" and "_" for "-".
std::string plain_word(std::string_view text);

/// Reads "83.5", "1:23.5", "0:01:23.5", "5s" or "1m30s" as seconds. Throws UsageError.
double parse_time(std::string_view text);

/// "1:23", or "1:02:03" from an hour on.
std::string format_time(double seconds);

/// The same, to a hundredth of a second: "1:23.45".
std::string format_moment(double seconds);

/// "12.3 MB", where a megabyte is a million bytes.
std::string format_bytes(double bytes);

/// Of the ASCII letters.
std::string lower_case(std::string_view text);

/// The extension of a file's name with its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

std::string_view trim(std::string_view text);

/// The system's text for an errno value.
std::string system_error_text(int code);

}  // namespace sandreel
