#include "lib/base/files/line_reader.h"

#include <algorithm>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/text.h"

namespace tilecalc {

LineReader::LineReader(InputFile file, std::function<void()> before_waiting)
    : file_(std::move(file)), before_waiting_(std::move(before_waiting)), chunk_(64 * kKiB, '\0') {}

bool LineReader::refill() {
  if (at_end_) return false;
  if (before_waiting_ && !file_.size()) before_waiting_();
  unread_ = {chunk_.data(), file_.read_some(std::as_writable_bytes(std::span(chunk_)))};
  if (line_number_ == 0 && line_.empty()) {
    if (unread_.starts_with("\xFF\xFE") || unread_.starts_with("\xFE\xFF")) {
      fail("{}: the file is in UTF-16; save it as UTF-8", name());
    }
    if (unread_.substr(0, kKiB).find('\0') != std::string_view::npos) {
      fail("{}: the file holds NUL bytes, so it is binary or in UTF-16, and not UTF-8 text", name());
    }
  }
  at_end_ = unread_.empty();
  return !at_end_;
}

std::optional<std::string_view> LineReader::next() {
  line_.clear();
  bool ended = false;
  while (!ended && (!unread_.empty() || refill())) {
    if (std::exchange(after_carriage_return_, false) && drop_prefix(unread_, "\n")) continue;
    const auto* end = std::ranges::find_if(unread_, [](char letter) { return letter == '\n' || letter == '\r'; });
    const auto length = static_cast<size_t>(end - unread_.begin());
    if (line_.size() + length > kMaxTextSize) {
      fail("{}:{}: the line is longer than the limit of {}", name(), line_number_ + 1, size_text(kMaxTextSize));
    }
    line_.append(unread_.substr(0, length));
    ended = end != unread_.end();
    after_carriage_return_ = ended && *end == '\r';
    unread_.remove_prefix(length + (ended ? 1 : 0));
  }
  if (!ended && line_.empty()) return std::nullopt;
  ++line_number_;
  std::string_view line = line_;
  drop_prefix(line, kByteOrderMark);  // on any line, since files get concatenated
  return line;
}

std::string read_document(LineReader& lines) {
  std::string text;
  while (const auto line = lines.next()) {
    if (lines.line_number() > 1) text += '\n';
    text += *line;
    if (text.size() > kMaxTextSize) {
      fail("{}: the document is larger than the limit of {}", lines.name(), size_text(kMaxTextSize));
    }
  }
  return text;
}

}  // namespace tilecalc
