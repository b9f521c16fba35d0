#include "viewer/keeping.hpp"

#include "platform/places.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

std::string name_of(const Session& session) {
  const InputList& source = session.source;
  if (source.names.empty()) return source.title ? "a title" : "the demo";
  return short_name(source.names[source.index].string()) +
         (session.position >= 1 ? ", at " + format_time(session.position) : "");
}

}  // namespace

Keeping::Keeping(const PlayOptions& options, Document& document) : document_(document) {
  if (options.resume) return;
  if (options.source.demo()) offered_ = last_session();
  if (!watch_.listing().unsaved.empty()) left_unsaved_ = watch_.listing().unsaved.front();
}

void Keeping::poll(double wall) {
  if (!document_.source().demo()) offered_.reset();
  document_.autosave(wall);
  if (watch_.poll(wall, document_.preset().file)) document_.apply(edit::Reload{});
}

bool Keeping::may_quit(const std::string& other_folder) {
  try {
    document_.close(other_folder.empty() ? std::nullopt : std::optional(other_folder));
    return true;
  } catch (const Error& problem) {
    failure_ = problem.what();
    print_message("your changes could not be saved: " + *failure_);
    return false;
  }
}

void Keeping::finish() {
  if (gives_up_) return;
  try {
    if (const std::optional<std::filesystem::path> file = document_.close(default_output_folder()))
      print_message("the unsaved show is kept in " + file->string());
  } catch (const Error& problem) {
    throw Error(std::string("your changes are lost: ") + problem.what());
  }
}

void Keeping::describe(Status& status) const {
  status.saved_presets = watch_.listing().saved;
  status.unsaved_shows = watch_.listing().unsaved;
  status.left_unsaved = left_unsaved_;
  if (offered_) status.resumable = name_of(*offered_);
  status.save_failure = failure_;
}

}  // namespace sandreel
