#include "app/flag_values.h"

#include "lib/base/error.h"
#include "lib/base/numbers.h"
#include "lib/results/result_keys.h"
#include "ops/operators.h"

namespace tilecalc::app {

int64_t read_count(std::string_view text, int64_t least, int64_t most) {
  const auto count = parse_integer(text);
  if (!count || *count < least || *count > most) fail("expected an integer from {} to {}", least, most);
  return *count;
}

int64_t read_size(std::string_view text) {
  const auto size = parse_size(text);
  if (!size || *size < 0) fail("expected a size in bytes, such as 1048576 or 2GiB");
  return *size;
}

Shard read_shard(std::string_view text) {
  const Names parts = split(text, "/");
  const Shard shard{.index = parse_integer(parts.front()).value_or(0),
                    .count = parse_integer(parts.back()).value_or(0)};
  if (parts.size() != 2 || shard.index < 1 || shard.index > shard.count) fail("expected I/N, with I from 1 to N");
  return shard;
}

TensorFile read_named_file(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals + 1 == text.size()) fail("expected NAME=FILE, as in x=input.npy");
  return {.name = std::string(text.substr(0, equals)), .path = std::string(text.substr(equals + 1))};
}

Criterion read_criterion(std::string_view text) {
  const auto criterion = parse_criterion(text);
  if (!criterion) throw Error(unknown_name("criterion", text, criterion_names()));
  return *criterion;
}

std::string read_save_format(std::string_view text) {
  const std::string format = lower_case(text);
  if (format != "npy" && format != "bin") fail("expected npy or bin");
  return fmt::format(".{}", format);
}

void read_hazards(std::string_view text, std::vector<Hazard>& hazards) {
  for (const std::string_view code : split(text, ",")) {
    const auto hazard = parse_hazard(code);
    if (!hazard) throw Error(unknown_name("warning code", code, hazard_codes()));
    hazards.push_back(*hazard);
  }
}

void read_result_keys(std::string_view text, std::vector<std::string>& keys) {
  const ResultKeys known(built_in_operators());
  for (const std::string_view key : split(text, ",")) known.require_path(keys.emplace_back(trim(key)));
}

}  // namespace tilecalc::app
