#include "lib/formats/logs/fault.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/formats/logs/data_lines.h"
#include "lib/formats/logs/kernel_name.h"

namespace tilecalc {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// Returns the operator's type if the log states it outright, or in a name that CANN's build made.
std::string stated_op(const Fault& fault) {
  if (fault.refusal) return fault.refusal->op;
  // Under aclnn, the node's type is the name of the call.
  if (fault.node_type && !fault.node_type->empty() && !fault.node_type->starts_with("aclnn")) return *fault.node_type;
  for (const auto* name : {&fault.kernel_name, &fault.function}) {
    if (KernelName kernel = read_kernel_name(name->value_or("")); kernel.is_generated) return std::move(kernel.op);
  }
  const std::string name = fault.node_name.value_or("");
  return name.ends_with("AiCore") ? name.substr(0, name.rfind("AiCore")) : "";
}

std::optional<uint64_t> key_in_name(const Fault& fault) {
  for (const auto* name : {&fault.kernel_name, &fault.function}) {
    const KernelName kernel = read_kernel_name(name->value_or(""));
    const bool is_node = !kernel.is_generated && *name == fault.node_name;
    if (kernel.key && !is_node && fold_name(kernel.op) == fold_name(fault.op())) return kernel.key;
  }
  return std::nullopt;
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
  std::string name = stated_op(*this);
  if (name.empty()) name = read_kernel_name(kernel_name.value_or("")).op;
  return name.empty() ? read_kernel_name(function.value_or("")).op : name;
}

bool Fault::has_only_function_name() const { return stated_op(*this).empty() && !op().empty(); }

std::optional<uint64_t> Fault::key() const {
  const std::optional<uint64_t> named = key_in_name(*this);
  const std::optional<uint64_t> other = launch_key > 0 || !named ? launch_key : named;
  // The tiling_key line may hold only the low 32 bits, and is 0 where nothing was recorded.
  const bool says_less = other && (logged_key == 0 || logged_key == (*other & UINT32_MAX));
  return logged_key && !says_less ? logged_key : other;
}

bool Fault::has_doubtful_key() const { return launch_key == 0 && !logged_key && !key_in_name(*this); }

LoggedData Fault::tiling_data(size_t struct_size) const {
  const DataLines logged = read_data_lines(data_lines);
  const std::string_view source = data_lines.size() > 1 ? "the tiling_data lines" : "the tiling_data line";
  const std::vector<LoggedData> sources = {
      {logged.is_cut ? Bytes() : logged.bytes, source},
      {report_int32.value_or(Bytes()), "the report's int32 words"},
      {report_int64.value_or(Bytes()), "the report's int64 words"},
      {struct_in_arguments(*this, logged.bytes), "the args lines"},
      {printed_data(printed_pieces), "the PrintTilingData lines"},
      {logged.bytes, source},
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
