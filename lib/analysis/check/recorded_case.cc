#include "lib/analysis/check/recorded_case.h"

#include "lib/formats/cases/case_writer.h"
#include "lib/formats/results/expectation.h"
#include "lib/formats/results/explanation_json.h"
#include "lib/formats/results/result_json.h"

namespace tilecalc {

json::Value recorded_case(const Case& request, const Result& result, const RunReport* run,
                          std::span<const std::string> pinned) {
  json::Value row = result_json(request, result, run);
  if (pins_explanation(pinned)) {
    row.add("explain", explanation_json(result, explain(request, result)));
  }
  json::Value object = case_json(request);
  object.add("expect", new_expectation(row, pinned));
  return object;
}

}  // namespace tilecalc
