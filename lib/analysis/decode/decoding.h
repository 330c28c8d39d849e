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
  std::string op_name{};  // empty if nothing tells
  const Operator* op = nullptr;
  std::optional<uint64_t> key{};
  const Fault* fault = nullptr;  // null unless it is from a log
  std::optional<Bytes> bytes{};  // none if only the key is asked about
  std::string_view source{};     // the kind of line that gave the bytes

  // `choose_struct` fills in these two.
  const Strategy* strategy = nullptr;
  const Layout* layout = nullptr;  // may be known without the strategy

  std::vector<std::string> notes{};

  /// Asks the operator which struct the data holds. `expected` is the plan that the data should match, or null.
  void choose_struct(const Plan* expected);

  /// Notes where the data is shorter or longer than the struct.
  void note_size();

  std::vector<TemplateArgument> template_arguments() const;

  /// Of the operator, key, block dim and fields from those of a case's plan, as far as they are known. If none is, that
  /// is a difference.
  std::vector<Difference> differences_from(const Operator& expected_op, const Plan& plan) const;
};

/// `form` is that of the `words` that stand in for fields where the struct is not known.
json::Value decoding_json(const Decoding& decoding, WordForm form);

}  // namespace tilecalc
