#pragma once

#include <array>
#include <cstddef>

namespace sandreel {

/// Work is shared among threads in patches of this many consecutive grains.
constexpr int kPatchGrains = 256;
constexpr int patches_of(int grains) { return (grains + kPatchGrains - 1) / kPatchGrains; }

/// Values for the grains of one patch.
template <typename Value, std::size_t kEach = 1>
struct alignas(64) PatchArray : std::array<Value, kEach * kPatchGrains> {};

struct PatchVectors {
  PatchArray<float> x, y;
};

}  // namespace sandreel
