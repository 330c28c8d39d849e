#pragma once

#include <cstdint>
#include <string>

#include "app/common/text_layout.h"
#include "lib/analysis/run/run.h"

namespace tilecalc::app {

/// A result for a person: the case, the plan, the warnings, then the numbers. `run` may be null.
std::string result_text(const Case& request, const Result& result, const RunReport* run, const Console& console);

/// The name, the words and the platform.
std::string title_of(const Case& request);

/// What follows a strategy's name if the result is not CANN's.
std::string_view source_remark(const Result& result);

/// The platform's figures if it is not built in, and what was chosen because the input did not say.
Facts assumption_facts(const Case& request, const Result& result);
Facts warning_facts(std::string_view label, const Warnings& warnings);

/// Without the warning's message, which repeats the reason and the case.
Facts host_failure_facts(const Result& result);

/// A line for each field that is not null. A long struct goes in two columns, to fit a screen.
std::string fields_text(const json::Value& fields);

/// The key, taken apart.
std::string key_text(uint64_t key, const std::vector<TemplateArgument>& arguments);

/// "196608 (192 KiB)"
std::string bytes_text(int64_t bytes);

}  // namespace tilecalc::app
