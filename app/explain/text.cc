#include "app/explain/render.h"

#include <algorithm>
#include <cmath>

#include "app/common/estimate_text.h"
#include "app/common/result_text.h"
#include "app/explain/facts.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

constexpr size_t kShareBarWidth = 20;
constexpr size_t kMemoryBarWidth = 50;
constexpr size_t kMostRowsOfCores = 8;
constexpr std::string_view kMarks = "#=+*%~o@";

size_t scaled(int64_t amount, int64_t whole, size_t width) {
  return std::lround(share_of(amount, whole) * static_cast<double>(width));
}

void add_sharing(Sheet& sheet, std::string_view label, const Sharing& sharing) {
  sheet.add(label, fmt::format("{}: {}", sharing.division.name, division_text(sharing.division)));
  const int64_t most = std::ranges::max(sharing.groups, {}, &CoreGroup::work).work;
  const std::vector<LikeCores> kinds = like_cores(sharing);
  std::vector<Row> rows;
  for (const auto& [first, numbers, share] : kinds) {
    if (rows.size() == kMostRowsOfCores) break;
    std::string bar(std::max<size_t>(scaled(first.work, most, kShareBarWidth), first.work > 0 ? 1 : 0), '#');
    bar.resize(kShareBarWidth, '.');
    rows.push_back({"", numbers, bar, share});
  }
  sheet.add_lines(table_text(rows, Sheet::kUnderValues));
  if (kinds.size() > rows.size()) {
    sheet.add("", fmt::format("  and {} more; --json has all", kinds.size() - rows.size()));
  }
}

/// Groups adjacent buffers of the same size. Each group gets one mark in the bar, and one line under it.
std::vector<std::span<const Buffer>> like_buffers(std::span<const Buffer> buffers) {
  std::vector<std::span<const Buffer>> runs;
  while (!buffers.empty()) {
    const auto other = std::ranges::find_if(buffers, [&](const Buffer& buffer) {
      return buffer.bytes != buffers.front().bytes || buffer.copies != buffers.front().copies;
    });
    runs.push_back(buffers.first(other - buffers.begin()));
    buffers = buffers.subspan(runs.back().size());
  }
  return runs;
}

void add_memory(Sheet& sheet, std::string_view label, const MemoryUse& use, bool names_stage) {
  const int64_t whole = std::max(use.used, use.capacity);
  std::string bar;
  std::vector<Row> rows;
  int64_t end = 0;
  for (const auto run : like_buffers(use.buffers)) {
    const char mark = kMarks[rows.size() % kMarks.size()];
    end = saturating_add(end, saturating_multiply(run.front().total(), std::ssize(run)));
    bar.resize(scaled(end, whole, kMemoryBarWidth), mark);
    rows.push_back({"", std::string(1, mark), copies_text(run.front()),
                    fmt::format("{}{}", run.size() > 1 ? "each of " : "", join(names_of(run), ", "))});
  }
  bar.resize(kMemoryBarWidth, '.');
  // What overflows stands outside the bracket.
  const bool overflows = use.used > use.capacity;
  bar.insert(std::min(scaled(use.capacity, whole, kMemoryBarWidth), kMemoryBarWidth - (overflows ? 1 : 0)), 1, ']');
  const std::string fill = overflows ? sheet.styled(Style::kBad, fill_text(use)) : fill_text(use);
  sheet.add(label, fmt::format("{:<3} [{} {}{}", to_text(use.memory), bar, fill,
                               names_stage ? fmt::format(" in {}", use.stage) : ""));
  sheet.add_lines(table_text(rows, Sheet::kUnderValues));
}

}  // namespace

std::string explanation_text(const Case& request, const Result& result, const Explanation& explanation,
                             const Console& console) {
  Sheet sheet(console);
  sheet.add_heading(title_of(request));
  sheet.add(decision_facts(request, result, explanation));
  std::string_view label = "cores";
  for (const Sharing& sharing : explanation.sharings) add_sharing(sheet, std::exchange(label, ""), sharing);
  label = "memory";
  for (const MemoryUse& use : explanation.memory) add_memory(sheet, std::exchange(label, ""), use, use.stage != "main");
  sheet.add(cost_facts(result, explanation));
  if (explanation.estimate) sheet.add(estimate_facts(*explanation.estimate));
  return sheet.text();
}

}  // namespace tilecalc::app
