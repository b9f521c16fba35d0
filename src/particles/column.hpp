#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace sandreel {

/// The most lanes that the kernels use on any instruction set.
constexpr int kMostLanes = 16;

template <typename Value>
struct CacheLineAllocator {
  using value_type = Value;
  static constexpr std::align_val_t kAlignment{64};

  Value* allocate(std::size_t count) {
    return static_cast<Value*>(::operator new(count * sizeof(Value), kAlignment));
  }
  void deallocate(Value* values, std::size_t /*count*/) { ::operator delete(values, kAlignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// One value for each grain. It is aligned, and has room at both ends, so that a kernel may load or
/// store any vector that has at least one grain in it.
template <typename Value>
class Column {
 public:
  Column() { resize(0); }

  void resize(int count) {
    count_ = count;
    values_.resize(count + 3 * kMostLanes);
  }

  /// Sets the values in the room at both ends.
  void pad(Value value) {
    std::fill_n(data() - kMostLanes, kMostLanes, value);
    std::fill_n(data() + count_, 2 * kMostLanes, value);
  }

  [[nodiscard]] int size() const { return count_; }
  Value* data() { return values_.data() + kMostLanes; }
  [[nodiscard]] const Value* data() const { return values_.data() + kMostLanes; }
  Value& operator[](int index) { return data()[index]; }
  const Value& operator[](int index) const { return data()[index]; }
  [[nodiscard]] std::span<const Value> all() const { return {data(), static_cast<std::size_t>(count_)}; }

 private:
  std::vector<Value, CacheLineAllocator<Value>> values_;
  int count_ = 0;
};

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
