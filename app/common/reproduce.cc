#include "app/common/reproduce.h"

#include <algorithm>

#include "lib/base/json/write.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/cases/edits.h"

namespace tilecalc::app {
namespace {

using Arguments = std::vector<std::string>;

/// Shorthand is printed without the values of tensors, so it does not suffice if the tiling or a run reads them.
bool shorthand_suffices(const Case& request, bool runs) {
  const auto has_values = [](const auto& given) { return given && (given->has_values() || given->range); };
  const bool reads_values = runs || request.op->tiling_reads_values;
  if (reads_values &&
      (std::ranges::any_of(request.inputs, has_values) || std::ranges::any_of(request.outputs, has_values))) {
    return false;
  }
  return fits_in_shorthand(request) && (!runs || request.reference.empty());
}

Arguments platform_arguments(const Platform& platform) {
  const Platform* part = base_of(platform);
  if (part == nullptr) return {"-p", json::to_line(profile_json(platform))};
  Arguments arguments = {"-p", part->name};
  for (const auto& [name, value] : changed_figures(platform, *part)) {
    arguments.insert(arguments.end(), {"--set", fmt::format("{}={}", name, json::to_line(value))});
  }
  return arguments;
}

Arguments tiling_flags(const TilingEdits& edits) {
  Arguments flags;
  for (const std::string& edit : edit_arguments(edits)) {
    flags.insert(flags.end(), {"--tiling", edit.substr(kEditPrefix.size())});
  }
  return flags;
}

std::string quoted(const Arguments& arguments) {
  std::string text;
  for (const std::string& argument : arguments) text += fmt::format(" {}", shell_quoted(argument));
  return text;
}

/// Returns what must come before a command to feed it the case, if anything must, and the arguments that give the case.
std::pair<std::string, std::string> spelt_out(const Case& request, bool runs) {
  if (!shorthand_suffices(request, runs)) {
    return {fmt::format("printf %s {} | ", shell_quoted(json::to_line(case_json(request)))), " -"};
  }
  return {"", fmt::format(" {}{}{}", case_to_shorthand(request), quoted(platform_arguments(request.platform)),
                          quoted(tiling_flags(request.edits)))};
}

}  // namespace

std::string loading_flags_of(const Operator& op) { return quoted(op.loading_flags); }

std::string command_for(const Operator& op, std::string_view cases, const RunOptions* run) {
  if (run == nullptr) return fmt::format("tilecalc tile{}{}", cases, loading_flags_of(op));
  std::string command = fmt::format("tilecalc run{}{}", cases, loading_flags_of(op));
  if (run->seed != 0) command += fmt::format(" --seed {}", run->seed);
  if (run->criterion != Criterion::kDefault) command += fmt::format(" --criterion {}", run->criterion);
  if (!run->verify) command += " --no-verify";
  if (run->is_dry) command += " --dry";
  if (!run->reference.empty()) command += quoted({"--reference", run->reference});
  if (run->policy.strict && op.runs_source) command += " --strict";
  for (const Hazard hazard : run->policy.allowed) command += fmt::format(" --allow {}", hazard);
  return command;
}

std::string reproducing_command(const Case& request, const RunOptions* run) {
  const auto [feeder, cases] = spelt_out(request, run != nullptr);
  return feeder + command_for(*request.op, cases, run);
}

std::string explaining_command(const Case& request) {
  const auto [feeder, cases] = spelt_out(request, /*runs=*/false);
  return fmt::format("{}tilecalc explain{}{}", feeder, cases, loading_flags_of(*request.op));
}

std::string reproducing_command(const CaseEntry& entry, const CaseOptions& options, const RunOptions* run) {
  if (shorthand_suffices(entry.request, run != nullptr) || std::ranges::any_of(options.arguments, is_stream)) {
    return reproducing_command(entry.request, run);
  }
  const Arguments this_case_alone = {"--shard", fmt::format("{}/{}", entry.ordinal, INT32_MAX)};
  return command_for(*entry.request.op,
                     quoted(options.arguments) + quoted(options.override_arguments) + quoted(this_case_alone), run);
}

}  // namespace tilecalc::app
