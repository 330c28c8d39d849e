#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "lib/formats/cases/file_update.h"

namespace tilecalc {

/// Writes the new expectations of `check --update`, a file at a time.
class Updater {
 public:
  struct Counts {
    int64_t cases = 0;
    int64_t files = 0;
    int64_t unwritten = 0;  // cases that differ, and whose file was left as it is
  };

  void set_expectation(const CaseText& text, const json::Value& expect) {
    (file_ ? *file_ : file_.emplace(text)).set(text, "expect", expect);
    ++pending_;
  }

  /// Notes that some case of the current file is unreadable. `end_file` then refuses to rewrite that file.
  void found_unreadable() { is_readable_ = false; }

  /// Writes the current file if any of its cases changed. It throws an error if the file cannot be updated.
  void end_file() {
    const std::optional<FileUpdate> file = std::exchange(file_, std::nullopt);
    const int64_t cases = std::exchange(pending_, 0);
    const bool is_readable = std::exchange(is_readable_, true);
    if (!file) return;
    try {
      if (!is_readable) fail("{}: a part of the file is unreadable", printable(file->path()));
      file->write();
    } catch (const Error& error) {
      counts_.unwritten += cases;
      fail("{}, so it is not updated", error.what());
    }
    counts_.cases += cases;
    ++counts_.files;
  }

  const Counts& counts() const { return counts_; }

 private:
  std::optional<FileUpdate> file_;
  bool is_readable_ = true;
  int64_t pending_ = 0;
  Counts counts_;
};

}  // namespace tilecalc
