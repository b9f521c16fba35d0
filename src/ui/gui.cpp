#include "ui/gui.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "support/numeric.hpp"
#include "support/wall_clock.hpp"
#include "ui/backends.hpp"
#include "ui/controller_controls.hpp"
#include "ui/file_dialog.hpp"
#include "ui/fonts.hpp"
#include "ui/input_feed.hpp"
#include "ui/keys.hpp"
#include "ui/large_timeline.hpp"
#include "ui/layer_cache.hpp"
#include "ui/loupe.hpp"
#include "ui/overlays.hpp"
#include "ui/panel.hpp"
#include "ui/questions.hpp"
#include "ui/time_axis.hpp"
#include "ui/timeline.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

// In points, at a scale of 1.
constexpr float kFontSize = 15;
constexpr float kPanelWidth = 310;
constexpr float kTimelineHeight = 40;

constexpr double kLingerSeconds = 2.5;
constexpr double kFadeSeconds = 0.3;

bool popup_open() { return !ImGui::GetCurrentContext()->OpenPopupStack.empty(); }

/// ImGui's own answer is a frame old, which is wrong for a click that arrives together with a mouse move.
bool covered(int x, int y) {
  return std::ranges::any_of(ImGui::GetCurrentContext()->Windows, [&](const ImGuiWindow* window) {
    return window->Active && !window->Hidden && (window->Flags & ImGuiWindowFlags_Tooltip) == 0 &&
           window->Rect().Contains(ImVec2(to_float(x), to_float(y)));
  });
}

void draw_handle(ImVec2 at) {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  canvas.AddRectFilled({at.x - em(1.2F), at.y - em(2)}, {at.x + em(), at.y + em(2)},
                       ImGui::GetColorU32(ImGuiCol_WindowBg), em(0.4F));
  canvas.AddTriangleFilled({at.x - em(0.85F), at.y}, {at.x - em(0.35F), at.y - em(0.4F)},
                           {at.x - em(0.35F), at.y + em(0.4F)}, ImGui::GetColorU32(kAccent));
}

void need_characters(const UiContext& ui, Fonts& fonts) {
  const Status& status = ui.status;
  fonts.need(status.source.name);
  fonts.need(ui.document.preset().name);
  fonts.need(ui.settings.title);
  for (const auto* text : {&status.loading, &status.resumable, &status.save_failure})
    fonts.need(text->value_or(""));
  for (const std::string& name : status.saved_presets) fonts.need(name);
  for (const std::string& name : status.controllers->devices().present) fonts.need(name);
  for (const Message& message : status.messages) fonts.need(message.text);
}

}  // namespace

struct Gui::Parts {
  Parts(float scale, PreviewSource previews)
      : fonts(std::round(kFontSize * scale)), panel(std::move(previews)) {}

  Fonts fonts;
  InputFeed feed;
  Panel panel;
  Loupe loupe;
  TimelineBar timeline;
  LargeTimeline large_timeline;
  OpenMenu open_menu;
  Questions questions;
  std::optional<FileDialog> dialog;
  std::optional<LayerCache> cache;
};

Size Gui::margins(float scale) {
  return {round_to_int(kPanelWidth * scale), round_to_int(kTimelineHeight * scale)};
}

