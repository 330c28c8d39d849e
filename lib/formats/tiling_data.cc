#include "lib/formats/tiling_data.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "lib/base/error.h"
#include "lib/base/numbers.h"
#include "lib/model/fields.h"

namespace tilecalc {
namespace {

size_t word_size(WordForm form, size_t index) {
  return form == WordForm::kInt32 || (form == WordForm::kElementwise && (index == 1 || index == 2)) ? 4 : 8;
}

Names tokens_of(std::string_view text) { return split_words(text, " \t\r\n,;[](){}\"'\\"); }

std::optional<uint64_t> parse_word(std::string_view token, size_t size) {
  if (token.starts_with('-')) {
    const auto word = parse_integer(token);
    return word && (size == 8 || *word >= INT32_MIN) ? std::optional<uint64_t>(*word) : std::nullopt;
  }
  const auto word = parse_unsigned(token);
  return word && (size == 8 || *word <= UINT32_MAX) ? word : std::nullopt;
}

}  // namespace

Names word_form_names() { return {"int32", "int64", "elementwise"}; }

std::vector<int64_t> words_of(std::span<const std::byte> bytes, WordForm form) {
  std::vector<int64_t> words;
  while (true) {
    const size_t size = word_size(form, words.size());
    if (bytes.size() < size) return words;
    int64_t word = 0;
    std::memcpy(&word, bytes.data(), size);
    words.push_back(size == 4 ? static_cast<int32_t>(word) : word);
    bytes = bytes.subspan(size);
  }
}

std::string unit_test_string(std::span<const std::byte> bytes, WordForm form) {
  std::string text;
  for (const int64_t word : words_of(bytes, form)) text += fmt::format("{} ", word);
  return text;
}

Bytes bytes_of_words(std::string_view text, WordForm form) {
  Bytes bytes;
  size_t index = 0;
  for (const std::string_view token : tokens_of(text)) {
    const size_t size = word_size(form, index++);
    const auto word = parse_word(token, size);
    if (!word) fail("word {}, {}, is not an integer of {} bits", index, in_quotes(token), 8 * size);
    append_word(bytes, *word, size);
  }
  return bytes;
}

Bytes bytes_of_hex(std::string_view text) {
  Bytes bytes;
  const Names tokens = tokens_of(text);
  for (const std::string_view token : tokens) {
    std::string_view digits = token;
    const bool has_prefix = drop_prefix(digits, "0x") || drop_prefix(digits, "0X") || drop_prefix(digits, "x");
    if (digits.empty() || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
      fail("{} is not hex; for decimal words, give --words int32 or int64", in_quotes(token));
    }
    // A token such as 0x1234 among others is a word, whose digits are not in memory order, so it is refused.
    const bool is_word = has_prefix && digits.size() > 2 && tokens.size() > 1;
    if (is_word || (digits.size() % 2 != 0 && (!has_prefix || digits.size() > 1))) {
      fail("{} is not {}; for words, give --words int32 or int64", in_quotes(token),
           is_word ? "one byte" : "a whole number of hex bytes");
    }
    for (size_t at = 0; at < digits.size(); at += 2) {
      uint8_t byte = 0;
      std::from_chars(digits.begin() + at, digits.begin() + std::min(at + 2, digits.size()), byte, 16);
      bytes.push_back(std::byte{byte});
    }
  }
  return bytes;
}

void append_word(Bytes& bytes, uint64_t word, size_t size) {
  for (size_t index = 0; index < size; ++index) bytes.push_back(static_cast<std::byte>(word >> (8 * index)));
}

json::Value tiling_json(const StructLayout& layout, std::span<const std::byte> bytes) {
  if (layout.is_raw) return json::Object{{"words", json::array_of(words_of(bytes, WordForm::kInt32))}};
  return fields_json(layout.fields, bytes);
}

std::string to_hex(std::span<const std::byte> bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex(2 * bytes.size(), '0');
  char* digit = hex.data();
  for (const std::byte byte : bytes) {
    *digit++ = kDigits[std::to_integer<size_t>(byte) / 16];
    *digit++ = kDigits[std::to_integer<size_t>(byte) % 16];
  }
  return hex;
}

}  // namespace tilecalc
