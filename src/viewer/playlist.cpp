#include "viewer/playlist.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "platform/input_names.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"

namespace sandreel {

InputList list_of(std::span<const std::filesystem::path> names, InputChoices choices, Messages& messages) {
  InputList list{{}, choices};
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

void Playlist::set_current(InputList list) {
  cancel();
  current_ = std::move(list);
  saw_end_ = false;
}

void Playlist::begin(Attempt attempt, const Physics& physics) {
  InputList& list = attempt.list;
  assert(!list.names.empty() && attempt.left >= 0);
  list.index = (list.index + count_of(list.names)) % count_of(list.names);
  opener_.open(list.names[list.index], list.choices, physics);
  attempt_ = std::move(attempt);
}

void Playlist::open(InputList list, const Physics& physics) {
  skipped_.clear();
  const int left = count_of(list.names) - 1 - list.index;
  begin({std::move(list), 1, left}, physics);
}

bool Playlist::skip(int by, bool loops, const Physics& physics) {
  assert(by == 1 || by == -1);
  InputList list = attempt_ ? attempt_->list : current_;
  const int count = count_of(list.names);
  const int beyond = by > 0 ? count - 1 - list.index : list.index;
  if (count < 2 || (!loops && beyond == 0)) return false;
  list.index += by;
  begin({std::move(list), by, (loops ? count : beyond) - 1}, physics);
  return true;
}

void Playlist::cancel() {
  opener_.cancel();
  attempt_.reset();
}

std::optional<Input> Playlist::poll(const Transport& transport, const Physics& physics) {
  // A seek from the end, or Space, plays the same one again.
  if (!transport.ended) saw_end_ = false;
  if (transport.ended && !attempt_ && !std::exchange(saw_end_, true))
    skip(1, transport.controls.loop, physics);
  try {
    std::optional<Input> opened = opener_.poll();
    if (opened && attempt_) set_current(attempt_->list);
    return opened;
  } catch (const Error& problem) {
    std::optional<Attempt> failed = std::exchange(attempt_, std::nullopt);
    if (!failed || !failed->list.choices.in_list) throw;
    if (failed->left == 0) throw Error(std::string("skipped ") + problem.what());
    if (skipped_.insert(problem.what()).second) messages_.error(std::string("skipped ") + problem.what());
    failed->list.index += failed->direction;
    --failed->left;
    begin(std::move(*failed), physics);
    return std::nullopt;
  }
}

void Playlist::describe(Status& status) const {
  status.loading = opener_.loading();
  status.list_index = current_.index;
  status.list_size = count_of(current_.names);
}

}  // namespace sandreel
