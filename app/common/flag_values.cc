#include "app/common/flag_values.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "app/common/catalogue.h"
#include "lib/base/error.h"
#include "lib/base/files/file.h"
#include "lib/base/numbers.h"
#include "lib/formats/platforms/parts.h"
#include "lib/formats/results/result_keys.h"

namespace tilecalc::app {
namespace {

/// Neither side is empty.
std::pair<std::string_view, std::string_view> read_assignment(std::string_view text, std::string_view expected) {
  const size_t equals = text.find('=');
  const std::string_view name = trim(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() || equals + 1 == text.size()) fail("expected {}", expected);
  return {name, text.substr(equals + 1)};
}

}  // namespace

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
  const auto [name, path] = read_assignment(text, "NAME=FILE, as in x=input.npy");
  return {.name = std::string(name), .path = std::string(path)};
}

Criterion read_criterion(std::string_view text) {
  const auto criterion = parse_criterion(text);
  if (!criterion) throw Error(unknown_name("criterion", text, criterion_names()));
  return *criterion;
}

uint64_t read_key(std::string_view text) {
  const auto key = parse_unsigned(trim(text));
  if (!key) fail("expected an unsigned integer of 64 bits, in decimal or after 0x");
  return *key;
}

size_t read_choice(std::string_view text, const Names& choices) {
  const auto found = std::ranges::find(choices, lower_case(trim(text)));
  if (found == choices.end()) fail("expected one of {}", join(choices, ", "));
  return found - choices.begin();
}

std::string read_save_format(std::string_view text) {
  const std::string format = lower_case(text);
  if (format != "npy" && format != "bin") fail("expected npy or bin");
  return fmt::format(".{}", format);
}

std::string read_output_path(std::string_view text, std::string_view example) {
  std::string path(text);
  if (path.empty() || path.starts_with('-')) fail("expected the name of a file, such as {}", example);
  if (extension_of(path).starts_with(".json")) fail("this is the name of a case file, which would be replaced");
  return path;
}

std::string read_plugin_path(std::string_view text) {
  std::string path = read_output_path(text, "my_op.so");
  if (std::ranges::count(Names{".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"}, extension_of(path)) > 0) {
    fail("this is the name of a source, which would be replaced");
  }
  return path;
}

Soc read_soc(std::string_view text) {
  if (const auto soc = parse_soc(text)) return *soc;
  if (const Platform* part = find_part(text)) return part->soc;
  throw Error(unknown_name("soc", text, soc_names()));
}

std::chrono::duration<double> read_timeout(std::string_view text) {
  const double seconds = parse_real(text).value_or(0);
  if (std::isnan(seconds) || seconds <= 0) fail("expected a number of seconds above 0");
  return std::chrono::duration<double>(seconds);
}

void read_result_keys(std::string_view text, std::span<const AxisText> axes, std::vector<std::string>& keys) {
  const ResultKeys known(known_operators(), names_of(axes));
  for (const std::string_view typed : split(text, ",")) {
    const std::string_view key = trim(typed);
    keys.push_back(fmt::format("{}{}", index_of(axes, key) && !known.has(key) ? "point." : "", key));
    known.require_path(keys.back());
  }
}

void read_pinned_keys(std::string_view text, std::vector<std::string>& keys) {
  read_result_keys(text, {}, keys);
  for (const std::string& key : keys) {
    const std::string_view first = split(key, ".").front();
    if (first == "name" || first == "assumed" || first == "passed" || first == "differences" || key == "run" ||
        key == "run.seconds" || key == "run.threads") {
      fail("{} would not be the same when the case is checked", key);
    }
  }
}

void read_axis(std::string_view text, std::vector<AxisText>& axes) {
  const auto [name, values] = read_assignment(text, "NAME=VALUES, as in N=1..512 or T=fp16,fp32");
  const auto is_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (!std::ranges::all_of(name, is_word) || std::isdigit(static_cast<unsigned char>(name.front())) != 0) {
    fail("a name has letters, digits and underscores, and starts with no digit");
  }
  if (index_of(axes, name)) fail("{} is an axis already; give all its values in one list, as in 1..8,16,32", name);
  axes.push_back({.name = std::string(name), .values = std::string(values)});
}

Condition read_condition(std::string_view text, std::span<const AxisText> axes) {
  const auto [key, value] = read_assignment(text, "KEY=VALUE, as in strategy=rar_full_load or warning=ub_overflow");
  if (key == Condition::kWarningKey || key == "warnings") {
    return {.key = std::string(Condition::kWarningKey), .value = std::string(value)};
  }
  if (key.find_first_of("!<>,") != std::string_view::npos) {
    fail("only KEY=VALUE is tested; give several values with commas");
  }
  std::vector<std::string> keys;
  read_result_keys(index_of(axes, key) ? fmt::format("point.{}", key) : std::string(key), axes, keys);
  return {.key = keys.front(), .value = std::string(value)};
}

}  // namespace tilecalc::app
