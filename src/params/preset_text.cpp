// Reads and writes the text of a preset file.
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>

#include "params/preset.hpp"
#include "params/show.hpp"
#include "params/transitions.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

/// Each version has only added keys: the second `preset` and cues, the third follows and cued openings and
/// closings. So an older file is read as it is, and what it lacks gets its default.
constexpr int kVersion = 3;
constexpr std::array<std::string_view, 4> kNamedSinceVersion3{"dyed", "lab", "song", "song-cover"};

constexpr const char* kRangeForm = "range: must be two numbers in brackets, as in [1, 0.3]";

std::string value_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* integer = node.as_integer()) return fmt::format("{}", integer->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* list = node.as_array();
      list != nullptr && list->is_homogeneous<std::string>()) {  // of colours
    std::vector<std::string> words;
    for (const toml::node& item : *list) words.push_back(item.value_or(std::string()));
    return fmt::format("{}", fmt::join(words, ","));
  }
  throw UsageError(
      "a preset holds only lines of the form name = value, with no sections or lists, and parts that begin "
      "with [[cue]] or [[follow]]");
}

/// What people often write for a value, which TOML does not allow.
std::optional<std::string_view> common_slip(std::string_view line) {
  const std::string_view value = trim(line.substr(std::min(line.find('='), line.size() - 1) + 1));
  const std::string_view number = value.substr(0, value.find_first_not_of("+-0123456789.,:"));
  if (value.starts_with('#')) return "a colour needs quotes, since # begins a comment";
  if (trim(line).starts_with("range") && !value.starts_with('[')) return kRangeForm;
  if (number.find(':') != std::string_view::npos) return R"(a time needs quotes, as in "1:02.5")";
  if (number.find(',') != std::string_view::npos)
    return "a number has a comma: use a point, not a decimal comma, and _ between thousands";
  const auto holds = [code = line.substr(0, line.find(" #"))](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(
        marks, [&](std::string_view mark) { return code.find(mark) != std::string_view::npos; });
  };
  if (holds({"\u00A0", "\u2007", "\u2009", "\u200B", "\u202F", "\u3000"}))
    return "this line has a no-break space or the like, as copied text often has; type a plain space";
  if (holds({"“", "”", "„", "‘", "’"}))
    return R"(this line has curly quotes; type straight ones, as in "pour")";
  return std::nullopt;
}

/// toml++ takes stack for each part of a dotted name, and a message would repeat a huge one.
std::optional<std::string_view> excess_in(std::string_view line) {
  constexpr int kLongestName = 100;  // bytes
  constexpr int kLongestValue = 4000;
  constexpr int kMaxDots = 8;
  constexpr std::string_view kTooLong = "a name or a value is far too long";
  int bytes = 0;
  int dots = 0;
  char quote = 0;
  for (std::size_t k = 0; k < line.size() && (quote != 0 || line[k] != '#'); ++k) {
    const char letter = line[k];
    if (quote != 0) {
      if (letter == quote) quote = 0;
      if (letter == '\\' && quote == '"') ++k;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == '=' && bytes > kLongestName) {
      return kTooLong;
    } else if (letter == '=' || letter == ',') {
      bytes = dots = 0;
    } else if (letter == '.' && ++dots > kMaxDots) {
      return "a name or a number has too many dots";
    }
    if ((letter != ' ' || quote != 0) && ++bytes > kLongestValue) return kTooLong;
  }
  return std::nullopt;
}

toml::table parse_toml(std::string_view text, std::string_view origin) {
  for (std::size_t begin = 0, number = 1; begin < text.size(); ++number) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = text.substr(begin, end - begin);
    const std::size_t cr = line.find('\r');
    const bool bare_cr = cr != std::string_view::npos && !text.substr(begin + cr).starts_with("\r\n");
    if (const std::optional<std::string_view> fault =
            bare_cr ? "its lines end in CR alone; save it with LF or CRLF line ends" : excess_in(line))
      throw Error(fmt::format("{}:{}: {}", origin, number, *fault));
    begin = end + 1;
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& problem) {
    const unsigned number = problem.source().begin.line;
    for (unsigned line = 1; line < number; ++line) text.remove_prefix(text.find('\n') + 1);
    throw Error(fmt::format("{}:{}: {}", origin, number,
                            common_slip(text.substr(0, text.find('\n'))).value_or(problem.description())));
  }
}

constexpr std::array<std::string_view, 5> kToolNames{"none", "plough", "attract", "blast",
                                                     "ball"};  // in the order of Tool

/// Reads one file's tables, and puts its name and a line before each fault.
class PresetReader {
 public:
  PresetReader(std::string_view origin, const PresetOpener& open) : origin_(origin), open_(open) {}