Gui::Gui(SDL_Window* window, float scale, bool visible, bool software_gl, PreviewSource previews)
    : parts_(std::make_unique<Parts>(scale, std::move(previews))),
      margins_(margins(scale)),
      visible_(visible),
      active_at_(wall_time()) {
  if (software_gl) parts_->cache.emplace();
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // the feed does that, and lets typing through at once
#endif
  apply_theme(scale);
  ImGui_ImplSDL2_InitForOpenGL(window, SDL_GL_GetCurrentContext());
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

bool Gui::handle(const SDL_Event& event, std::vector<Command>& commands) {
  InputFeed& feed = parts_->feed;
  switch (event.type) {
    case SDL_KEYDOWN: repeating_ = event.key.repeat != 0; [[fallthrough]];
    case SDL_TEXTINPUT: {
      // A key that was a command types nothing, not even into the field that it opened.
      if (std::exchange(key_consumed_, false) && event.type == SDL_TEXTINPUT) return true;
      const std::optional<Command> command = command_for(event, repeating_);
      const bool escaping = command && command->is(GuiAction::kEscape) && (parts_->dialog || popup_open());
      if (!escaping && (ImGui::GetIO().WantTextInput || parts_->dialog || popup_open())) {
        feed.add(event);
        if (event.type == SDL_TEXTINPUT) parts_->fonts.need(event.text.text);
      } else if (command) {
        commands.push_back(*command);
        key_consumed_ = event.type == SDL_KEYDOWN;
      }
      return true;
    }
    case SDL_MOUSEBUTTONDOWN:
      active_at_ = wall_time();
      if (!covered(event.button.x, event.button.y) && !popup_open() && !ImGui::GetIO().WantTextInput)
        return false;
      if (event.button.button == SDL_BUTTON_LEFT || event.button.button == SDL_BUTTON_RIGHT) feed.add(event);
      return true;
    case SDL_MOUSEWHEEL: {
      glm::ivec2 at{};
      SDL_GetMouseState(&at.x, &at.y);
      if (!covered(at.x, at.y)) return false;
      feed.add(event);
      return true;
    }
    case SDL_MOUSEMOTION: active_at_ = wall_time(); [[fallthrough]];
    case SDL_MOUSEBUTTONUP:
    case SDL_KEYUP:
    case SDL_WINDOWEVENT: feed.add(event); return false;
    default: return false;
  }
}

void Gui::execute(GuiAction action, const UiContext& ui) {
  switch (action) {
    case GuiAction::kTogglePanel:
      visible_ = !visible_ || opacity_ == 0;
      active_at_ = wall_time();
      break;
    case GuiAction::kToggleTimeline: wants_large_timeline_ = !wants_large_timeline_; break;
    case GuiAction::kToggleHelp: help_shown_ = !help_shown_; break;
    case GuiAction::kToggleInfo: info_shown_ = !info_shown_; break;
    case GuiAction::kPinLoupe: parts_->loupe.toggle_pin(ui); break;
    case GuiAction::kDropBall: parts_->loupe.drop_ball(); break;
    case GuiAction::kAskPresetName: parts_->panel.ask_for_name(); break;
    case GuiAction::kTypePath:
      parts_->dialog.emplace(ui.status.recent_files);
      parts_->feed.wait_for_focus();
      break;
    case GuiAction::kEscape:
      if (!help_shown_ && !parts_->dialog && !popup_open() && !parts_->panel.close_presets())
        ui.send(ui.status.loading ? Action{FileAction::kCancelLoading} : ViewerAction::kLeaveFullscreen);
      if (popup_open()) ImGui::ClosePopupToLevel(0, true);
      help_shown_ = false;
      parts_->dialog.reset();
      break;
  }
}

bool Gui::overlaid(Size window, bool fullscreen) const {
  return fullscreen || window.width < 2 * margins_.width || window.height < 4 * margins_.height;
}

/// Over the picture, the panel waits behind a handle until the pointer comes to the right edge.
bool Gui::panel_shown(Size window, bool fullscreen) {
  if (!overlaid(window, fullscreen)) return true;
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  const float reach = panel_revealed_ ? to_float(margins_.width) : em(2);
  const bool near =
      pointer.x > to_float(window.width) - reach &&
      pointer.y < to_float(window.height - margins_.height - (panel_revealed_ ? 0 : large_timeline_height_));
  return panel_revealed_ = near || (panel_revealed_ && (in_use() || popup_open()));
}

Size Gui::room(Size window, bool fullscreen) const {
  if (!visible_ || overlaid(window, fullscreen)) return window;
  return {window.width - margins_.width, window.height - margins_.height - large_timeline_height_};
}

bool Gui::typing() { return ImGui::GetIO().WantTextInput; }

bool Gui::in_use() { return ImGui::IsAnyItemActive(); }

void Gui::request(Views& views) const {
  views.metrics = plotting_;
  parts_->loupe.request(tuning_, views);
}

bool Gui::animating() const {
  const bool fading = will_fade_ && opacity_ > 0 && wall_time() > active_at_ + kLingerSeconds;
  return fading || parts_->loupe.lingering() || parts_->feed.waiting() || parts_->fonts.stale() ||
         ImGui::GetIO().WantTextInput;
}

void Gui::fade(const Status& status) {
  const double now = wall_time();
  const bool wanted = opacity_ > 0 && (ImGui::GetIO().WantCaptureMouse || in_use() || popup_open());
  will_fade_ = status.fullscreen && !status.transport.controls.paused && !wanted && !help_shown_ &&
               !parts_->dialog && !status.save_failure;
  if (!will_fade_) active_at_ = now;
  opacity_ = to_float(std::clamp(1 - (now - active_at_ - kLingerSeconds) / kFadeSeconds, 0.0, 1.0));
}

/// The Show tab opens the large timeline, which then stays for the Record tab.
void Gui::draw_panel(const UiContext& ui, float left, float width, float height) {
  Panel& panel = parts_->panel;
  const Panel::Tab before = panel.tab();
  panel.draw(ui, parts_->loupe, {left, 0}, {width, height});
  if (panel.tab() != before && panel.tab() != Panel::Tab::kRecord)
    wants_large_timeline_ = panel.tab() == Panel::Tab::kShow;
}

void Gui::draw_controls(const UiContext& ui, Size window, float density) {
  parts_->loupe.observe(ui);
  const ImVec2 whole(to_float(window.width), to_float(window.height));
  const bool shown = visible_ && opacity_ > 0;
  const bool panel = shown && panel_shown(window, ui.status.fullscreen);
  const float bar = whole.y - to_float(shown ? margins_.height : 0);
  const bool large =
      shown && wants_large_timeline_ && has_timeline(ui.status) && bar > 2 * em(LargeTimeline::kHeight);
  large_timeline_height_ = large ? round_to_int(em(LargeTimeline::kHeight)) : 0;
  const ImVec2 room(whole.x - to_float(panel ? margins_.width : 0), bar - to_float(large_timeline_height_));
  if (shown) {
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, opacity_);
    panel ? draw_panel(ui, room.x, whole.x - room.x, bar) : draw_handle({room.x, room.y / 2});
    if (large) parts_->large_timeline.draw(ui, {0, room.y}, {room.x, bar - room.y});
    parts_->timeline.draw(ui, large, [&] { parts_->open_menu.draw(ui, parts_->fonts); }, {0, bar},
                          {whole.x, whole.y - bar});
    ImGui::PopStyleVar();
  }
  end_unseen_learning(ui);
  plotting_ = panel && parts_->panel.plotting();
  // To sample a GPU's grains waits for it, which only an open loupe is worth.
  tuning_ = panel && parts_->panel.tuning() && ui.status.health.solver == SolverKind::kCpu;
  loupe_drawn_ = parts_->loupe.draw(ui, room, density, visible_);
  draw_badges(ui, room, visible_);
  const float width = notice_width(room);
  float bottom = room.y - em(0.7F);
  parts_->questions.draw_quitting(ui, bottom, width);
  if (visible_) {
    parts_->questions.draw_offer(ui, bottom, width);
    Questions::draw_loading(ui, bottom, width);
    draw_notices(ui.status, bottom, width);
  }
  if (info_shown_) draw_info(ui, room);
  if (help_shown_) help_shown_ = draw_help();
  if (parts_->dialog && !parts_->dialog->draw(ui, parts_->fonts)) parts_->dialog.reset();
  if (opacity_ == 0) ImGui::SetMouseCursor(ImGuiMouseCursor_None);
}

void Gui::draw(const UiContext& ui, Size window, float density, bool with_pointer,
               const std::function<void()>& capture) {
  need_characters(ui, parts_->fonts);
  const float font_density = std::max(std::round(4 * density) / 4, 1.F);
  if (parts_->fonts.update(font_density) && parts_->cache) parts_->cache->forget();
  fade(ui.status);

  ImGui::GetIO().MouseDrawCursor = with_pointer;
  ImGui_ImplOpenGL3_NewFrame();
  parts_->feed.begin_frame();
  ImGui::NewFrame();
  draw_controls(ui, window, density);
  ImGui::Render();

  const ImDrawData& frame = *ImGui::GetDrawData();
  std::optional<int> after_capture;
  for (int index = 0; index < frame.CmdListsCount; ++index) {
    if (capture && frame.CmdLists[index] == loupe_drawn_) {
      after_capture = index;
    } else {
      parts_->cache ? parts_->cache->render(frame, index) : render_alone(frame, index);
    }
  }
  if (capture) capture();
  if (after_capture) render_alone(frame, *after_capture);
}

}  // namespace sandreel
