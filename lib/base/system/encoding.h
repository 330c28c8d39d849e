#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "lib/base/error.h"

namespace tilecalc::protocol {

/// Lists the members of a message, in order. Both `Encoder` and `Decoder` follow this list.
#define TILECALC_MESSAGE(...)                      \
  auto members() { return std::tie(__VA_ARGS__); } \
  auto members() const { return std::tie(__VA_ARGS__); }

/// A message is encoded in units of 8 bytes, so that any array in it is aligned and can be read in place.
using Units = std::span<const uint64_t>;

class Encoder {
 public:
  template <class T>
  void write(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      *append(1) = static_cast<uint64_t>(value);
    } else {
      std::apply([this](const auto&... members) { (this->write(members), ...); }, value.members());
    }
  }

  /// Zeros follow the items, so that a text ends in NUL and a short scalar can be read as 8 bytes.
  template <class T>
  void write(std::span<const T> items) {
    write(items.size());
    const size_t whole_units = items.size_bytes() / sizeof(uint64_t);
    uint64_t* first = append(whole_units + 1);
    first[whole_units] = 0;
    if (!items.empty()) std::memcpy(first, items.data(), items.size_bytes());
  }

  void write(std::string_view text) { write(std::span(text)); }
  void write(const std::string& text) { write(std::string_view(text)); }
  void write(double value) { write(std::bit_cast<uint64_t>(value)); }
  void write(const char* text) { write(std::string_view(text)); }

  template <class T>
  void write(const std::vector<T>& items) {
    write(items.size());
    for (const T& item : items) write(item);
  }

  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }

  template <class... Types>
  void write(const std::variant<Types...>& value) {
    write(value.index());
    std::visit([this](const auto& held) { this->write(held); }, value);
  }

  Units units() const { return {units_.data(), used_}; }
  void clear() { used_ = 0; }

 private:
  // Growing is a function of its own, so that `append` is inlined. A call for each member slows a sweep by a tenth.
  [[gnu::noinline]] void grow(size_t count) { units_.resize((2 * used_) + count); }
  uint64_t* append(size_t count) {
    if (used_ + count > units_.size()) grow(count);
    return &units_[std::exchange(used_, used_ + count)];
  }

  std::vector<uint64_t> units_;
  size_t used_ = 0;
};

class Garbled : public Error {
 public:
  Garbled() : Error("the plugin's code has overwritten its own answer") {}
};

/// Reads into a message in place, so that its vectors keep their memory. Texts and spans point into the units. A
/// plugin's code can write anywhere in the worker, so every size is checked.
class Decoder {
 public:
  explicit Decoder(Units units) : units_(units) {}

  bool at_end() const { return units_.empty(); }

  template <class T>
  void read(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(take(1).front());
    } else {
      std::apply([this](auto&... members) { (this->read(members), ...); }, value.members());
    }
  }

  template <class T>
  void read(std::span<const T>& items) {
    const size_t count = read_count(units_.size_bytes() / sizeof(T));
    items = {reinterpret_cast<const T*>(take((count * sizeof(T) / sizeof(uint64_t)) + 1).data()), count};
  }

  void read(std::string_view& text) {
    std::span<const char> letters;
    read(letters);
    text = {letters.data(), letters.size()};
  }

  void read(std::string& text) {
    std::string_view letters;
    read(letters);
    text = letters;
  }

  void read(double& value) { value = std::bit_cast<double>(take(1).front()); }

  void read(const char*& text) {
    std::span<const char> letters;
    read(letters);
    text = letters.data();
  }

  template <class T>
  void read(std::vector<T>& items) {
    items.resize(read_count(units_.size()));
    for (T& item : items) read(item);
  }

  template <class T>
  void read(std::optional<T>& value) {
    read_count(1) == 1 ? read(value.emplace()) : value.reset();
  }

  template <class... Types>
  void read(std::variant<Types...>& value) {
    const size_t index = read_count(sizeof...(Types) - 1);
    size_t candidate = 0;
    if (index != value.index()) ((candidate++ == index ? void(value.template emplace<Types>()) : void()), ...);
    std::visit([this](auto& held) { this->read(held); }, value);
  }

 private:
  size_t read_count(size_t most) {
    const uint64_t count = take(1).front();
    if (count > most) throw Garbled();
    return count;
  }

  Units take(size_t count) {
    if (count > units_.size()) throw Garbled();
    return std::exchange(units_, units_.subspan(count)).first(count);
  }

  Units units_;
};

}  // namespace tilecalc::protocol
