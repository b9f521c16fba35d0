#include "document/autosave.hpp"

#include <cassert>
#include <utility>

#include "store/presets.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"

namespace sandreel {

namespace fs = std::filesystem;

void Autosave::put(int draft, std::optional<Params> show, std::optional<Take> take) {
  assert(show || !take);
  pending_.insert_or_assign(draft, Content{std::move(show), std::move(take)});
}

void Autosave::put(Session session, int draft) { session_.emplace(std::move(session), draft); }

std::optional<fs::path> Autosave::file_of(int draft) const {
  const auto file = files_.find(draft);
  if (file == files_.end() || !file->second.own.holds(file->second.path)) return std::nullopt;
  return file->second.path;
}

Autosave::File Autosave::write_draft(const Content& content, const File& last,
                                     const std::optional<fs::path>& folder) {
  Params show = content.show.value();
  if (content.take) show.cues = content.take->merged_into(show.cues);
  const bool in_place = !folder && last.own.holds(last.path);
  File file{
      in_place ? last.path : dated_preset_path(folder ? *folder : user_folder(kUnsavedFolder), "unsaved"),
      {}};
  save_preset(file.path, show, last.own);
  file.own.add(file.path);
  return file;
}

Autosave::Work Autosave::write(Work work, const std::optional<fs::path>& folder) {
  std::vector<File> needless;
  std::erase_if(work.pending, [&](const auto& entry) {
    const auto& [draft, content] = entry;
    try {
      File written = content.show ? write_draft(content, work.files[draft], folder) : File{};
      std::swap(written, work.files[draft]);
      if (!content.show) needless.push_back(written);
      return true;
    } catch (const Error& problem) {
      work.failure = problem.what();
      return false;
    }
  });
  try {
    if (work.session) {
      auto& [session, draft] = *work.session;
      if (const fs::path& file = work.files[draft].path; !file.empty()) session.look = {file.string()};
      store_session(session);
    }
  } catch (const Error&) {
    work.session.reset();  // it holds no work, so a home that cannot be written is no cause for a message
  }
  // Last, so that the session never names a file that is gone.
  std::error_code ignored;
  for (const File& file : needless) {
    if (file.own.holds(file.path)) fs::remove(file.path, ignored);
  }
  return work;
}

Autosave::Work Autosave::take_work() {
  return {std::exchange(pending_, {}), std::exchange(session_, std::nullopt), files_, std::nullopt};
}

void Autosave::collect(Work done) {
  pending_.merge(done.pending);  // what has been put since then stays
  if (done.failure && !session_) session_ = std::move(done.session);
  files_ = std::move(done.files);
  failure_ = std::move(done.failure);
}

void Autosave::start() {
  if (!busy() && (!pending_.empty() || session_))
    job_ = std::async(std::launch::async, write, take_work(), std::nullopt);
}

void Autosave::poll() {
  if (ready(job_)) collect(job_.get());
}

void Autosave::flush(const std::optional<fs::path>& folder) {
  if (busy()) collect(job_.get());
  collect(write(take_work(), std::nullopt));
  if (failure_ && folder) collect(write(take_work(), folder));
}

}  // namespace sandreel
