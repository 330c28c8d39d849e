#include "lib/formats/logs/fault.h"

#include <algorithm>
#include <cctype>

#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// Splits a compiled kernel's name, such as Power_<hash>_high_performance_100. A graph node's name gives no pieces.
Names pieces_of_kernel(const std::optional<std::string>& name) {
  if (!name) return {};
  Names pieces = split(*name, "_");
  if (pieces.size() > 2 && pieces[pieces.size() - 2] == "mix") pieces.resize(pieces.size() - 2);
  const std::string_view type = pieces.front();
  const bool starts_with_type =
      !type.empty() && std::isupper(static_cast<unsigned char>(type.front())) != 0 &&
      std::ranges::all_of(type, [](unsigned char letter) { return std::isalnum(letter) != 0; });
  return starts_with_type && pieces.size() > 2 && !parse_unsigned(pieces[1]) ? pieces : Names();
}

std::vector<uint64_t> joined(const ArgumentLines& lines) {
  std::vector<uint64_t> words;
  for (const auto& [first, line] : lines) {
    if (first > words.size()) break;
    words.resize(first);
    words.insert(words.end(), line.begin(), line.end());
  }
  return words;
}

struct DataLine {
  Bytes bytes;
  bool is_cut;
};

DataLine read_data_line(std::string_view text) {
  constexpr size_t kLength = std::string_view("0x5a").size();
  constexpr size_t kBytesOfFullLine = 160;  // at least: the prefix decides where exactly a line is cut
  Bytes bytes;
  while (text = trim(text), text.starts_with("0x")) {
    const auto byte = text.size() >= kLength ? parse_unsigned(text.substr(0, kLength)) : std::nullopt;
    if (!byte) break;
    append_word(bytes, *byte, 1);
    text.remove_prefix(kLength);
  }
  const bool is_cut = text.starts_with('0') || bytes.size() >= kBytesOfFullLine;
  return {.bytes = std::move(bytes), .is_cut = is_cut};
}

/// Finds the tiling struct inside the kernel's arguments. One of them should point at it, and a pointer to the bytes of
/// `start` is preferred, then the lowest. With no such pointer, it searches for `start`.
Bytes struct_in_arguments(const Fault& fault, const Bytes& start) {
  const std::vector<uint64_t> words = fault.arguments();
  Bytes all;
  for (const uint64_t word : words) append_word(all, word, sizeof word);
  all.resize(std::min<uint64_t>(all.size(), fault.arguments_size.value_or(all.size())));

  std::vector<uint64_t> offsets;
  for (const uint64_t word : words) {
    if (fault.arguments_address && word > *fault.arguments_address && word - *fault.arguments_address < all.size()) {
      offsets.push_back(word - *fault.arguments_address);
    }
  }
  constexpr size_t kMostTried = 16;
  std::ranges::sort(offsets);
  offsets.resize(std::min(offsets.size(), kMostTried));
  const auto from = [&](uint64_t offset) { return Bytes(all.begin() + static_cast<int64_t>(offset), all.end()); };
  for (const uint64_t offset : offsets) {
    if (std::ranges::mismatch(start, std::span(all).subspan(offset)).in1 == start.end()) return from(offset);
  }
  if (!offsets.empty()) return from(offsets.front());
  constexpr size_t kEnoughToFind = 16;
  if (start.size() < kEnoughToFind) return {};
  return {std::ranges::search(all, start).begin(), all.end()};
}

