#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace sandreel {

/// The most lanes that the kernels use on any instruction set.
constexpr int kMaxLanes = 16;

template <typename Value>
struct CacheLineAllocator {
  using value_type = Value;
  static constexpr std::align_val_t kAlignment{64};

  Value* allocate(std::size_t count) {
    return static_cast<Value*>(::operator new(count * sizeof(Value), kAlignment));
  }
  void deallocate(Value* memory, std::size_t /*count*/) { ::operator delete(memory, kAlignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// One value for each particle. It is aligned, and padded at both ends, so that a kernel may load or store
/// any vector that has at least one particle in it.
template <typename Value>
class Column {
 public:
  Column() { resize(0); }

  void resize(int count) {
    assert(count >= 0);
    count_ = count;
    values_.resize(count + 3 * kMaxLanes);
  }

  /// Sets the values of the padding.
  void pad(Value value) {
    std::fill_n(data() - kMaxLanes, kMaxLanes, value);
    std::fill_n(data() + count_, 2 * kMaxLanes, value);
  }

  [[nodiscard]] int size() const { return count_; }
  Value* data() { return values_.data() + kMaxLanes; }
  [[nodiscard]] const Value* data() const { return values_.data() + kMaxLanes; }
  Value& operator[](int index) {
    assert(index >= 0 && index < count_);
    return data()[index];
  }
  const Value& operator[](int index) const {
    assert(index >= 0 && index < count_);
    return data()[index];
  }
  [[nodiscard]] std::span<const Value> values() const { return {data(), static_cast<std::size_t>(count_)}; }

 private:
  std::vector<Value, CacheLineAllocator<Value>> values_;
  int count_ = 0;
};

/// Work is shared among threads in patches of this many consecutive particles.
constexpr int kPatchSize = 256;
constexpr int patches_of(int particles) { return (particles + kPatchSize - 1) / kPatchSize; }

/// Values for the particles of one patch.
template <typename Value, std::size_t kEach = 1>
struct alignas(64) PatchArray : std::array<Value, kEach * kPatchSize> {};

struct PatchVectors {
  PatchArray<float> x, y;
};

}  // namespace sandreel
