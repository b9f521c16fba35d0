#include "platform/desktop_dialog.hpp"

#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "platform/windows/win32.hpp"
#include "support/owned.hpp"
// They need Windows' own header.
#include <shobjidl.h>
#include <wrl/client.h>

namespace sandreel {
namespace {

using Microsoft::WRL::ComPtr;

void add_path(IShellItem& item, DesktopDialog::Answer& answer) {
  wchar_t* text = nullptr;
  item.GetDisplayName(SIGDN_FILESYSPATH, &text);
  if (const Owned<wchar_t, CoTaskMemFree> path{text}) answer.paths.emplace_back(plain_name(to_utf8(text)));
}

DesktopDialog::Answer ask_user(const DesktopDialog::Request& request, HWND owner) {
  const ComApartment apartment;
  const bool saving = request.kind == DesktopDialog::Kind::kSave;
  DesktopDialog::Answer answer{request.kind};
  ComPtr<IFileDialog> dialog;
  if (FAILED(CoCreateInstance(saving ? CLSID_FileSaveDialog : CLSID_FileOpenDialog, nullptr,
                              CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&dialog))))
    return answer;
  const DWORD options = saving ? FOS_OVERWRITEPROMPT : FOS_ALLOWMULTISELECT | FOS_FILEMUSTEXIST;
  dialog->SetOptions(options | FOS_FORCEFILESYSTEM | FOS_PATHMUSTEXIST | FOS_NOCHANGEDIR);
  dialog->SetTitle(to_utf16(request.title).c_str());
  dialog->SetFileName(to_utf16(request.name).c_str());
  if (ComPtr<IShellItem> folder; saving && SUCCEEDED(SHCreateItemFromParsingName(
                                               request.folder.c_str(), nullptr, IID_PPV_ARGS(&folder))))
    dialog->SetFolder(folder.Get());

  const HRESULT result = dialog->Show(owner);
  answer.shown = SUCCEEDED(result) || result == HRESULT_FROM_WIN32(ERROR_CANCELLED);
  if (FAILED(result)) return answer;
  ComPtr<IShellItem> item;
  ComPtr<IFileOpenDialog> opening;
  ComPtr<IShellItemArray> items;
  if (saving && SUCCEEDED(dialog->GetResult(&item))) add_path(*item.Get(), answer);
  if (!saving && SUCCEEDED(dialog.As(&opening)) && SUCCEEDED(opening->GetResults(&items))) {
    for (DWORD k = 0; SUCCEEDED(items->GetItemAt(k, &item)); ++k) add_path(*item.Get(), answer);
  }
  return answer;
}

}  // namespace

/// The dialog waits on a thread of its own, which is left to end by itself.
struct DesktopDialog::Call {
  struct Shared {
    std::atomic<DWORD> thread = 0;  ///< While it asks.
    std::mutex lock;
    std::optional<Answer> answer;
  };

  ~Call() {
    const auto close = [](HWND window, LPARAM /*data*/) { return PostMessageW(window, WM_CLOSE, 0, 0); };
    if (const DWORD thread = shared->thread; thread != 0) EnumThreadWindows(thread, close, 0);
  }

  std::shared_ptr<Shared> shared = std::make_shared<Shared>();
};

bool DesktopDialog::show(const Request& request) {
  call_ = std::make_shared<Call>();
  std::thread([request, owner = GetActiveWindow(), shared = call_->shared] {
    shared->thread = GetCurrentThreadId();
    Answer answer = ask_user(request, owner);
    shared->thread = 0;
    const std::scoped_lock lock(shared->lock);
    shared->answer = std::move(answer);
  }).detach();
  return true;
}

std::optional<DesktopDialog::Answer> DesktopDialog::poll() {
  if (!call_) return std::nullopt;
  const std::scoped_lock lock(call_->shared->lock);
  return std::exchange(call_->shared->answer, std::nullopt);
}

}  // namespace sandreel
