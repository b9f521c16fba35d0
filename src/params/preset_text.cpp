// Reads and writes the text of a preset file.
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "params/preset.hpp"
#include "params/show.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace sandreel {
namespace {

/// Version 1 is version 2 without `preset` and cues, so it is read as it is.
constexpr int kVersion = 2;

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
      "a preset holds only lines of the form name = value, with no sections or lists, and cues that begin "
      "with [[cue]]");
}

/// What people often write for a value, which TOML does not allow.
std::optional<std::string_view> common_slip(std::string_view line) {
  const std::string_view value = trim(line.substr(std::min(line.find('='), line.size() - 1) + 1));
  const std::string_view number = value.substr(0, value.find_first_not_of("+-0123456789.,:"));
  if (value.starts_with('#')) return "a colour needs quotes, since # begins a comment";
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

constexpr std::array<std::string_view, 4> kToolNames{"none", "plough", "attract",
                                                     "blast"};  // in the order of Tool

/// Reads one file's tables, and puts its name and a line before each fault.
class PresetReader {
 public:
  PresetReader(std::string_view origin, const PresetOpener& open) : origin_(origin), open_(open) {}

  [[nodiscard]] Params read_plain(const toml::table& table) const {
    Params params;
    set_values(values_in(without_version(table)), params);
    return params;
  }

  [[nodiscard]] Params read(const toml::table& table, bool* gives_count) const {
    Entries entries = without_version(table);
    Params params;
    take(entries, "preset", [&](const toml::node& node) { params = named_preset(value_text(node)); });
    std::vector<Cue> cues(params.cues.list().begin(), params.cues.list().end());
    const toml::array* tables = nullptr;
    take(entries, "cue", [&](const toml::node& node) {
      if (!node.is_array_of_tables())
        throw UsageError("each cue begins with a line [[cue]], in two pairs of brackets");
      tables = node.as_array();
    });
    const ParamValues values = values_in(entries);
    if (gives_count != nullptr && values.contains(row_named("particles"))) *gives_count = true;
    set_values(values, params);
    for (std::size_t k = 0; tables != nullptr && k < tables->size(); ++k)
      cues.push_back(read_cue(*(*tables)[k].as_table()));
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
      throw Error(fmt::format("{}:{}: {}", origin_, node.source().begin.line, problem.what()));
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

  [[nodiscard]] Entries without_version(const toml::table& table) const {
    Entries entries = entries_of(table);
    take(entries, "version", [](const toml::node& node) {
      if (node.is_string()) throw UsageError("version is a number, so it takes no quotes");
      if (const int version = node.value_or(0); version < 1 || version > kVersion)
        throw UsageError("version must be the number 1 or 2: this sandreel reads no other");
    });
    return entries;
  }

  [[nodiscard]] ParamValues values_in(const Entries& entries) const {
    ParamValues values;
    for (const Entry& entry : entries) {
      at_line(*entry.node, [&](const toml::node& node) {
        const std::string text = value_text(node);
        const ParamSpec& spec = find_param(entry.name);
        values[row_of(spec)] = parse_value(spec, text);
      });
    }
    add_companions(values);
    return values;
  }

  [[nodiscard]] Params named_preset(const std::string& name) const {
    if (std::ranges::count(preset_names(), plain_word(name), plain_word) > 0)
      return built_in_preset(*std::ranges::find(preset_names(), plain_word(name), plain_word));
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
    const auto built_in = std::ranges::find(preset_names(), plain_word(name), plain_word);
    set_preset(cue, built_in != preset_names().end() ? *built_in : "", preset);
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

  void refuse(const toml::node& node, const char* cause) const {
    at_line(node, [cause](const toml::node& /*node*/) { throw UsageError(cause); });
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
    take_time("over", cue.over);
    take(entries, "ease", [&](const toml::node& node) {
      cue.linear = plain_word(value_text(node)) == "linear";
      if (!cue.linear && plain_word(value_text(node)) != "smooth")
        throw UsageError("ease: must be smooth or linear");
    });
    take_number(entries, "take", 0, 1e9, cue.take);
    take(entries, "preset", [&](const toml::node& node) { read_preset_of(node, cue); });
    take(entries, "opening", [](const toml::node& /*node*/) {
      throw UsageError("opening cannot be cued; set it above the first cue");
    });
    read_tool(table, entries, cue);

    for (const auto& [row, value] : values_in(entries)) cue.values[row] = value;
    return cue;
  }

  std::string_view origin_;
  const PresetOpener& open_;
  mutable std::map<std::string, Params> opened_;  ///< Many cues may name one file.
};

std::string format_cue(const Cue& cue) {
  std::string text = fmt::format("\n[[cue]]\nat = {}\n", cue.at);
  if (cue.over > 0) text += fmt::format("over = {}\n", cue.over);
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

std::string format_cues(const Cues& cues) {
  std::string text;
  for (const Cue& cue : cues.list()) text += format_cue(cue);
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
  return text + format_cues(params.cues);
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
  return text + format_cues(params.cues);
}

}  // namespace sandreel
