// Imports msOpST's JSON tests. A test lists alternatives for each tensor, and expands to one case for each combination.
#include <algorithm>

#include "lib/formats/cases/tensor_reader.h"
#include "lib/formats/import/source.h"

namespace tilecalc {
namespace {

constexpr int64_t kMostCases = 100'000;  // the limit on the cases that one test expands to

using Nodes = std::vector<json::Node>;

/// Returns the alternatives under `key`. If one value `is_list`, as a shape is, only a list of lists gives several.
Nodes alternatives(const json::Node& tensor, std::string_view key, bool is_list = false) {
  const auto node = tensor.find(key);
  if (!node) return {};
  const auto* items = node->value().get_if<json::Array>();
  if (items == nullptr || (is_list && (items->empty() || !items->front().is<json::Array>()))) return {*node};
  return json::read_items(*node, std::identity());
}

Shape shape_of(const json::Node& node) {
  if (node.value().is<std::string>()) throw NoCase("a shape is left to a fuzzing script");
  try {
    return recorded_shape(node.value());
  } catch (const NoCase&) {
    throw;
  } catch (const Error& error) {
    node.fail(error.what());
  }
}

bool is_dynamic(const json::Node& shape) {
  const auto* extents = shape.value().get_if<json::Array>();
  return extents != nullptr && std::ranges::any_of(*extents, [](const json::Value& extent) {
           return json::to_integer(extent).value_or(0) < 0;
         });
}

void note_unread_keys(const json::Node& object, const Names& known, std::vector<std::string>& notes) {
  for (const auto& [key, value] : object.object()) {
    if (std::ranges::count(known, key) == 0) notes.push_back(fmt::format("the key {} is not read", in_quotes(key)));
  }
}

/// One tensor of a test, with all the alternatives that the test lists for it.
class TensorChoices {
 public:
  explicit TensorChoices(const json::Node& tensor)
      : tensor_(tensor),
        formats_(alternatives(tensor, "format")),
        shapes_(alternatives(tensor, "shape", true)),
        dtypes_(alternatives(tensor, "type")),
        distributions_(alternatives(tensor, "data_distribute")),
        ranges_(alternatives(tensor, "value_range", true)),
        typical_shapes_(alternatives(tensor, "typical_shape", true)),
        logical_shapes_(alternatives(tensor, "ori_shape", true)),
        logical_formats_(alternatives(tensor, "ori_format")) {
    for (int64_t index = 0; index < std::ssize(shapes_); ++index) {
      if (is_dynamic(shapes_[index])) dynamic_.push_back(index);
    }
    if (shapes_.empty()) tensor.fail("the key 'shape' is missing");
    if (dtypes_.empty()) tensor.fail("it lists no type");
  }

  /// Counts the combinations of format, shape and type.
  int64_t kinds() const { return saturating_product({count(formats_), count(shapes_), count(dtypes_)}); }

  /// Counts the combinations of distribution and value range.
  int64_t fillings() const { return count(distributions_) * count(ranges_); }

  /// Builds one combination. In `kind` the type varies fastest, then the shape. In `filling` the range does.
  std::optional<RecordedTensor> choose(int64_t kind, int64_t filling, const std::string& origin,
                                       std::vector<std::string>& notes) const {
    const std::string& dtype = dtypes_[kind % count(dtypes_)].string();
    const int64_t shape = kind / count(dtypes_) % count(shapes_);
    const int64_t format = kind / count(dtypes_) / count(shapes_) % count(formats_);
    if (means_absent(dtype) || (!formats_.empty() && means_absent(formats_[format].string()))) return std::nullopt;

    note_unread_keys(tensor_,
                     {"name", "format", "type", "shape", "ori_format", "ori_shape", "typical_shape", "shape_range",
                      "data_distribute", "value_range", "value", "is_const"},
                     notes);
    if (kind >= kinds()) notes.emplace_back("a tensor that lists no alternatives keeps its one format, shape and type");
    RecordedTensor tensor;
    tensor.dtype = recorded_dtype(dtype);
    if (!formats_.empty()) tensor.format = recorded_format(formats_[format].string());
    tensor.shape = is_dynamic(shapes_[shape]) ? typical_shape(shape) : shape_of(shapes_[shape]);
    const json::Node* logical_shape = matching(logical_shapes_, shapes_, shape);
    if (logical_shape != nullptr && !is_dynamic(*logical_shape)) tensor.logical_shape = shape_of(*logical_shape);
    if (const json::Node* logical = matching(logical_formats_, formats_, format)) {
      tensor.logical_format = recorded_format(logical->string());
    }
    fill(tensor, filling, origin, notes);
    return tensor;
  }

 private:
  static int64_t count(const Nodes& nodes) { return std::max<int64_t>(std::ssize(nodes), 1); }

  /// Returns the entry of `nodes` that pairs with entry `chosen` of `others`, or nullptr if the lists do not pair up.
  static const json::Node* matching(const Nodes& nodes, const Nodes& others, int64_t chosen) {
    if (nodes.size() == 1) return nodes.data();
    return !nodes.empty() && nodes.size() == others.size() ? &nodes[chosen] : nullptr;
  }

