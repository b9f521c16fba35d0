#include "ui/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui_internal.h>

#include <algorithm>
#include <fstream>
#include <span>
#include <string>

#include "support/owned.hpp"
#include "ui/backends.hpp"

namespace sandreel {
namespace {

constexpr std::size_t kMaxCharacters = 8000;  // keeps the atlas within any driver's largest texture

std::string text_of(const FcPattern* font, const char* property) {
  FcChar8* text = nullptr;
  return FcPatternGetString(font, property, 0, &text) == FcResultMatch ? reinterpret_cast<const char*>(text)
                                                                       : "";
}

/// ImGui stops the program at a file that it cannot read.
bool usable(const FcPattern* font) {
  FcBool outline = FcFalse;
  FcBool colour = FcFalse;
  FcBool variable = FcFalse;
  int index = 0;
  FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
  FcPatternGetBool(font, FC_COLOR, 0, &colour);
  FcPatternGetBool(font, FC_VARIABLE, 0, &variable);
  FcPatternGetInteger(font, FC_INDEX, 0, &index);
  const std::string format = text_of(font, FC_FONTFORMAT);
  const bool fixed_cff = format == "CFF" && variable == FcFalse && index <= 0xFFFF;
  std::string tag(4, ' ');
  std::ifstream(text_of(font, FC_FILE), std::ios::binary).read(tag.data(), std::ssize(tag));
  return outline != FcFalse && colour == FcFalse && (format == "TrueType" || fixed_cff) &&
         (tag == std::string("\0\1\0\0", 4) || tag == "OTTO" || tag == "ttcf" || tag == "true");
}

/// Removes the characters that the font has from `wanted`, and returns them as ImGui's ranges.
std::vector<ImWchar> take_characters(const FcPattern* font, std::set<ImWchar>& wanted) {
  std::vector<ImWchar> ranges;
  FcCharSet* held = nullptr;
  if (FcPatternGetCharSet(font, FC_CHARSET, 0, &held) != FcResultMatch) return ranges;
  for (const ImWchar character : wanted) {
    if (FcCharSetHasChar(held, character) != FcFalse) ranges.insert(ranges.end(), 2, character);
  }
  if (ranges.empty() || !usable(font)) return {};
  for (const ImWchar character : ranges) wanted.erase(character);
  ranges.push_back(0);
  return ranges;
}

}  // namespace

struct Fonts::System {
  Owned<FcConfig, FcConfigDestroy> config{FcInitLoadConfigAndFonts()};
  Owned<FcFontSet, FcFontSetDestroy> sorted;

  [[nodiscard]] std::span<FcPattern*> fonts() const {
    return sorted ? std::span(sorted->fonts, sorted->nfont) : std::span<FcPattern*>();
  }
};

Fonts::Fonts(float size) : system_(std::make_unique<System>()), size_(size) {
  const Owned<FcPattern, FcPatternDestroy> pattern(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")));
  if (system_->config && pattern) {
    FcConfigSubstitute(system_->config.get(), pattern.get(), FcMatchPattern);
    FcDefaultSubstitute(pattern.get());
    FcResult result = FcResultMatch;
    system_->sorted.reset(FcFontSort(system_->config.get(), pattern.get(), FcFalse, nullptr, &result));
  }
  for (ImWchar character = ' '; character <= '~'; ++character) characters_.insert(character);
  need("×²●");
}

Fonts::~Fonts() = default;

void Fonts::need(std::string_view text) {
  while (!text.empty() && characters_.size() < kMaxCharacters) {
    unsigned character = 0;
    const int bytes = ImTextCharFromUtf8(&character, text.data(), text.data() + text.size());
    text.remove_prefix(std::clamp<std::size_t>(bytes, 1, text.size()));
    if (character > '~' && characters_.insert(static_cast<ImWchar>(character)).second) stale_ = true;
  }
}

bool Fonts::update(float density) {
  if (!stale_ && density == density_) return false;
  stale_ = false;
  density_ = density;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  ranges_.clear();
  // From version 1.92 on, ImGui draws glyphs as it needs them, at the screen's density.
  const float size = IMGUI_VERSION_NUM < 19200 ? size_ * density : size_;
  std::set<ImWchar> wanted = characters_;
  for (const FcPattern* font : system_->fonts()) {
    std::vector<ImWchar> ranges = take_characters(font, wanted);
    if (ranges.empty()) continue;
    int index = 0;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    ImFontConfig config;
    config.FontNo = static_cast<unsigned short>(index);  // the upper half picks a variable font's style
    config.MergeMode = !ranges_.empty();
    atlas.AddFontFromFileTTF(text_of(font, FC_FILE).c_str(), size, &config,
                             ranges_.emplace_back(std::move(ranges)).data());
  }
  if (ranges_.empty()) {
    ImFontConfig config;
    config.SizePixels = size;
    atlas.AddFontDefault(&config);
  }
#if IMGUI_VERSION_NUM < 19200
  ImGui::GetIO().FontGlobalScale = 1 / density;
  // Only the texture: the back end of 1.86 cannot make its buffers a second time.
  if (atlas.TexID != ImTextureID{}) {
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
  }
#endif
  return true;
}

}  // namespace sandreel