  [[nodiscard]] Params read_plain(const toml::table& table) const {
    Params params;
    read_uncued(without_version(table), params);
    return params;
  }

  [[nodiscard]] Params read(const toml::table& table, bool* gives_count) const {
    Entries entries = without_version(table);
    Params params;
    take(entries, "preset", [&](const toml::node& node) { params = named_preset(value_text(node)); });
    std::vector<Cue> cues(params.cues.list().begin(), params.cues.list().end());
    const Tables tables = take_tables(entries, "cue");
    if (read_uncued(entries, params) && gives_count != nullptr) *gives_count = true;
    for (const toml::table* each : tables) cues.push_back(read_cue(*each));
    params.cues = Cues(std::move(cues));
    return params;
  }

 private:
  struct Entry {
    std::string word;  ///< Its name, as it is compared.
    std::string_view name;
    const toml::node* node;
  };
  using Entries = std::vector<Entry>;
  using Tables = std::vector<const toml::table*>;

  static Entries entries_of(const toml::table& table) {
    Entries entries;
    for (const auto& [key, node] : table) entries.push_back({plain_word(key.str()), key.str(), &node});
    return entries;
  }

  template <typename Use>
  void at_line(const toml::node& node, Use use) const {
    try {
      use(node);
    } catch (const Error& problem) {
      refuse(node, problem.what());
    }
  }

  /// Uses and removes the entry of this name. Returns whether there was one.
  template <typename Use>
  bool take(Entries& entries, std::string_view word, Use use) const {
    const auto found = std::ranges::find(entries, word, &Entry::word);
    if (found == entries.end()) return false;
    at_line(*found->node, use);
    entries.erase(found);
    return true;
  }

  Tables take_tables(Entries& entries, std::string_view word) const {
    Tables tables;
    take(entries, word, [&](const toml::node& node) {
      if (!node.is_array_of_tables())
        throw UsageError(fmt::format("each {0} begins with a line [[{0}]], in two pairs of brackets", word));
      for (const toml::node& each : *node.as_array()) tables.push_back(each.as_table());
    });
    return tables;
  }

  [[nodiscard]] Entries without_version(const toml::table& table) const {
    Entries entries = entries_of(table);
    take(entries, "version", [this](const toml::node& node) {
      if (node.is_string()) throw UsageError("version is a number, so it takes no quotes");
      version_ = node.value_or(0);
      if (version_ < 1 || version_ > kVersion)
        throw UsageError("version must be the number 1, 2 or 3: this sandreel reads no other");
    });
    return entries;
  }

  [[nodiscard]] ParamValues values_in(const Entries& entries) const {
    ParamValues values;
    for (const Entry& entry : entries) {
      at_line(*entry.node, [&](const toml::node& node) {
        const std::string text = value_text(node);
        if (entry.word == "closing") throw UsageError("a closing needs its time, so it goes in a [[cue]]");
        const ParamSpec& spec = find_param(entry.name);
        values[row_of(spec)] = parse_value(spec, text);
      });
    }
    add_companions(values);
    return values;
  }

  /// Puts the values and the follows over those of `params`. Returns whether they give the count.
  bool read_uncued(Entries entries, Params& params) const {
    const Tables tables = take_tables(entries, "follow");
    const ParamValues values = values_in(entries);
    set_values(values, params);
    Follows own;
    for (const toml::table* table : tables) {
      if (!own.insert(read_follow(*table, params)).second)
        refuse(*table, "an earlier follow has the same number, which can follow only one thing");
    }
    for (const auto& [row, follow] : own) params.follows[row] = follow;
    return values.contains(row_named("particles")) || own.contains(row_named("particles"));
  }

  [[nodiscard]] Follows::value_type read_follow(const toml::table& table, const Params& params) const {
    Entries entries = entries_of(table);
    const ParamSpec* spec = nullptr;
    take(entries, "to", [&](const toml::node& node) {
      spec = &find_param(value_text(node));
      if (!spec->is_number())
        throw UsageError(fmt::format("to: {} is no number, so it cannot follow", spec->name));
    });
    if (spec == nullptr) refuse(table, R"(a follow needs its number, such as to = "hold")");
    const auto number_in = [spec](const toml::node& node) {
      return std::get<double>(parse_value(*spec, value_text(node)));
    };

    Follow follow;
    if (!take(entries, "from",
              [&](const toml::node& node) { follow.from = parse_follow_source(value_text(node)); }))
      refuse(table, R"(a follow needs what it follows, such as from = "bass")");
    const bool has_range = take(entries, "range", [&](const toml::node& node) {
      const toml::array* ends = node.as_array();
      if (ends == nullptr || ends->size() != follow.range.size()) throw UsageError(kRangeForm);
      std::ranges::transform(*ends, follow.range.begin(), number_in);
    });
    if (!has_range)
      refuse(table, "a follow needs its values at nothing and at the most, such as range = [1, 0.3]");
    if (std::holds_alternative<Signal>(follow.from)) {
      follow.base = spec->get(params);
      take(entries, "base", [&](const toml::node& node) { follow.base = number_in(node); });
    }
    if (!entries.empty())
      refuse(*entries.front().node,
             fmt::format("a follow has no '{}'; parameters go above the first follow or cue",
                         entries.front().name));
    return {row_of(*spec), follow};
  }

