#include "viewer/tuning.hpp"

#include <algorithm>
#include <utility>

#include "params/preset.hpp"
#include "params/show.hpp"
#include "platform/file_names.hpp"
#include "store/presets.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr double kWatchInterval = 0.2;  // seconds
constexpr double kListInterval = 1;
constexpr std::size_t kMaxSteps = 1000;

std::string shown_name(const std::filesystem::path& name_or_path) { return name_or_path.filename().string(); }

}  // namespace

Tuning::Tuning(const PlayOptions& options, bool may_use_gpu, Params& params, Messages& messages)
    : params_(params),
      messages_(messages),
      given_(params),
      reading_margin_(may_use_gpu ? 10 : std::clamp(available_cores() / 2, 1, 4)) {
  apply({params, {shown_name(options.preset), options.preset_params}, options.preset_file});
  list_presets(saved_preset_names());
  if (options.automatic_count) start_counting();
}

void Tuning::start_counting() {
  finder_.emplace(params_.particles);
  counting_ = true;
  count_to_read_for_ = params_.particles * reading_margin_;
}

void Tuning::observe(const StepCost& step) {
  if (!counting_ || !finder_ || params_ != current_.params) return;
  finder_->observe(step);
  params_.particles = given_.particles = current_.params.particles = current_.preset.params.particles =
      finder_->count();
}

Physics Tuning::physics_to_read_for() const {
  Physics physics = heaviest_physics(params_);
  if (has_found_count()) physics.particles = count_to_read_for_;
  return physics;
}

void Tuning::pick(const std::string& name, double time) {
  load(name, is_built_in(name) ? name : saved_preset_path(name).value_or(name).string(), time);
}

void Tuning::open(const std::filesystem::path& path) { load(shown_name(path), path.string(), std::nullopt); }

void Tuning::load(const std::string& name, const std::string& source, std::optional<double> time) {
  const Params loaded = open_preset(source);
  picked_ = true;
  commit_changes();
  Entry entry{loaded, {name, loaded}, preset_file(source)};
  if (time && loaded.cues.empty()) {
    entry.params = params_;
    set_preset_at(entry.params, *time, is_built_in(source) ? name : "", loaded);
    if (mark_at(params_.cues, *time)) entry = {entry.params, current_.preset, current_.file};
  }
  advance_to(entry);
  messages_.echo("Preset " + name);
}

void Tuning::save(const std::string& name, bool replace) {
  finish();
  commit_changes();
  saving_ = std::async(std::launch::async, [name, replace, params = params_] {
    return Entry{params, {name, params}, save_preset(name, params, replace)};
  });
}

void Tuning::save_as(const std::filesystem::path& path) {
  finish();
  commit_changes();
  saving_ = std::async(std::launch::async, [path, params = params_] {
    // The dialog has asked about replacing the name that it gave, and no other.
    const bool as_given = extension_of(path) == ".toml";
    const std::filesystem::path file = as_given ? path.string() : path.string() + ".toml";
    const bool listed = same_file(file.parent_path(), preset_folder());
    const std::string name = listed ? file.stem().string() : shown_name(file);
    if (listed) return Entry{params, {name, params}, save_preset(name, params, as_given)};
    save_show(file, params, as_given);
    return Entry{params, {name, params}, file};
  });
}

void Tuning::keep_changes() {
  if (params_ == given_ || params_ == current_.preset.params) return;
  try {
    print_message("the unsaved look is kept in " + keep_unsaved(params_).string());
    discard_unsaved(current_.file.value_or(""));
  } catch (const Error& problem) {
    messages_.error(fmt::format("the unsaved look is lost: {}", problem.what()));
  }
}

void Tuning::discard_unsaved(const std::filesystem::path& path) {
  drop_unsaved(path);
  unsaved_ = unsaved_looks();
}

void Tuning::finish() {
  if (!saving_.valid()) return;
  try {
    const Entry saved = saving_.get();
    commit_changes();
    if (current_.file && current_.file != saved.file) discard_unsaved(*current_.file);
    apply({params_, saved.preset, saved.file});
    if (saved.file == saved_preset_path(saved.preset.name) &&
        std::ranges::count(names_, saved.preset.name) == 0)
      names_.push_back(saved.preset.name);

    messages_.info("saved the preset to " + saved.file.value_or("").string());
  } catch (const Error& problem) {
    messages_.error(problem.what());
  }
}

