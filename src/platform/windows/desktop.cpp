#include "platform/desktop.hpp"

#include <utility>
#include <vector>

#include "platform/windows/win32.hpp"
#include "support/owned.hpp"
// They need Windows' own header.
#include <SDL_syswm.h>
#include <ole2.h>
#include <shellapi.h>

namespace sandreel {
namespace {

FORMATETC format_of(CLIPFORMAT kind) { return {kind, nullptr, DVASPECT_CONTENT, -1, TYMED_HGLOBAL}; }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-virtual-dtor"  // no interface of COM has one
/// It takes the place of SDL's, so it also passes files on. There is one, which is never destroyed.
class DropTarget final : public IDropTarget {
 public:
  std::string take_text() { return std::exchange(text_, {}); }

  HRESULT WINAPI QueryInterface(REFIID wanted, void** found) override {
    *found = wanted == IID_IUnknown || wanted == IID_IDropTarget ? this : nullptr;
    return *found != nullptr ? S_OK : E_NOINTERFACE;
  }
  ULONG WINAPI AddRef() override { return 1; }
  ULONG WINAPI Release() override { return 1; }

  HRESULT WINAPI DragEnter(IDataObject* /*data*/, DWORD keys, POINTL at, DWORD* effect) override {
    return DragOver(keys, at, effect);
  }
  HRESULT WINAPI DragOver(DWORD /*keys*/, POINTL /*at*/, DWORD* effect) override {
    // Never a move, after which the source would delete the file.
    *effect &= (*effect & DROPEFFECT_COPY) != 0 ? DROPEFFECT_COPY : DROPEFFECT_LINK;
    return S_OK;
  }
  HRESULT WINAPI DragLeave() override { return S_OK; }

  HRESULT WINAPI Drop(IDataObject* data, DWORD keys, POINTL at, DWORD* effect) override {
    if (push_files(*data) == 0) text_ = text_in(*data);
    push(SDL_DROPCOMPLETE, nullptr);
    return DragOver(keys, at, effect);
  }

 private:
  static void push(SDL_EventType type, char* file) {
    SDL_Event event{};
    event.drop.type = type;
    event.drop.file = file;
    SDL_PushEvent(&event);
  }

  static UINT push_files(IDataObject& data) {
    STGMEDIUM medium{};
    const Owned<STGMEDIUM, ReleaseStgMedium> released(&medium);
    if (FORMATETC files = format_of(CF_HDROP); FAILED(data.GetData(&files, &medium))) return 0;
    std::vector<wchar_t> name(UNICODE_STRING_MAX_CHARS);
    UINT count = 0;
    for (;
         DragQueryFileW(static_cast<HDROP>(medium.hGlobal), count, name.data(), UNICODE_STRING_MAX_CHARS) > 0;
         ++count)
      push(SDL_DROPFILE, SDL_strdup(plain_name(to_utf8(name.data())).c_str()));
    return count;
  }

  static std::string text_in(IDataObject& data) {
    STGMEDIUM medium{};
    const Owned<STGMEDIUM, ReleaseStgMedium> released(&medium);
    if (FORMATETC text = format_of(CF_UNICODETEXT); FAILED(data.GetData(&text, &medium))) return {};
    const std::wstring letters(static_cast<const wchar_t*>(GlobalLock(medium.hGlobal)),
                               GlobalSize(medium.hGlobal) / sizeof(wchar_t));
    GlobalUnlock(medium.hGlobal);
    return to_utf8(letters.c_str());
  }

  std::string text_;
};
#pragma GCC diagnostic pop

DropTarget& drop_target() {
  static auto* const target = new DropTarget;
  return *target;
}

}  // namespace

// SDL obeys Windows' scale, and gives each key's text.
std::optional<float> chosen_dpi() { return std::nullopt; }
std::optional<char> typed_character(const SDL_SysWMEvent& /*event*/) { return std::nullopt; }

void accept_dropped_text(SDL_Window* window) {
  SDL_SysWMinfo found{};
  SDL_GetVersion(&found.version);
  if (SDL_GetWindowWMInfo(window, &found) == SDL_TRUE && SUCCEEDED(OleInitialize(nullptr)))
    RegisterDragDrop(found.info.win.window, &drop_target());
}

std::string dropped_text(SDL_Window* /*window*/) { return drop_target().take_text(); }

}  // namespace sandreel
