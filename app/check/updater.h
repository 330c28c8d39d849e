#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/common/console.h"
#include "lib/formats/cases/file_update.h"

namespace tilecalc::app {

/// Writes the new expectations of `--update`, a file at a time.
class Updater {
 public:
  explicit Updater(Console& console) : console_(console) {}

  void set_expectation(const CaseText& text, const json::Value& expect);

  /// The current file is then left as it is.
  void found_unreadable() { is_readable_ = false; }
  void end_file();

  /// Cases that differ, and whose file was not written.
  int64_t left() const { return left_; }
  std::string summary() const;

 private:
  Console& console_;
  std::optional<FileUpdate> file_;
  bool is_readable_ = true;
  int64_t pending_ = 0;
  int64_t cases_ = 0;
  int64_t files_ = 0;
  int64_t left_ = 0;
};

}  // namespace tilecalc::app