/// Joins the PrintTilingData lines. CANN cuts them at 700 characters, even inside a number, and a line may lose a final
/// blank. Set `suffix_has_blank` to treat the blank before a framework's suffix as belonging to the suffix.
Bytes joined_pieces(const std::map<uint64_t, std::string>& pieces, bool suffix_has_blank) {
  constexpr size_t kPieceLength = 700;
  constexpr std::string_view kDataStart = "data(uint32_t):";
  std::string text;
  bool is_cut = false;
  uint64_t expected = 0;
  for (const auto& [index, piece] : pieces) {
    const size_t start = index == 0 ? piece.find(kDataStart) : 0;
    if (index != expected++ || start == std::string::npos) break;
    const size_t first = index == 0 ? start + kDataStart.size() : 0;
    size_t end = std::min(piece.find_first_not_of("0123456789 ", first), piece.size());
    const bool blank_before_suffix = end > first && end < piece.size() && piece[end - 1] == ' ';
    if (blank_before_suffix && (suffix_has_blank || end == kPieceLength + 1)) --end;
    text.append(piece, first, end - first);
    if (end == kPieceLength - 1) text += ' ';
    is_cut = end == kPieceLength;
  }
  if (is_cut) text.resize(text.find_last_not_of(kDigits) + 1);
  Bytes bytes;
  for (const std::string_view token : split(text, " ")) {
    if (token.empty()) continue;
    const auto word = parse_unsigned(token);
    if (!word || *word > UINT32_MAX) break;
    append_word(bytes, *word, sizeof(uint32_t));
  }
  return bytes;
}

/// Decodes the PrintTilingData lines. Returns no bytes if they hold more than the size that the first line states.
Bytes printed_data(const std::map<uint64_t, std::string>& pieces) {
  constexpr std::string_view kSize = "Size: ";
  const size_t found = pieces.contains(0) ? pieces.at(0).find(kSize) : std::string::npos;
  std::string_view stated =
      found != std::string::npos ? std::string_view(pieces.at(0)).substr(found + kSize.size()) : "";
  const uint64_t size = take_unsigned(stated).value_or(UINT64_MAX);
  for (const bool suffix_has_blank : {false, true}) {
    if (Bytes bytes = joined_pieces(pieces, suffix_has_blank); bytes.size() <= size) return bytes;
  }
  return {};
}

}  // namespace

std::string Fault::op() const {
  // Under aclnn, the node's type is the name of the call.
  if (node_type && !node_type->empty() && !node_type->starts_with("aclnn")) return *node_type;
  for (const auto* name : {&kernel_name, &function}) {
    if (const Names pieces = pieces_of_kernel(*name); !pieces.empty()) return std::string(pieces.front());
  }
  const std::string name = node_name.value_or("");
  return name.ends_with("AiCore") ? name.substr(0, name.rfind("AiCore")) : "";
}

std::optional<uint64_t> Fault::key() const {
  if (logged_key) return logged_key;
  const Names pieces = pieces_of_kernel(kernel_name);
  return !pieces.empty() && pieces.front() == op() ? parse_unsigned(pieces.back()) : std::nullopt;
}

LoggedData Fault::tiling_data(size_t struct_size) const {
  const DataLine logged = read_data_line(data_line.value_or(""));
  const std::vector<LoggedData> sources = {
      {logged.is_cut ? Bytes() : logged.bytes, "the tiling_data line"},
      {report_int32.value_or(Bytes()), "the report's int32 words"},
      {report_int64.value_or(Bytes()), "the report's int64 words"},
      {struct_in_arguments(*this, logged.bytes), "the args lines"},
      {printed_data(printed_pieces), "the PrintTilingData lines"},
      {logged.bytes, "the tiling_data line"},
  };
  const auto size = [](const LoggedData& data) { return data.bytes.size(); };
  const size_t enough = struct_size > 0 ? struct_size : std::max<size_t>(logged.bytes.size(), 1);
  const auto first = std::ranges::find_if(sources, [&](size_t count) { return count >= enough; }, size);
  return first != sources.end() ? *first : std::ranges::max(sources, {}, size);
}

std::vector<uint64_t> Fault::arguments() const {
  std::vector<uint64_t> words = joined(arguments_before);
  const std::vector<uint64_t> later = joined(arguments_after);
  if (later.size() > words.size()) words.insert(words.end(), later.begin() + std::ssize(words), later.end());
  return words;
}

}  // namespace tilecalc
