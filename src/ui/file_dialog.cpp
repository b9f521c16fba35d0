#include "ui/file_dialog.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>
#include <utility>

#include "platform/files.hpp"
#include "platform/places.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kRecentShown = 6;
constexpr double kDoubleClickSeconds = 0.35;

fs::path draw_cameras(std::span<const CameraDevice> cameras, Fonts& fonts) {
  fs::path picked;
  if (!cameras.empty()) coloured_text("Cameras", kAccent);
  for (int k = 0; k < count_of(cameras); ++k) {
    fonts.need(cameras[k].name);
    if (row(-1 - k, cameras[k].name, ImGui::GetColorU32(ImGuiCol_Text))) picked = cameras[k].path;
    tooltip(cameras[k].path.string());
  }
  return picked;
}

fs::path draw_recent(const UiContext& ui, Fonts& fonts) {
  const std::span<const fs::path> recent = ui.status.recent_files;
  if (recent.empty()) return {};
  fs::path picked;
  coloured_text("Recent", kAccent);
  for (std::size_t k = 0; k < std::min(recent.size(), kRecentShown); ++k) {
    if (row(static_cast<int>(k), recent[k].filename().string(), ImGui::GetColorU32(ImGuiCol_Text)))
      picked = recent[k];
    fonts.need(recent[k].string());
    tooltip(recent[k].string());
  }
  return picked;
}

bool pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
  key = ImGui::GetKeyIndex(key);
#endif
  return ImGui::IsKeyPressed(key);
}

}  // namespace

FileDialog::FileDialog(std::span<const fs::path> recent_files) : cameras_(list_cameras()) {
  std::error_code ignored;
  const bool recent = !recent_files.empty() && fs::exists(recent_files.front(), ignored);
  enter(recent ? recent_files.front().parent_path() : fs::current_path(ignored));
}

void FileDialog::enter(const fs::path& folder) {
  base_ = tidy_path(folder / "");
  typed_ = base_.string();
  focus_ = true;
  ++fields_;
  entered_at_ = ImGui::GetTime();
  list();
}

void FileDialog::list() {
  if (is_link(trim(typed_))) {
    entries_.clear();
    selected_ = -1;
    problem_ = std::string("Press Enter to play this link.");
    return;
  }
  const fs::path typed = path_from(base_, typed_);
  const std::string part = typed.filename().string();
  folder_ = typed.parent_path();
  entries_.clear();
  std::error_code problem;
  for (const fs::path& path : list_folder(folder_, problem)) {
    const std::string name = path.filename().string();
    if (lower_case(name).find(lower_case(part)) != std::string::npos &&
        (!name.starts_with('.') || part.starts_with('.')))
      entries_.push_back({status_of(path).kind != FileKind::kFolder, name});
  }
  std::ranges::sort(entries_, [](const Entry& one, const Entry& other) {
    return std::tie(one.file, one.name) < std::tie(other.file, other.name);
  });
  if (part.empty() && folder_ != folder_.root_path()) entries_.insert(entries_.begin(), {false, ".."});
  selected_ = part.empty() || entries_.empty() || fs::exists(typed, problem) ? -1 : 0;
  scroll_ = true;
  problem_ = problem ? problem.message() : entries_.empty() ? "Nothing here has such a name." : "";
}

