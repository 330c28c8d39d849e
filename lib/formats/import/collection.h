#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lib/formats/cases/case_source.h"
#include "lib/formats/import/conversion.h"

namespace tilecalc {

/// The distinct cases of the files read so far, and a count of the records that gave none.
class Collection {
 public:
  /// Records of one kernel that gave no case, for one cause.
  struct Skipped {
    std::string kernel;
    std::string cause;
    bool is_unreadable;
    Place first;
    int64_t count = 0;
  };

  /// `profile` is null if no platform is named.
  Collection(const Catalogue& operators, const Profile* profile) : operators_(operators), profile_(profile) {}

  /// Counts a record of `kernel`, and calls `read`, which adds it. An error from `read` is the cause why it is skipped.
  void take_record(const Place& place, std::string_view kernel, const std::function<void()>& read);

  // For `read`.

  /// Before the rest of the record is read, which for a kernel that tilecalc lacks may be anything.
  void require_known(std::string_view kernel) const;

  void add(RecordedCall call);

  /// A case and its result, which TTK keeps in two files, are joined by their name.
  void add_test(RecordedCall call);
  void add_test_result(const Place& place, const std::string& name, const RecordedTiling& tiling);

  /// Launches of the same case and block dim become one. `read_call` is called only for a `text` that is new.
  void add_launch(const std::string& text, std::optional<double> microseconds,
                  const std::function<RecordedCall()>& read_call);

  /// After the last file: gives each case as a line of JSON, in the order of their first records.
  void finish(const std::function<void(const std::string&)>& take_line);

  int64_t records() const { return records_; }
  int64_t cases() const { return std::ssize(entries_); }
  const std::vector<Skipped>& skipped() const { return skipped_; }

 private:
  struct Entry {
    std::string name;
    std::string text;  // the rest of the case, which is far smaller so than as a tree
    bool is_same_operator;
    RecordedTiling tiling;
    int64_t launches = 0;
    std::optional<double> microseconds{};
  };

  struct TestResult {
    std::string name;
    Place place;
    RecordedTiling tiling;
  };

  Entry entry_of(RecordedCall call) const;
  std::string line_of(const Entry& entry) const;
  void skip(const Place& place, std::string_view kernel, std::string_view cause, bool is_unreadable);

  const Catalogue& operators_;
  const Profile* profile_;
  int64_t records_ = 0;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, size_t> by_launch_text_;
  std::unordered_map<std::string, size_t> by_launched_case_;
  std::unordered_map<std::string, size_t> by_test_name_;
  std::set<std::string> shared_names_;
  std::vector<TestResult> test_results_;
  std::vector<Skipped> skipped_;
  std::map<std::pair<std::string, std::string>, size_t> by_cause_;
};

}  // namespace tilecalc
