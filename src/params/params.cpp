#include "params/params.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t k = 0; k < to.size(); ++k) {
      const std::size_t replaced = diagonal + (letter == to[k] ? 0 : 1);
      diagonal = costs[k + 1];
      costs[k + 1] = std::min({replaced, costs[k] + 1, diagonal + 1});
    }
  }
  return costs.back();
}

std::string format_colours(const ColourList& colours) {
  return colours.empty() ? "none" : fmt::format("#{:06x}", fmt::join(colours, ",#"));
}

std::string format_key(KeyColour key) {
  if (key == KeyColour::kAuto) return "auto";
  return key == KeyColour::kNone ? "none" : format_colours({static_cast<std::uint32_t>(key)});
}

/// The # may be left out, and #rgb stands for #rrggbb.
ColourList parse_colours(const ParamSpec& spec, std::string_view text) {
  constexpr std::string_view kSeparators = ", \t";
  const auto refusal = [&](std::string_view what) {
    return UsageError(fmt::format("must be {}, not '{}'", spec.range(), what));
  };
  ColourList colours;
  if (plain_word(text) == "none") return colours;
  for (std::size_t at = 0; (at = text.find_first_not_of(kSeparators, at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(kSeparators, at) - at);
    at += word.size();
    std::string digits(word.substr(word.starts_with('#') ? 1 : 0));
    if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    const char* end = digits.data() + digits.size();
    if (digits.size() != 6 || std::from_chars(digits.data(), end, colours.emplace_back(), 16).ptr != end)
      throw refusal(word);
  }
  if (static_cast<double>(colours.size()) > spec.max)
    throw refusal(fmt::format("{} colours", colours.size()));
  return colours;
}

double parse_scalar(const ParamSpec& spec, std::string_view text) {
  const auto refusal = [&] { return UsageError(fmt::format("must be {}, not '{}'", spec.range(), text)); };
  const std::string word = plain_word(text);
  if (spec.kind() == ParamKind::kBool) {
    if (word == "true" || word == "on" || word == "yes" || word == "1") return 1;
    if (word == "false" || word == "off" || word == "no" || word == "0") return 0;
    throw refusal();
  }
  if (spec.kind() == ParamKind::kChoice) {
    const auto choice = std::ranges::find(spec.choices, word, plain_word);
    if (choice == spec.choices.end()) throw refusal();
    return static_cast<double>(choice - spec.choices.begin());
  }
  if (spec.kind() == ParamKind::kKey) {
    if (word == "auto") return static_cast<double>(KeyColour::kAuto);
    if (word == "none") return static_cast<double>(KeyColour::kNone);
    const ColourList colours = parse_colours(spec, text);
    if (colours.size() != 1) throw refusal();
    return colours.front();
  }
  const double value = spec.kind() == ParamKind::kInteger ? parse_count(text, spec.max) : parse_amount(text);
  if (value < spec.min || value > spec.max) throw refusal();
  if (spec.kind() == ParamKind::kInteger && value != std::round(value)) throw refusal();
  return value;
}

}  // namespace

ParamKind ParamSpec::kind() const {
  if (std::holds_alternative<float Params::*>(member)) return ParamKind::kFloat;
  if (std::holds_alternative<int Params::*>(member)) return ParamKind::kInteger;
  if (std::holds_alternative<ColourList Params::*>(member)) return ParamKind::kColours;
  if (std::holds_alternative<KeyColour Params::*>(member)) return ParamKind::kKey;
  return choices.empty() ? ParamKind::kBool : ParamKind::kChoice;
}

double ParamSpec::get(const Params& params) const {
  assert(kind() != ParamKind::kColours);
  return std::visit(
      [&]<typename Value>(Value Params::*field) {
        if constexpr (std::is_scalar_v<Value>) return static_cast<double>(params.*field);
        return 0.0;
      },
      member);
}

bool ParamSpec::same(const Params& one, const Params& other) const {
  return std::visit([&](auto field) { return one.*field == other.*field; }, member);
}

void ParamSpec::copy(const Params& from, Params& to) const {
  std::visit([&](auto field) { to.*field = from.*field; }, member);
}

void ParamSpec::set(Params& params, double value) const {
  assert(kind() != ParamKind::kColours);
  assert(min <= max && (choices.empty() || max + 1 == static_cast<double>(choices.size())));
  const double legal = std::isnan(value) ? min : std::clamp(value, min, max);
  std::visit(
      [&]<typename Value>(Value Params::*field) {
        if constexpr (std::is_floating_point_v<Value>) {
          params.*field = static_cast<Value>(legal);
        } else if constexpr (std::is_scalar_v<Value>) {
          params.*field = static_cast<Value>(std::lround(legal));
        }
      },
      member);
}

