#include "app/common/flag_values.h"

#include <algorithm>
#include <cmath>

#include "lib/base/files/file.h"
#include "lib/base/numbers.h"
#include "lib/formats/results/result_keys.h"

namespace tilecalc::app {

std::pair<std::string_view, std::string_view> read_assignment(std::string_view text, std::string_view expected) {
  const size_t equals = text.find('=');
  const std::string_view name = trim(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() || equals + 1 == text.size()) fail("expected {}", expected);
  return {name, text.substr(equals + 1)};
}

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
  const Names numbers = split(text, "/");
  const Shard shard{.index = parse_integer(numbers.front()).value_or(0),
                    .count = parse_integer(numbers.back()).value_or(0)};
  if (numbers.size() != 2 || shard.index < 1 || shard.index > shard.count) fail("expected I/N, with I from 1 to N");
  return shard;
}

Criterion read_criterion(std::string_view text) {
  const auto criterion = parse_criterion(text);
  if (!criterion) throw Error(unknown_name("criterion", text, criterion_names()));
  return *criterion;
}

size_t read_choice(std::string_view text, const Names& choices) {
  const auto found = std::ranges::find(choices, lower_case(trim(text)));
  if (found == choices.end()) fail("expected one of {}", join(choices, ", "));
  return found - choices.begin();
}

std::string read_output_path(std::string_view text, std::string_view example) {
  std::string path(text);
  if (path.empty() || path.starts_with('-')) fail("expected the name of a file, such as {}", example);
  if (extension_of(path).starts_with(".json")) fail("this is the name of a case file, which would be replaced");
  return path;
}

std::chrono::duration<double> read_timeout(std::string_view text) {
  const double seconds = parse_real(text).value_or(0);
  if (std::isnan(seconds) || seconds <= 0) fail("expected a number of seconds above 0");
  return std::chrono::duration<double>(seconds);
}

void read_result_keys(std::string_view text, const Catalogue& operators, const Names& axes,
                      std::vector<std::string>& keys) {
  const ResultKeys known(operators, axes);
  for (const std::string_view typed : split(text, ",")) {
    const std::string_view key = trim(typed);
    keys.push_back(fmt::format("{}{}", std::ranges::count(axes, key) > 0 && !known.has(key) ? "point." : "", key));
    known.require_path(keys.back());
  }
}

void read_pinned_keys(std::string_view text, const Catalogue& operators, std::vector<std::string>& keys) {
  read_result_keys(text, operators, {}, keys);
  for (const std::string& key : keys) {
    const std::string_view first = split(key, ".").front();
    if (first == "name" || first == "assumed" || first == "passed" || first == "skipped" || first == "differences" ||
        key == "run" || key == "run.seconds" || key == "run.threads") {
      fail("{} would not be the same when the case is checked", key);
    }
  }
}

}  // namespace tilecalc::app
