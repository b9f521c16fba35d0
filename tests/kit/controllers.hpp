#pragma once

#include <string>

#include "kit/process.hpp"
#include "platform/udp_port.hpp"

#ifdef __linux__  // Wine has no MIDI device without ALSA's sequencer
#include "kit/linux/midi.hpp"
#endif

namespace sandreel::test {

inline int free_udp_port() { return UdpPort({}).endpoint().port; }

/// `words` are the address, the types and the values.
inline void send_osc(int port, const Words& words) {
  output_of(Words{"oscsend", "127.0.0.1", std::to_string(port)} + words);
}

}  // namespace sandreel::test
