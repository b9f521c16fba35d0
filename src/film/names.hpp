#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sandreel {

/// The names of numbered pictures, from 1: "a.png" gives "a-00001.png", and "a%03d.png" gives "a001.png".
class NumberedNames {
 public:
  explicit NumberedNames(const std::filesystem::path& pattern);

  [[nodiscard]] std::filesystem::path name(long number) const;

  /// The files that have such a name now.
  [[nodiscard]] std::vector<std::filesystem::path> existing() const;

 private:
  std::string before_;
  std::string after_;
  int digits_ = 5;
};

/// A full path that nothing has yet, for a picture or a film of this video: "sandreel-VIDEO-DATE-TIME" and
/// the extension. It is in the working folder, or in the home folder if that cannot be written.
std::filesystem::path default_name(const std::filesystem::path& video, std::string_view extension);

}  // namespace sandreel
