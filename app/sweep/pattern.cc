#include "app/sweep/pattern.h"

#include <algorithm>
#include <map>

#include "app/common/reproduce.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/call_settings.h"
#include "lib/formats/cases/case_writer.h"

namespace tilecalc::app {
namespace {

void append(Pattern& pattern, const Pattern& more) {
  for (const auto& piece : more) {
    auto* last = pattern.empty() ? nullptr : std::get_if<std::string>(&pattern.back());
    if (const auto* text = std::get_if<std::string>(&piece); text != nullptr && last != nullptr) {
      *last += *text;
    } else {
      pattern.push_back(piece);
    }
  }
}

Pattern enclosed(const std::string& before, const Pattern& inner, const std::string& after) {
  Pattern whole = {before};
  append(whole, inner);
  append(whole, {after});
  return whole;
}

std::string inside_quotes(std::string_view text) { return join(split(text, "'"), "'\\''"); }

/// Quotes an argument for a POSIX shell, if its text needs that.
Pattern quoted(Pattern argument) {
  bool is_plain = true;
  for (auto& piece : argument) {
    auto* text = std::get_if<std::string>(&piece);
    if (text == nullptr || text->empty() || shell_quoted(*text) == *text) continue;
    is_plain = false;
    *text = inside_quotes(*text);
  }
  return is_plain ? argument : enclosed("'", argument, "'");
}

bool is_axis(const Space& space, std::string_view name) {
  return std::ranges::count(space.axes(), name, &Axis::name) > 0;
}

Point first_point(const Space& space) {
  Point point;
  space.locate(0, point);
  return point;
}

const json::Value& value_at(const json::Value& root, const JsonPath& path) {
  const json::Value* value = &root;
  for (const std::string& key : path) {
    const auto* items = value->get_if<json::Array>();
    value = items != nullptr ? &items->at(parse_integer(key).value_or(0)) : value->find(key);
    if (value == nullptr) throw std::logic_error("a variable stands in a part that the case lacks");
  }
  return *value;
}

Pattern pattern_of(const ExtentFormula& formula) {
  const std::string& text = formula.expression().text();
  Pattern pattern;
  size_t copied = 0;
  for (const auto& [name, begin, end] : formula.expression().uses()) {
    const std::optional<size_t> axis = formula.axis_of(name);
    if (!axis) continue;
    append(pattern, {text.substr(copied, begin - copied), *axis});
    copied = end;
  }
  append(pattern, {text.substr(copied)});
  return pattern;
}

/// Writes a case as JSON or as shorthand, with a gap in each slot of the space.
class PatternWriter {
 public:
  PatternWriter(const Space& space, const Case& request)
      : object_(case_json(request)),
        call_arguments_(call_setting_arguments(request.call, request.op->signature)),
        is_open_(request.op->signature.is_open) {
    std::erase_if(*object_.get_if<json::Object>(),
                  [](const json::Member& member) { return member.key == "name" || member.key == "platform"; });
    for (const Space::Slot& slot : space.slots()) gaps_.emplace(&value_at(object_, slot.path), slot.axis);
    for (const Space::Formula& each : space.formulas()) {
      formulas_.emplace(&value_at(object_, each.path), pattern_of(each.formula));
    }
  }
  PatternWriter(const PatternWriter&) = delete;
  PatternWriter& operator=(const PatternWriter&) = delete;

  Pattern whole_json() const { return json_of(object_); }

  /// Returns the arguments after the operator, each after a space. A heading leaves out the values of tensors, the
  /// attributes that are axes, and the compile info.
  Pattern shorthand(const Space& space, bool is_heading) const {
    Pattern line;
    add_tensors("inputs", is_heading, line);
    for (const auto& [name, value] : members_of("attrs")) {
      if (!is_heading || !is_axis(space, name)) add_argument(name, quoted(attribute_of(value)), line);
    }
    add_tensors("outputs", is_heading, line);
    for (const auto& [key, value] : members_of("tiling")) {
      if (is_heading && (gaps_.contains(&value) || key == "tiling_bytes")) continue;
      add_argument(fmt::format("{}{}", kEditPrefix, key), quoted(gap_or(value, json::to_bare_text(value))), line);
    }
    for (const std::string& argument : call_arguments_) {
      if (!is_heading || !argument.starts_with("compile_info=")) append(line, {" " + argument});
    }
    return line;
  }

 private:
  static void add_argument(const std::string& name, const Pattern& value, Pattern& line) {
    append(line, {fmt::format(" {}=", shell_quoted(name))});
    append(line, value);
  }

