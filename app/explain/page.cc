#include "app/explain/render.h"

#include <algorithm>

#include "app/common/estimate_text.h"
#include "app/common/html.h"
#include "app/explain/facts.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

std::string headline(const Result& result) {
  std::string chips;
  const auto add = [&](std::string_view kind, std::string_view label, std::string_view value) {
    chips += fmt::format(R"(<li class="{}">{} <b>{}</b></li>)", kind, label, html_text(value));
  };
  if (result.route) add("", "route", result.route->path);
  if (!result.chosen_template.empty()) add("", "template", result.chosen_template);
  result.accepted() ? add("", "strategy", result.strategy_name()) : add("bad", "status", "rejected");
  if (result.plan) {
    add("", "tiling key", std::to_string(result.plan->key));
    add("", "block dim", std::to_string(result.plan->block_dim));
  }
  for (const Warning& warning : result.warnings) add("bad", "warning", to_text(warning.hazard));
  return fmt::format(R"(<ul class="chips">{}</ul>)", chips);
}

std::string cores_text(const LikeCores& cores) {
  return fmt::format("{} {}: {}", cores.numbers == std::to_string(cores.first.first) ? "core" : "cores", cores.numbers,
                     cores.share);
}

std::string sharing_html(const Sharing& sharing, int64_t cores) {
  constexpr size_t kMostMagnified = 9;
  constexpr size_t kMostListed = 64;
  const Division& division = sharing.division;
  // The share of a core that works alone is the whole tensor.
  const bool is_alone =
      sharing.groups.front().count == 1 && sharing.groups.front().work > 0 &&
      std::ranges::count_if(sharing.groups, [](const CoreGroup& group) { return group.work > 0; }) == 1;
  std::string magnified;
  size_t drawn = 0;
  std::vector<std::string> others;
  for (const LikeCores& group : like_cores(sharing)) {
    const CoreGroup& first = group.first;
    if (first.work > 0 && drawn < kMostMagnified) {
      magnified += share_picture(division, first.first, cores_text(group), is_alone && first.tiles > 1);
      ++drawn;
    } else {
      // Idle cores come first, so that the limit never cuts them off.
      others.insert(first.work == 0 ? others.begin() : others.end(), cores_text(group));
    }
  }
  if (others.size() > kMostListed) {
    const size_t more = others.size() - kMostListed;
    others.resize(kMostListed);
    others.push_back(fmt::format("and {} more; --json has all", more));
  }
  const std::string undrawn =
      others.empty() ? "" : fmt::format(R"(<ul class="cores"><li>{}</li></ul>)", join(others, "</li><li>", html_text));
  return fmt::format(R"(<h3>{} <span>{}</span></h3>{}<div class="panels">{}</div>{})", html_text(division.name),
                     html_text(division_text(division)), is_alone ? "" : division_picture(division, cores), magnified,
                     undrawn);
}

/// Draws one memory as a bar of buffers. `scale` is the number of bytes that the page's width stands for.
std::string memory_html(const MemoryUse& use, int64_t scale) {
  constexpr int64_t kMostDrawnCopies = 64;
  const auto percent = [&](int64_t bytes) { return 100 * share_of(bytes, scale); };
  std::string bar;
  std::string legend;
  for (size_t index = 0; index < use.buffers.size(); ++index) {
    const Buffer& buffer = use.buffers[index];
    const std::string name = html_text(buffer.name);
    bar +=
        fmt::format(R"(<span class="{}" style="width:{:.4f}%;--copies:{}" title="{}: {} bytes">{}</span>)",
                    colour_class(index), percent(buffer.total()), buffer.copies > kMostDrawnCopies ? 1 : buffer.copies,
                    name, copies_text(buffer), percent(buffer.total()) > static_cast<double>(name.size()) ? name : "");
    legend +=
        fmt::format(R"(<li><i class="{}"></i>{} <span>{}</span></li>)", colour_class(index), name, copies_text(buffer));
  }
  const bool overflows = use.used > use.capacity;
  return fmt::format(R"(<h3>{} in stage {} <span class="{}">{}</span></h3><div class="memory{}">{})"
                     R"(<div class="capacity" style="width:{:.4f}%"></div></div><ul class="legend">{}</ul>)",
                     use.memory, html_text(use.stage), overflows ? "bad" : "", fill_text(use), overflows ? " over" : "",
                     bar, percent(use.capacity), legend);
}

}  // namespace

std::string explanation_html(const Case& request, const Result& result, const Explanation& explanation) {
  std::string html = headline(result);
  if (!explanation.sharings.empty()) html += "<h2>Cores and tiles</h2>";
  for (const Sharing& sharing : explanation.sharings) html += sharing_html(sharing, explanation.cores);

  if (!explanation.memory.empty()) html += "<h2>A core's memories, to one scale</h2>";
  int64_t scale = 0;
  for (const MemoryUse& use : explanation.memory) scale = std::max({scale, use.used, use.capacity});
  for (const MemoryUse& use : explanation.memory) html += memory_html(use, scale);

  if (const auto& estimate = explanation.estimate) {
    html += fmt::format("<h2>Estimate of the time</h2>{}{}", facts_html(estimate_facts(*estimate)),
                        pipes_picture(*estimate));
  }
  html += fmt::format("<h2>Why</h2>{}", facts_html(decision_facts(request, result, explanation)));
  if (result.plan) html += fmt::format("<h2>Global memory</h2>{}", facts_html(cost_facts(result, explanation)));
  return html;
}

}  // namespace tilecalc::app
