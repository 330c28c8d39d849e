#include "lib/model/run_problem.h"

#include <array>

namespace tilecalc {

std::string_view to_text(Severity severity) {
  constexpr std::array<std::string_view, 3> kNames = {"note", "warning", "failure"};
  return kNames.at(static_cast<size_t>(severity));
}

std::string to_text(const SourceLine& place) {
  if (place.file.empty()) return "an unknown line";
  const std::string name = printable(place.file.substr(place.file.rfind('/') + 1));
  return place.line > 0 ? fmt::format("{}:{}", name, place.line) : name;
}

std::string to_text(const RunProblem& problem) {
  std::string text(to_text(problem.hazard));
  if (!problem.place.file.empty()) text += fmt::format(" at {}", problem.place);
  if (problem.core) text += fmt::format(", core {}", *problem.core);
  if (problem.count > 1) text += fmt::format(", {} times", problem.count.value_or(1));
  return fmt::format("{}: {}", text, problem.message);
}

RunProblem problem_of(const Warning& warning) {
  return {.hazard = warning.hazard,
          .severity = warning.hazard == Hazard::kTailOverrun ? Severity::kNote : Severity::kFailure,
          .message = warning.message.text()};
}

}  // namespace tilecalc
