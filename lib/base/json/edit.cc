#include "lib/base/json/edit.h"

#include <algorithm>

#include "lib/base/format.h"
#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/base/text.h"

namespace tilecalc::json {
namespace {

constexpr std::string_view kBlanks = " \t";

class Editor {
 public:
  Editor(std::string_view text, const Value& object)
      : text_(text),
        spacing_(text[members_of(object).front().value.span().begin - 1] == ':' ? Spacing::kTight : Spacing::kWide) {}

  /// Sets each member of `wanted` in the object `old`, and leaves the other members of `old` alone.
  void merge(const Value& old, const Object& wanted) {
    Object added;
    for (const Member& member : wanted) {
      if (const Value* known = old.find(member.key)) {
        change(*known, member.value);
      } else {
        added.push_back(member);
      }
    }
    if (!added.empty()) append(old, added);
  }

  std::vector<Edit> edits() && {
    std::ranges::sort(edits_, {}, [](const Edit& edit) { return edit.span.begin; });
    return std::move(edits_);
  }

 private:
  static const Object& members_of(const Value& object) { return std::get<Object>(object.content()); }

  static bool loses_no_member(const Value& old, const Value& wanted) {
    return old.is<Object>() && !members_of(old).empty() && wanted.is<Object>() &&
           std::ranges::all_of(members_of(old),
                               [&](const Member& member) { return wanted.find(member.key) != nullptr; });
  }

  void change(const Value& old, const Value& wanted) {
    if (loses_no_member(old, wanted)) return merge(old, members_of(wanted));
    if (to_line(old) == to_line(wanted)) return;
    edits_.push_back({.span = old.span(), .text = comments_in(old.span()) + to_line(wanted, spacing_)});
  }

  /// Adds members after the last member of `old`. If that one is on a line of its own, so is each new one.
  void append(const Value& old, const Object& added) {
    const Object& members = members_of(old);
    const size_t before = members.size() > 1 ? members[members.size() - 2].value.span().end : old.span().begin + 1;
    const size_t last_key = skip_separators(text_, before);
    const bool has_own_line = text_.substr(before, last_key - before).find('\n') != std::string_view::npos;
    std::string gap = spacing_ == Spacing::kWide ? " " : "";
    if (has_own_line) gap = new_line_like(last_key);

    const uint32_t end = members.back().value.span().end;
    std::vector<std::string> texts;
    for (const auto& [key, value] : added) {
      const std::string object = to_line(Object{{key, value}}, spacing_);
      texts.push_back(gap + object.substr(1, object.size() - 2));
    }
    // A comment at the end of the line stays with the member before it.
    const size_t next = text_.find_first_not_of(kBlanks, end);
    const std::string_view comment = has_own_line ? leading_comment(text_.substr(next)) : "";
    const Span kept{.begin = end, .end = comment.empty() ? end : static_cast<uint32_t>(next + comment.size())};
    edits_.push_back({.span = kept, .text = fmt::format(",{}{}", slice(kept), join(texts, ","))});
  }

  /// Collects the comments inside `span`, laid out so that a value can follow them.
  std::string comments_in(Span span) const {
    std::string comments;
    for (size_t at = span.begin; at < span.end; ++at) {
      const std::string_view comment = leading_comment(text_.substr(at));
      if (!comment.empty()) {
        comments.append(comment).append(comment.starts_with("//") ? new_line_like(at) : " ");
        at += comment.size() - 1;
      } else if (text_[at] == '"') {
        at = string_end(text_, at);
      }
    }
    return comments;
  }

  /// Returns a line feed followed by the indent of the line that holds position `at`.
  std::string new_line_like(size_t at) const {
    const std::string_view line = text_.substr(text_.rfind('\n', at) + 1);
    return fmt::format("\n{}", line.substr(0, line.find_first_not_of(kBlanks)));
  }

  std::string_view slice(Span span) const { return text_.substr(span.begin, span.end - span.begin); }

  std::string_view text_;
  Spacing spacing_;
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<Edit> edits_to_set(std::string_view text, const Value& object, std::string_view key, const Value& wanted) {
  Editor editor(text, object);
  editor.merge(object, {{std::string(key), wanted}});
  return std::move(editor).edits();
}

}  // namespace tilecalc::json