double ParamSpec::nearest(double value) const {
  Params stored;
  set(stored, value);
  return get(stored);
}

std::string ParamSpec::format(const Params& params) const { return format(value_of(*this, params)); }

std::string ParamSpec::format(const ParamValue& any) const {
  if (const auto* list = std::get_if<ColourList>(&any)) return fmt::format("\"{}\"", format_colours(*list));
  const double value = std::get<double>(any);
  switch (kind()) {
    case ParamKind::kBool: return value != 0 ? "true" : "false";
    case ParamKind::kChoice: return fmt::format("\"{}\"", choices[static_cast<std::size_t>(value)]);
    case ParamKind::kKey:
      return fmt::format("\"{}\"", format_key(static_cast<KeyColour>(std::lround(value))));
    default: return fmt::format("{}", static_cast<float>(value));
  }
}

std::string ParamSpec::range() const {
  switch (kind()) {
    case ParamKind::kBool: return "true or false";
    case ParamKind::kChoice: return fmt::format("one of {}", fmt::join(choices, ", "));
    case ParamKind::kColours:
      return max == 1 ? "#rrggbb, or none"
                      : fmt::format("up to {} of #rrggbb with commas between, or none", max);
    case ParamKind::kKey: return "auto, none or #rrggbb";
    case ParamKind::kInteger: return fmt::format("a whole number from {} to {}", min, max);
    default: return fmt::format("from {} to {}", min, max);
  }
}

const ParamSpec& find_param(std::string_view name) {
  const std::string word = plain_word(name);
  if (const auto found = std::ranges::find(param_table(), word, &ParamSpec::name);
      found != param_table().end())
    return *found;
  const ParamSpec& nearest = *std::ranges::min_element(
      param_table(), {}, [&](const ParamSpec& spec) { return edit_distance(word, spec.name); });

  if (edit_distance(word, nearest.name) > (word.size() + 1) / 3)
    throw UsageError(fmt::format("there is no parameter '{}'; 'sandreel params' lists them", name));
  throw UsageError(fmt::format("there is no parameter '{}'; the nearest is '{}'", name, nearest.name));
}

int row_of(const ParamSpec& spec) { return static_cast<int>(&spec - param_table().data()); }

ParamValue value_of(const ParamSpec& spec, const Params& params) {
  if (const auto* list = std::get_if<ColourList Params::*>(&spec.member)) return params.**list;
  return spec.get(params);
}

void set_value(const ParamSpec& spec, const ParamValue& value, Params& params) {
  if (const auto* list = std::get_if<ColourList Params::*>(&spec.member)) {
    params.** list = std::get<ColourList>(value);
  } else {
    spec.set(params, std::get<double>(value));
  }
}

ParamValue parse_value(const ParamSpec& spec, std::string_view text) {
  try {
    if (spec.kind() == ParamKind::kColours) return parse_colours(spec, trim(text));
    return spec.nearest(parse_scalar(spec, trim(text)));
  } catch (const UsageError& problem) {
    throw UsageError(fmt::format("{}: {}", spec.name, problem.what()));
  }
}

std::span<const Companion> companions() {
  static const std::array all{Companion{row_named("palette"), row_named("colours"), ColourList{}},
                              Companion{row_named("threshold"), row_named("auto_threshold"), 0.0}};
  return all;
}

void add_companions(ParamValues& values) {
  for (const Companion& companion : companions()) {
    if (values.contains(companion.leader)) values.emplace(companion.row, companion.value);
  }
}

void set_values(ParamValues values, Params& params) {
  add_companions(values);
  for (const auto& [row, value] : values) set_value(param_table()[row], value, params);
}

ParamValues changes_between(const Params& from, const Params& to) {
  ParamValues changes;
  for (const ParamSpec& spec : param_table()) {
    if (!spec.same(from, to)) changes[row_of(spec)] = value_of(spec, to);
  }
  add_companions(changes);
  for (auto& [row, value] : changes) value = value_of(param_table()[row], to);
  return changes;
}

void set_param(Params& params, std::string_view name, std::string_view text) {
  const ParamSpec& spec = find_param(name);
  set_values({{row_of(spec), parse_value(spec, text)}}, params);
}

}  // namespace sandreel
