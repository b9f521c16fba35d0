#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>

namespace sandreel {

template <typename Number>
constexpr float to_float(Number number) {
  return static_cast<float>(number);
}

template <typename Real>
int round_to_int(Real number) {
  return static_cast<int>(std::lround(number));
}

template <typename Container>
constexpr int count_of(const Container& items) {
  return static_cast<int>(std::size(items));
}

/// Unlike std::lerp it has no branches, so loops that use it are vectorised.
constexpr float mix(float from, float to, float fraction) { return from + (to - from) * fraction; }

/// A number in [0, 1) that looks random and depends only on its arguments (SplitMix64's mixer).
constexpr float hash_unit(std::uint64_t key, std::uint64_t stream) {
  std::uint64_t bits = key * 0x9E3779B97F4A7C15U + (stream + 1) * 0xD1B54A32D192ED03U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return to_float(static_cast<std::int32_t>(bits >> 40U)) * 0x1p-24F;
}

}  // namespace sandreel
