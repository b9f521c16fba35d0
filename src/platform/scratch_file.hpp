#pragma once

#include <cstdint>
#include <span>

#include "platform/descriptor.hpp"

namespace sandreel {

/// An empty file in $TMPDIR that has no name, so that it goes when it is closed. All three throw Error.
Descriptor scratch_file();

void write_scratch(const Descriptor& file, std::int64_t offset, std::span<const char> bytes);
void read_scratch(const Descriptor& file, std::int64_t offset, std::span<char> into);

}  // namespace sandreel
