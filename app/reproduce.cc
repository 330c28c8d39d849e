#include "app/reproduce.h"

#include <algorithm>

#include "lib/cases/case_writer.h"
#include "lib/json/write.h"
#include "lib/model/plugin_operator.h"

namespace tilecalc::app {
namespace {

using Words = std::vector<std::string>;

/// Words hold no values, which only a run or a plugin reads.
bool words_suffice(const Case& request, bool runs) {
  const auto has_values = [](const auto& given) { return given && (given->has_values() || given->range); };
  const bool reads_values = runs || request.op->plugin != nullptr;
  if (reads_values &&
      (std::ranges::any_of(request.inputs, has_values) || std::ranges::any_of(request.outputs, has_values))) {
    return false;
  }
  return fits_in_words(request);
}

Words platform_words(const Platform& platform) {
  const Platform* part = base_of(platform);
  if (part == nullptr) return {"-p", json::to_line(profile_json(platform))};
  Words words = {"-p", part->name};
  for (const auto& [name, value] : changed_figures(platform, *part)) {
    words.insert(words.end(), {"--set", fmt::format("{}={}", name, json::to_line(value))});
  }
  return words;
}

std::string quoted(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += fmt::format(" {}", shell_word(word));
  return text;
}

/// `cases` is quoted, and starts with a space.
std::string command_for(const Operator& op, std::string_view cases, const RunOptions* run) {
  if (run == nullptr) return fmt::format("tilecalc tile{}{}", cases, plugin_flags(op));
  std::string command = fmt::format("tilecalc run{}", cases);
  if (run->seed != 0) command += fmt::format(" --seed {}", run->seed);
  if (run->criterion != Criterion::kDefault) command += fmt::format(" --criterion {}", run->criterion);
  return command;
}

}  // namespace

std::string plugin_flags(const Operator& op) { return op.plugin != nullptr ? quoted(op.plugin->loading_flags()) : ""; }

std::string reproducing_command(const Case& request, const RunOptions* run) {
  if (words_suffice(request, run != nullptr)) {
    return command_for(*request.op,
                       fmt::format(" {}{}", case_to_words(request), quoted(platform_words(request.platform))), run);
  }
  return fmt::format("printf %s {} | {}", shell_word(json::to_line(case_json(request))),
                     command_for(*request.op, " -", run));
}

std::string reproducing_command(const CaseEntry& entry, const CaseOptions& options, const RunOptions* run) {
  if (words_suffice(entry.request, run != nullptr)) return reproducing_command(entry.request, run);
  const Words this_case_alone = {"--shard", fmt::format("{}/{}", entry.ordinal, INT32_MAX)};
  return command_for(*entry.request.op,
                     quoted(options.arguments) + quoted(options.override_words) + quoted(this_case_alone), run);
}

}  // namespace tilecalc::app
