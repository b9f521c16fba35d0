#include "media/title.hpp"

#include <fmt/format.h>
#include <pango/pangocairo.h>

#include <algorithm>
#include <span>

#include "platform/fonts.hpp"
#include "support/error.hpp"
#include "support/numeric.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

constexpr float kTitleSide = 1080;  // pixels, on the shorter side
constexpr int kTypeSize = 100;      // that it is laid out at, before it is scaled
constexpr double kFilledWidth = 0.88;
constexpr double kFilledHeight = 0.62;       // which leaves room for dunes
constexpr double kGainOfWrapping = 1.25;     // for less, the user's own lines are kept
constexpr std::size_t kLongestTitle = 4000;  // bytes

using FontMap = Owned<PangoFontMap, g_object_unref>;

FontMap new_font_map() {
  load_system_fonts();
  return FontMap(pango_cairo_font_map_new_for_font_type(CAIRO_FONT_TYPE_FT));
}

std::vector<std::string> families_in(PangoFontMap& fonts) {
  PangoFontFamily** families = nullptr;
  int count = 0;
  pango_font_map_list_families(&fonts, &families, &count);
  const Owned<PangoFontFamily*, g_free> list(families);
  std::vector<std::string> names;
  for (PangoFontFamily* family : std::span(families, count))
    names.emplace_back(pango_font_family_get_name(family));
  std::ranges::sort(names);
  return names;
}

Owned<PangoFontDescription, pango_font_description_free> describe_font(PangoFontMap& fonts,
                                                                       const std::string& font) {
  const std::string name(trim(font).empty() ? "Sans Bold" : trim(font));
  const std::vector<std::string> families = families_in(fonts);
  const auto is_family = [&](const std::string& word) {
    return std::ranges::count(families, lower_case(word), lower_case) > 0;
  };
  // A comma ends the family, whose last word could otherwise be taken for a style, as in "Times New Roman".
  Owned<PangoFontDescription, pango_font_description_free> description(
      pango_font_description_from_string((is_family(name) ? name + "," : name).c_str()));
  if (const char* family = pango_font_description_get_family(description.get());
      family != nullptr && !is_family(family) && lower_case(family) != "sans-serif")
    throw Error(fmt::format("there is no font '{}'; {} lists them", name, kFontList));
  pango_font_description_set_absolute_size(description.get(), kTypeSize * PANGO_SCALE);
  return description;
}

PangoRectangle ink_of(PangoLayout& layout) {
  PangoRectangle ink{};
  pango_layout_get_pixel_extents(&layout, &ink, nullptr);
  return ink;
}

double scale_to_fit(PangoLayout& layout, Size size) {
  const PangoRectangle ink = ink_of(layout);
  return std::min(kFilledWidth * size.width / std::max(ink.width, 1),
                  kFilledHeight * size.height / std::max(ink.height, 1));
}

void wrap_to_fit(PangoLayout& layout, Size size) {
  constexpr int kTries = 32;
  int best_width = -1;
  double best_scale = kGainOfWrapping * scale_to_fit(layout, size);
  double width = ink_of(layout).width;
  for (int tries = 0; tries < kTries && (width *= 0.87) > kTypeSize; ++tries) {
    pango_layout_set_width(&layout, pango_units_from_double(width));
    if (const double scale = scale_to_fit(layout, size); scale > best_scale) {
      best_scale = scale;
      best_width = pango_layout_get_width(&layout);
    }
  }
  pango_layout_set_width(&layout, best_width);
}

void require_glyphs(PangoLayout& layout, const std::string& words) {
  if (pango_layout_get_unknown_glyphs_count(&layout) == 0) return;
  for (const char* at = words.c_str(); *at != '\0'; at = g_utf8_find_next_char(at, nullptr)) {
    const std::string character(at, static_cast<const char*>(g_utf8_find_next_char(at, nullptr)));
    pango_layout_set_text(&layout, character.c_str(), -1);
    if (pango_layout_get_unknown_glyphs_count(&layout) > 0)
      throw Error(fmt::format("no font on this system has '{}' (U+{:04X}); install one that has", character,
                              g_utf8_get_char(at)));
  }
}

}  // namespace

std::vector<std::string> font_families() { return families_in(*new_font_map()); }

Video open_title(const Title& title, float aspect, const std::string& name) {
  const std::string words(trim(title.words));
  if (g_utf8_validate(words.data(), std::ssize(words), nullptr) == FALSE)
    throw Error("the title is not in UTF-8");
  if (words.size() > kLongestTitle)
    throw Error(fmt::format("the title is over {} bytes long", kLongestTitle));
  aspect = std::clamp(aspect, 1.F / 15, 15.F);
  const Size size{round_to_int(kTitleSide * std::max(aspect, 1.F)),
                  round_to_int(kTitleSide / std::min(aspect, 1.F))};

  const FontMap fonts = new_font_map();
  const Owned<PangoContext, g_object_unref> context(pango_font_map_create_context(fonts.get()));
  const Owned<PangoLayout, g_object_unref> layout(pango_layout_new(context.get()));
  pango_layout_set_font_description(layout.get(), describe_font(*fonts, title.font).get());
  pango_layout_set_alignment(layout.get(), PANGO_ALIGN_CENTER);
  pango_layout_set_text(layout.get(), words.c_str(), -1);
  require_glyphs(*layout, words);
  pango_layout_set_text(layout.get(), words.c_str(), -1);
  if (ink_of(*layout).width == 0) throw Error("the title has nothing to draw");
  wrap_to_fit(*layout, size);

  // On a clear ground, so that a coloured emoji has a silhouette too.
  const Owned<cairo_surface_t, cairo_surface_destroy> surface(
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height));
  const Owned<cairo_t, cairo_destroy> pen(cairo_create(surface.get()));
  const PangoRectangle ink = ink_of(*layout);
  const double scale = scale_to_fit(*layout, size);
  cairo_translate(pen.get(), size.width / 2.0, size.height * 0.47);
  cairo_scale(pen.get(), scale, scale);
  cairo_move_to(pen.get(), -ink.x - ink.width / 2.0, -ink.y - ink.height / 2.0);
  cairo_set_source_rgb(pen.get(), 1, 1, 1);
  pango_cairo_show_layout(pen.get(), layout.get());
  std::string png;
  const auto append = [](void* text, const unsigned char* bytes, unsigned count) {
    static_cast<std::string*>(text)->append(bytes, bytes + count);
    return CAIRO_STATUS_SUCCESS;
  };
  if (const cairo_status_t status = cairo_surface_write_to_png_stream(surface.get(), append, &png);
      status != CAIRO_STATUS_SUCCESS)
    throw Error(fmt::format("the title cannot be drawn: {}", cairo_status_to_string(status)));
  return open_video({ByteSource::in_memory(name, png)});
}

}  // namespace sandreel
