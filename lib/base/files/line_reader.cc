#include "lib/base/files/line_reader.h"

#include <algorithm>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/text.h"

namespace tilecalc {

LineReader::LineReader(InputFile file, std::function<void()> before_waiting)
    : file_(std::move(file)), before_waiting_(std::move(before_waiting)), chunk_(64 * kKiB, '\0') {}

std::string LineReader::head() {
  const std::string_view bytes = file_.head();
  return starts_as_utf16(bytes) ? Utf16Decoder().convert(bytes).value_or("") : std::string(bytes);
}

void LineReader::read_chunk() {
  if (before_waiting_ && is_stream()) before_waiting_();
  unread_ = {chunk_.data(), file_.read_some(std::as_writable_bytes(std::span(chunk_)))};
  at_end_ = unread_.empty();
  if (std::exchange(at_start_, false) && starts_as_utf16(unread_)) utf16_.emplace();
  if (!utf16_) return;
  auto text = utf16_->convert(unread_);
  if (!text || (at_end_ && utf16_->is_inside_character())) {
    fail("{}: the file starts as UTF-16, and cannot be converted; save it as UTF-8", name());
  }
  converted_ = *std::move(text);
  unread_ = converted_;
}

bool LineReader::refill() {
  while (unread_.empty() && !at_end_) read_chunk();
  if (!allows_nul_ && line_number_ == 0 && line_.empty() &&
      unread_.substr(0, kKiB).find('\0') != std::string_view::npos) {
    fail("{}: the file holds NUL bytes, so it is binary, or in UTF-32 or unmarked UTF-16; save text as UTF-8", name());
  }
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
  if (line_.starts_with(kByteOrderMark)) line_.erase(0, kByteOrderMark.size());  // on any line, as files get joined
  return line_;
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
