#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/analysis/columns.h"
#include "lib/base/expression/expression.h"
#include "lib/formats/results/result_keys.h"

namespace tilecalc {

/// A condition on a result, as `--where` and `--assert` take it. Any thread may test it.
class Predicate {
 public:
  /// A name is one of the `axes`, a platform figure, a memory's use or a key of a result. Any other gets an error that
  /// gives the nearest. So does a status that no result can have, and a strategy if `strategies` is not empty.
  Predicate(std::string_view text, const ResultKeys& keys, const Names& axes, const Names& strategies);

  const std::string& text() const { return expression_.text(); }

  /// Returns the keys of a result that it reads.
  const std::vector<std::string>& keys() const { return keys_; }
  bool reads_run() const;

  /// Gives nothing if the answer depends on a key that the result lacks.
  std::optional<bool> holds(const ResultView& view) const;

  /// Returns text such as "96 <= 48, with block_dim = 96, vector_cores = 48".
  std::string values_text(const ResultView& view) const;

  /// Returns the first name that has no value.
  std::string_view absent_name(const ResultView& view) const;

  /// Returns the text with the values of the axes in their place, as a command without axes needs it.
  std::string text_at(const ResultView& view) const;

 private:
  /// A quoted text that a name is compared with, such as "fp16", which a result spells "float16".
  struct Spelling {
    size_t name;
    std::string typed;
    std::vector<std::string> in_results;
  };

  Column column_for(const std::string& name, const ResultKeys& keys, const Names& axes);
  Expression::ValueOf reader_of(const ResultView& view) const;
  json::Value as_typed(size_t name, json::Value value) const;

  Expression expression_;
  Columns columns_;            // one for each name
  std::vector<bool> is_axis_;  // likewise
  std::vector<std::string> keys_;
  std::vector<Spelling> spellings_;
};

/// Makes predicates for the results of a catalogue's operators. Gathering their keys costs more than many cases do, so
/// this does it only if another operator has been built.
class PredicateReader {
 public:
  explicit PredicateReader(const Catalogue& operators, Names axes = {})
      : operators_(operators), axes_(std::move(axes)) {}

  Predicate read(std::string_view text);

 private:
  const Catalogue& operators_;
  Names axes_;
  std::optional<ResultKeys> keys_;
  Names strategies_;  // empty if the operators' lists may be incomplete
  size_t unbuilt_ = 0;
};

/// Returns the names that `strategy` can have in a result, as far as the operator lists them.
Names strategy_names(const Operator& op);

}  // namespace tilecalc
