#pragma once

#include <string>
#include <vector>

namespace sandreel {

/// The names of numbered pictures, from 1: "a.png" gives "a-00001.png", and "a%03d.png" gives "a001.png".
class NumberedNames {
 public:
  explicit NumberedNames(const std::string& path);

  [[nodiscard]] std::string name(long number) const;

  /// The files that have such a name now.
  [[nodiscard]] std::vector<std::string> existing() const;

 private:
  std::string before_;
  std::string after_;
  int digits_ = 5;
};

}  // namespace sandreel