  void add_tensors(std::string_view section, bool is_heading, Pattern& line) const {
    for (const auto& [name, given] : members_of(section)) {
      const auto* list = given.get_if<json::Array>();
      for (const json::Value& tensor : list != nullptr ? std::span(*list) : std::span(&given, 1)) {
        if (!tensor.is_null() && tensor.find("shape") == nullptr && tensor.find("file") == nullptr) continue;
        const Pattern text = tensor_of(tensor, is_heading);
        add_argument(name, is_heading && !formulas_.empty() ? text : quoted(text), line);
      }
    }
  }

  std::span<const json::Member> members_of(std::string_view key) const {
    const json::Value* section = object_.find(key);
    return section != nullptr ? *section->get_if<json::Object>() : std::span<const json::Member>();
  }

  Pattern gap_or(const json::Value& value, const std::string& text) const {
    const auto gap = gaps_.find(&value);
    return gap != gaps_.end() ? Pattern{gap->second} : Pattern{text};
  }

  Pattern json_of(const json::Value& value) const {
    if (formulas_.contains(&value)) return enclosed("\"(", formulas_.at(&value), ")\"");
    const auto* members = value.get_if<json::Object>();
    const auto* items = value.get_if<json::Array>();
    if (gaps_.contains(&value) || (members == nullptr && items == nullptr)) return gap_or(value, json::to_line(value));
    Pattern text = {items != nullptr ? "[" : "{"};
    for (size_t index = 0; index < (items != nullptr ? items->size() : members->size()); ++index) {
      if (index > 0) append(text, {","});
      if (items == nullptr) append(text, {json::to_line((*members)[index].key) + ":"});
      append(text, json_of(items != nullptr ? (*items)[index] : (*members)[index].value));
    }
    append(text, {items != nullptr ? "]" : "}"});
    return text;
  }

  Pattern list_of(const json::Value& list, const std::string& separator) const {
    Pattern text;
    for (const json::Value& item : *list.get_if<json::Array>()) {
      if (!text.empty()) append(text, {separator});
      if (formulas_.contains(&item)) {
        append(text, separator == "," ? formulas_.at(&item) : enclosed("(", formulas_.at(&item), ")"));
        continue;
      }
      const auto integer = item.is<double>() ? json::to_integer(item) : std::nullopt;  // `data` is held as doubles
      append(text, gap_or(item, integer ? std::to_string(*integer) : json::to_bare_text(item)));
    }
    return text.empty() ? Pattern{"[]"} : text;
  }

  Pattern tensor_of(const json::Value& tensor, bool is_heading) const {
    if (tensor.is_null()) return {"null"};
    const json::Value* shape = tensor.find("shape");
    const json::Value* file = tensor.find("file");
    Pattern text = file != nullptr && (!is_heading || shape == nullptr) ? Pattern{"@" + *file->get_if<std::string>()}
                                                                        : list_of(*shape, is_heading ? "," : "x");
    for (const auto& [key, value] : *tensor.get_if<json::Object>()) {
      const auto* items = value.get_if<json::Array>();
      const auto is_gap = [&](const json::Value& item) { return gaps_.contains(&item); };
      if (key == "dtype" || key == "format" || key == "offset") {
        append(text, {key == "offset" ? ":offset=" : ":"});
        append(text, gap_or(value, json::to_bare_text(value)));
      } else if (key == "strides" || (key == "data" && (!is_heading || std::ranges::any_of(*items, is_gap)))) {
        append(text, {fmt::format(":{}=", key)});
        append(text, list_of(value, ","));
      }
    }
    return text;
  }

  Pattern attribute_of(const json::Value& value) const {
    if (const auto* text = value.get_if<std::string>()) return gap_or(value, *text);
    const auto* items = value.get_if<json::Array>();
    if (items == nullptr || gaps_.contains(&value)) return gap_or(value, json::to_bare_text(value));
    // Without a signature, only brackets tell a list of one item from a number.
    const bool needs_brackets = is_open_ || std::ranges::any_of(*items, &json::Value::is<json::Array>);
    return needs_brackets ? json_of(value) : list_of(value, ",");
  }

