#include "test/support/trial.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>
#include <stdexcept>

#include "lib/formats/cases/case_reader.h"
#include "lib/formats/cases/shorthand.h"
#include "lib/model/fields.h"
#include "lib/tiling/tile.h"
#include "ops/operators.h"

namespace tilecalc::test {
namespace {

Case case_from(std::string_view line) {
  CaseOverrides overrides;
  std::vector<std::string> arguments;
  for (const std::string& argument : split_arguments(line)) {
    if (argument.starts_with('+')) {
      overrides.figures.set(argument.substr(1));
    } else {
      arguments.push_back(argument);
    }
  }
  const json::Value object = shorthand_to_json(arguments, built_in_operators());
  return CaseReader(built_in_operators(), overrides).read(json::Node(object), {}, CaseForm::kShorthand);
}

/// Replaces a field's value by `change(value)`; of a longer field, its first eight bytes.
template <class Change>
void change_field(TilingData& data, std::string_view path, Change change) {
  const Names keys = split(path, ".");
  const auto found = find_field(data.layout(), std::vector<std::string>(keys.begin(), keys.end()));
  if (!found) throw std::logic_error(fmt::format("the struct has no field {}", path));
  std::byte* place = &data.bytes()[found->offset()];
  int64_t value = 0;
  const size_t size = std::min(found->field->size, sizeof value);
  std::memcpy(&value, place, size);
  value = change(value);
  std::memcpy(place, &value, size);
}

void give_data(std::optional<GivenTensor>& tensor, std::vector<double> values) {
  if (!tensor) tensor.emplace();
  tensor->data = std::move(values);
}

}  // namespace

Trial::Trial(std::string_view shorthand) : request(case_from(shorthand)), result(tile(request)) {}

Plan& Trial::plan() {
  if (!result.plan) throw std::runtime_error(fmt::format("rejected: {}", result.reason.text()));
  return *result.plan;
}

Trial& Trial::add_to_field(std::string_view path, int64_t change) {
  change_field(plan().data, path, [&](int64_t value) { return value + change; });
  return *this;
}

Trial& Trial::set_field(std::string_view path, int64_t value) {
  change_field(plan().data, path, [&](int64_t /*old*/) { return value; });
  return *this;
}

Trial& Trial::with_input(size_t index, std::vector<double> values) {
  give_data(request.inputs.at(index), std::move(values));
  return *this;
}

Trial& Trial::with_golden(size_t index, std::vector<double> values) {
  give_data(request.outputs.at(index), std::move(values));
  return *this;
}

RunReport Trial::run(int threads, const RunOptions& options) const {
  Threads pool(threads);
  return tilecalc::run(request, result, options, pool);
}

std::string codes_of(const Warnings& warnings) {
  std::set<std::string_view> codes;
  for (const Warning& warning : warnings) codes.insert(to_text(warning.hazard));
  return join(codes, " ");
}

std::string codes_of(const std::vector<RunProblem>& problems) {
  std::set<std::string_view> codes;
  for (const RunProblem& problem : problems) codes.insert(to_text(problem.hazard));
  return join(codes, " ");
}

std::string messages_of(const Warnings& warnings) {
  std::string messages;
  for (const Warning& warning : warnings) messages += warning.message.text() + '\n';
  return messages;
}

std::string failures_of(const RunReport& report) { return join(report.failures, "\n"); }

std::string output_bits(const RunReport& report) {
  std::string bits;
  for (const Tensor& tensor : report.memory.outputs) {
    bits.append(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
  }
  return bits;
}

int64_t Random::between(int64_t least, int64_t most) {
  if (most <= least) return least;
  return least + static_cast<int64_t>(engine_() % (most - least + 1));
}

int64_t Random::extent(int64_t most) {
  const int64_t bits = between(1, std::bit_width(static_cast<uint64_t>(most)));
  return between(int64_t{1} << (bits - 1), std::min(most, (int64_t{1} << bits) - 1));
}

}  // namespace tilecalc::test
