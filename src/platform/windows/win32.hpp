#pragma once
// Windows' own header, and what all callers of it need.
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
// It needs the first.
#include <objbase.h>

#include <filesystem>
#include <string>

#include "platform/files.hpp"

namespace sandreel {

// Only 32 bits of a handle matter, and INVALID_HANDLE_VALUE is -1.
// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline HANDLE handle_of(int descriptor) { return LongToHandle(descriptor); }
inline HANDLE handle_of(const Descriptor& file) { return handle_of(file.number()); }

/// Takes the result of a call. After a failure, it sets errno from Windows' last error.
bool succeeded(BOOL result);

inline std::string to_utf8(const wchar_t* text) { return std::filesystem::path(text).string(); }
inline std::wstring to_utf16(const std::string& text) { return std::filesystem::path(text).native(); }

/// Lets a thread use COM for as long as it lives.
class ComApartment {
 public:
  ComApartment() = default;
  ComApartment(const ComApartment&) = delete;
  ComApartment& operator=(const ComApartment&) = delete;
  ~ComApartment() {
    if (entered_) CoUninitialize();
  }

 private:
  bool entered_ = SUCCEEDED(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED));
};

}  // namespace sandreel
