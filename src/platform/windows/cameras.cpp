#include "platform/cameras.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "platform/windows/win32.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"
// They need Windows' own header.
#include <strmif.h>
#include <uuids.h>
#include <wrl/client.h>

namespace sandreel {
namespace {

using Microsoft::WRL::ComPtr;

struct DirectShowCamera : CameraDevice {
  std::string moniker;  ///< Two cameras may have one name, but not one of these.
};

std::string friendly_name(IMoniker& device) {
  ComPtr<IPropertyBag> properties;
  VARIANT name{};
  const Owned<VARIANT, VariantClear> cleared(&name);
  const bool known = SUCCEEDED(device.BindToStorage(nullptr, nullptr, IID_PPV_ARGS(&properties))) &&
                     SUCCEEDED(properties->Read(L"FriendlyName", &name, nullptr)) && name.vt == VT_BSTR;
  return known ? to_utf8(name.bstrVal) : "Camera";
}

std::vector<DirectShowCamera> find_cameras() {
  const ComApartment apartment;
  ComPtr<ICreateDevEnum> system;
  ComPtr<IEnumMoniker> devices;
  if (FAILED(
          CoCreateInstance(CLSID_SystemDeviceEnum, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&system))) ||
      system->CreateClassEnumerator(CLSID_VideoInputDeviceCategory, &devices, 0) != S_OK)
    return {};
  std::vector<DirectShowCamera> cameras;
  for (ComPtr<IMoniker> device; devices->Next(1, &device, nullptr) == S_OK;) {
    wchar_t* text = nullptr;
    device->GetDisplayName(nullptr, nullptr, &text);
    if (const Owned<wchar_t, CoTaskMemFree> moniker{text})
      cameras.push_back(
          {{fmt::format("camera:{}", cameras.size()), friendly_name(*device.Get())}, to_utf8(text)});
  }
  return cameras;
}

}  // namespace

// No file's name has a colon there.
bool is_camera(const std::filesystem::path& path) { return lower_case(path.string()).starts_with("camera:"); }

std::vector<CameraDevice> list_cameras(const std::filesystem::path& /*devices*/) {
  const std::vector<DirectShowCamera> cameras = find_cameras();
  return {cameras.begin(), cameras.end()};
}

CameraAddress address_of_camera(const std::string& path) {
  // The thread that opens the camera may end before it is closed.
  if (CO_MTA_USAGE_COOKIE kept = nullptr; FAILED(CoIncrementMTAUsage(&kept))) throw std::bad_alloc();
  std::vector<std::string> others;
  for (DirectShowCamera& camera : find_cameras()) {
    std::ranges::replace(camera.moniker, ':', '_');  // as FFmpeg writes it
    if (camera.path == lower_case(path)) return {"dshow", "video=" + camera.moniker};
    others.push_back(fmt::format("{} ({})", camera.path.string(), camera.name));
  }
  throw file_error(path, others.empty()
                             ? "there is no such camera, nor any other"
                             : fmt::format("there is no such camera, only {}", fmt::join(others, ", ")));
}

}  // namespace sandreel
