#include "viewer/playlist.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <utility>

#include "media/sound_file.hpp"
#include "platform/input_names.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "viewer/joining.hpp"

namespace sandreel {

InputList with_folders_listed(InputList list, Messages& messages) {
  const std::vector<std::filesystem::path> names = std::exchange(list.names, {});
  for (const std::filesystem::path& name : names) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(name, ignored)) {
      list.names.push_back(name);
      continue;
    }
    try {
      std::ranges::copy(files_in_folder(name), std::back_inserter(list.names));
    } catch (const Error& problem) {
      if (list.names.empty() && &name == &names.back()) throw;
      messages.error(std::string("skipped ") + problem.what());
    }
  }
  list.choices.in_list = list.names.size() > 1;
  return list;
}

void Playlist::start(std::optional<Video> video, std::shared_ptr<Microphone> microphone,
                     const PlayControls& controls) {
  microphone_ = std::move(microphone);
  if (video && microphone_) video = with_sound(*video, microphone_);
  const PlayOptions& options = parts_.options;
  const Physics physics = parts_.count.physics_to_read_for();
  if (video)
    return switch_to(open_for_play(*video, options.video, options.source.choices, physics), options.source,
                     options.position, controls);
  Input blank = open_for_play(blank_video(), std::nullopt, {}, physics);
  blank.blank = true;
  switch_to(std::move(blank), {}, 0, controls);
  open(options.source, options.position);
  first_is_due_ = true;
}

void Playlist::open(const InputList& list, double position) {
  first_is_due_ = false;
  skipped_.clear();
  if (list.demo() && !list.choices.sound)
    return parts_.playback.seek(position);  // it is only ever opened while it plays
  InputList listed = with_folders_listed(list, parts_.messages);
  const int left = count_of(listed.names) - 1 - listed.index;
  begin({std::move(listed), 1, std::max(left, 0), position});
}

void Playlist::bring(InputList list) {
  const Joinable shown = joinable_in(parts_.document.source(), parts_.playback.input().video);
  if (list.title) list.choices.sound = shown.sound;
  cancel();
  first_is_due_ = false;
  joining_ = std::async(std::launch::async, joined, std::move(list), shown);
}

void Playlist::remove_song() {
  InputList list = parts_.document.source();
  list.choices.sound.reset();
  list.choices.tracks.sound.reset();
  open(list);
}

void Playlist::begin(Attempt attempt) {
  InputList& list = attempt.list;
  assert(attempt.left >= 0);
  if (!list.names.empty()) list.index = (list.index + count_of(list.names)) % count_of(list.names);
  joining_ = {};
  opener_.open(list, list.choices.sound ? nullptr : microphone_, parts_.count.physics_to_read_for(),
               parts_.document.follows_footage() && !list.title);
  attempt_ = std::move(attempt);
}

bool Playlist::skip(int by) {
  assert(by == 1 || by == -1);
  const bool loops = parts_.playback.transport().controls.loop;
  InputList list = attempt_ ? attempt_->list : parts_.document.source();
  const int count = count_of(list.names);
  const int beyond = by > 0 ? count - 1 - list.index : list.index;
  if (count < 2 || (!loops && beyond == 0)) return false;
  list.index += by;
  begin({std::move(list), by, (loops ? count : beyond) - 1});
  return true;
}

void Playlist::cancel() {
  opener_.cancel();
  attempt_.reset();
  joining_ = {};
}

void Playlist::switch_to(Input input, InputList list, double position, PlayControls controls) {
  if (list.title) list.aspect = input.video.aspect;
  if (!input.blank) {
    parts_.document.apply(edit::SetSource{list, input.footage, input.video.still});
    microphone_ = input.video.microphone;
  }
  const double end = std::min(input.range.end, input.video.duration.value_or(0));
  // Within its last second, it starts again.
  if (input.source->info().seekable && position > input.range.start && position < end - 1)
    input.source->seek(position);
  cancel();
  saw_end_ = false;
  parts_.count.search_again();
  parts_.playback.open(std::move(input), parts_.document.show());
  controls.paused = controls.hidden = false;
  controls.mark_a = controls.mark_b = std::nullopt;
  parts_.playback.control([&](PlayControls& fresh) { fresh = controls; });
  parts_.on_switch();
}

/// Returns whether it has switched. Throws Error when the last one that could be tried has failed.
bool Playlist::take_opened() {
  std::optional<Input> opened;
  try {
    opened = opener_.poll();
  } catch (const Error& problem) {
    std::optional<Attempt> failed = std::exchange(attempt_, std::nullopt);
    if (!failed || !failed->list.choices.in_list) throw;
    const std::string text = std::string("skipped ") + problem.what();
    if (failed->left == 0) throw Error(text);
    if (skipped_.insert(text).second) parts_.messages.error(text);
    failed->list.index += failed->direction;
    begin({std::move(failed->list), failed->direction, failed->left - 1});
  }
  if (!opened || !attempt_) return false;
  PlayControls controls = parts_.playback.transport().controls;
  if (parts_.document.source().names.empty() && !attempt_->list.names.empty() &&
      !parts_.playback.input().blank)
    controls.loop = parts_.options.loop;  // the demo always loops
  const Attempt done = *attempt_;
  switch_to(std::move(*opened), done.list, done.position, controls);
  return true;
}

bool Playlist::poll(bool ever_shown) {
  const Playback& playback = parts_.playback;
  const bool ended = playback.transport().ended;  // first, so that no end is seen without its failure
  if (const std::optional<std::string> failure = playback.source().take_failure()) {
    if (!playback.input().in_list && (parts_.options.exit_at_end || !ever_shown)) throw Error(*failure);
    parts_.messages.error(*failure);
  }
  // A seek from the end, or Space, plays the same one again.
  if (!ended) saw_end_ = false;
  if (ended && idle() && !std::exchange(saw_end_, true)) skip(1);
  try {
    if (ready(joining_)) open(joining_.get());
    if (take_opened()) return true;
  } catch (const Error& problem) {
    if (playback.input().blank && first_is_due_) throw;
    parts_.messages.error(problem.what());
  }
  if (!parts_.options.exit_at_end || !idle()) return true;
  if (playback.input().blank) throw Error("nothing was played");
  return !ended;
}

}  // namespace sandreel
