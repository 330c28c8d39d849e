#include "lib/analysis/sweep/space.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/formats/cases/edits.h"
#include "lib/formats/platforms/time_figures.h"

namespace tilecalc {
namespace {

constexpr std::string_view kPlatformAxis = "platform";

[[noreturn]] void fail_unused(const std::string& name, const Signature& signature) {
  if (index_of(signature.inputs, name)) fail("{0} is a tensor; put a variable in its shape, as in {0}=N,64", name);
  Names known = names_of(signature.attributes);
  std::ranges::copy(figure_names(), std::back_inserter(known));
  known.push_back(kPlatformAxis);
  fail("the case has no variable {}, and there is no such attribute or platform figure; the nearest is '{}'", name,
       nearest_name(name, known));
}

void erase_member(json::Value* object, std::string_view key) {
  auto* members = object != nullptr ? object->get_if<json::Object>() : nullptr;
  if (members != nullptr) std::erase_if(*members, [&](const json::Member& member) { return member.key == key; });
}

/// An open signature takes its attributes' types from the case's JSON. There a variable has its first value's type.
const Operator& operator_of(const json::Node& object, const CaseReader& reader, std::span<const AxisText> axes) {
  const Operator& op = reader.operator_of(object);
  if (!op.signature.is_open) return op;
  json::Value typed = object.value();
  auto* attributes = typed.find("attrs") != nullptr ? typed.find("attrs")->get_if<json::Object>() : nullptr;
  if (attributes == nullptr) return op;
  for (auto& [name, value] : *attributes) {
    const auto* text = value.get_if<std::string>();
    if (const auto axis = text != nullptr ? index_of(axes, *text) : std::nullopt) {
      const std::string_view first = split(axes[*axis].values, ",").front();
      value = value_of_argument(first.substr(0, first.find("..")));
    }
  }
  return reader.operator_of(json::Node(typed));
}

}  // namespace

Space::Space(const CaseText& text, CaseReader& reader, std::span<const AxisText> axes)
    : form_(text.form), figures_(reader.overrides().figures) {
  const Operator& op = operator_of(text.object, reader, axes);
  const Signature& signature = op.signature;
  json::Value object = text.object.value();
  // An attribute that is an axis has no value of its own, and so no variable in it.
  for (const AxisText& axis : axes) {
    if (index_of(signature.attributes, axis.name)) erase_member(object.find("attrs"), axis.name);
  }
  add_formulas(object, signature, names_of(axes));
  for (const AxisText& axis : axes) {
    try {
      add_axis(axis, object, signature);
    } catch (const Error& error) {
      fail("--vary {}: {}", in_quotes(fmt::format("{}={}", axis.name, axis.values)), error.what());
    }
  }
  strides_.resize(axes_.size());
  for (size_t axis = axes_.size(); axis-- > 0;) {
    strides_[axis] = std::exchange(size_, saturating_multiply(size_, axes_[axis].size()));
  }

  const json::Node node(object);
  unfinished_ = reader.read_unfinished(node, op, text.origin);
  profile_ = reader.profile_of(node, text.origin);
  take_types_from_files(unfinished_);
  if (form_ == CaseForm::kJson) require_types(unfinished_);
}

void Space::add_formulas(json::Value& object, const Signature& signature, const Names& axes) {
  for (const Mention& extent : find_formulas(object, signature, axes)) {
    const std::string text = json::Node(*extent.value).string();
    try {
      formulas_.push_back({.formula = ExtentFormula(text, axes), .path = extent.path, .set = extent.set});
    } catch (const Error& error) {
      fail("the extent {}: {}", in_quotes(text), error.what());
    }
    *extent.value = 1;  // each point has its own
  }
}

bool Space::is_in_formula(size_t axis) const {
  return std::ranges::any_of(formulas_, [&](const Formula& each) {
    const auto uses = each.formula.expression().uses();
    return std::ranges::any_of(uses,
                               [&](const Expression::Use& use) { return each.formula.axis_of(use.name) == axis; });
  });
}

void Space::work_out_formulas(const Point& point, Case& request) const {
  const Expression::ValueOf axis_value = [&](size_t axis) { return axes_[axis].json_of(point[axis]); };
  for (const auto& [formula, path, set] : formulas_) {
    try {
      set(request, nullptr, formula.value(request.platform, axis_value));
    } catch (const Error& error) {
      fail_at(point, fmt::format("the extent {}: {}", in_quotes(formula.expression().text()), error.what()));
    }
  }
}

/// Which field the name stands for, and so its type, may differ from point to point.
Space::ReadAxis Space::bind_edit(std::string_view edit) {
  const auto set = [key = edit_key(edit)](Case& request, const Axis* axis, int64_t code) {
    set_edit(key, axis->json_of(code), request.edits);
  };
  slots_.push_back({.axis = axes_.size(), .path = {"tiling", edit_key(edit)}, .set = set});
  return Axis::of_field;
}

void Space::add_axis(const AxisText& text, json::Value& object, const Signature& signature) {
  const std::vector<Mention> mentions = find_mentions(object, signature, text.name);
  const Axis axis = readers_.emplace_back(bind(text.name, signature, mentions))(text);
  for (const Mention& mention : mentions) {
    if (mention.kind != mentions.front().kind || axis.has_integers() != (mention.kind == ValueKind::kInteger)) {
      fail("the case uses {} for values of two kinds", text.name);
    }
    const int64_t line = mention.value->line();
    *mention.value = axis.json_of(axis.code_at(0));
    mention.value->set_line(line);
    slots_.push_back({.axis = axes_.size(), .path = mention.path, .set = mention.set});
  }
  axes_.push_back(axis);
}

Space::ReadAxis Space::bind(const std::string& name, const Signature& signature, const std::vector<Mention>& mentions) {
  if (std::string_view edit = name; drop_prefix(edit, kEditPrefix)) return bind_edit(edit);
  const bool stands_for_name = !mentions.empty() && mentions.front().kind != ValueKind::kInteger;
  const auto attribute = index_of(signature.attributes, name);
  // The time model has many figures, whose names stay free for variables.
  const bool is_variable = !mentions.empty() || is_in_formula(axes_.size());
  const bool names_figure = is_figure(name) && !(is_variable && is_time_figure(name));
  if (stands_for_name && (attribute || names_figure || name == kPlatformAxis)) {
    fail("this name is taken; give the variable for a type or a format another");
  }
  if (attribute) {
    const AttributeParameter& parameter = signature.attributes[*attribute];
    slots_.push_back({.axis = axes_.size(), .path = {"attrs", name}, .set = attribute_setter(signature, *attribute)});
    if (std::holds_alternative<Integers>(parameter.default_value)) list_attributes_.push_back(*attribute);
    return [&parameter](const AxisText& text) { return Axis::of_attribute(text, parameter); };
  }
  if (name == kPlatformAxis) {
    platform_axis_ = axes_.size();
    return Axis::of_platforms;
  }
  if (names_figure) {
    figure_axes_.push_back(axes_.size());
    return Axis::of_figure;
  }
  if (!is_variable) fail_unused(name, signature);
  if (!stands_for_name) return Axis::of_integers;
  const auto read = mentions.front().kind == ValueKind::kDtype ? Axis::of_dtypes : Axis::of_formats;
  return [read, &signature](const AxisText& text) { return read(text, signature.vocabulary); };
}

std::optional<size_t> Space::axis_at(std::string_view key) const {
  const auto found = drop_prefix(key, "point.") ? std::ranges::find(axes_, key, &Axis::name) : axes_.end();
  return found == axes_.end() ? std::nullopt : std::optional<size_t>(found - axes_.begin());
}

std::vector<size_t> Space::moving_axes() const {
  std::vector<size_t> moving;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    if (axes_[axis].size() > 1) moving.push_back(axis);
  }
  return moving;
}

