#include "ui/questions.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <initializer_list>

#include "platform/places.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr double kOfferSeconds = 30;

/// Returns the index of the answer that is pressed.
std::optional<int> ask(const std::string& text, std::initializer_list<const char*> answers, float& bottom,
                       float max_width, std::string* field = nullptr) {
  ImGui::SetNextWindowSizeConstraints({}, {max_width, FLT_MAX});
  begin_pane(
      *answers.begin(), {std::round(em(0.7F)), std::round(bottom)}, {}, {0, 1},
      ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoScrollbar);
  const float for_answers = field != nullptr ? em(2) : em(4.5F) * to_float(answers.size());
  ImGui::AlignTextToFramePadding();
  ImGui::PushTextWrapPos(std::max(max_width - for_answers, em(6)));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  std::optional<int> pressed_one;
  if (field != nullptr) {
    ImGui::SetNextItemWidth(std::max(max_width - em(19), em(6)));
    if (text_field("##answer", *field)) pressed_one = 0;
  }
  for (const char* const& answer : answers) {
    ImGui::SameLine();
    if (ImGui::Button(answer)) pressed_one = static_cast<int>(&answer - answers.begin());
  }
  bottom -= ImGui::GetWindowHeight() + em(0.3F);
  ImGui::End();
  return pressed_one;
}

}  // namespace

void Questions::draw_offer(const UiContext& ui, float& bottom, float width) {
  const Status& status = ui.status;
  offering_ = offering_ && ImGui::GetTime() < kOfferSeconds;
  if (!offering_) return;
  std::optional<int> answer;
  if (status.resumable) {
    answer = ask("Last open: " + *status.resumable, {"Resume", "Not now"}, bottom, width);
    if (answer == 0) ui.send(FileAction::kResume);
  } else if (status.left_unsaved) {
    answer = ask("You left a show unsaved.", {"Restore", "Discard", "Later"}, bottom, width);
    if (answer == 0) ui.send(edit::Open{{status.left_unsaved->string()}});
    if (answer == 1) ui.send(edit::Discard{*status.left_unsaved});
  }
  offering_ = !answer;
}

void Questions::draw_loading(const UiContext& ui, float& bottom, float width) {
  if (ui.status.loading && ask("Loading " + *ui.status.loading + "…", {"Cancel"}, bottom, width))
    ui.send(FileAction::kCancelLoading);
}

void Questions::draw_quitting(const UiContext& ui, float& bottom, float width) {
  if (!ui.status.save_failure) return;
  if (!folder_) folder_ = default_output_folder().string();
  const std::optional<int> answer = ask(
      "Your changes could not be saved: " + *ui.status.save_failure + "\nKeep them in this folder instead?",
      {"Save there", "Stay", "Lose them"}, bottom, width, &*folder_);
  if (answer == 0) ui.send(ViewerAction::kQuit, with_home(std::string(trim(*folder_))));
  if (answer == 1) ui.send(ViewerAction::kStay);
  if (answer == 2) ui.send(ViewerAction::kQuitUnsaved);
}

}  // namespace sandreel