void Tuning::follow(const AutoPreset& choices, Footage footage) {
  const Footage other = footage == Footage::kTones ? Footage::kSilhouettes : Footage::kTones;
  Params untouched = choices.params_for(other);
  if (has_found_count()) untouched.particles = params_.particles;
  untouched.opening = params_.opening;
  if (finder_) finder_->search_again();
  if (picked_ || params_ != untouched) return;
  commit_changes();
  advance_to(
      {choices.params_for(footage), {preset_for(footage), load_preset(preset_for(footage))}, std::nullopt});
  given_ = params_;
  if (finder_) start_counting();
  print_message(describe_choice(footage));
  messages_.echo("Preset " + preset_for(footage));
}

void Tuning::toggle_hold(Params& controls) {
  if (controls.simulation != SimulationKind::kSand) return messages_.echo("Only sand can be let go");
  if (controls.hold > 0) last_hold_ = controls.hold;
  controls.hold = controls.hold > 0 ? 0 : last_hold_;
  messages_.echo(controls.hold > 0 ? "Holding" : "Let go");
}

void Tuning::commit_changes() {
  if (params_ != current_.params) advance_to({params_, current_.preset, current_.file});
}

void Tuning::advance_to(const Entry& entry) {
  if (entry == current_) return;
  if (undo_.size() == kMaxSteps) undo_.erase(undo_.begin());
  undo_.push_back(current_);
  redo_.clear();
  apply(entry);
}

void Tuning::apply(const Entry& entry) {
  const bool other_file = entry.file != current_.file || entry.preset != current_.preset;
  current_ = entry;
  counting_ = false;
  params_ = current_.params;
  if (other_file) loaded_ = last_seen_ = stamp();
}

void Tuning::step(std::vector<Entry>& from, std::vector<Entry>& to, const char* when_empty) {
  commit_changes();
  if (from.empty()) return messages_.echo(when_empty);
  to.push_back(current_);
  apply(from.back());
  from.pop_back();
}

Tuning::FileStamp Tuning::stamp() const {
  if (!current_.file) return std::nullopt;
  std::error_code problem;
  const auto time = std::filesystem::last_write_time(*current_.file, problem);
  const std::uintmax_t size = std::filesystem::file_size(*current_.file, problem);
  return problem ? FileStamp{} : std::pair{time, size};
}

void Tuning::watch(double wall) {
  if (ready(listing_)) list_presets(listing_.get());
  if (ready(saving_) && !listing_.valid()) finish();  // a listing from before it would lack the new name
  if (wall < watched_at_ + kWatchInterval || saving_.valid()) return;
  watched_at_ = wall;
  if (!listing_.valid() && wall > listed_at_ + kListInterval) {
    listed_at_ = wall;
    listing_ = std::async(std::launch::async, saved_preset_names);
  }
  // A file that has changed since the last look may be half written.
  const FileStamp now = stamp();
  if (std::exchange(last_seen_, now) != now || !now || !current_.file || std::exchange(loaded_, now) == now)
    return;
  try {
    const Params loaded = open_preset(current_.file->string());
    if (loaded == current_.preset.params) return;
    commit_changes();
    advance_to({loaded, {current_.preset.name, loaded}, current_.file});
    messages_.echo("Reloaded " + current_.preset.name);
  } catch (const Error& problem) {
    messages_.error(problem.what());
  }
}

void Tuning::list_presets(const std::vector<std::string>& saved) {
  names_ = preset_names();
  std::erase_if(names_, [&](const std::string& name) { return std::ranges::count(saved, name) > 0; });
  std::ranges::copy(saved, std::back_inserter(names_));
}

void Tuning::describe(Status& status) const {
  status.preset = current_.preset;
  status.changed = params_ != current_.preset.params;
  status.preset_names = names_;
  status.unsaved_looks = unsaved_;
  status.automatic_count = counting_;
  status.can_undo = !undo_.empty();
  status.can_redo = !redo_.empty();
}

}  // namespace sandreel
