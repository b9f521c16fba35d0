#include "ui/file_dialog.hpp"

#include <SDL_stdinc.h>

#include <algorithm>
#include <utility>

#include "support/numeric.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kRecentShown = 6;

/// A line to click. ImGui would take a "##" in a label for the start of an id, so the name is drawn apart.
bool row(int id, const std::string& name, ImGuiCol colour, Fonts& fonts) {
  fonts.need(name);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::PushID(id);
  const bool clicked = ImGui::Selectable("##row");
  ImGui::PopID();
  ImGui::GetWindowDrawList()->AddText(at, ImGui::GetColorU32(colour), name.c_str());
  return clicked;
}

std::string with_home(const std::string& path) {
  const char* home = SDL_getenv("HOME");
  return home != nullptr && (path == "~" || path.starts_with("~/")) ? home + path.substr(1) : path;
}

}  // namespace

FileDialog::FileDialog(std::span<const std::string> recent_files) {
  std::error_code ignored;
  const bool recent = !recent_files.empty() && fs::exists(recent_files.front(), ignored);
  enter(recent ? fs::path(recent_files.front()).parent_path() : fs::current_path(ignored));
}

void FileDialog::enter(const fs::path& folder) {
  folder_ = (folder / "").lexically_normal();
  typed_ = folder_;
  entered_ = true;
  entries_.clear();
  std::error_code problem;
  for (fs::directory_iterator entry(folder_, problem); entry != fs::directory_iterator();
       entry.increment(problem)) {
    std::error_code ignored;
    const std::string name = entry->path().filename();
    if (!name.starts_with('.')) entries_.push_back({!entry->is_directory(ignored), name});
  }
  std::ranges::sort(entries_);
  if (folder_ != folder_.root_path()) entries_.insert(entries_.begin(), {false, ".."});
  problem_ = problem ? problem.message() : "";
}

std::string FileDialog::draw_recent(const Form& form, Fonts& fonts) {
  const std::span<const std::string> recent = form.status.recent_files;
  if (recent.empty()) return "";
  std::string picked;
  coloured_text("Recent", kAccent);
  for (std::size_t k = 0; k < std::min(recent.size(), kRecentShown); ++k) {
    if (row(static_cast<int>(k), fs::path(recent[k]).filename(), ImGuiCol_Text, fonts)) picked = recent[k];
    fonts.need(recent[k]);
    tip(recent[k]);
  }
  ImGui::Separator();
  return picked;
}

std::string FileDialog::draw_entries(Fonts& fonts) {
  std::string picked;
  ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing()});
  if (std::exchange(entered_, false)) ImGui::SetScrollY(0);
  ImGuiListClipper clipper;
  clipper.Begin(count_of(entries_));
  while (clipper.Step()) {
    for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k) {
      const auto& [file, name] = entries_[k];
      if (row(k, file ? name : name + "/", file ? ImGuiCol_Text : ImGuiCol_TextDisabled, fonts))
        picked = folder_ / name;
    }
  }
  if (!problem_.empty()) coloured_text(problem_, kWarning);
  ImGui::EndChild();
  return picked;
}

bool FileDialog::draw(const Form& form, Fonts& fonts) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_PopupBg));
  begin_pane("open", {std::round(window.x / 2), std::round(window.y / 2)},
             {std::min(em(38), window.x), std::min(em(34), window.y)}, {0.5F, 0.5F});
  std::string picked = draw_recent(form, fonts);
  coloured_text("Open a video, a picture or a preset", kAccent);
  if (entered_) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  if (text_field("##path", typed_)) picked = folder_ / with_home(typed_);
  fonts.need(typed_);
  if (std::string clicked = draw_entries(fonts); !clicked.empty()) picked = std::move(clicked);
  const bool cancelled = ImGui::Button("Cancel");
  ImGui::End();
  ImGui::PopStyleColor();

  if (picked.empty()) return !cancelled;
  std::error_code ignored;
  const bool folder = fs::is_directory(picked, ignored);
  if (folder) {
    enter(picked);
  } else {
    form.send(Action::kOpen, picked);
  }
  return folder;
}

}  // namespace sandreel
