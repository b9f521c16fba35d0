#include "ui/keys.hpp"
#include "support/numeric.hpp"
#include "ui/preset_picker.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

namespace sandreel {
namespace {

/// Digits and punctuation are bound as they are typed, since keyboard layouts put them on different keys.
enum class Chord { kPlain, kShift, kCtrl, kTyped };

struct Key {
  const char* name = nullptr;  ///< Without one, it is a second way to press a key that is listed.
  SDL_Keycode code = SDLK_UNKNOWN;
  Chord chord = Chord::kPlain;
  Action action = ViewerAction::kQuit;
  double value = 0;
};

struct Binding {
  const char* heading;
  const char* meaning;
  std::vector<Key> keys;
  bool repeats = false;
};

std::vector<Key> preset_keys() {
  static_assert(kNumberedPresets == 8, "9 and 0 are the volume");
  std::vector<Key> keys;
  keys.reserve(kNumberedPresets);
  for (const ListedPreset& preset : listed_presets().first(kNumberedPresets))
    keys.push_back({keys.empty() ? "1 to 8" : nullptr, '1' + count_of(keys), Chord::kTyped,
                    edit::PickPreset{preset.name}});
  return keys;
}

const std::vector<Binding>& bindings() {
  using enum ControlAction;
  using enum PlayAction;
  using enum GuiAction;
  using enum FileAction;
  using enum ViewerAction;
  using enum Chord;
  constexpr bool kRepeats = true;
  constexpr const char* kWatch = "Watch";  // these are mpv's keys
  constexpr const char* kTune = "Tune";
  constexpr const char* kRecord = "Record";
  constexpr const char* kWindow = "Window";
  static const std::vector<Binding> table{
      {kWatch, "pause or play", {{"Space", SDLK_SPACE, kPlain, kTogglePause}}},
      {kWatch,
       "back or forward 5 s",
       {{"Left", SDLK_LEFT, kPlain, kSeekBy, -5}, {"Right", SDLK_RIGHT, kPlain, kSeekBy, 5}},
       kRepeats},
      {kWatch,
       "back or forward a minute",
       {{"Down", SDLK_DOWN, kPlain, kSeekBy, -60}, {"Up", SDLK_UP, kPlain, kSeekBy, 60}},
       kRepeats},
      {kWatch,
       "back or forward a frame",
       {{",", ',', kTyped, kStepFrame, -1}, {".", '.', kTyped, kStepFrame, 1}},
       kRepeats},
      {kWatch,
       "back or forward a beat",
       {{"Ctrl+Left", SDLK_LEFT, kCtrl, kStepBeat, -1}, {"Ctrl+Right", SDLK_RIGHT, kCtrl, kStepBeat, 1}},
       kRepeats},
      {kWatch,
       "the previous or the next file",
       {{"<", '<', kTyped, kSkip, -1}, {">", '>', kTyped, kSkip, 1}}},
      {kWatch,
       "slower, faster",
       {{"[", '[', kTyped, kScaleSpeed, 1 / 1.1}, {"]", ']', kTyped, kScaleSpeed, 1.1}},
       kRepeats},
      {kWatch, "normal speed", {{"Backspace", SDLK_BACKSPACE, kPlain, kSetSpeed, 1}}},
      {kWatch,
       "quieter, louder",
       {{"9", '9', kTyped, kChangeVolume, -2}, {"0", '0', kTyped, kChangeVolume, 2}},
       kRepeats},
      {kWatch, "mute", {{"m", SDLK_m, kPlain, kToggleMute}}},
      {kWatch,
       "sound earlier, later",
       {{"Ctrl+-", SDLK_MINUS, kCtrl, kDelaySound, -0.1},
        {"Ctrl++", SDLK_PLUS, kCtrl, kDelaySound, 0.1},
        {nullptr, SDLK_KP_MINUS, kCtrl, kDelaySound, -0.1},
        {nullptr, SDLK_KP_PLUS, kCtrl, kDelaySound, 0.1},
        {nullptr, SDLK_EQUALS, kCtrl, kDelaySound, 0.1}},
       kRepeats},
      {kWatch, "mark A, mark B and loop, clear", {{"l", SDLK_l, kPlain, kMark}}},
      {kWatch, "loop the video", {{"Shift+L", SDLK_l, kShift, kToggleLoop}}},
      {kTune, "pick a preset", preset_keys()},
      {kTune, "let the sand go, or hold it again", {{"g", SDLK_g, kPlain, edit::ToggleHold{}}}},
      {kTune, "drop a ball on the sand", {{"b", SDLK_b, kPlain, kDropBall}}},
      {kTune, "pin the loupe, or close it", {{"v", SDLK_v, kPlain, kPinLoupe}}},
      {kTune, "freeze the particles", {{"z", SDLK_z, kPlain, kToggleFreeze}}},
      {kTune, "one step of the physics", {{"n", SDLK_n, kPlain, kSingleStep}}, kRepeats},
      {kTune,
       "undo, redo",
       {{"Ctrl+Z", SDLK_z, kCtrl, edit::Undo{}}, {"Ctrl+Y", SDLK_y, kCtrl, edit::Redo{}}},
       kRepeats},
      {kTune, "copy the command that renders this", {{"Ctrl+C", SDLK_c, kCtrl, kCopyCall}}},
      {kRecord,
       "save a PNG; of the whole window",
       {{"s", SDLK_s, kPlain, kScreenshot}, {"Shift+S", SDLK_s, kShift, kScreenshot, 1}}},
      {kRecord,
       "record or stop; the whole window",
       {{"r", SDLK_r, kPlain, kToggleRecording}, {"Shift+R", SDLK_r, kShift, kToggleRecording, 1}}},
      {kRecord, "add a cue here", {{"c", SDLK_c, kPlain, edit::AddCue{}}}},
      {kRecord, "the large timeline", {{"t", SDLK_t, kPlain, kToggleTimeline}}},
      {kRecord, "write a take, or stop", {{"w", SDLK_w, kPlain, edit::ToggleTake{}}}},
      {kRecord, "export", {{"e", SDLK_e, kPlain, kExport}}},
      {kWindow,
       "open videos or a preset",
       {{"o", SDLK_o, kPlain, kChooseFiles}, {"Ctrl+O", SDLK_o, kCtrl, kChooseFiles}}},
      {kWindow, "open a link, a path or a camera", {{"Shift+O", SDLK_o, kShift, kTypePath}}},
      {kWindow, "play a copied link or path", {{"Ctrl+V", SDLK_v, kCtrl, kPaste}}},
      {kWindow, "fullscreen", {{"f", SDLK_f, kPlain, kToggleFullscreen}}},
      {kWindow, "close, cancel, or leave fullscreen", {{"Esc", SDLK_ESCAPE, kPlain, kEscape}}},
      {kWindow, "hide or show the controls", {{"Tab", SDLK_TAB, kPlain, kTogglePanel}}},
      {kWindow, "see the whole picture again", {{"Home", SDLK_HOME, kPlain, whole_picture()}}},
      {kWindow, "details of what is playing", {{"i", SDLK_i, kPlain, kToggleInfo}}},
      {kWindow, "this list", {{"?", '?', kTyped, kToggleHelp}, {"F1", SDLK_F1, kPlain, kToggleHelp}}},
      {kWindow, "quit", {{"q", SDLK_q, kPlain, kQuit}}},
  };
  return table;
}

constexpr std::array<std::array<const char*, 2>, 6> kGestures{{{"Drag", "plough"},
                                                               {"Right button", "attract"},
                                                               {"Middle, Shift+click", "blast"},
                                                               {"Wheel", "zoom"},
                                                               {"Ctrl+drag", "pan"},
                                                               {"Double-click", "fullscreen"}}};

bool matches(const Key& key, const SDL_Event& event) {
  if (event.type == SDL_TEXTINPUT)
    return key.chord == Chord::kTyped && event.text.text[0] == key.code && event.text.text[1] == '\0';
  const SDL_Keysym& pressed = event.key.keysym;
  if (event.type != SDL_KEYDOWN || pressed.sym != key.code || (pressed.mod & (KMOD_LALT | KMOD_GUI)) != 0)
    return false;
  if ((pressed.mod & KMOD_CTRL) != 0) return key.chord == Chord::kCtrl;
  return key.chord == ((pressed.mod & KMOD_SHIFT) != 0 ? Chord::kShift : Chord::kPlain);
}

}  // namespace

std::optional<Command> command_for(const SDL_Event& event, bool repeated) {
  for (const Binding& binding : bindings()) {
    for (const Key& key : binding.keys) {
      if (matches(key, event) && (binding.repeats || !repeated)) return Command{key.action, key.value};
    }
  }
  return std::nullopt;
}

std::vector<KeyHelp> key_help() {
  std::vector<KeyHelp> help;
  for (const Binding& binding : bindings()) {
    std::string names;
    for (const Key& key : binding.keys) {
      if (key.name != nullptr) names.append(names.empty() ? "" : "  ").append(key.name);
    }
    help.push_back({binding.heading, names, binding.meaning});
  }
  for (const auto& [gesture, meaning] : kGestures) help.push_back({"Mouse", gesture, meaning});
  return help;
}

std::string describe_keys() {
  std::string text;
  for (const KeyHelp& line : key_help()) text += fmt::format("  {:<21} {}\n", line.keys, line.meaning);
  return text;
}

}  // namespace sandreel
