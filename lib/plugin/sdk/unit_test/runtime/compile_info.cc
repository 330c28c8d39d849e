#include <sys/mman.h>
#include <unistd.h>

#include "call.h"
#include "tilecalc/runtime/json.h"

namespace tilecalc_test {
namespace {

using Bytes = std::map<size_t, uint8_t>;

/// Stands for each byte that `TilingParse` would have written.
constexpr char kParsedByte = '\xA5';

struct Parsed {
  std::string text;
  Pointee compile_info;
  std::string bytes;  // as they were afterwards
};

std::optional<Parsed>& LastParsed() {
  static std::optional<Parsed> parsed;
  return parsed;
}

std::string BytesOf(const Pointee& info) { return {static_cast<const char*>(info.address), info.size}; }

/// A struct with strings or lists cannot be filled with `kParsedByte`, so a write shows only in the bytes that differ.
/// There, a byte that has become 1 is taken for a flag, and any other for part of an `int`.
Bytes Changes(const Parsed& parsed) {
  const std::string now = BytesOf(parsed.compile_info);
  Bytes changes;
  for (size_t offset = 0; offset < now.size(); ++offset) {
    if (now[offset] == parsed.bytes[offset]) continue;
    const size_t width = parsed.compile_info.is_plain || now[offset] == 1 ? 1 : sizeof(int);
    const size_t start = offset / width * width;
    for (size_t at = start; at < std::min(start + width, now.size()); ++at) changes[at] = now[at];
  }
  return changes;
}

bool IsAddress(uintptr_t word) {
  const auto page = static_cast<uintptr_t>(getpagesize());
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return word >> 32 != 0 && msync(reinterpret_cast<void*>(word / page * page), 1, MS_ASYNC) == 0;
}

/// Removes pointers into the struct, as a short string has one. Returns false if a pointer leads elsewhere.
bool DropPointers(const Pointee& info, Bytes& bytes) {
  for (size_t offset = 0; offset + sizeof(uintptr_t) <= info.size; offset += sizeof(uintptr_t)) {
    uintptr_t word = 0;
    std::memcpy(&word, static_cast<const char*>(info.address) + offset, sizeof word);
    const auto first = bytes.lower_bound(offset);
    const auto end = bytes.lower_bound(offset + sizeof word);
    if (first == end || !IsAddress(word)) continue;
    if (word - reinterpret_cast<uintptr_t>(info.address) >= info.size) return false;
    bytes.erase(first, end);
  }
  return true;
}

}  // namespace

void NoteParse(const Call& parse) {
  const Pointee& info = parse.compile_info;
  if (info.is_plain && info.address != nullptr) std::memset(info.address, kParsedByte, info.size);
  LastParsed() = Parsed{parse.compile_text, info, info.address != nullptr ? BytesOf(info) : ""};
}

std::string CompileInfoJson(const Pointee& compile_info) {
  using tilecalc_host::Json;
  const auto& parsed = LastParsed();
  const bool is_parsed = parsed && parsed->compile_info.address == compile_info.address;
  const Pointee& info = is_parsed ? parsed->compile_info : compile_info;
  Bytes bytes;
  if (info.address != nullptr && is_parsed) {
    bytes = Changes(*parsed);
  } else if (info.address != nullptr) {
    for (const char byte : BytesOf(info)) bytes.emplace(bytes.size(), byte);
  }
  const bool is_lost = info.address != nullptr && ((!is_parsed && !info.is_known) || !DropPointers(info, bytes));
  const size_t size = is_lost || bytes.empty() ? 0 : bytes.rbegin()->first + 1;
  return tilecalc_host::JsonObject({{"text", is_parsed ? Json(parsed->text) : "null"},
                                    {"bytes", size > 0 ? Json(PatternOf(bytes, size)) : "null"},
                                    {"is_lost", Json(is_lost)}});
}

}  // namespace tilecalc_test
