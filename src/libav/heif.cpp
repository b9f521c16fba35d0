#include "libav/heif.hpp"

#include <fmt/format.h>
#include <libheif/heif.h>

#include <cstddef>
#include <cstdint>
#include <new>

#include "libav/container.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"

namespace sandreel {
namespace {

void check_heif(const heif_error& result, const std::string& name) {
  if (result.code == heif_error_Ok) return;
  const bool unsupported =
      result.code == heif_error_Unsupported_feature || result.code == heif_error_Unsupported_filetype;
  throw file_error(name, fmt::format("is {} ({})", unsupported ? "not supported by this libheif" : "damaged",
                                     result.message));
}

std::string as_pam(const heif_image& image, bool alpha) {
  const int width = heif_image_get_width(&image, heif_channel_interleaved);
  const int height = heif_image_get_height(&image, heif_channel_interleaved);
  const int depth = alpha ? 4 : 3;
  std::string pam = fmt::format("P7\nWIDTH {}\nHEIGHT {}\nDEPTH {}\nMAXVAL 255\nTUPLTYPE {}\nENDHDR\n", width,
                                height, depth, alpha ? "RGB_ALPHA" : "RGB");
  int stride = 0;
  const auto* rows =
      reinterpret_cast<const char*>(heif_image_get_plane_readonly(&image, heif_channel_interleaved, &stride));
  for (std::ptrdiff_t y = 0; y < height; ++y)
    pam.append(rows + y * stride, static_cast<std::size_t>(width) * depth);
  return pam;
}

void read_colours(const heif_image_handle& handle, HeifPicture& picture) {
  picture.icc_profile.resize(heif_image_handle_get_raw_color_profile_size(&handle));
  if (!picture.icc_profile.empty())
    heif_image_handle_get_raw_color_profile(&handle, picture.icc_profile.data());
  heif_color_profile_nclx* found = nullptr;
  heif_image_handle_get_nclx_color_profile(&handle, &found);
  const Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> tags(found);
  if (!tags) return;
  // Both libraries use the numbers of ITU-T H.273.
  picture.primaries = static_cast<AVColorPrimaries>(tags->color_primaries);
  picture.transfer = static_cast<AVColorTransferCharacteristic>(tags->transfer_characteristics);
}

}  // namespace

bool is_heif_picture(std::string_view opening) {
  const std::string_view brands = opening.substr(4, 44);
  return (brands.starts_with("ftyphei") || brands.starts_with("ftypmif1") ||
          brands.starts_with("ftypavif")) &&
         brands.find("avis") == std::string_view::npos;
}

HeifPicture decode_heif(const std::string& name, std::string_view bytes) {
  const Owned<heif_context, heif_context_free> context(heif_context_alloc());
  if (!context) throw std::bad_alloc();
  check_heif(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr),
             name);
  heif_image_handle* primary = nullptr;
  check_heif(heif_context_get_primary_image_handle(context.get(), &primary), name);
  const Owned<heif_image_handle, heif_image_handle_release> handle(primary);
  check_picture_size(name, heif_image_handle_get_width(primary), heif_image_handle_get_height(primary));

  const bool alpha = heif_image_handle_has_alpha_channel(primary) != 0;
  heif_image* decoded = nullptr;
  check_heif(heif_decode_image(primary, &decoded, heif_colorspace_RGB,
                               alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, nullptr),
             name);
  const Owned<heif_image, heif_image_release> image(decoded);
  HeifPicture picture;
  picture.pixels = ByteSource::in_memory(name, as_pam(*image, alpha));
  read_colours(*handle, picture);
  return picture;
}

}  // namespace sandreel
