#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/text.h"

// A tiling struct as text that knows nothing of its fields.
namespace tilecalc {

using Bytes = std::vector<std::byte>;

/// How CANN's unit tests cut a struct. `kElementwise` is one int64, two int32, and int64 from there on.
enum class WordForm : uint8_t { kInt32, kInt64, kElementwise };

Names word_form_names();

/// Bytes that do not fill a word are dropped.
std::vector<int64_t> words_of(std::span<const std::byte> bytes, WordForm form);

/// Each word is followed by a space, the last too.
std::string unit_test_string(std::span<const std::byte> bytes, WordForm form);

/// Signed, unsigned or 0x words, between blanks or commas, with any brackets or quotes around them.
Bytes bytes_of_words(std::string_view text, WordForm form);

/// Two digits for each byte, in the order of memory.
Bytes bytes_of_hex(std::string_view text);

/// The low `size` bytes.
void append_word(Bytes& bytes, uint64_t word, size_t size);

}  // namespace tilecalc
