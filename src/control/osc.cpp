#include "control/osc.hpp"

#include <fmt/format.h>
#include <lo/lo.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/error.hpp"
#include "support/numeric.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kAddressRoot = "/sandreel/";
constexpr const char* kNotOsc = "it is not OSC";

// The controls that are no rows of the table of parameters.
constexpr int kPresetControl = -1;
constexpr int kBlastControl = -2;
constexpr int kBallControl = -3;
constexpr int kStrokeControl = -4;

using OscArgument = std::variant<double, std::string>;

struct OscMessage {
  std::string address;
  std::vector<OscArgument> arguments{};
};

OscArgument argument_of(char type, const lo_arg* argument) {
  const auto read = [argument](auto value) {  // OSC aligns to 4 bytes, and lo_arg to 8
    std::memcpy(&value, static_cast<const void*>(argument), sizeof value);
    return value;
  };
  switch (type) {
    case LO_TRUE: return 1.0;
    case LO_FALSE: return 0.0;
    case LO_INT32: return static_cast<double>(read(std::int32_t{}));
    case LO_INT64: return static_cast<double>(read(std::int64_t{}));
    case LO_DOUBLE: return read(0.0);
    // By its shortest digits, or 0.85 would be above a limit of 0.85.
    case LO_FLOAT: return parse_number(fmt::format("{}", read(0.F)));
    case LO_STRING:
    case LO_SYMBOL: return std::string(reinterpret_cast<const char*>(argument));
    default: throw Error("a value must be a number, text, true or false");
  }
}

OscMessage decode_osc(std::string_view packet) {
  constexpr std::size_t kLongestMessage = 4096;  // bytes, which hold the longest list of colours
  constexpr std::size_t kLongestAddress = 100;
  if (packet.size() > kLongestMessage) throw Error("it is far too long");
  std::string bytes(packet);
  const Owned<std::remove_pointer_t<lo_message>, lo_message_free> parsed(
      lo_message_deserialise(bytes.data(), bytes.size(), nullptr));
  if (!parsed) throw Error(kNotOsc);
  OscMessage message{bytes.substr(0, bytes.find('\0'))};
  if (message.address.size() > kLongestAddress) throw Error("its address is far too long");
  const std::string_view types = lo_message_get_types(parsed.get());
  lo_arg* const* arguments = lo_message_get_argv(parsed.get());
  for (std::size_t k = 0; k < types.size(); ++k)
    message.arguments.push_back(argument_of(types[k], arguments[k]));
  return message;
}

/// A number may pick a choice by its place, and a fader's fraction is rounded for a whole number.
ParamValue value_for(const ParamSpec& spec, const OscArgument& argument) {
  if (const auto* text = std::get_if<std::string>(&argument)) return parse_value(spec, *text);
  const double number = std::get<double>(argument);
  const double value = spec.kind() == ParamKind::kInteger ? std::round(number) : number;
  const bool fits =
      value >= spec.min && value <= spec.max && (spec.is_number() || value == std::round(value));
  if (!fits || spec.kind() == ParamKind::kColours || spec.kind() == ParamKind::kKey)
    throw Error(fmt::format("{}: must be {}, not {}", spec.name, spec.range(), number));
  return value;
}

edit::UseTool tool_at(Tool tool, const OscMessage& message) {
  const auto is_place = [](const OscArgument& argument) {
    return std::holds_alternative<double>(argument) && std::abs(std::get<double>(argument)) <= kFurthestTool;
  };
  const std::vector<OscArgument>& place = message.arguments;
  if (place.size() != 2 || !std::ranges::all_of(place, is_place))
    throw Error(fmt::format("{} takes two numbers, X and Y, in heights of the picture", message.address));
  return {{tool, {to_float(std::get<double>(place[0])), to_float(std::get<double>(place[1]))}}};
}

void request_by(const OscMessage& message, Inbox<Request>& inbox) {
  if (!lower_case(message.address).starts_with(kAddressRoot))
    throw Error(fmt::format("the address '{}' does not begin with {}", message.address, kAddressRoot));
  const std::string key = plain_word(message.address.substr(kAddressRoot.size()));
  if (key == "blast") return inbox.push(kBlastControl, tool_at(Tool::kBlast, message));
  if (key == "ball") return inbox.push(kBallControl, tool_at(Tool::kBall, message));
  if (key == "plough") return inbox.push(kStrokeControl, tool_at(Tool::kPlough, message));
  if (key == "attract") return inbox.push(kStrokeControl, tool_at(Tool::kAttract, message));
  if (key == "release") return inbox.push(kStrokeControl, edit::UseTool{});
  const OscArgument* only = message.arguments.size() == 1 ? message.arguments.data() : nullptr;
  if (key == "preset") {
    const auto* name = std::get_if<std::string>(only);
    if (name == nullptr) throw Error(message.address + " takes one name");
    return inbox.push(kPresetControl, request_preset(*name));
  }
  const ParamSpec& spec = find_param(key);
  if (only == nullptr) throw Error(message.address + " takes one value");
  inbox.push(row_of(spec), edit::Set{{{row_of(spec), value_for(spec, *only)}}});
}

/// liblo unpacks bundles only for a socket of its own. Their times are not used.
std::vector<std::string_view> packets_in(std::string_view bundle) {
  constexpr std::size_t kHeadBytes = 16;  // its mark and its time
  constexpr std::size_t kSizeBytes = 4;
  if (bundle.size() < kHeadBytes) throw Error(kNotOsc);
  std::vector<std::string_view> packets;
  for (bundle.remove_prefix(kHeadBytes); !bundle.empty();) {
    std::size_t size = 0;
    for (const char byte : bundle.substr(0, kSizeBytes)) size = size << 8U | static_cast<unsigned char>(byte);
    if (size == 0 || bundle.size() < kSizeBytes || size > bundle.size() - kSizeBytes) throw Error(kNotOsc);
    packets.push_back(bundle.substr(kSizeBytes, size));
    bundle.remove_prefix(kSizeBytes + size);
  }
  return packets;
}

}  // namespace

void read_osc(std::string_view packet, Inbox<Request>& inbox) {
  for (std::vector<std::string_view> unread{packet}; !unread.empty();) {
    const std::string_view next = unread.back();
    unread.pop_back();
    try {
      if (next.starts_with("#bundle\0"sv)) {
        const std::vector<std::string_view> packets = packets_in(next);
        unread.insert(unread.end(), packets.rbegin(), packets.rend());
      } else {
        request_by(decode_osc(next), inbox);
      }
    } catch (const Error& problem) {
      inbox.refuse(problem.what());
    }
  }
}

OscInput::OscInput(const Endpoint& endpoint, Inbox<Request>& inbox)
    : port_(endpoint), thread_(std::async(std::launch::async, [this, &inbox] {
        while (const std::optional<std::string_view> packet = port_.receive()) read_osc(*packet, inbox);
      })) {}

}  // namespace sandreel
