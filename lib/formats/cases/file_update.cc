#include "lib/formats/cases/file_update.h"

#include "lib/base/files/line_reader.h"
#include "lib/base/files/output_file.h"

namespace tilecalc {
namespace {

/// Maps offsets in excerpts back to bytes of the file, undoing `LineReader`'s changes. It only moves forward.
class Locator {
 public:
  explicit Locator(std::string_view bytes) : bytes_(bytes), rest_(bytes) { drop_prefix(rest_, kByteOrderMark); }

  size_t find(int64_t first_line, size_t offset) {
    if (first_line != first_line_) {
      while (line_ < first_line && !rest_.empty()) step();
      first_line_ = first_line;
      offset_ = 0;
    }
    while (offset_ < offset && !rest_.empty()) step();
    return bytes_.size() - rest_.size();
  }

  std::string_view last_line_ending() const { return line_ending_; }

 private:
  void step() {
    const std::string_view letter = rest_.substr(0, rest_.starts_with("\r\n") ? 2 : 1);
    rest_.remove_prefix(letter.size());
    ++offset_;
    if (letter.front() != '\r' && letter.front() != '\n') return;
    line_ending_ = letter;
    ++line_;
    drop_prefix(rest_, kByteOrderMark);
  }

  std::string_view bytes_;
  std::string_view rest_;
  std::string_view line_ending_ = "\n";
  int64_t line_ = 1;
  int64_t first_line_ = 0;
  size_t offset_ = 0;
};

}  // namespace

void FileUpdate::set(const CaseText& text, std::string_view key, const json::Value& value) {
  for (json::Edit& edit : json::edits_to_set(text.source.text, text.object.value(), key, value)) {
    changes_.push_back({.first_line = text.source.first_line, .edit = std::move(edit)});
  }
}

void FileUpdate::write() const {
  if (changes_.empty()) return;
  const std::string old = read_bytes(path_);
  if (InputFile::open_regular(path_).version() != version_) {
    fail("{}: the file changed while it was being checked", printable(path_));
  }
  if (starts_as_utf16(old)) fail("{}: a file in UTF-16 cannot be updated; save it as UTF-8", printable(path_));
  Locator locator(old);
  std::string updated;
  size_t copied = 0;
  for (const auto& [first_line, edit] : changes_) {
    updated.append(old, copied, locator.find(first_line, edit.span.begin) - copied);
    copied = locator.find(first_line, edit.span.end);
    updated += join(split(edit.text, "\n"), locator.last_line_ending());
  }
  updated.append(old, copied);
  rewrite_text(path_, updated);
}

}  // namespace tilecalc
