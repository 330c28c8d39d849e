#pragma once

#include <cstdint>
#include <string>

#include "app/common/text_layout.h"
#include "lib/analysis/run/run.h"

namespace tilecalc::app {

/// Formats a result for a person: the case, the plan, the warnings and then the run, which may be null.
std::string result_text(const Case& request, const Result& result, const RunReport* run, const Console& console);

/// Returns the case's name if it has one, its shorthand and its platform, as in "NAME: SHORTHAND on Ascend910B1".
std::string title_of(const Case& request);

/// Returns the remark that follows a strategy's name if the result is a model, and not CANN's own. Otherwise "".
std::string_view source_remark(const Result& result);

/// Lists the figures of a platform that is not built in, what was assumed because the input did not say, and
/// what the case's edits have changed.
Facts assumption_facts(const Case& request, const Result& result);
Facts warning_facts(std::string_view label, const Warnings& warnings);

/// Reports a crash or a timeout, if any. The warning's own message is left out, as it repeats the reason and the case.
Facts host_failure_facts(const Result& result);

/// Formats a line for each field that is not null. A long struct goes in two columns, to fit a screen.
std::string fields_text(const json::Value& fields);

/// Formats a tiling key with the template arguments that it packs.
std::string key_text(uint64_t key, const std::vector<TemplateArgument>& arguments);

/// Returns text such as "196608 (192 KiB)".
std::string bytes_text(int64_t bytes);

}  // namespace tilecalc::app
