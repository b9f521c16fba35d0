#include "ui/gui.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#include <imgui.h>

#include <fstream>
#include <utility>

#include "ui/keys.hpp"
#include "ui/timeline.hpp"

namespace sandreel {
namespace {

void apply_style() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 8};
  style.FramePadding = {6, 4};
  style.ItemSpacing = {8, 5};
  style.FrameRounding = style.GrabRounding = 3;
  style.GrabMinSize = 8;
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, const ImColor& colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = colour;
  };
  paint({ImGuiCol_Text}, {240, 232, 220});
  paint({ImGuiCol_TextDisabled}, {165, 155, 142});
  paint({ImGuiCol_WindowBg}, {24, 20, 18});
  paint({ImGuiCol_PopupBg}, {34, 29, 26});
  paint({ImGuiCol_FrameBg, ImGuiCol_Button}, {52, 45, 40});
  paint({ImGuiCol_Header}, {42, 36, 32});
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered}, {70, 60, 52});
  paint({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_Separator},
        {86, 73, 62});
  paint({ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg}, {160, 116, 58});
  paint({ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark}, {232, 180, 100});
}

}  // namespace

Gui::Gui(SDL_Window* window, bool visible, bool software_gl) : visible_(visible) {
  if (software_gl) cache_.emplace();
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  // Without the system's font, ImGui falls back on its own.
  if (std::ifstream(SANDREEL_FONT)) io.Fonts->AddFontFromFileTTF(SANDREEL_FONT, 14);
  apply_style();
  ImGui_ImplSDL2_InitForOpenGL(window, SDL_GL_GetCurrentContext());
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

void Gui::handle(const SDL_Event& event, std::vector<Command>& commands) {
  if (event.type == SDL_MOUSEMOTION) pointer_ = {event.motion.x, event.motion.y};
  if (event.type == SDL_MOUSEBUTTONDOWN && visible_) press_ = pointer_ = {event.button.x, event.button.y};
  if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE &&
      !ImGui::IsAnyMouseDown()) {
    pointer_.reset();
  }

  const bool typing = visible_ && ImGui::GetIO().WantTextInput;
  if (event.type == SDL_QUIT) commands.push_back({Action::kQuit});
  if (event.type == SDL_KEYDOWN && !typing) {
    if (const std::optional<Command> command = command_for(event.key)) {
      commands.push_back(*command);
      return;
    }
  }
  if (visible_ || event.type == SDL_KEYUP) ImGui_ImplSDL2_ProcessEvent(&event);
}

void Gui::draw(const Status& status, Params& params, std::vector<Command>& commands) {
  if (!visible_) return;
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  // The back end asks SDL for the global mouse position, which goes stale when X11 warps the pointer,
  // as remote desktops do. Events always tell the truth, and a press counts where it happened.
  const glm::vec2 mouse =
      std::exchange(press_, std::nullopt).value_or(pointer_.value_or(glm::vec2(-FLT_MAX)));
  ImGui::GetIO().MousePos = {mouse.x, mouse.y};
  ImGui::NewFrame();
  panel_.draw(status, params);
  draw_timeline(status, commands);
  ImGui::Render();
  if (cache_) {
    cache_->render(*ImGui::GetDrawData());
  } else {
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  }
}

}  // namespace sandreel
