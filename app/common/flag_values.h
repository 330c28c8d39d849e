#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/analysis/run/compare.h"
#include "lib/analysis/sweep/filter.h"
#include "lib/formats/cases/case_source.h"

// Each reads the value of a flag, or throws an error that gives the cause.
namespace tilecalc::app {

int64_t read_count(std::string_view text, int64_t least, int64_t most = std::numeric_limits<int64_t>::max());
int64_t read_size(std::string_view text);
Shard read_shard(std::string_view text);
TensorFile read_named_file(std::string_view text);
Criterion read_criterion(std::string_view text);

uint64_t read_key(std::string_view text);

/// The position of a name among the `choices`, in any letter case.
size_t read_choice(std::string_view text, const Names& choices);

/// ".npy" or ".bin"
std::string read_save_format(std::string_view text);

/// Of a page or a report, such as `example`.
std::string read_output_path(std::string_view text, std::string_view example);

/// Not that of a source, which a slip of the hand would replace.
std::string read_plugin_path(std::string_view text);
Soc read_soc(std::string_view text);
std::chrono::duration<double> read_timeout(std::string_view text);

/// Each appends the items of a list with commas. The name of one of the `axes` stands for its key under `point`.
void read_result_keys(std::string_view text, std::span<const AxisText> axes, std::vector<std::string>& keys);
void read_pinned_keys(std::string_view text, std::vector<std::string>& keys);

void read_axis(std::string_view text, std::vector<AxisText>& axes);
Condition read_condition(std::string_view text, std::span<const AxisText> axes);

}  // namespace tilecalc::app
