#include "lib/formats/logs/raw_input.h"

#include <algorithm>
#include <cctype>

#include "lib/base/error.h"
#include "lib/formats/logs/fault_log.h"

namespace tilecalc {
namespace {

/// Input that is not a log may have at most this many bytes. No tiling struct comes near that.
constexpr size_t kMaxRawSize = kMiB;

bool is_text(unsigned char letter) { return std::isprint(letter) != 0 || std::isspace(letter) != 0; }

/// A struct may start with the bytes of a byte-order mark too, so the text after them counts.
bool is_utf16(std::string_view head) {
  if (starts_as_utf16(head)) {
    const std::string text = Utf16Decoder().convert(head.substr(0, kKiB)).value_or("");
    return text.size() >= 2 &&
           std::ranges::all_of(text, [](unsigned char byte) { return byte >= 0x80 || is_text(byte); });
  }
  head = head.substr(0, 64);
  for (size_t at = 0; at + 1 < head.size(); at += 2) {
    if ((head[at] != '\0' && head[at + 1] != '\0') || !is_text(head[at] | head[at + 1])) return false;
  }
  return head.size() >= 8;
}

/// Detects a binary struct by an early zero byte. UTF-16 text, and a log in which rotation left zeros, do not count.
bool is_binary(std::string_view head, const std::string& path) {
  if (has_logger_line(head)) return false;
  if (extension_of(path) == ".bin" && !std::ranges::all_of(head, is_text)) return true;
  return head.substr(0, kKiB).find('\0') != std::string_view::npos && !is_utf16(head);
}

Bytes read_dump(InputFile& file) {
  Bytes bytes(kMaxRawSize + 1);
  std::span<std::byte> unfilled(bytes);
  while (const size_t count = file.read_some(unfilled)) {
    unfilled = unfilled.subspan(count);
    if (unfilled.empty()) {
      fail("{}: binary tiling data is larger than the limit of {}", file.name(), size_text(kMaxRawSize));
    }
  }
  bytes.resize(bytes.size() - unfilled.size());
  return bytes;
}

void read_text(std::string_view text, std::optional<WordForm> form, RawInput& input) {
  input.bytes = form ? bytes_of_words(text, *form) : bytes_of_hex(text);
  if (input.bytes.empty()) fail("there is no data");
  const Names numbers = split_words(text, " ,\n");
  const auto differs = [&](std::string_view number) { return number.size() != numbers.front().size(); };
  const bool are_decimal =
      text.find_first_of("abcdefABCDEFx") == std::string_view::npos && std::ranges::any_of(numbers, differs);
  const bool are_hex_words = numbers.size() > 1 && (numbers.front().size() == 8 || numbers.front().size() == 16);
  input.may_be_words = !form && (are_decimal || are_hex_words);
}

}  // namespace

RawInput read_raw_file(InputFile file, const std::string& path, std::optional<WordForm> form) {
  RawInput input{.file = file.name()};
  refuse_archive(file);
  if (is_binary(file.head(), path) && (!form || extension_of(path) == ".bin")) {
    input.bytes = read_dump(file);
    return input;
  }
  LineReader lines(std::move(file));
  std::string text;
  FaultLog log;
  log.read(lines, [&](std::string_view line) {
    if (text.size() <= kMaxRawSize) text.append(line).push_back('\n');
  });
  input.faults = std::move(log).faults();
  if (!input.faults.empty()) return input;
  try {
    if (text.size() > kMaxRawSize) fail("it is larger than the limit of {}", size_text(kMaxRawSize));
    read_text(text, form, input);
  } catch (const Error& error) {
    fail("{}: no line tells of a kernel's fault, and {}", input.file, error.what());
  }
  return input;
}

RawInput read_raw_input(std::span<const std::string> arguments, std::optional<WordForm> form) {
  const auto read_file = [&](const std::string& path) {
    return read_raw_file(InputFile::open_argument(path), path, form);
  };
  const auto names_file = [](const std::string& argument) { return argument == "-" || is_on_disk(argument); };
  if (arguments.size() == 1 && names_file(arguments.front())) return read_file(arguments.front());
  const std::string text = join(arguments, " ");
  FaultLog log;
  for (const std::string_view line : split(text, "\r\n")) log.add_line(line, 0);
  RawInput input{.faults = std::move(log).faults()};
  if (!input.faults.empty()) return input;
  if (text.find_first_of("./") != std::string::npos) {
    if (arguments.size() == 1 && text.find(' ') == std::string::npos) return read_file(text);
    if (std::ranges::any_of(arguments, names_file)) fail("decode takes one file; join logs with cat, and give -");
  }
  read_text(text, form, input);
  return input;
}

}  // namespace tilecalc
