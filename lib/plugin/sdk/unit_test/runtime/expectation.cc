#include "expectation.h"

#include <cctype>
#include <cstdlib>

#include "tilecalc/runtime/json.h"

namespace tilecalc_test {
namespace {

uint64_t Mixed(uint64_t seed, uint64_t position) {
  uint64_t bits = ((seed << 32) + position + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 31)) * 0xBF58476D1CE4E5B9;
  return bits ^ (bits >> 29);
}

/// The value survives a test's conversion to `int`.
uint64_t MadeUpNumber(uint64_t seed, uint64_t which) { return (1U << 30) + (Mixed(seed, ~which << 16) >> 34); }

/// Any run of such bytes is positive as an integer, finite as a float, and large enough to show its width.
char MadeUpByte(uint64_t seed, size_t offset) { return static_cast<char>(0x10 + (Mixed(seed, offset) % 0x6F)); }

}  // namespace

void Expectation::SetWord(size_t offset, size_t width, uint64_t value) {
  for (size_t byte = 0; byte < width; ++byte) bytes[offset + byte] = static_cast<uint8_t>(value >> (8 * byte));
}

std::string Expectation::Json() const {
  std::string members;
  const auto add = [&](const std::string& name, const auto& value) {
    members += (members.empty() ? "\"" : ",\"") + name + "\":" + tilecalc_host::Json(value);
  };
  if (status) add("status", status == ge::GRAPH_SUCCESS ? "ok" : "rejected");
  if (key) add("tiling_key", *key);
  if (block_dim) add("block_dim", *block_dim);
  if (workspaces) add("workspace_size", std::accumulate(workspaces->begin(), workspaces->end(), uint64_t{0}));
  if (!bytes.empty() || most_size) {
    const size_t size = std::max(least_size.value_or(0), bytes.empty() ? 0 : bytes.rbegin()->first + 1);
    std::string rest = most_size ? "" : "*";
    for (size_t extra = size; extra < most_size.value_or(0); ++extra) rest += "..";
    add("tiling_bytes", PatternOf(bytes, size) + rest);
  }
  return '{' + members + '}';
}

Answer::Answer(const Expectation& expectation, uint64_t seed, size_t capacity)
    : status(expectation.status.value_or(ge::GRAPH_SUCCESS)),
      key(expectation.key.value_or(MadeUpNumber(seed, 1))),
      block_dim(expectation.block_dim.value_or(MadeUpNumber(seed, 2))),
      workspaces(expectation.workspaces.value_or(std::vector<uint64_t>{MadeUpNumber(seed, 3)})),
      size(expectation.least_size.value_or(capacity + (8 * (seed + 1)))),
      data(std::max(size, capacity), '\0') {
  for (size_t offset = 0; offset < data.size(); ++offset) data[offset] = MadeUpByte(seed, offset);
  for (const auto& [offset, byte] : expectation.bytes) {
    if (offset < data.size()) data[offset] = static_cast<char>(byte);
  }
}

ge::graphStatus Answer::Give() const {
  gert::TilingContext context;
  context.SetTilingKey(key);
  context.SetBlockDim(static_cast<uint32_t>(block_dim));
  if (size_t* sizes = context.GetWorkspaceSizes(workspaces.size())) {
    std::copy(workspaces.begin(), workspaces.end(), sizes);
  }
  gert::TilingData& target = *context.GetRawTilingData();
  data.copy(static_cast<char*>(target.GetData()), target.GetCapacity());
  target.SetDataSize(std::min(size, target.GetCapacity()));
  return status;
}

std::vector<uint64_t> IntegersIn(const std::string& text) {
  std::vector<uint64_t> integers;
  for (const char* at = text.c_str(); *at != '\0';) {
    if (std::isdigit(static_cast<unsigned char>(at[*at == '-' ? 1 : 0])) == 0) {
      ++at;
      continue;
    }
    char* end = nullptr;
    integers.push_back(std::strtoull(at, &end, 10));
    at = end;
  }
  return integers;
}

std::string PatternOf(const std::map<size_t, uint8_t>& bytes, size_t size) {
  constexpr const char* kDigits = "0123456789abcdef";
  std::string pattern(2 * size, '?');
  for (const auto& [offset, byte] : bytes) pattern.replace(2 * offset, 2, {kDigits[byte >> 4], kDigits[byte & 15]});
  return pattern;
}

}  // namespace tilecalc_test
