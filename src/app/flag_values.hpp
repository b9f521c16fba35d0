#pragma once

#include <cstdint>
#include <string_view>

#include "film/options.hpp"
#include "gpu/solver_switch.hpp"
#include "platform/udp_port.hpp"

namespace sandreel {

// Each reads the value of a flag, or throws a UsageError that does not name the flag.

double parse_within(std::string_view text, double min, double max);
std::int64_t parse_integer(std::string_view text, double min, double max);

inline auto integer_from(int min, int max) {
  return [=](std::string_view text) { return static_cast<int>(parse_integer(text, min, max)); };
}

/// "960x720"; or "1080p" and "4k", which are 16:9.
Size parse_size(std::string_view text);
double parse_duration(std::string_view text);
/// "30", "29.97" or "30000/1001".
double parse_rate(std::string_view text);
/// "10" and "10MB" are ten million bytes, and "10MiB" is 10 × 2²⁰.
double parse_bytes(std::string_view text);
/// "9000", "192.168.1.5:9000" or "[::1]:9000".
Endpoint parse_endpoint(std::string_view text);
RendererChoice parse_renderer(std::string_view text);
SolverChoice parse_solver(std::string_view text);
ContactModel parse_law(std::string_view text);

}  // namespace sandreel
