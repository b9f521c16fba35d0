#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "support/picture.hpp"

namespace sandreel {

/// Converts pixels in kRawFormat from the colours of an ICC profile to sRGB. Any thread may use it.
class ColourProfile {
 public:
  /// With no profile, a damaged one, or one that is for neither RGB nor grey, it is false, and cannot be
  /// used.
  explicit ColourProfile(std::string_view icc = {});

  explicit operator bool() const { return transform_ != nullptr; }

  void to_srgb(std::uint8_t* pixels, int stride, Size size) const;

 private:
  std::shared_ptr<void> transform_;
};

}  // namespace sandreel
