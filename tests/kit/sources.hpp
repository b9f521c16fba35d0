#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

#include "kit/process.hpp"
#include "support/text.hpp"

namespace sandreel::test {

/// A private web server for a folder. server.py lists its manners.
class Server {
 public:
  explicit Server(const Folder& folder, const Words& certificate = {})
      : process_(Words{"/usr/bin/python3", SANDREEL_SOURCE "/tests/kit/server.py", folder / ""} +
                 certificate),
        secure_(!certificate.empty()) {
    if (!eventually([&] { return process_.out().ends_with('\n'); })) throw std::runtime_error(process_.err());
  }

  [[nodiscard]] std::string link(const std::string& path) const {
    return fmt::format("{}://127.0.0.1:{}/{}", secure_ ? "https" : "http", trim(process_.out()), path);
  }

  [[nodiscard]] std::string requests() const { return process_.err(); }

 private:
  Process process_;
  bool secure_;
};

/// Makes the name a camera for a program that has these variables. See fake_camera.cpp.
inline Words camera_at(const std::string& name) {
  std::filesystem::create_symlink("/dev/zero", name);
  return {"LD_PRELOAD=" SANDREEL_FAKE_CAMERA, "ASAN_OPTIONS=verify_asan_link_order=0"};
}

}  // namespace sandreel::test
