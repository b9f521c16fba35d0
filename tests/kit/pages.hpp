#pragma once

#include <fmt/format.h>

#include <array>
#include <string>

#include "kit/media.hpp"

namespace sandreel::test {

/// A pair of codecs that YouTube serves.
struct SiteCodecs {
  std::string name;
  Words options;
  std::string container;
  std::string picture;  ///< As a manifest names them.
  std::string sound;
};

inline const SiteCodecs& site_codecs(int which) {
  static const std::array<SiteCodecs, 3> all{
      {{"h264", {"-c:v", "libx264", "-c:a", "aac"}, "mp4", "avc1.64000b", "mp4a.40.2"},
       {"vp9",
        {"-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "8", "-c:a", "libopus"},
        "webm",
        "vp9",
        "opus"},
       {"av1",
        {"-c:v", "libaom-av1", "-usage", "realtime", "-cpu-used", "8", "-c:a", "aac"},
        "mp4",
        "av01.0.00M.08",
        "mp4a.40.2"}}};
  return all.at(which);
}

/// Writes the clip as YouTube has it: the picture and the sound as two whole files. Returns the name of their
/// DASH manifest.
inline std::string two_files(const Clip& clip, const Folder& folder, const SiteCodecs& codecs) {
  const Words packing = codecs.container == "mp4"
                            ? Words{"-movflags", "dash+global_sidx", "-frag_duration", "400000"}
                            : Words{"-cluster_time_limit", "400"};
  std::string sets;
  Words outputs;
  for (const std::string kind : {"video", "audio"}) {
    const std::string file = fmt::format("{}-{}.{}", codecs.name, kind, codecs.container);
    outputs = outputs + Words{kind == "video" ? "-an" : "-vn", "-g", "12", "-crf", "20"} + codecs.options +
              packing + Words{folder / file};
    sets += fmt::format(
        R"(<AdaptationSet mimeType="{0}/{1}"><Representation id="{0}" codecs="{2}" bandwidth="9000">
        <BaseURL>{3}</BaseURL></Representation></AdaptationSet>)",
        kind, codecs.container, kind == "video" ? codecs.picture : codecs.sound, file);
  }
  ffmpeg(Words{"-i", clip.path} + outputs);
  write_file(folder / (codecs.name + ".mpd"),
             fmt::format(R"(<?xml version="1.0"?><MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static"
                 mediaPresentationDuration="PT{}S"><Period>{}</Period></MPD>)",
                         clip.seconds, sets));
  return codecs.name + ".mpd";
}

}  // namespace sandreel::test
