#pragma once

#include <chrono>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "lib/formats/cases/case_source.h"
#include "lib/model/run_report.h"

// Each function here reads the value of a flag, or throws an error that gives the cause.
namespace tilecalc::app {

int64_t read_count(std::string_view text, int64_t least, int64_t most = std::numeric_limits<int64_t>::max());
int64_t read_size(std::string_view text);
Shard read_shard(std::string_view text);
Criterion read_criterion(std::string_view text);
std::chrono::duration<double> read_timeout(std::string_view text);

/// Splits NAME=VALUE, of which neither side may be empty. `expected` describes the form in the error.
std::pair<std::string_view, std::string_view> read_assignment(std::string_view text, std::string_view expected);

/// Returns the position of `text` among the `choices`, ignoring its letter case.
size_t read_choice(std::string_view text, const Names& choices);

/// Reads the path of a file to write, such as `example`. The name of a case file is refused, to protect that file.
std::string read_output_path(std::string_view text, std::string_view example);

/// Each appends the keys of a comma-separated list. The name of one of a sweep's `axes` stands for `point.NAME`.
void read_result_keys(std::string_view text, const Catalogue& operators, const Names& axes,
                      std::vector<std::string>& keys);
void read_pinned_keys(std::string_view text, const Catalogue& operators, std::vector<std::string>& keys);

}  // namespace tilecalc::app
