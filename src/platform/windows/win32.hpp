#pragma once
// Windows' own header, and what all callers of it need.
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
// It needs the first.
#include <objbase.h>

#include <string>

#include "platform/files.hpp"

namespace sandreel {

// Only 32 bits of a handle matter, and INVALID_HANDLE_VALUE is -1.
// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline HANDLE handle_of(int descriptor) { return LongToHandle(descriptor); }
inline HANDLE handle_of(const Descriptor& file) { return handle_of(file.number()); }

/// Takes the result of a call. After a failure, it sets errno from Windows' last error.
bool succeeded(BOOL result);

// What is not valid is replaced.
inline std::string to_utf8(const wchar_t* text) {
  std::string bytes(WideCharToMultiByte(CP_UTF8, 0, text, -1, nullptr, 0, nullptr, nullptr), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes.data(), static_cast<int>(bytes.size()),
                                   nullptr, nullptr) -
               1);
  return bytes;
}

inline std::wstring to_utf16(const std::string& text) {
  std::wstring letters(text.size() + 1, L'\0');
  letters.resize(
      MultiByteToWideChar(CP_UTF8, 0, text.c_str(), -1, letters.data(), static_cast<int>(letters.size())) -
      1);
  return letters;
}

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
