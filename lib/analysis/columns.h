#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lib/model/operator.h"
#include "lib/model/run_report.h"

namespace tilecalc {

struct Explanation;

/// A case with its result, for whatever reads values by their keys.
class ResultView {
 public:
  /// `run` and `profile` may be null.
  ResultView(const Case& of_case, const Result& its_result, const RunReport* its_run = nullptr,
             const json::Value* profile = nullptr)
      : request(of_case), result(its_result), run(its_run), profile_(profile) {}

  /// Returns the result as JSON. That costs far more than the tiling, so it is built only once.
  json::Value& row() const;

  /// The same with the key `explain`.
  json::Value& explained_row(Timing timing) const;

  const Case& request;
  const Result& result;
  const RunReport* run;
  const Explanation* explanation = nullptr;            // with its estimate, if the caller has one at hand
  std::function<json::Value(size_t axis)> axis_value;  // of a point of a sweep

 private:
  const json::Value* profile_;
  mutable std::optional<json::Value> row_;
  mutable std::optional<Timing> explained_;
};

/// Reads one value from each result, for a table or a condition. It gives null where the result has no such key.
struct Column {
  std::string name;
  std::function<json::Value(const ResultView&)> read;
};

using Columns = std::vector<Column>;

/// Returns the column for a valid key of a result. The common keys are read without building the result's JSON.
Column result_column(const std::string& key);

Column axis_column(const std::string& name, size_t axis);

/// Returns `ub_used` and its like, which give the most that a stage reserves of each memory.
Columns memory_columns();

/// Returns the estimate's time, its bound and whether it is checked.
Columns estimate_columns();

/// Returns each way in which a result could spell the typed value, in lower case: "fp16" gives "float16", for example.
std::vector<std::string> spellings_of(std::string_view typed);

}  // namespace tilecalc
