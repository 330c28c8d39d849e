#include "app/explain/facts.h"

#include <algorithm>
#include <map>

#include "app/common/result_text.h"
#include "lib/analysis/explain.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

/// Adds a fact for each line, and labels only the first.
void add_all(Facts& facts, std::string_view label, const std::vector<std::string>& lines) {
  for (const std::string& line : lines) facts.push_back({std::exchange(label, ""), line});
}

std::string total_text(int64_t bytes) { return bytes == INT64_MAX ? "8 EiB or more" : size_text(bytes); }

std::string block_dim_text(const Case& request, const Plan& plan) {
  const Platform& platform = request.platform;
  const bool is_cube = counts_cube_cores(*request.op, plan);
  std::string text = fmt::format(
      "{}, of {}", plan.block_dim,
      count_of(is_cube ? platform.cube_cores : platform.vector_cores, is_cube ? "cube core" : "vector core"));
  if (plan.cores() != plan.block_dim) {
    text += fmt::format("; the shares are those of their {} vector cores", plan.cores());
  }
  return text;
}

std::string workspace_text(const Plan& plan, const std::vector<WorkspaceSection>& sections) {
  if (sections.empty()) return "none";
  const auto text_of = [](const auto& section) {
    return fmt::format("{} {}", section.name, total_text(section.bytes));
  };
  return fmt::format("{} bytes: {}", static_cast<uint64_t>(plan.workspace_size), join(sections, ", ", text_of));
}

std::string transfer_text(const Transfer& transfer) {
  std::string text = fmt::format("{} {}", transfer.tensor, total_text(transfer.moved));
  if (transfer.least == 0 || ratio_text(transfer.moved, transfer.least) == "1" || transfer.moved == INT64_MAX) {
    return text;
  }
  return fmt::format("{} ({} times)", text, ratio_text(transfer.moved, transfer.least));
}

std::vector<std::string> traffic_lines(const Explanation& explanation) {
  constexpr size_t kWidth = 100;
  const auto [name, moved, least] = explanation.total;
  std::string total = total_text(moved);
  if (moved == least) {
    total += ", the least possible";
  } else if (moved == INT64_MAX) {
    total += fmt::format(", and the least possible is {}", total_text(least));
  } else if (ratio_text(moved, least) == "1") {
    total += fmt::format(", {} more than the least possible", size_text(moved - least));
  } else {
    total += fmt::format(", {} times the least possible, {}", ratio_text(moved, least), total_text(least));
  }
  std::vector<std::string> lines = {total};
  for (const Transfer& transfer : explanation.transfers) {
    const std::string text = transfer_text(transfer);
    if (lines.size() == 1 || lines.back().size() + text.size() > kWidth) {
      lines.push_back(text);
    } else {
      lines.back() += fmt::format(", {}", text);
    }
  }
  return lines;
}

std::string numbers_text(const std::vector<CoreGroup>& groups) {
  constexpr size_t kMostListed = 3;
  std::vector<std::string> ranges;
  int64_t cores = 0;
  for (const auto& [first, count, work, tiles] : groups) {
    cores += count;
    if (ranges.size() == kMostListed) continue;
    ranges.push_back(count == 1 ? std::to_string(first) : fmt::format("{}-{}", first, first + count - 1));
  }
  return join(ranges, ",") + (groups.size() > kMostListed ? fmt::format(",... ({})", cores) : "");
}

}  // namespace

