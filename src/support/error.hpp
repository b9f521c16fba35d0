#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sandreel {

/// A failure that ends the program with status 1. The text is one line that names the cause.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A failure that is about a file: "NAME: CAUSE".
inline Error file_error(const std::filesystem::path& file, std::string_view cause) {
  return Error{file.string().append(": ").append(cause)};
}

/// A wrong call, which ends the program with status 2.
struct UsageError : Error {
  using Error::Error;
};

}  // namespace sandreel
