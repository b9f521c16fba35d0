#include "platform/cameras.hpp"

#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <optional>

#include "platform/files.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

/// A camera has further devices, such as one for its metadata, that give no pictures. Nor does a stage of
/// a media controller, until another program has set up its pipeline.
std::optional<std::string> camera_name(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_character_file(path, ignored)) return std::nullopt;
  const Descriptor device = open_to_read(path);
  v4l2_capability able{};
  if (!device || ioctl(device.number(), VIDIOC_QUERYCAP, &able) != 0) return std::nullopt;
  const auto own = (able.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? able.device_caps : able.capabilities;
  if ((own & V4L2_CAP_VIDEO_CAPTURE) == 0 || (own & V4L2_CAP_IO_MC) != 0) return std::nullopt;
  return std::string(std::begin(able.card), std::ranges::find(able.card, 0));
}

}  // namespace

bool is_camera(const fs::path& path) { return camera_name(path).has_value(); }

std::vector<CameraDevice> list_cameras(const fs::path& devices) {
  std::vector<CameraDevice> cameras;
  std::error_code ignored;
  for (const fs::path& path : list_folder(devices, ignored)) {
    if (!path.filename().string().starts_with("video")) continue;
    if (const std::optional<std::string> name = camera_name(path)) cameras.push_back({path, *name});
  }
  std::ranges::sort(cameras, sorts_before, &CameraDevice::path);
  return cameras;
}

CameraAddress address_of_camera(const std::string& path) { return {"v4l2", path}; }

}  // namespace sandreel