  /// Finds the concrete shape for a dynamic one. A test lists a typical shape for every shape, or every dynamic one.
  Shape typical_shape(int64_t chosen) const {
    const json::Node* typical = matching(typical_shapes_, shapes_, chosen);
    if (typical_shapes_.size() == dynamic_.size()) {
      typical = &typical_shapes_[std::ranges::lower_bound(dynamic_, chosen) - dynamic_.begin()];
    }
    if (typical == nullptr) throw NoCase("a shape is dynamic, and has no typical_shape of its own");
    const Shape shape = shape_of(*typical);
    const Integers pattern = read_integers(shapes_[chosen]);
    const auto fits = [](int64_t wanted, int64_t extent) { return wanted < 0 || wanted == extent; };
    if (pattern != Integers{-2} && !std::ranges::equal(pattern, shape, fits)) {
      throw NoCase("a typical_shape does not fit its shape");
    }
    return shape;
  }

  void fill(RecordedTensor& tensor, int64_t filling, const std::string& origin, std::vector<std::string>& notes) const {
    if (const auto value = tensor_.find("value")) {
      if (const auto* path = value->value().get_if<std::string>()) {
        tensor.file = path_from(origin, *path);
      } else {
        read_values(*value, Direction::kInput, tensor);
      }
      return;
    }
    if (!ranges_.empty()) tensor.range = recorded_range(ranges_[filling % count(ranges_)].value(), notes);
    if (distributions_.empty()) return;
    const std::string& distribution = distributions_[filling / count(ranges_) % count(distributions_)].string();
    if (fold_name(distribution) != "uniform") {
      notes.push_back(fmt::format("generated values are uniform, and not {}", in_quotes(distribution)));
    }
  }

  json::Node tensor_;
  Nodes formats_;
  Nodes shapes_;
  Nodes dtypes_;
  Nodes distributions_;
  Nodes ranges_;
  Nodes typical_shapes_;
  Nodes logical_shapes_;
  Nodes logical_formats_;
  std::vector<int64_t> dynamic_;  // the positions of the dynamic shapes in `shapes_`
};

std::vector<TensorChoices> choices_in(const json::Node& list) {
  return json::read_items(list, [](const json::Node& tensor) { return TensorChoices(tensor); });
}

json::Object attributes_in(const json::Node& object) {
  json::Object attributes;
  const auto list = object.find("attr");
  if (!list) return attributes;
  for (const json::Value& item : list->array()) {
    const std::string& name = list->at(item).require("name").string();
    const auto value = list->at(item).find("value");
    if (!value) throw NoCase(fmt::format("the template is not filled in: {} has no value", in_quotes(name)));
    attributes.emplace_back(name, value->value());
  }
  return attributes;
}

/// One test of the file, which expands to `size()` calls.
class Expansion {
 public:
  Expansion(const json::Node& object, const std::string& origin)
      : origin_(origin),
        inputs_(choices_in(object.require("input_desc"))),
        common_{
            .kernel = object.require("op").string(), .records_attributes = true, .attributes = attributes_in(object)} {
    const auto name = object.find("case_name");
    common_.name = name ? name->string() : common_.kernel;
    note_unread_keys(object, {"case_name", "op", "input_desc", "output_desc", "attr"}, common_.notes);
    if (const auto outputs = object.find("output_desc")) outputs_ = choices_in(*outputs);
    for (const auto* side : {&inputs_, &outputs_}) {
      for (const TensorChoices& tensor : *side) {
        // A tensor without alternatives is paired with every combination of the other tensors.
        if (kinds_ > 1 && tensor.kinds() > 1 && tensor.kinds() != kinds_) {
          object.fail(fmt::format("one tensor has {} combinations of format, shape and type, and another {}", kinds_,
                                  tensor.kinds()));
        }
        kinds_ = std::max(kinds_, tensor.kinds());
        fillings_ = std::max(fillings_, tensor.fillings());
      }
    }
    if (size() > kMostCases) object.fail(fmt::format("it stands for more cases than the limit of {}", kMostCases));
  }

  int64_t size() const { return saturating_multiply(kinds_, fillings_); }

  RecordedCall call(int64_t index) const {
    RecordedCall call = common_;
    if (size() > 1) call.name += fmt::format("_{:03}", index + 1);
    const auto choose = [&](const TensorChoices& tensor) {
      return tensor.choose(index / fillings_, index % fillings_, origin_, call.notes);
    };
    std::ranges::transform(inputs_, std::back_inserter(call.inputs), choose);
    std::ranges::transform(outputs_, std::back_inserter(call.outputs), choose);
    const auto has_no_extents = [](const auto& tensor) { return !tensor || tensor->shape == Shape(); };
    if (std::ranges::all_of(call.inputs, has_no_extents)) {
      if (call.inputs.size() > 1) throw NoCase("the template is not filled in: every shape is []");
      call.notes.emplace_back("the shape [] is taken for a scalar, though an unfilled template has it too");
    }
    return call;
  }

 private:
  const std::string& origin_;
  std::vector<TensorChoices> inputs_;
  std::vector<TensorChoices> outputs_;
  RecordedCall common_;
  int64_t kinds_ = 1;
  int64_t fillings_ = 1;
};

}  // namespace

void read_msopst_test(const json::Node& object, const Place& place, const std::string& origin, Collection& collection) {
  const json::Value* op = object.value().find("op");
  const std::string kernel = op != nullptr && op->is<std::string>() ? object.at(*op).string() : "";
  std::optional<Expansion> test;
  collection.take_record(place, kernel, [&] {
    object.require_unique_keys();
    if (object.find("inputs")) fail("this is a case of tilecalc's already, and needs no import");
    collection.require_known(object.require("op").string());
    collection.add(test.emplace(object, origin).call(0));
  });
  for (int64_t index = 1; test && index < test->size(); ++index) {
    collection.take_record(place, kernel, [&] { collection.add(test->call(index)); });
  }
}

}  // namespace tilecalc
