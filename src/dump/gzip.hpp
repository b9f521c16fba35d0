#pragma once

#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's

namespace sandreel {

/// Compresses text into the members of a gzip file. A file that ends after any member is valid.
class Gzip {
 public:
  Gzip();

  /// Returns the bytes to append to the file.
  std::string_view compress(std::string_view text, bool ends_member);

 private:
  struct End {
    void operator()(z_stream_s* stream) const;
  };

  std::unique_ptr<z_stream_s, End> stream_;
  std::string bytes_;
};

}  // namespace sandreel
