#include "viewer/choosing.hpp"

#include <SDL_clipboard.h>

#include <algorithm>
#include <utility>

#include "platform/desktop.hpp"
#include "platform/input_names.hpp"
#include "store/presets.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {

using DesktopKind = DesktopDialog::Kind;

bool Choosing::handle(const SDL_Event& event) {
  if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) {
    const Owned<char, SDL_free> text(event.drop.file);
    std::ranges::copy(
        event.type == SDL_DROPFILE ? std::vector<std::filesystem::path>{text.get()} : names_in(text.get()),
        std::back_inserter(dropped_));
    return true;
  }
  if (event.type != SDL_DROPCOMPLETE) return false;
  if (dropped_.empty()) dropped_ = names_in(dropped_text(window_.handle()));
  if (!dropped_.empty()) commands_.push_back({FileAction::kOpen, 0, "", std::exchange(dropped_, {})});
  return true;
}

void Choosing::paste() {
  const Owned<char, SDL_free> text(SDL_GetClipboardText());
  std::vector<std::filesystem::path> names = names_in(text.get());
  // Whatever else was copied is not for the screen or a log.
  std::erase_if(names, [](const std::filesystem::path& name) {
    std::error_code ignored;
    return !is_link(name) && !std::filesystem::exists(name, ignored);
  });
  if (names.empty()) throw Error("what was copied is no http or https link, and names no file");
  commands_.push_back({FileAction::kOpen, 0, "", std::move(names)});
}

void Choosing::use_own_dialog(DesktopKind kind) {
  commands_.push_back({kind == DesktopKind::kSave ? GuiAction::kAskPresetName : GuiAction::kTypePath});
}

void Choosing::ask(DesktopKind kind, const Preset& preset) {
  DesktopDialog::Request request{kind, "Open videos or a preset"};
  if (kind == DesktopKind::kSave) {
    request.title = "Save the look";
    request.folder = preset_folder();
    request.name = (preset.file ? "" : "my-") + preset.name + (preset.name.ends_with(".toml") ? "" : ".toml");
  }
  if (!has_dialog_ || !dialog_.show(request)) use_own_dialog(kind);
}

void Choosing::poll() {
  std::optional<DesktopDialog::Answer> answer = dialog_.poll();
  if (!answer) return;
  has_dialog_ = answer->shown;
  if (!answer->shown) use_own_dialog(answer->kind);
  if (answer->paths.empty()) return;
  if (answer->kind != DesktopKind::kSave)
    return commands_.push_back({FileAction::kOpen, 0, "", std::move(answer->paths)});
  // The dialog has asked about replacing the name that it gave, and no other.
  const std::filesystem::path& file = answer->paths.front();
  const bool as_given = extension_of(file) == ".toml";
  if (same_file(file.parent_path(), preset_folder()))  // where it gets a name, which is checked
    return commands_.push_back({ViewerAction::kSavePreset, as_given ? 1.0 : 0.0,
                                (as_given ? file.stem() : file.filename()).string()});
  commands_.push_back({edit::Save{as_given ? file.string() : file.string() + ".toml", as_given}});
}

}  // namespace sandreel
