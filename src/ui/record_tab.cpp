#include <fmt/format.h>

#include <cmath>
#include <string_view>

#include "support/numeric.hpp"
#include "support/text.hpp"
#include "ui/readable.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

void draw_live(const UiContext& ui) {
  coloured_text("Live", kAccent);
  wrapped_text("The particles and the sound, as you play.", ImGuiCol_TextDisabled);
  const float half = button_width(2);
  const bool recording = ui.status.recording.has_value();
  if (toggle(recording ? "Stop###record" : "Record###record", "Record to an MP4 (r)", recording, half))
    ui.send(ViewerAction::kToggleRecording);
  ImGui::SameLine();
  if (button("Save a PNG", "Save this picture (s)", true, half)) ui.send(ViewerAction::kScreenshot);
  ImGui::Checkbox("with the controls", &ui.settings.record_panel);
}

void draw_range(const UiContext& ui) {
  const PlayControls& controls = ui.status.transport.controls;
  const auto [start, end] = ui.status.export_range;
  const std::string last = std::isfinite(end) ? format_moment(end) : "the end";
  const std::string range =
      start == 0 && !std::isfinite(end) ? "all of it" : format_moment(start) + " to " + last;
  label("range", "The part between the marks.");
  ImGui::TextUnformatted(range.c_str());
  const char* next = controls.mark_a ? "Mark the end here###mark" : "Mark the start here###mark";
  if (button(controls.mark_b ? "Clear the marks###mark" : next, "The marks also loop the playback (l)", true,
             button_width(1)))
    ui.send(ControlAction::kMark);
}

void draw_film(ExportSettings& film) {
  std::string_view extension = film.extension;
  pick<std::string_view>("format", "MP4 plays everywhere. GIF and PNG have no sound.", extension,
                         {{".mp4", "MP4"},
                          {".mkv", "MKV"},
                          {".webm", "WebM"},
                          {".gif", "GIF"},
                          {".png", "numbered PNGs"},
                          {".mov", "MOV"}});
  film.extension = extension.data();
  const bool can_be_clear = extension == ".png" || extension == ".mov" || extension == ".webm";
  if (can_be_clear)
    pick("background", "A transparent MOV is ProRes 4444.", film.transparent,
         {{false, "as on screen"}, {true, "transparent"}});
  film.transparent = film.transparent && can_be_clear;
  if (film.transparent && extension == ".mov") film.megabytes = 0;
  pick("shape", "The film's aspect. The window shows it.", film.aspect,
       {{0.F, "as the video"},
        {16.F / 9, "wide, 16:9"},
        {1.F, "square"},
        {0.8F, "portrait, 4:5"},
        {9.F / 16, "tall, 9:16"}});
  if (film.aspect != 0)
    pick("picture", "How the picture meets that shape.", film.fill,
         {{false, "fits inside"}, {true, "fills it, cropped"}});
  pick("size", "Pixels on the shorter side.", film.short_side,
       {{0, "automatic"},
        {360, "360"},
        {480, "480"},
        {720, "720"},
        {1080, "1080"},
        {1440, "1440"},
        {2160, "2160 (4K)"}});
  pick("frame rate", "Frames between the video's own are simulated.", film.fps,
       {{0, "as the video"}, {15, "15"}, {24, "24"}, {25, "25"}, {30, "30"}, {50, "50"}, {60, "60"}});
  if (extension == ".png") return;
  pick("file size", "The film is kept under this, as for a chat upload.", film.megabytes,
       {{0, "any"},
        {5, "5 MB"},
        {10, "10 MB"},
        {25, "25 MB"},
        {50, "50 MB"},
        {100, "100 MB"},
        {500, "500 MB"}});
  if (film.megabytes == 0 && extension != ".gif")
    pick("quality", "Higher makes a larger file.", film.quality,
         {{40, "low"}, {0, "good"}, {85, "high"}, {100, "highest"}});
}

void draw_export(const UiContext& ui) {
  coloured_text("Export", kAccent);
  if (ui.status.source.stream && !ui.status.exported)
    return wrapped_text("A stream or a camera cannot be read a second time. Record it as it plays.",
                        ImGuiCol_TextDisabled);
  if (const std::optional<float> fraction = ui.status.exported) {
    ImGui::ProgressBar(*fraction, {-em(5.5F), 0});
    ImGui::SameLine();
    if (button("Cancel", "Stop, and keep nothing", true, button_width(1)))
      ui.send(ViewerAction::kCancelExport);
  } else if (button("Export", "Render the range with the present look (e)", true, button_width(1))) {
    ui.send(ViewerAction::kExport);
  }
  wrapped_text(
      fmt::format("Every frame, with {} particles, in the background.", with_thousands(ui.params.particles)),
      ImGuiCol_TextDisabled);
  draw_range(ui);
  draw_film(ui.settings.film);
  ImGui::Spacing();
  if (button("Copy as command line", "The render call that makes this film (Ctrl+C)", true, button_width(1)))
    ui.send(ViewerAction::kCopyCall);
}

}  // namespace

void draw_record_tab(const UiContext& ui) {
  draw_live(ui);
  ImGui::Spacing();
  ImGui::Separator();
  draw_export(ui);
}

}  // namespace sandreel
