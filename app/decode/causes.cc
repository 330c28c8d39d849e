#include "app/decode/causes.h"

#include <algorithm>

#include "lib/base/format.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {
namespace {

std::string core_text(const CoreError& error) {
  std::vector<std::string> parts;
  if (error.core) parts.push_back(fmt::format("{}{}core {}", error.kind, error.kind.empty() ? "" : " ", *error.core));
  if (error.block) parts.push_back(fmt::format("block {}", *error.block));
  return join(parts, ", ");
}

/// Gives each distinct error once, and then the cores that met it.
void add_core_errors(std::vector<CoreError> errors, Facts& facts) {
  constexpr size_t kMostCores = 8;
  while (!errors.empty()) {
    const CoreError first = errors.front();
    std::vector<std::string> cores;
    std::erase_if(errors, [&](const CoreError& error) {
      const bool is_same = error.text == first.text && error.code == first.code;
      if (is_same && (error.core || error.block)) cores.push_back(core_text(error));
      return is_same;
    });
    if (const size_t count = cores.size(); count > kMostCores) {
      cores.resize(kMostCores);
      cores.push_back(fmt::format("and {} more", count - kMostCores));
    }
    std::string cause = printable(first.text);
    if (!first.code.empty()) {
      cause += fmt::format(fmt::runtime(cause.empty() ? "error code {}" : " (error code {})"), printable(first.code));
    }
    if (!cause.empty()) facts.push_back({"cause", cause, Style::kBad});
    if (!cores.empty()) facts.push_back({"failed on", join(cores, "; ")});
  }
}

void add_refusal(const LoggedRefusal& refusal, Facts& facts) {
  facts.push_back(
      {"cause",
       fmt::format("its tiling refused the case{}",
                   refusal.message.empty() ? ", and the log has no message" : ": " + printable(refusal.message)),
       Style::kBad});
  if (refusal.file.empty()) return;
  facts.push_back(
      {"at", printable(fmt::format("{}{}{}", refusal.file, refusal.line ? fmt::format(":{}", *refusal.line) : "",
                                   refusal.function.empty() ? "" : ", in " + refusal.function))});
}

}  // namespace

Facts cause_facts(const Fault& fault) {
  Facts facts;
  add_core_errors(fault.core_errors, facts);
  if (fault.refusal) add_refusal(*fault.refusal, facts);
  if (const auto& overflow = fault.overflow) {
    facts.push_back(
        {"cause",
         fmt::format("{} overflow: {} needed, of {} ({} of {} bytes)", overflow->memory, size_text(overflow->needed),
                     size_text(overflow->available), overflow->needed, overflow->available),
         Style::kBad});
  }
  return facts;
}

}  // namespace tilecalc::app