fs::path FileDialog::draw_field() {
  if (std::exchange(focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  const std::string before = typed_;
  ImGui::PushID(fields_);
  const bool entered = text_field("##path", typed_);
  ImGui::PopID();
  if (typed_ != before) list();
  if (const int step =
          static_cast<int>(pressed(ImGuiKey_DownArrow)) - static_cast<int>(pressed(ImGuiKey_UpArrow));
      step != 0) {
    selected_ = std::min(std::max(selected_ + step, 0), count_of(entries_) - 1);
    scroll_ = true;
  }
  if (!entered) return {};
  if (is_link(trim(typed_))) return trim(typed_);
  focus_ = true;
  const fs::path picked = selected_ >= 0 ? folder_ / entries_[selected_].name : path_from(base_, typed_);
  std::error_code ignored;
  return fs::exists(picked, ignored) ? picked : fs::path();
}

void OpenMenu::draw(const UiContext& ui, Fonts& fonts) {
  if (button("Open", "Files, a folder, a link or a camera. Or drop them on the window", true, em(3.6F))) {
    cameras_ = list_cameras();
    ImGui::OpenPopup("open");
  }
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetWindowPos().y}, ImGuiCond_Always, {1, 1});
  ImGui::SetNextWindowSize({em(18), 0});
  if (!ImGui::BeginPopup("open")) return;
  if (ImGui::MenuItem("Files…", "o")) ui.send(FileAction::kChooseFiles);
  if (ImGui::MenuItem("A folder…")) ui.send(GuiAction::kTypePath);
  if (ImGui::MenuItem("A link…", "Shift+O")) ui.send(GuiAction::kTypePath);
  if (ImGui::MenuItem("What was copied", "Ctrl+V")) ui.send(FileAction::kPaste);
  if (ui.status.has_song && ImGui::MenuItem("The picture without its song")) ui.send(FileAction::kRemoveSong);
  if (cameras_.empty()) ImGui::MenuItem("No camera was found", nullptr, false, false);
  for (const fs::path& picked : {draw_cameras(cameras_, fonts), draw_recent(ui, fonts)}) {
    if (!picked.empty()) ui.open(picked);
  }
  ImGui::EndPopup();
}

fs::path FileDialog::draw_entries(Fonts& fonts) {
  fs::path picked;
  ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing()});
  if (std::exchange(scroll_, false))
    ImGui::SetScrollY(std::max(
        to_float(selected_) * ImGui::GetTextLineHeightWithSpacing() - ImGui::GetWindowHeight() / 2, 0.F));
  ImGuiListClipper clipper;
  clipper.Begin(count_of(entries_));
  while (clipper.Step()) {
    for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k) {
      const auto& [file, name] = entries_[k];
      const bool clicked =
          row(k, file ? name : name + "/", file ? ImGui::GetColorU32(ImGuiCol_Text) : kCool, k == selected_);
      fonts.need(name);
      // The second half of a double-click on a folder falls on whatever is in it.
      if (clicked && ImGui::GetTime() > entered_at_ + kDoubleClickSeconds) picked = folder_ / name;
    }
  }
  if (!problem_.empty()) coloured_text(problem_, kWarning);
  ImGui::EndChild();
  return picked;
}

bool FileDialog::draw(const UiContext& ui, Fonts& fonts) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_PopupBg));
  begin_pane("open", {std::round(window.x / 2), std::round(window.y / 2)},
             {std::min(em(38), window.x), std::min(em(34), window.y)}, {0.5F, 0.5F});
  fs::path picked = draw_recent(ui, fonts);
  if (fs::path camera = draw_cameras(cameras_, fonts); !camera.empty()) picked = std::move(camera);
  if (!cameras_.empty() || !ui.status.recent_files.empty()) ImGui::Separator();
  coloured_text("Pick a video, a picture, a song or a preset, or type a link", kAccent);
  if (fs::path entered = draw_field(); !entered.empty()) picked = std::move(entered);
  fonts.need(typed_);
  if (fs::path clicked = draw_entries(fonts); !clicked.empty()) picked = std::move(clicked);
  bool done = ImGui::Button("Cancel");
  ImGui::SameLine();
  if (button("Play this folder", "Each of its videos in turn", !entries_.empty())) {
    ui.open(folder_);
    done = true;
  }
  ImGui::End();
  ImGui::PopStyleColor();

  if (picked.empty()) return !done;
  std::error_code ignored;
  const bool folder = fs::is_directory(picked, ignored);
  if (folder) {
    enter(picked);
  } else {
    ui.open(picked);
  }
  return folder;
}

}  // namespace sandreel