  json::Value object_;
  std::vector<std::string> call_arguments_;
  bool is_open_;
  std::map<const json::Value*, size_t> gaps_;  // the axis of each
  std::map<const json::Value*, Pattern> formulas_;
};

std::string platform_argument(const Case& request) {
  Case bare;
  bare.op = request.op;
  bare.platform = request.platform;
  const json::Value platform = *case_json(bare).find("platform");
  return shell_quoted(platform.is<std::string>() ? request.platform.name : json::to_line(platform));
}

/// Returns the flags that override every case, less the platform, the settings that the case shows itself, and any
/// figure that an axis overrides in turn.
std::string override_flags(const Space& space, const CaseOptions& options) {
  const std::vector<std::string>& arguments = options.override_arguments;
  const Signature& signature = space.specimen().op->signature;
  std::string text;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& flag = arguments[index];
    if (flag == "--tiling-only" && names_call_setting("tiling_only", signature)) continue;
    if (flag == "--deterministic" && names_call_setting("deterministic", signature)) continue;
    if (flag == "--platform" || flag == "--caller" || flag == "--tiling" ||
        (flag == "--set" && is_axis(space, trim(split(arguments.at(index + 1), "=").front())))) {
      ++index;
    } else {
      text += fmt::format(" {}", shell_quoted(flag));
    }
  }
  return text;
}

/// A heading shows no values unless they vary, and writing them as JSON would take several times their memory.
void drop_fixed_values(const Space& space, Case& given) {
  const auto is_value = [](const Space::Slot& slot) { return std::ranges::count(slot.path, "data") > 0; };
  if (std::ranges::any_of(space.slots(), is_value)) return;
  for (GivenTensors* tensors : {&given.inputs, &given.outputs}) {
    for (auto& tensor : *tensors) {
      if (tensor) tensor->data.reset();
    }
  }
}

/// Gives each input the type that it has at every point, if the case leaves that to a default.
void show_types(const Space& space, Case& given) {
  const auto is_type = [](const Space::Slot& slot) { return slot.path.back() == "dtype"; };
  if (std::ranges::any_of(space.slots(), is_type)) return;
  Case filled;
  space.fill(first_point(space), filled);
  for (size_t index = 0; index < given.inputs.size(); ++index) {
    auto& input = given.inputs[index];
    if (const auto& whole = filled.inputs[index]; input && whole) input->dtype = whole->dtype;
  }
}

}  // namespace

Pattern command_pattern(const Space& space, const CaseOptions& options, const RunOptions* run) {
  const Case given = space.given_at(first_point(space));
  const PatternWriter writer(space, given);
  // The subcommand and its last flags are those of every other reproducing command.
  constexpr std::string_view kCase = " CASE";
  const std::string frame = command_for(*given.op, kCase, run);
  const size_t middle = frame.find(kCase);

  Pattern command;
  if (space.form() == CaseForm::kJson) {
    command = {"printf %s "};
    append(command, quoted(writer.whole_json()));
    append(command, {fmt::format(" | {} -", frame.substr(0, middle))});
  } else {
    command = {fmt::format("{} {}", frame.substr(0, middle), shell_quoted(given.op->name))};
    append(command, writer.shorthand(space, /*is_heading=*/false));
  }
  const auto platform_axis = space.platform_axis();
  append(command, platform_axis ? Pattern{" -p ", *platform_axis} : Pattern{" -p ", platform_argument(given)});
  append(command, {override_flags(space, options)});
  for (const size_t axis : space.figure_axes()) {
    append(command, {fmt::format(" --set {}=", space.axes()[axis].name()), axis});
  }
  append(command, {frame.substr(middle + kCase.size())});
  return command;
}

std::string gap_text(const Space& space, size_t axis, int64_t code) {
  const auto given = [&] {
    Point point = first_point(space);
    point[axis] = code;
    return space.given_at(point);
  };
  if (axis == space.platform_axis()) return platform_argument(given());
  json::Value value = space.axes()[axis].json_of(code);
  const Signature& signature = space.specimen().op->signature;
  const auto attribute = index_of(signature.attributes, space.axes()[axis].name());
  if (space.form() == CaseForm::kJson) {
    // On an axis one number may stand for a whole list, but in JSON it may not.
    if (attribute && value.is<json::Array>()) value = attribute_json(given().attribute_value(*attribute));
    return inside_quotes(json::to_line(value));
  }
  if (!attribute) return json::to_bare_text(value);
  const bool is_list = value.is<json::Array>();
  const auto& listed = space.axes()[axis].listed<AttributeValue>(code);
  const std::string text = attribute_argument(listed);
  return is_list && (signature.is_open || text.empty()) ? shell_quoted(json::to_line(value)) : text;
}

std::string case_text(const Space& space, const CaseOptions& options) {
  Case given = space.given_at(first_point(space));
  show_types(space, given);
  drop_fixed_values(space, given);
  std::string text(given.op->name);
  for (const auto& piece : PatternWriter(space, given).shorthand(space, /*is_heading=*/true)) {
    const auto* axis = std::get_if<size_t>(&piece);
    text += axis != nullptr ? space.axes()[*axis].name() : std::get<std::string>(piece);
  }
  if (!space.platform_axis()) {
    text += fmt::format(" on {}", given.platform.name);
    const Platform* part = base_of(given.platform);
    for (const auto& [name, value] : part != nullptr ? changed_figures(given.platform, *part) : json::Object()) {
      if (!is_axis(space, name)) text += fmt::format(" --set {}={}", name, json::to_line(value));
    }
  }
  return text + override_flags(space, options);
}

}  // namespace tilecalc::app