  /// Or "" if it means none. In a file of an earlier version, a name that was free then is the user's.
  [[nodiscard]] std::string built_in_name(const std::string& name) const {
    const auto found = std::ranges::find(preset_names(), plain_word(name), plain_word);
    if (found == preset_names().end()) return "";
    return open_ && version_ < 3 && std::ranges::count(kNamedSinceVersion3, *found) > 0 ? ""
                                                                                        : std::string(*found);
  }

  [[nodiscard]] Params named_preset(const std::string& name) const {
    if (const std::string built_in = built_in_name(name); !built_in.empty()) return built_in_preset(built_in);
    if (plain_word(name) == kAutoPreset)
      throw UsageError("a file cannot start from auto; name pour or lightbox");
    if (!open_) throw UsageError(fmt::format("there is no built-in preset '{}'", name));
    if (!opened_.contains(name)) opened_[name] = open_(name);
    return opened_[name];
  }

  void read_preset_of(const toml::node& node, Cue& cue) const {
    const std::string name = value_text(node);
    const Params preset = named_preset(name);
    if (!preset.cues.empty())
      throw UsageError(fmt::format("'{}' has cues of its own, so a cue cannot use it", name));
    set_preset(cue, built_in_name(name), preset);
  }

  /// Sets `number` if there is an entry of this name.
  template <typename Number>
  bool take_number(Entries& entries, std::string_view word, double min, double max, Number& number) const {
    return take(entries, word, [&](const toml::node& node) {
      const double value = parse_number(value_text(node));
      if (value < min || value > max)
        throw UsageError(fmt::format("{}: must be from {} to {}", word, min, max));
      number = static_cast<Number>(value);
    });
  }

  /// The `kinds` share their key.
  void read_transition(Entries& entries, std::span<const Transition> kinds, Cue& cue) const {
    const std::string_view key = key_of(kinds.front());
    take(entries, key, [&](const toml::node& node) {
      if (cue.transition != Transition::kNone)
        throw UsageError("a cue has an opening or a closing, not both");
      std::vector<std::string_view> names;
      for (const Transition kind : kinds) names.push_back(name_of(kind));
      const auto found = std::ranges::find(names, plain_word(value_text(node)));
      if (found == names.end())
        throw UsageError(fmt::format("{}: in a cue it must be one of {}", key, fmt::join(names, ", ")));
      cue.transition = kinds[found - names.begin()];
    });
  }

  void read_tool(const toml::table& table, Entries& entries, Cue& cue) const {
    ToolEvent event;
    const bool named = take(entries, "tool", [&](const toml::node& node) {
      const auto* found = std::ranges::find(kToolNames, plain_word(value_text(node)));
      if (found == kToolNames.end())
        throw UsageError(fmt::format("tool: must be one of {}", fmt::join(kToolNames, ", ")));
      event.tool = static_cast<Tool>(found - kToolNames.begin());
    });
    if (!named) return;
    const bool across = take_number(entries, "x", -kFurthestTool, kFurthestTool, event.position.x);
    const bool up = take_number(entries, "y", -kFurthestTool, kFurthestTool, event.position.y);
    take_number(entries, "size", 0.05, 4, event.size);
    if (event.tool != Tool::kNone && !(across && up)) refuse(table, "a tool needs x and y");
    cue.tool = event;
  }

  [[noreturn]] void refuse(const toml::node& node, std::string_view cause) const {
    throw Error(fmt::format("{}:{}: {}", origin_, node.source().begin.line, cause));
  }

