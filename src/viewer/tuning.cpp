#include "viewer/tuning.hpp"

#include <algorithm>
#include <utility>

#include "store/presets.hpp"
#include "support/error.hpp"

namespace sandreel {
namespace {

constexpr double kWatchInterval = 0.2;  // seconds
constexpr std::size_t kMostSteps = 1000;

std::string shown_name(const std::filesystem::path& name_or_path) { return name_or_path.filename().string(); }

}  // namespace

Tuning::Tuning(const PlayOptions& options, Params& params, Messages& messages)
    : params_(params), messages_(messages) {
  take_up({params, {shown_name(options.preset), options.preset_params}, preset_file(options.preset)});
  list_presets();
}

void Tuning::pick(const std::string& name) { load(name, saved_preset_path(name).value_or(name).string()); }

void Tuning::open(const std::filesystem::path& path) { load(shown_name(path), path.string()); }

void Tuning::load(const std::string& name, const std::string& source) {
  const Params loaded = open_preset(source);
  settle();
  advance_to({loaded, {name, loaded}, preset_file(source)});
  messages_.echo("Preset " + name);
}

void Tuning::save(const std::string& name) {
  const std::filesystem::path file = save_preset(name, params_);
  settle();
  take_up({params_, {name, params_}, file});
  list_presets();
  messages_.info("saved the preset to " + file.string());
}

void Tuning::settle() {
  if (params_ != present_.params) advance_to({params_, present_.preset, present_.file});
}

void Tuning::advance_to(const Entry& entry) {
  if (entry == present_) return;
  if (undo_.size() == kMostSteps) undo_.erase(undo_.begin());
  undo_.push_back(present_);
  redo_.clear();
  take_up(entry);
}

void Tuning::take_up(const Entry& entry) {
  const bool other_file = entry.file != present_.file || entry.preset != present_.preset;
  present_ = entry;
  params_ = present_.params;
  if (other_file) loaded_ = last_seen_ = stamp();
}

void Tuning::step(std::vector<Entry>& from, std::vector<Entry>& to, const char* refusal) {
  settle();
  if (from.empty()) return messages_.echo(refusal);
  to.push_back(present_);
  take_up(from.back());
  from.pop_back();
}

Tuning::FileStamp Tuning::stamp() const {
  if (!present_.file) return std::nullopt;
  std::error_code problem;
  const auto time = std::filesystem::last_write_time(*present_.file, problem);
  const std::uintmax_t size = std::filesystem::file_size(*present_.file, problem);
  return problem ? FileStamp{} : std::pair{time, size};
}

void Tuning::watch(double wall) {
  if (wall < watched_at_ + kWatchInterval) return;
  watched_at_ = wall;
  list_presets();
  // A file that has changed since the last look may be half written.
  const FileStamp now = stamp();
  if (std::exchange(last_seen_, now) != now || !now || !present_.file || std::exchange(loaded_, now) == now)
    return;
  try {
    const Params loaded = open_preset(present_.file->string());
    if (loaded == present_.preset.params) return;
    settle();
    advance_to({loaded, {present_.preset.name, loaded}, present_.file});
    messages_.echo("Reloaded " + present_.preset.name);
  } catch (const Error& problem) {
    messages_.error(problem.what());
  }
}

void Tuning::list_presets() {
  names_ = preset_names();
  std::ranges::copy(saved_preset_names(), std::back_inserter(names_));
}

void Tuning::describe(Status& status) const {
  status.preset = present_.preset;
  status.preset_names = names_;
  status.can_undo = !undo_.empty();
  status.can_redo = !redo_.empty();
}

}  // namespace sandreel
