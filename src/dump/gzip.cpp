#include "dump/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <new>

namespace sandreel {

void Gzip::End::operator()(z_stream_s* stream) const {
  deflateEnd(stream);
  delete stream;
}

Gzip::Gzip() : stream_(new z_stream{}) {
  constexpr int kGzipHeader = 16;
  // Digits hardly repeat, so matches are not worth looking for.
  if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kGzipHeader, 8, Z_HUFFMAN_ONLY) !=
      Z_OK)
    throw std::bad_alloc();
}

std::string_view Gzip::compress(std::string_view text, bool ends_member) {
  constexpr unsigned kRoom = 1U << 16U;
  stream_->next_in = reinterpret_cast<const Bytef*>(text.data());
  stream_->avail_in = static_cast<uInt>(text.size());
  bytes_.clear();
  do {
    bytes_.resize(bytes_.size() + kRoom);
    stream_->next_out = reinterpret_cast<Bytef*>(bytes_.data() + bytes_.size() - kRoom);
    stream_->avail_out = kRoom;
    deflate(stream_.get(), ends_member ? Z_FINISH : Z_NO_FLUSH);
    bytes_.resize(bytes_.size() - stream_->avail_out);
  } while (stream_->avail_out == 0);
  if (ends_member) deflateReset(stream_.get());
  return bytes_;
}

}  // namespace sandreel
