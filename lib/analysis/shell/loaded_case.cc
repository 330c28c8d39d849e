#include "lib/analysis/shell/loaded_case.h"

#include <algorithm>
#include <cmath>

#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/case_source.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/cases/edits.h"
#include "lib/formats/tensors/tensor_values.h"

namespace tilecalc {
namespace {

class Picker final : public CaseSink {
 public:
  Picker(const Catalogue& operators, std::string_view which)
      : reader_(operators), name_(which), ordinal_(which.empty() ? 1 : parse_integer(which).value_or(0)) {}

  std::optional<Case> picked;
  std::string first_error;

  void take(const CaseText& text) override {
    const json::Value* name = text.object.value().find("name");
    const bool is_named = ordinal_ == 0 && name != nullptr && json::to_bare_text(*name) == name_;
    if (!picked && (is_named || text.ordinal == ordinal_)) picked = reader_.read(text.object, text.origin, text.form);
  }
  void bad_case(const Place& place, std::string_view cause) override { bad_file(message_prefix(place).append(cause)); }
  void bad_file(std::string_view message) override {
    if (first_error.empty()) first_error = message;
  }

 private:
  CaseReader reader_;
  std::string_view name_;
  int64_t ordinal_;
};

/// Adds an input's values to its argument, and returns false if shorthand cannot hold them.
bool add_values(const GivenTensor& given, std::string& argument) {
  if (is_npy(given.file)) {
    const size_t dims = argument.find('=') + 1;
    argument.replace(dims, argument.find(':') - dims, "@" + given.file);
    return true;
  }
  const auto is_integer = [](double value) { return value == std::floor(value) && std::abs(value) < 0x1p53; };
  if (!given.data || given.data->empty() || !std::ranges::all_of(*given.data, is_integer)) return false;
  argument += ":data=" + join(*given.data, ",", [](double value) { return std::to_string(std::llround(value)); });
  return true;
}

}  // namespace

LoadedCase load_case(const std::string& path, std::string_view which, const Catalogue& operators) {
  if (is_stream(path)) fail("load takes a file, and {} is a stream", in_quotes(path));
  Picker picker(operators, which);
  const int64_t count = read_cases({&path, 1}, operators, {}, {}, picker);
  if (!picker.picked && !picker.first_error.empty()) throw Error(picker.first_error);
  if (!picker.picked) {
    fail("{} has {}{}", printable(path), count_of(count, "case"),
         which.empty() ? "" : ", and none is " + in_quotes(which));
  }
  Case& request = *picker.picked;
  Names left_behind;
  const Signature& signature = request.op->signature;
  for (size_t index = 0; index < request.outputs.size(); ++index) {
    auto& given = request.outputs[index];
    if (!given || !given->has_values()) continue;
    left_behind.push_back(signature.outputs[index].name);
    given.reset();
  }
  if (!fits_in_shorthand(request)) {
    fail("this case cannot be written in shorthand, which the shell needs; give its file to the other commands");
  }
  LoadedCase loaded{.arguments = split_arguments(case_to_shorthand(request)), .remarks = {}};
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    const auto& given = request.inputs[index];
    if (!given || (!given->has_values() && !given->range)) continue;
    const TensorParameter& parameter = signature.inputs[index];
    const auto argument = std::ranges::find_if(loaded.arguments, [&](const std::string& each) {
      return each.starts_with(fmt::format("{}=", parameter.name));
    });
    if (argument == loaded.arguments.end() || parameter.position || !add_values(*given, *argument)) {
      left_behind.push_back(parameter.name);
    }
  }
  std::ranges::move(edit_arguments(request.edits), std::back_inserter(loaded.arguments));
  if (!request.name.empty()) loaded.arguments.push_back("name=" + request.name);
  const Platform& platform = request.platform;
  loaded.arguments.push_back("platform=" + (platform.built_in ? platform.name : json::to_line(profile_json(platform))));
  if (!left_behind.empty()) {
    loaded.remarks.push_back(fmt::format("The values of {} are not loaded.", printable(join(left_behind, ", "))));
  }
  if (which.empty() && count > 1) {
    loaded.remarks.push_back(
        fmt::format("This is the first of {} cases; `load FILE N` or `load FILE NAME` takes another.", count));
  }
  return loaded;
}

}  // namespace tilecalc
