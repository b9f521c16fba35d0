#include "app/files.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <vector>

#include "output/dump_writer.hpp"
#include "output/output_file.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

struct Output {
  std::string path;
  std::string_view mark;  ///< What an earlier file of ours has near its start, if such a one may be replaced.
};

bool holds_something_else(const Output& output) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(output.path, ignored)) return false;
  if (std::filesystem::file_size(output.path, ignored) == 0) return false;
  std::string opening(256, '\0');
  std::ifstream(output.path, std::ios::binary).read(opening.data(), std::ssize(opening));
  return output.mark.empty() || opening.find(output.mark) == std::string::npos;
}

}  // namespace

Video open_input(const Options& options) {
  Video video = open_video(options.video ? ByteSource::open(*options.video)
                                         : ByteSource::in_memory("demo", embedded("assets/demo.mp4")));
  if (video.duration && options.start >= *video.duration) {
    throw Error(fmt::format("{}: --start {} is past its end, at {}", video.bytes.name(),
                            format_time(options.start), format_time(*video.duration)));
  }
  return video;
}

void check_outputs(const Options& options) {
  std::vector<Output> outputs;
  if (options.output) outputs.push_back({*options.output, ""});
  if (options.dump) outputs.push_back({*options.dump, kDumpMark});
  if (options.stats) outputs.push_back({*options.stats, R"(, "shed_states": )"});
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
      if (same_file(earlier->path, output->path))
        throw UsageError(fmt::format("{}: is named for two outputs", output->path));
    }
    if (output->path == "-") continue;
    if (options.video && same_file(*options.video, output->path)) {
      throw Error(fmt::format("{}: is the input, and will not be replaced", output->path));
    }
    if (!options.force && holds_something_else(*output)) {
      throw Error(fmt::format("{}: exists already; add --force to replace it", output->path));
    }
  }
}

}  // namespace sandreel
