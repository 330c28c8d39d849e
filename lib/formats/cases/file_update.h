#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/base/json/edit.h"
#include "lib/formats/cases/case_source.h"

namespace tilecalc {

/// Gathers changes to the cases of one file while it is read, and then makes them all at once.
class FileUpdate {
 public:
  /// Prepares to update the file that holds `text`.
  explicit FileUpdate(const CaseText& text) : path_(text.origin), version_(text.source.version) {}

  const std::string& path() const { return path_; }

  /// Records that the case's `key` is to become `value`. Calls must come in the order of the cases in the file.
  void set(const CaseText& text, std::string_view key, const json::Value& value);

  /// Replaces the file atomically if anything changed, and keeps its line endings and byte-order mark.
  void write() const;

 private:
  struct Change {
    int64_t first_line;  // of the excerpt that the edit's span refers to
    json::Edit edit;
  };

  std::string path_;
  int64_t version_;
  std::vector<Change> changes_;
};

}  // namespace tilecalc
