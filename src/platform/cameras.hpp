#pragma once
// A camera is named "/dev/video0" on Linux, and "camera:0" on Windows.
#include <filesystem>
#include <string>
#include <vector>

namespace sandreel {

struct CameraDevice {
  std::filesystem::path path;
  std::string name;
};

bool is_camera(const std::filesystem::path& path);

/// Linux looks in that folder.
std::vector<CameraDevice> list_cameras(const std::filesystem::path& devices = "/dev");

/// What FFmpeg calls the system's cameras, and one of them.
struct CameraAddress {
  const char* format;
  std::string address;
};

/// Throws Error if there is no such camera.
CameraAddress address_of_camera(const std::string& path);

}  // namespace sandreel
