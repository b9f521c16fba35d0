#pragma once

#include <filesystem>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "document/session.hpp"
#include "params/take.hpp"
#include "platform/file_names.hpp"

namespace sandreel {

/// Keeps a window's unsaved shows and its session on disk, from another thread. Each show is a numbered draft
/// with a file of its own, and no file is replaced or removed unless it is as this last wrote it.
class Autosave {
 public:
  /// The draft is to hold this show, with any take merged in. Without a show, it is to have no file.
  void put(int draft, std::optional<Params> show, std::optional<Take> take = std::nullopt);
  /// The session's look is that of the draft, if it has a file.
  void put(Session session, int draft);

  /// Begins to write what has been put, unless the last write is still going on.
  void start();
  [[nodiscard]] bool busy() const { return job_.valid(); }

  /// Takes in the result of a write that has ended.
  void poll();

  /// Writes all that has been put, and waits. Shows with no file that can be written go to `folder`, if one
  /// is given.
  void flush(const std::optional<std::filesystem::path>& folder = std::nullopt);

  /// Why the last write left a show unwritten. It is tried again with the next.
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

  /// Nothing unless the draft has a file, and that is as it was written.
  [[nodiscard]] std::optional<std::filesystem::path> file_of(int draft) const;

 private:
  struct Content {
    std::optional<Params> show;
    std::optional<Take> take;
  };
  struct File {
    std::filesystem::path path;
    FileSet own;
  };
  /// What one write has to do, and afterwards what it could not.
  struct Work {
    std::map<int, Content> pending;
    std::optional<std::pair<Session, int>> session;
    std::map<int, File> files;
    std::optional<std::string> failure;
  };

  static File write_draft(const Content& content, const File& last,
                          const std::optional<std::filesystem::path>& folder);
  static Work write(Work work, const std::optional<std::filesystem::path>& folder);
  Work take_work();
  void collect(Work done);

  std::map<int, Content> pending_;
  std::optional<std::pair<Session, int>> session_;
  std::map<int, File> files_;
  std::optional<std::string> failure_;
  std::future<Work> job_;
};

}  // namespace sandreel
