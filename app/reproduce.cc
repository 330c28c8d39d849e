#include "app/reproduce.h"

#include <algorithm>

#include "lib/cases/built_in.h"
#include "lib/cases/case_writer.h"
#include "lib/json/write.h"

namespace tilecalc::app {
namespace {

using Words = std::vector<std::string>;

/// Words hold no values, which only a run reads.
bool words_suffice(const Case& request, bool runs) {
  const auto has_values = [](const auto& given) { return given && (given->has_values() || given->range); };
  if (runs && (std::ranges::any_of(request.inputs, has_values) || std::ranges::any_of(request.outputs, has_values))) {
    return false;
  }
  return fits_in_words(request);
}

Words platform_words(const Platform& platform) {
  const Platform* part = find_part(platform.name);
  if (part == nullptr || part->soc != platform.soc || part->reserved_bytes != platform.reserved_bytes) {
    return {"-p", json::to_line(profile_json(platform))};
  }
  Words words = {"-p", part->name};
  for (const Figure& figure : kFigures) {
    if (part->*figure.member == platform.*figure.member) continue;
    words.insert(words.end(), {"--set", fmt::format("{}={}", figure.name, platform.*figure.member)});
  }
  return words;
}

}  // namespace

std::string reproducing_command(const CaseEntry& entry, const CaseOptions& options, const RunOptions* run) {
  std::string command = run != nullptr ? "tilecalc run" : "tilecalc tile";
  const auto append = [&](const Words& words) {
    for (const std::string& word : words) command += fmt::format(" {}", shell_word(word));
  };
  if (words_suffice(entry.request, run != nullptr)) {
    command += fmt::format(" {}", case_to_words(entry.request));
    append(platform_words(entry.request.platform));
  } else {
    append(options.arguments);
    append(options.override_words);
    append({"--shard", fmt::format("{}/{}", entry.ordinal, INT32_MAX)});  // this case alone
  }
  if (run != nullptr && run->seed != 0) append({"--seed", std::to_string(run->seed)});
  if (run != nullptr && run->criterion != Criterion::kDefault) {
    append({"--criterion", fmt::format("{}", run->criterion)});
  }
  return command;
}

}  // namespace tilecalc::app
