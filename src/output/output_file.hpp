#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "support/owned.hpp"

namespace sandreel {

enum class Ending { kComplete, kEarly };

/// A file that is written under another name, and takes its own only when it is complete, so that a
/// failure leaves what was there before. A pipe or a device is written directly, and "-" is standard output.
class OutputFile {
 public:
  /// Throws Error at once if the place cannot be written.
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Removes the file, unless it was committed.
  ~OutputFile();

  /// Where the bytes go for now, for a library that opens files itself.
  [[nodiscard]] const std::string& working_path() const { return working_path_; }

  void write(std::string_view bytes);

  /// Gives the file its name. It replaces only a file that was there from the start, and only if it is
  /// complete itself; otherwise it takes a free name beside it, and the user is told.
  void commit(Ending ending = Ending::kComplete);

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  static void close(std::FILE* file);
  [[noreturn]] void fail() const;

  std::string name_;
  std::string final_path_;  ///< Empty if the file is written directly.
  std::string working_path_;
  bool replaces_ = false;
  Owned<std::FILE, close> file_;
};

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::string& first, const std::string& second);

}  // namespace sandreel
