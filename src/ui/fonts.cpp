#include "ui/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui_internal.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "platform/fonts.hpp"
#include "support/owned.hpp"
#include "ui/backends.hpp"

// The rasteriser that ImGui uses: its own copy, or the system's where a packager has taken that out.
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#if __has_include(<imstb_truetype.h>)
// Without this, it would declare the packer's types anew.
#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <imstb_rectpack.h>
#include <imstb_truetype.h>
#else
#include <stb/stb_truetype.h>
#endif

namespace sandreel {
namespace {

constexpr std::size_t kMinFontBytes = 256;
constexpr std::size_t kMaxCharacters = 8000;  // keeps the atlas within any driver's largest texture

std::string text_of(const FcPattern* font, const char* property) {
  FcChar8* text = nullptr;
  return FcPatternGetString(font, property, 0, &text) == FcResultMatch ? reinterpret_cast<const char*>(text)
                                                                       : "";
}

/// A font's file, in memory that ImGui can take over.
struct FontData {
  Owned<void, ImGui::MemFree> bytes;
  std::size_t size = 0;
  int index = 0;  ///< In a collection.
};

/// ImGui stops the program at a font that its rasteriser cannot load, so this asks the rasteriser first.
std::optional<FontData> load(const FcPattern* font) {
  FcBool colour = FcFalse;
  FcPatternGetBool(font, FC_COLOR, 0, &colour);
  if (colour != FcFalse) return std::nullopt;
  FontData data;
  FcPatternGetInteger(font, FC_INDEX, 0, &data.index);
  data.index &= 0xFFFF;  // the upper half picks a variable font's style
  data.bytes.reset(ImFileLoadToMemory(text_of(font, FC_FILE).c_str(), "rb", &data.size));
  const auto* bytes = static_cast<const unsigned char*>(data.bytes.get());
  const int offset = data.size < kMinFontBytes ? -1 : stbtt_GetFontOffsetForIndex(bytes, data.index);
  stbtt_fontinfo info{};
  if (offset < 0 || stbtt_InitFont(&info, bytes, offset) == 0) return std::nullopt;
  return data;
}

/// Those of the characters that the font has, as ImGui's ranges.
std::vector<ImWchar> ranges_in(const FcPattern* font, const std::set<ImWchar>& wanted) {
  std::vector<ImWchar> ranges;
  FcCharSet* held = nullptr;
  if (FcPatternGetCharSet(font, FC_CHARSET, 0, &held) != FcResultMatch) return ranges;
  for (const ImWchar character : wanted) {
    if (FcCharSetHasChar(held, character) != FcFalse) ranges.insert(ranges.end(), 2, character);
  }
  return ranges;
}

}  // namespace

struct Fonts::System {
  Owned<FcFontSet, FcFontSetDestroy> sorted;

  [[nodiscard]] std::span<FcPattern*> fonts() const {
    return sorted ? std::span(sorted->fonts, sorted->nfont) : std::span<FcPattern*>();
  }
};

Fonts::Fonts(float size) : system_(std::make_unique<System>()), size_(size) {
  const Owned<FcPattern, FcPatternDestroy> pattern(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")));
  load_system_fonts();
  if (pattern) {
    FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
    FcDefaultSubstitute(pattern.get());
    FcResult result = FcResultMatch;
    system_->sorted.reset(FcFontSort(nullptr, pattern.get(), FcFalse, nullptr, &result));
  }
  for (ImWchar character = ' '; character <= '~'; ++character) characters_.insert(character);
  need("×²●°…");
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
    std::vector<ImWchar> ranges = ranges_in(font, wanted);
    std::optional<FontData> data = ranges.empty() ? std::nullopt : load(font);
    if (!data) continue;
    for (const ImWchar character : ranges) wanted.erase(character);
    ranges.push_back(0);
    ImFontConfig config;
    config.FontNo = static_cast<unsigned short>(data->index);
    config.MergeMode = !ranges_.empty();
    atlas.AddFontFromMemoryTTF(data->bytes.release(), static_cast<int>(data->size), size, &config,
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
