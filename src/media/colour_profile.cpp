#include "media/colour_profile.hpp"

#include <lcms2.h>

#include <cassert>

#include "support/owned.hpp"

namespace sandreel {

ColourProfile::ColourProfile(std::string_view icc) {
  using Profile = Owned<void, cmsCloseProfile>;
  if (icc.empty()) return;
  const Profile own(cmsOpenProfileFromMem(icc.data(), static_cast<cmsUInt32Number>(icc.size())));
  if (!own) return;
  const Profile srgb(cmsCreate_sRGBProfile());
  constexpr cmsUInt32Number kGreyInFourBytes = TYPE_GRAY_8 | EXTRA_SH(3);
  const bool grey = cmsGetColorSpace(own.get()) == cmsSigGrayData;
  // Its cache of the last pixel is all that threads would share.
  if (cmsHTRANSFORM transform =
          cmsCreateTransform(own.get(), grey ? kGreyInFourBytes : TYPE_BGRA_8, srgb.get(), TYPE_BGRA_8,
                             INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE))
    transform_.reset(transform, cmsDeleteTransform);
}

void ColourProfile::to_srgb(std::uint8_t* pixels, int stride, Size size) const {
  assert(transform_);
  cmsDoTransformLineStride(transform_.get(), pixels, pixels, size.width, size.height, stride, stride, 0, 0);
}

}  // namespace sandreel