Facts decision_facts(const Case& request, const Result& result, const Explanation& explanation) {
  Facts facts = assumption_facts(request, result);
  if (explanation.log) add_all(facts, "log", *explanation.log);
  if (result.route) {
    std::vector<std::string> reasons = result.route->reasons();
    reasons.front() = fmt::format("{}: {}", result.route->path, reasons.front());
    add_all(facts, "route", reasons);
  }
  if (const std::string problem = result.problem.text(); !problem.empty()) facts.push_back({"problem", problem});
  std::vector<std::string> declined;
  declined.reserve(result.declined.size());
  for (const auto& [strategy, reason] : result.declined) {
    declined.push_back(fmt::format("{}: {}", strategy, reason.text()));
  }
  add_all(facts, "declined", declined);
  if (!result.chosen_template.empty()) {
    facts.push_back({"template", std::string(result.chosen_template), result.accepted() ? Style::kGood : Style::kBad});
  }
  if (!result.accepted()) {
    facts.push_back({"rejected", result.reason.text(), Style::kBad});
    std::ranges::move(host_failure_facts(result), std::back_inserter(facts));
    if (explanation.log && result.rejected_by.empty()) return facts;  // the operator's own messages say why
    facts.push_back({"", result.rejected_by.empty()
                             ? fmt::format("this is a rule of the operator; `tilecalc ops {}` gives its signature",
                                           request.op->name)
                             : fmt::format("{} took the case and failed, which ends the search", result.rejected_by)});
    return facts;
  }
  const std::string summary = result.plan ? fmt::format(": {}", result.plan->strategy->summary) : "";
  facts.push_back({"strategy", fmt::format("{}{}", result.strategy_name(), summary), Style::kGood});
  if (result.is_model) facts.push_back({"", std::string(trim(source_remark(result)))});
  if (result.plan) {
    facts.push_back({"tiling key", key_text(result.plan->key, explanation.key)});
    facts.push_back({"block dim", block_dim_text(request, *result.plan)});
  }
  std::ranges::move(warning_facts("warning", result.warnings), std::back_inserter(facts));
  return facts;
}

Facts cost_facts(const Result& result, const Explanation& explanation) {
  if (!result.plan) return {};
  Facts facts = {{"workspace", workspace_text(*result.plan, explanation.workspace)}};
  if (explanation.knows_traffic) add_all(facts, "moved", traffic_lines(explanation));
  add_all(facts, "remarks", explanation.remarks);
  return facts;
}

std::vector<LikeCores> like_cores(const Sharing& sharing) {
  std::map<std::pair<int64_t, int64_t>, std::vector<CoreGroup>> by_share;
  for (const CoreGroup& group : sharing.groups) by_share[{group.work, group.tiles}].push_back(group);
  std::vector<LikeCores> rows;
  rows.reserve(by_share.size());
  for (const auto& [share, groups] : by_share) {
    const CoreGroup& first = groups.front();
    const bool several = groups.size() > 1 || first.count > 1;
    rows.push_back({.first = first,
                    .numbers = numbers_text(groups),
                    .share = first.work == 0 ? "idle"
                                             : fmt::format("{}{}, in {}", count_of(first.work, "element"),
                                                           several ? " each" : "", count_of(first.tiles, "tile"))});
  }
  std::ranges::sort(rows, {}, [](const LikeCores& row) { return row.first.first; });
  return rows;
}

std::string division_text(const Division& division) {
  std::vector<std::string> extents;
  std::vector<std::string> tiles;
  for (const auto& [name, extent, tile] : division.dimensions) {
    if (extent == 1) continue;
    extents.push_back(fmt::format("{} {}", name, extent));
    tiles.push_back(std::to_string(tile));
  }
  if (extents.empty()) return "one element";
  return fmt::format("{}, in tiles of up to {}", join(extents, " x "), join(tiles, " x "));
}

std::string fill_text(const MemoryUse& use) {
  const std::string over = use.used > use.capacity ? fmt::format(", {} over", use.used - use.capacity) : "";
  return fmt::format("{} of {} bytes ({}{})", use.used, use.capacity, percent_text(share_of(use.used, use.capacity)),
                     over);
}

std::string copies_text(const Buffer& buffer) {
  return buffer.copies == 1 ? std::to_string(buffer.bytes) : fmt::format("{} x {}", buffer.copies, buffer.bytes);
}

}  // namespace tilecalc::app
