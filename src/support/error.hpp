#pragma once

#include <stdexcept>

namespace sandreel {

/// A failure that ends the program with status 1. The text is one line that names the cause.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A wrong call, which ends the program with status 2.
struct UsageError : Error {
  using Error::Error;
};

}  // namespace sandreel
