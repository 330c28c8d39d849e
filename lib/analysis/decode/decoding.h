#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/formats/logs/fault.h"
#include "lib/formats/results/expectation.h"
#include "lib/model/operator.h"

namespace tilecalc {

/// Raw tiling data, with all that is known about it.
struct Decoding {
  std::string op_name{};  // empty if neither the arguments nor the log name it
  const Operator* op = nullptr;
  std::optional<uint64_t> key{};
  const Fault* fault = nullptr;  // null unless the data is from a log
  std::optional<Bytes> bytes{};  // absent if only a key is decoded
  std::string_view source{};     // the kind of log line that held the bytes

  // `choose_struct` fills in these two.
  const Strategy* strategy = nullptr;
  const StructLayout* layout = nullptr;  // may be known without the strategy

  std::vector<std::string> notes{};

  /// Asks the operator which struct the data holds. `expected` is the plan that the data should match, or null.
  void choose_struct(const Plan* expected);

  /// Adds a note if the data is shorter or longer than the struct.
  void note_size();

  std::vector<TemplateArgument> template_arguments() const;

  /// Compares the operator, strategy, key, block dim and fields with a case's plan, as far as they are known. If there
  /// is nothing to compare, the unknown key counts as a difference, so that empty data cannot pass.
  std::vector<Difference> differences_from(const Operator& expected_op, const Plan& plan) const;
};

/// If the struct is not known, the JSON has `words` of this `form` instead of fields.
json::Value decoding_json(const Decoding& decoding, WordForm form);

}  // namespace tilecalc
