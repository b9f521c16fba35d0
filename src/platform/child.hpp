#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace sandreel {

/// Another program, which is killed with its own children when this goes.
class Child {
 public:
  /// The words go to it as they are, through no shell. Throws Error if it cannot be started.
  Child(const std::vector<std::string>& command, const std::filesystem::path& folder, const Descriptor& input,
        const Descriptor& errors);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// The pipe from its standard output.
  Descriptor take_output() { return std::move(output_); }

 private:
  struct Process;
  Descriptor output_;
  std::unique_ptr<Process> process_;
};

/// Whether a Child can be started by that name.
bool is_installed(const std::string& program);

}  // namespace sandreel
