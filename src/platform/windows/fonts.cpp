#include "platform/fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <array>
#include <mutex>
#include <set>
#include <type_traits>

#include "platform/windows/win32.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr const char* kFontRules = R"(<fontconfig>
  <dir>WINDOWSFONTDIR</dir>
  <cachedir>LOCAL_APPDATA_FONTCONFIG_CACHE</cachedir>
  <alias><family>serif</family><prefer><family>Times New Roman</family><family>DejaVu Serif</family></prefer></alias>
  <alias><family>monospace</family><prefer><family>Consolas</family><family>DejaVu Sans Mono</family></prefer></alias>
  <alias><family>emoji</family><prefer><family>Segoe UI Emoji</family></prefer></alias>
  <match><edit name="family" mode="append_last">
    <string>Segoe UI</string><string>Arial</string><string>DejaVu Sans</string>
  </edit></match>
</fontconfig>)";

/// Those of fonts that are installed elsewhere than in Windows' own folder, as a user's are. Fontconfig opens
/// all that is in a folder, once, so one that is not for fonts is passed over.
void add_font_folders(HKEY root, std::set<std::string>& folders) {
  HKEY opened = nullptr;
  RegOpenKeyExW(root, LR"(Software\Microsoft\Windows NT\CurrentVersion\Fonts)", 0, KEY_READ, &opened);
  const Owned<std::remove_pointer_t<HKEY>, RegCloseKey> key(opened);
  for (DWORD index = 0; key; ++index) {
    std::array<wchar_t, 2048> name{};
    std::array<wchar_t, 2048> file{};
    auto name_size = static_cast<DWORD>(name.size());
    DWORD file_bytes = sizeof file - sizeof(wchar_t);
    if (RegEnumValueW(opened, index, name.data(), &name_size, nullptr, nullptr,
                      reinterpret_cast<BYTE*>(file.data()), &file_bytes) != ERROR_SUCCESS)
      break;
    const std::filesystem::path folder = std::filesystem::path(file.data()).parent_path();
    if (lower_case(folder.string()).find("font") != std::string::npos)
      folders.insert(folder.generic_string());
  }
}

}  // namespace

void load_system_fonts() {
  static std::once_flag once;
  std::call_once(once, [] {
    const Owned<FcConfig, FcConfigDestroy> config(FcConfigCreate());
    FcConfigParseAndLoadFromMemory(config.get(), reinterpret_cast<const FcChar8*>(kFontRules), FcTrue);
    std::set<std::string> folders;
    for (HKEY root : {HKEY_LOCAL_MACHINE, HKEY_CURRENT_USER}) add_font_folders(root, folders);
    for (const std::string& folder : folders)
      FcConfigAppFontAddDir(config.get(), reinterpret_cast<const FcChar8*>(folder.c_str()));
    FcConfigSetCurrent(config.get());
  });
}

const char* const kFontList = "Settings, under Fonts,";

}  // namespace sandreel
