#include "lib/plugin/client/wraps.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstring>

#include "lib/base/numbers.h"
#include "lib/model/operator.h"

namespace tilecalc::plugin {
namespace {

// The words of a field's name. A plural counts as its singular.
constexpr std::string_view kRemainderWords = "tail last remain remainder remaining rest leftover";
constexpr std::string_view kCountWords =
    "num number count cnt len length size share loop tile block row col column element elem byte core repeat time "
    "batch total chunk step iter round";
constexpr std::string_view kOtherWords =
    "mask bit flag seed hash key magic multiplier axis axes index indice idx id offset pad padding shift min max "
    "value val scale zero type dtype mode delta diff bias addr ptr token window limit sentinel invalid none unknown";

/// Splits "lastShare" or "last_share2" into "last" and "share".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  unsigned char before = 0;
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) == 0 || (std::isupper(letter) != 0 && std::islower(before) != 0)) words.emplace_back();
    if (std::isalpha(letter) != 0) words.back() += static_cast<char>(std::tolower(letter));
    before = letter;
  }
  return words;
}

bool has_any(const std::vector<std::string>& words, std::string_view known) {
  return std::ranges::any_of(split(known, " "), [&](std::string_view each) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return drop_prefix(word, each) && (word.empty() || word == "s"); });
  });
}

bool holds(const AttributeValue& attribute, int64_t number) {
  const auto has_it = [&](const Integers& list) { return std::ranges::count(list, number) > 0; };
  if (const auto* list = std::get_if<Integers>(&attribute)) return has_it(*list);
  if (const auto* lists = std::get_if<std::vector<Integers>>(&attribute)) return std::ranges::any_of(*lists, has_it);
  const auto* integer = std::get_if<int64_t>(&attribute);
  return integer != nullptr && *integer == number;
}

bool is_in_case(int64_t number, const Case& request) {
  for (size_t index = 0; index < request.attributes.size(); ++index) {
    if (holds(request.attribute_value(index), number)) return true;
  }
  return std::ranges::any_of(request.inputs, [&](const auto& given) {
    return given && given->data && std::ranges::count(*given->data, static_cast<double>(number)) > 0;
  });
}

/// No count of a case's work is far above this.
uint64_t largest_tensor_bytes(const Case& request) {
  int64_t largest = 0;
  for (const GivenTensors* tensors : {&request.inputs, &request.outputs}) {
    for (const auto& given : *tensors) {
      if (given && given->shape && !given->shape->has_negative_extent()) {
        largest = std::max(largest, saturating_multiply(given->shape->elements(), sizeof(int64_t)));
      }
    }
  }
  return largest;
}

/// The value of an integer field, read in both ways.
struct Number {
  uint64_t bits;
  int64_t as_signed;
  bool is_huge;  // one of the top eight of 64 bits is set, as after a wrapped number was divided
};

bool has_wrapped(const Field& field, std::string_view name, const Number& number, const Case& request) {
  const std::vector<std::string> words = words_of(name);
  const bool is_remainder = has_any(words, kRemainderWords);
  const bool is_count = has_any(words, kCountWords) || (is_remainder && !has_any(words, "dim"));
  if (has_any(words, kOtherWords) || is_in_case(number.as_signed, request)) return false;
  if (number.as_signed == -1) return is_remainder && is_count;
  const uint64_t top_bit = uint64_t{1} << ((8 * field.size) - 1);
  if (number.bits == top_bit) return false;  // the lowest of its signed type
  if (field.type == FieldType::kSigned) return number.as_signed < 0 && is_count;

  const uint64_t largest = largest_tensor_bytes(request);
  if (number.bits <= largest) return false;
  if (number.as_signed > 0) {
    return is_count && !std::has_single_bit(number.bits) && !std::has_single_bit(number.bits + 1);
  }
  if (field.size < sizeof(uint32_t)) return is_remainder && is_count;
  // Further from the top lie the bits of negative floats, and hashes.
  const uint64_t deficit = 0 - static_cast<uint64_t>(number.as_signed);
  const bool is_near_top = deficit <= std::max(largest, uint64_t{1} << (field.size == sizeof(uint32_t) ? 22U : 40U));
  return is_count ? is_near_top || number.is_huge : is_near_top && !std::has_single_bit(deficit);
}

class Search {
 public:
  Search(const Case& request, std::span<const std::byte> bytes) : request_(request), bytes_(bytes) {}

  /// Returns the path and the value of the first wrapped number among these fields, or an empty text.
  std::string among(const std::vector<Field>& fields, size_t shift) const {
    for (const Field& field : fields) {
      if (const std::string found = in(field, field.name, shift); !found.empty()) return field.name + found;
    }
    return {};
  }

 private:
  /// `shift` is the distance from the first item of each enclosing array. An array's items go by the array's name.
  std::string in(const Field& field, std::string_view name, size_t shift) const {
    if (field.type == FieldType::kStruct) {
      const std::string found = among(field.members, shift);
      return found.empty() ? found : "." + found;
    }
    for (size_t item = 0; field.type == FieldType::kArray && item < field.length; ++item) {
      const Field& first = field.members.front();
      const std::string found = in(first, name, shift + (item * first.size));
      if (!found.empty()) return fmt::format("[{}]{}", item, found);
    }
    if (!field.is_integer() || field.bits != 0 || field.size < 2 || field.offset + shift + field.size > bytes_.size()) {
      return {};
    }
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes_[field.offset + shift], field.size);
    const size_t spare = 8 * (sizeof bits - field.size);
    const Number number{
        .bits = bits, .as_signed = static_cast<int64_t>(bits << spare) >> spare, .is_huge = bits >> 56U != 0};
    if ((number.as_signed >= 0 && !number.is_huge) || !has_wrapped(field, name, number, request_)) return {};
    if (field.type == FieldType::kSigned) {
      return fmt::format(" is {}, and a count cannot be negative", number.as_signed);
    }
    if (number.as_signed > 0) return fmt::format(" is {}, which is far more than the case could need", bits);
    return fmt::format(" is {}, which is {} wrapped around in {} bits", bits, number.as_signed, 8 * field.size);
  }

  const Case& request_;
  std::span<const std::byte> bytes_;
};

}  // namespace

void warn_of_wraps(const Case& request, const Plan& plan, Warnings& warnings) {
  if (const std::string found = Search(request, plan.data.bytes()).among(plan.data.layout().fields, 0);
      !found.empty()) {
    warnings.push_back({.hazard = Hazard::kIntegerWrap,
                        .message = Message::of_text("the field " + printable(found), "a field wraps")});
  }
  if (plan.workspace_size < 0) {
    warn(warnings, Hazard::kIntegerWrap, "the workspace size is {}, which is {} wrapped around in 64 bits",
         static_cast<uint64_t>(plan.workspace_size), plan.workspace_size);
  }
}

}  // namespace tilecalc::plugin
