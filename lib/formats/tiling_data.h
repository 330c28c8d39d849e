#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/json/value.h"
#include "lib/base/text.h"
#include "lib/model/tiling_data.h"

// A tiling struct as text: as hex or as words, which know nothing of its fields, and as JSON, which names them.
namespace tilecalc {

using Bytes = std::vector<std::byte>;

/// How CANN's unit tests split a struct into words. `kElementwise` is one int64, two int32, and then all int64.
enum class WordForm : uint8_t { kInt32, kInt64, kElementwise };

Names word_form_names();

/// Splits bytes into signed words. Trailing bytes that do not fill a word are dropped.
std::vector<int64_t> words_of(std::span<const std::byte> bytes, WordForm form);

/// Formats the words as CANN's unit tests do, with a space after each one, including the last.
std::string unit_test_string(std::span<const std::byte> bytes, WordForm form);

/// Parses signed, unsigned or 0x words separated by blanks or commas. Brackets and quotes are ignored.
Bytes bytes_of_words(std::string_view text, WordForm form);

/// Parses hex text with two digits for each byte, in memory order.
Bytes bytes_of_hex(std::string_view text);

/// Appends the low `size` bytes of `word`, in little-endian order.
void append_word(Bytes& bytes, uint64_t word, size_t size);

/// Decodes the struct's fields by name, in order. A field that `bytes` does not fully cover is null.
json::Value tiling_json(const StructLayout& layout, std::span<const std::byte> bytes);

std::string to_hex(std::span<const std::byte> bytes);

}  // namespace tilecalc
