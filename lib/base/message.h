#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>

#include "lib/base/format.h"

namespace tilecalc {

/// A sentence that is formatted only when someone reads it, so that tiling a case costs no formatting. The arguments
/// are copied shallowly, so the text behind a string view must outlive the message.
class Message {
 public:
  Message() : Message("") {}

  template <class... Args>
  explicit Message(fmt::format_string<const Args&...> format, const Args&... args) : pattern_(pattern_of(format)) {
    const auto render = [args...](fmt::string_view pattern) {
      return fmt::vformat(pattern, fmt::make_format_args(args...));
    };
    using Render = decltype(render);
    static_assert(std::is_trivially_copyable_v<Render>, "pass numbers, shapes, enums and string views");
    static_assert(sizeof(Render) <= kCapacity);
    new (storage_.data()) Render(render);
    render_ = [](const void* stored, fmt::string_view pattern) {
      return (*std::launder(static_cast<Render*>(stored)))(pattern);
    };
  }

  /// Wraps text that is known only at run time. `pattern()` returns `kind`, which must outlive the message.
  static Message of_text(std::string text, std::string_view kind = {}) {
    Message message;
    message.own_text_ = std::make_shared<const std::string>(std::move(text));
    message.pattern_ = kind;
    return message;
  }

  std::string text() const { return own_text_ ? *own_text_ : render_(storage_.data(), pattern_); }

  /// Returns the format string, which tells one kind of message from another.
  std::string_view pattern() const { return {pattern_.data(), pattern_.size()}; }

 private:
  static constexpr size_t kCapacity = 208;  // two shapes and a few names

  alignas(std::max_align_t) std::array<std::byte, kCapacity> storage_{};
  fmt::string_view pattern_;
  std::string (*render_)(const void*, fmt::string_view) = nullptr;
  std::shared_ptr<const std::string> own_text_;
};

/// fmt can print any type that has a `to_text` function.
template <class T>
concept HasText = requires(const T& value) { std::string_view(to_text(value)); };

}  // namespace tilecalc

template <tilecalc::HasText T>
struct fmt::formatter<T> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(const T& value, format_context& context) {
    // With `fmt::format_to`, clang asks for a symbol that fmt 9 lacks if g++ has built it.
    const auto& text = to_text(value);
    auto out = context.out();
    for (const char letter : std::string_view(text)) *out++ = letter;
    return out;
  }
};
