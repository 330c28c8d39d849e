#include "app/common/coverage.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

using Lines = std::map<int64_t, bool>;

/// Returns ranges such as "12-15". A range goes on over the lines that hold no code.
std::vector<std::string> missed_ranges(const Lines& lines) {
  std::vector<std::string> ranges;
  int64_t first = 0;
  for (const auto& [number, is_reached] : lines) {
    if (is_reached) {
      first = 0;
    } else if (first == 0) {
      first = number;
      ranges.push_back(std::to_string(number));
    } else {
      ranges.back() = fmt::format("{}-{}", first, number);
    }
  }
  return ranges;
}

std::string missed_text(const Lines& lines) {
  constexpr size_t kWidth = 100;
  std::vector<std::string> rows;
  for (const std::string& range : missed_ranges(lines)) {
    if (rows.empty() || rows.back().size() + range.size() > kWidth) {
      rows.push_back(range);
    } else {
      rows.back() += ", " + range;
    }
  }
  return rows.empty() ? "" : fmt::format("    not reached  {}\n", join(rows, ",\n                 "));
}

std::string share_text(int64_t reached, int64_t all) {
  return fmt::format("{} of {} ({})", reached, count_of(all, "line"), percent_text(share_of(reached, all)));
}

std::string report_text(const std::map<std::string, Lines>& files) {
  std::string text;
  int64_t reached = 0;
  int64_t all = 0;
  for (const auto& [path, lines] : files) {
    const int64_t count = std::ranges::count(lines, true, &Lines::value_type::second);
    text += fmt::format("  {}: {}\n{}", path, share_text(count, std::ssize(lines)), missed_text(lines));
    reached += count;
    all += std::ssize(lines);
  }
  return fmt::format("Coverage of the tiling source: {}\n{}", share_text(reached, all), text);
}

}  // namespace

void CoverageReport::include(const Operator& op) {
  if (!context_.sources.coverage || !operators_.try_emplace(op.name, nullptr).second) return;
  try {
    op.require_coverage();
    operators_[op.name] = &op;
  } catch (const Error& error) {
    context_.console.complain(fmt::format("--coverage: {}", error.what()));
  }
}

ExitCode CoverageReport::finish(ExitCode code, bool prints_rows) const {
  std::map<std::string, Lines> files;  // several operators, or the builds for several chips, may share a file
  for (const auto& [name, op] : operators_) {
    try {
      if (op == nullptr) code = std::max(code, ExitCode::kError);
      for (const auto& [path, lines] : op != nullptr ? op->coverage() : std::vector<FileCoverage>()) {
        for (const auto& [number, is_reached] : lines) files[path][number] |= is_reached;
      }
    } catch (const Error& error) {
      context_.console.complain(fmt::format("--coverage: {}", error.what()));
      code = std::max(code, ExitCode::kError);
    }
  }
  if (files.empty()) return code;
  prints_rows ? context_.console.note(report_text(files)) : context_.console.print('\n' + report_text(files));
  return code;
}

}  // namespace tilecalc::app
