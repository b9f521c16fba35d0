#pragma once
// The names of files: which one a path leads to, and how one is taken without replacing another's file.
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace sandreel {

/// Files as they were when they were added, such as those that the user has agreed to replace. One that has
/// appeared or changed since then is not among them.
class FileSet {
 public:
  /// Holds every file.
  static FileSet anything();

  /// Adds the file that the path leads to now, if there is one.
  void add(const std::filesystem::path& path) { add(status_of(path)); }
  void add(const FileStatus& file);
  [[nodiscard]] bool holds(const std::filesystem::path& path) const;

 private:
  /// Shared until it is added to: each picture of a film takes a copy.
  std::shared_ptr<std::set<FileStatus>> files_;
  bool anything_ = false;
};

/// Renames `from` to `to` if nothing has that name, or else in place of a file that is `replaceable`. Returns
/// false, with errno set, if it did not; that is EEXIST if another file has the name.
bool take_name(const std::filesystem::path& from, const std::filesystem::path& to,
               const FileSet& replaceable = {});

/// Offers `wanted`, and then "NAME-2.EXT", "NAME-3.EXT"..., to a system call that fails with EEXIST for a
/// name that is taken. Returns the name that it took, or nothing, with errno set, after any other failure.
std::optional<std::filesystem::path> take_free_name(
    const std::filesystem::path& wanted, const std::function<bool(const std::filesystem::path&)>& take);

/// For `take_free_name`.
bool make_folder(const std::filesystem::path& path);

/// The first of those names that nothing has now. It may be taken by the time that it is used.
std::filesystem::path free_name(const std::filesystem::path& wanted);

/// For a name, as "20240131-235959".
std::string local_time_text();

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& first, const std::filesystem::path& second);

/// The names of numbered pictures: "a%03d.png" gives "a001.png", and "a.png" gives "a-00001.png".
class NumberedNames {
 public:
  explicit NumberedNames(const std::filesystem::path& pattern);

  /// Whether the pattern says where the number goes.
  [[nodiscard]] bool has_placeholder() const { return has_placeholder_; }
  [[nodiscard]] std::filesystem::path name(std::int64_t number) const;

  /// The files that have such a name now, with a number of at least `first`, in the order of their numbers.
  [[nodiscard]] std::vector<std::filesystem::path> existing(std::int64_t first = 1) const;

 private:
  std::string before_;
  std::string after_;
  int digits_ = 5;
  bool has_placeholder_ = false;
};

}  // namespace sandreel
