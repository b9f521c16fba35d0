#pragma once

#include <memory>
#include <type_traits>

namespace sandreel {

template <auto Free>
struct FreeWith {
  template <typename Handle>
  void operator()(Handle* handle) const {
    // FFmpeg's functions take the address of the pointer; the other libraries' take the pointer.
    if constexpr (std::is_invocable_v<decltype(Free), Handle*>) {
      Free(handle);
    } else {
      Free(&handle);
    }
  }
};

/// Owns a handle of a C library, and releases it with the function `Free`.
template <typename Handle, auto Free>
using Owned = std::unique_ptr<Handle, FreeWith<Free>>;

}  // namespace sandreel