void Space::locate(int64_t ordinal, Point& point) const {
  point.resize(axes_.size());
  for (size_t axis = 0; axis < axes_.size(); ++axis) point[axis] = axes_[axis].code_at(index_on(axis, ordinal));
}

void Space::fill(const Point& point, Case& request) const {
  request = unfinished_;
  for (const auto& [axis, path, set] : slots_) set(request, &axes_[axis], point[axis]);
  if (platform_axis_ || !figure_axes_.empty()) choose_platform(point, request);
  if (!formulas_.empty()) work_out_formulas(point, request);
  if (form_ == CaseForm::kShorthand) {
    fill_in_shorthand(request);
    require_types(request);
  } else {
    lengthen_lists(request);
  }
}

Case Space::given_at(const Point& point) const {
  Case request = unfinished_;
  for (const auto& [axis, path, set] : slots_) set(request, &axes_[axis], point[axis]);
  if (form_ == CaseForm::kJson) lengthen_lists(request);
  request.platform = resolve_platform(profile_at(point), {}, *request.op, request.assumed);
  return request;
}

// The values of an axis are shorthand, in which one number may stand for a list. This expands only those lists,
// because the rest of a case in JSON must not be filled in.
void Space::lengthen_lists(Case& request) const {
  if (list_attributes_.empty()) return;
  Case completed = request;
  request.op->complete_shorthand(completed);
  for (const size_t index : list_attributes_) request.attributes[index] = completed.attributes[index];
}

const Profile* Space::profile_at(const Point& point) const {
  if (platform_axis_) return &axes_[*platform_axis_].listed<Profile>(point[*platform_axis_]);
  return profile_ ? &*profile_ : nullptr;
}

void Space::choose_platform(const Point& point, Case& request) const {
  FigureSettings figures = figures_;
  for (const size_t axis : figure_axes_) figures.set(axes_[axis].name(), json::Node(point[axis]));
  request.assumed.clear();
  request.platform = resolve_platform(profile_at(point), figures, *request.op, request.assumed);
}

void Space::fail_at(const Point& point, std::string_view cause) const {
  if (point.empty()) throw Error(std::string(cause));
  fail("at {}: {}", text_of(point), cause);
}

std::string Space::text_of(const Point& point) const {
  std::vector<std::string> settings;
  settings.reserve(axes_.size());
  for (const Axis& axis : axes_) {
    settings.push_back(fmt::format("{}={}", axis.name(), axis.text_of(point[settings.size()])));
  }
  return join(settings, " ");
}

}  // namespace tilecalc
