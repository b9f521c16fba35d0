#include "platform/pipe.hpp"

#include <algorithm>
#include <cerrno>
#include <new>
#include <utility>
#include <vector>

#include "platform/windows/win32.hpp"
#include "support/owned.hpp"

namespace sandreel {

/// Windows cannot wait for a pipe to be ready, so a thread of its pool makes each call, and may outlive the
/// Pipe.
struct Pipe::State {
  explicit State(Descriptor given) : end(std::move(given)) {}

  static DWORD WINAPI transfer(void* given) {
    const std::unique_ptr<std::shared_ptr<State>> owner(static_cast<std::shared_ptr<State>*>(given));
    State& state = **owner;
    HANDLE end = handle_of(state.end);
    const BOOL result = state.writing ? WriteFile(end, state.block.data(), state.count, &state.count, nullptr)
                                      : ReadFile(end, state.block.data(), state.count, &state.count, nullptr);
    state.failure = succeeded(result) ? 0 : errno;
    SetEvent(state.done.get());
    return 0;
  }

  static void start(const std::shared_ptr<State>& state, bool writing, std::size_t count) {
    state->busy = true;
    state->writing = writing;
    state->count = static_cast<DWORD>(count);
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): `transfer` deletes it
    if (QueueUserWorkItem(transfer, new auto(state), WT_EXECUTELONGFUNCTION) == FALSE) throw std::bad_alloc();
  }

  std::int64_t finish(int wait_ms) {
    constexpr int kLeastWait = 20;  // ms, in which a call that need not wait is made
    busy = WaitForSingleObject(done.get(), std::max(wait_ms, kLeastWait)) != WAIT_OBJECT_0;
    errno = busy ? EAGAIN : failure;
    return errno == 0 ? std::int64_t{count} : -1;
  }

  Descriptor end;
  Owned<void, CloseHandle> done{CreateEventW(nullptr, FALSE, FALSE, nullptr)};
  bool busy = false;
  std::span<const char> unread;  ///< In `block`.

  // The pool's, while it is busy.
  std::vector<char> block = std::vector<char>(1U << 20U);
  bool writing = false;
  DWORD count = 0;
  int failure = 0;
};

Pipe::Pipe(Descriptor end) : state_(std::make_shared<State>(std::move(end))) {}

Pipe::~Pipe() {
  if (state_->busy) CancelIoEx(handle_of(state_->end), nullptr);
}

std::int64_t Pipe::read(std::span<char> into, int wait_ms) {
  std::span<const char>& unread = state_->unread;
  if (unread.empty()) {
    if (!state_->busy) State::start(state_, false, state_->block.size());
    const std::int64_t count = state_->finish(wait_ms);
    if (count < 0) return errno == EPIPE ? 0 : -1;
    if (count == 0 && PeekNamedPipe(handle_of(state_->end), nullptr, 0, nullptr, nullptr, nullptr) != FALSE) {
      errno = EAGAIN;  // it has passed an empty write on
      return -1;
    }
    unread = std::span(state_->block).first(count);
  }
  const std::size_t count = std::min(unread.size(), into.size());
  std::ranges::copy(unread.first(count), into.begin());
  unread = unread.subspan(count);
  return static_cast<std::int64_t>(count);
}

std::int64_t Pipe::write(std::span<const char> bytes, int wait_ms) {
  if (!state_->busy) {
    bytes = bytes.first(std::min(bytes.size(), state_->block.size()));
    std::ranges::copy(bytes, state_->block.begin());
    State::start(state_, true, bytes.size());
  }
  return state_->finish(wait_ms);
}

}  // namespace sandreel