  [[nodiscard]] Cue read_cue(const toml::table& table) const {
    Entries entries = entries_of(table);
    Cue cue;
    const auto take_time = [&](std::string_view word, double& seconds) {
      return take(entries, word, [&](const toml::node& node) {
        const std::optional<toml::time> clock = node.value<toml::time>();
        try {
          seconds =
              clock ? 3600.0 * clock->hour + 60.0 * clock->minute + clock->second + 1e-9 * clock->nanosecond
                    : parse_time(value_text(node));
        } catch (const UsageError& problem) {
          throw UsageError(fmt::format("{}: {}", word, problem.what()));
        }
      });
    };
    if (!take_time("at", cue.at)) refuse(table, R"(a cue needs its time, such as at = "1:02.5")");
    const bool has_length = take_time("over", cue.over);
    take(entries, "ease", [&](const toml::node& node) {
      cue.linear = plain_word(value_text(node)) == "linear";
      if (!cue.linear && plain_word(value_text(node)) != "smooth")
        throw UsageError("ease: must be smooth or linear");
    });
    take_number(entries, "take", 0, 1e9, cue.take);
    take(entries, "preset", [&](const toml::node& node) { read_preset_of(node, cue); });
    read_transition(entries, kOpenings, cue);
    read_transition(entries, kClosings, cue);
    if (cue.transition != Transition::kNone && !has_length) cue.over = kTransitionSeconds;
    read_tool(table, entries, cue);

    for (const auto& [row, value] : values_in(entries)) cue.values[row] = value;
    return cue;
  }

  std::string_view origin_;
  const PresetOpener& open_;
  mutable int version_ = kVersion;
  mutable std::map<std::string, Params> opened_;  ///< Many cues may name one file.
};

std::string format_cue(const Cue& cue) {
  std::string text = fmt::format("\n[[cue]]\nat = {}\n", cue.at);
  if (cue.over > 0 || cue.transition != Transition::kNone) text += fmt::format("over = {}\n", cue.over);
  if (cue.transition != Transition::kNone)
    text += fmt::format("{} = \"{}\"\n", key_of(cue.transition), name_of(cue.transition));
  if (cue.linear) text += "ease = \"linear\"\n";
  if (cue.take > 0) text += fmt::format("take = {}\n", cue.take);
  if (!cue.preset.empty()) text += fmt::format("preset = \"{}\"\n", cue.preset);
  if (cue.tool) {
    text += fmt::format("tool = \"{}\"\nx = {}\ny = {}\n",
                        kToolNames.at(static_cast<std::size_t>(cue.tool->tool)), cue.tool->position.x,
                        cue.tool->position.y);
    if (cue.tool->size != 1) text += fmt::format("size = {}\n", cue.tool->size);
  }
  for (const auto& [row, value] : cue.values)
    text += fmt::format("{} = {}\n", param_table()[row].name, param_table()[row].format(value));
  return text;
}

std::string format_follow(const ParamSpec& spec, const Follow& follow, double own) {
  std::string text =
      fmt::format("\n[[follow]]\nfrom = \"{}\"\nto = \"{}\"\nrange = [{}, {}]\n", name_of(follow.from),
                  spec.name, spec.format(follow.range[0]), spec.format(follow.range[1]));
  if (std::holds_alternative<Signal>(follow.from) && follow.base != own)
    text += fmt::format("base = {}\n", spec.format(follow.base));
  return text;
}

std::string format_follows_and_cues(const Params& show) {
  std::string text;
  for (const auto& [row, follow] : show.follows)
    text += format_follow(param_table()[row], follow, param_table()[row].get(show));
  for (const Cue& cue : show.cues.list()) text += format_cue(cue);
  return text;
}

}  // namespace

Params parse_plain_preset(std::string_view text, std::string_view origin) {
  return PresetReader(origin, {}).read_plain(parse_toml(text, origin));
}

Params parse_preset(std::string_view text, std::string_view origin, const PresetOpener& open,
                    bool* gives_count) {
  const toml::table table = parse_toml(text, origin);
  if (table.empty()) throw file_error(origin, "holds no settings");
  return PresetReader(origin, open).read(table, gives_count);
}

std::string format_values(const Params& params) {
  std::string text = fmt::format("version = {}\n", kVersion);
  for (const ParamSpec& spec : param_table())
    text += fmt::format("{} = {}\n", spec.name, spec.format(params));
  return text + format_follows_and_cues(params);
}

std::string format_preset(const Params& params) {
  std::string text = fmt::format(
      "# A sandreel preset: use it with --preset FILE. A \"height\" is the height of the picture.\n"
      "version = {}\n",
      kVersion);
  std::string_view group;
  for (const ParamSpec& spec : param_table()) {
    if (group != spec.group.name) text += fmt::format("\n## {}\n", group = spec.group.name);
    const std::string unit = *spec.unit == '\0' ? "" : fmt::format(" {}", spec.unit);
    text += fmt::format("\n# {}\n# ({}{})\n{} = {}\n", spec.help, spec.range(), unit, spec.name,
                        spec.format(params));
  }
  return text + format_follows_and_cues(params);
}

}  // namespace sandreel
