#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "lib/cases/case_source.h"
#include "lib/run/compare.h"

// Each reads the value of a flag, or throws an error that gives the cause.
namespace tilecalc::app {

int64_t read_count(std::string_view text, int64_t least, int64_t most = std::numeric_limits<int64_t>::max());
int64_t read_size(std::string_view text);
Shard read_shard(std::string_view text);
TensorFile read_named_file(std::string_view text);
Criterion read_criterion(std::string_view text);

/// ".npy" or ".bin"
std::string read_save_format(std::string_view text);

/// Each appends the items of a list with commas.
void read_hazards(std::string_view text, std::vector<Hazard>& hazards);
void read_result_keys(std::string_view text, std::vector<std::string>& keys);

}  // namespace tilecalc::app
