#include "app/check/updater.h"

#include <utility>

#include "lib/base/error.h"

namespace tilecalc::app {

void Updater::set_expectation(const CaseText& text, const json::Value& expect) {
  (file_ ? *file_ : file_.emplace(text)).set(text, "expect", expect);
  ++pending_;
}

void Updater::end_file() {
  const std::optional<FileUpdate> file = std::exchange(file_, std::nullopt);
  const int64_t count = std::exchange(pending_, 0);
  const bool is_readable = std::exchange(is_readable_, true);
  if (!file) return;
  try {
    if (!is_readable) fail("{}: a part of the file is unreadable", printable(file->path()));
    file->write();
    cases_ += count;
    ++files_;
  } catch (const Error& error) {
    console_.complain(fmt::format("{}, so it is not updated", error.what()));
    left_ += count;
  }
}

std::string Updater::summary() const {
  const std::string left = left_ > 0 ? fmt::format("; {} could not be written", left_) : "";
  if (cases_ == 0) return fmt::format("no case updated{}\n", left);
  return fmt::format("{} updated in {}{}\n", count_of(cases_, "case"), count_of(files_, "file"), left);
}

}  // namespace tilecalc::app
