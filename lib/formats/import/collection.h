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

/// Removes the floating-point noise from a sum of times.
double rounded_total(double microseconds);

/// Gathers the distinct cases of the imported files, and counts the records that gave no case.
class Collection {
 public:
  /// What a profile says of a launch, whether or not that gives a case.
  struct Launch {
    std::string text{};  // equal for equal launches
    std::string name{};
    std::string shapes{};
    std::optional<int64_t> block_dim{};
    std::optional<double> microseconds{};
  };

  /// The records of one kernel that were skipped for the same cause.
  struct Skipped {
    std::string kernel;
    std::string cause;
    bool is_unreadable;
    Place first;
    int64_t count = 0;
    std::optional<Launch> launch{};  // for a report, with the time of them all
  };

  /// A distinct case.
  struct Entry {
    std::string name;
    std::string text;  // the rest of the case as JSON text, which takes far less memory than a tree
    std::string kernel{};
    bool is_same_operator = true;
    bool records_attributes = true;
    RecordedTiling tiling{};
    int64_t launches = 0;
    std::optional<double> microseconds{};
  };

  /// With `kMultiCore`, each matrix product gets that attribute. `kReport` does that too. It also prefers a plugin that
  /// has a kernel's name to a related built-in operator, and keeps the skipped launches apart.
  enum class Mode : uint8_t { kPlain, kMultiCore, kReport };

  /// `profile` is null if no platform is named.
  Collection(const Catalogue& operators, const Profile* profile, Mode mode = Mode::kPlain)
      : operators_(operators), profile_(profile), mode_(mode) {}

  /// Counts a record of `kernel` and calls `read` to add it. If `read` throws, the record is skipped with that cause,
  /// and a report then calls `describe` if that is given.
  void take_record(const Place& place, std::string_view kernel, const std::function<void()>& read,
                   const std::function<Launch()>& describe = {});

  /// Throws if tilecalc has no operator for `kernel`. Call it first, since such a record may hold anything.
  void require_known(std::string_view kernel) const;

  /// Tells that the file being read is not in UTF-8. A record that would bring other text than ASCII into a case is
  /// then unreadable, and the others are not affected.
  void set_foreign_encoding(bool is_foreign) { has_foreign_encoding_ = is_foreign; }

  void add(RecordedCall call);

  /// Adds a case that is complete but for its name.
  void add_case(const std::string& name, const json::Value& object);

  /// TTK keeps a test and its result in two files. These add one of each, and the two are joined by their name.
  void add_test(RecordedCall call);
  void add_test_result(const Place& place, const std::string& name, const RecordedTiling& tiling);

  /// Merges launches with the same case and block dim. `read_call` is called only if `text` has not been seen yet.
  void add_launch(const std::string& text, std::optional<double> microseconds,
                  const std::function<RecordedCall()>& read_call);

  /// Is called after the last file. It passes on each case, also as a line of JSON, in the order of first appearance.
  void finish(const std::function<void(const std::string& line, const Entry&)>& take);

  int64_t records() const { return records_; }
  int64_t cases() const { return std::ssize(entries_); }
  const std::vector<Skipped>& skipped() const { return skipped_; }

 private:
  struct TestResult {
    std::string name;
    Place place;
    RecordedTiling tiling;
  };

  void require_trusted(std::string_view text) const;
  Entry entry_of(RecordedCall call) const;
  std::string line_of(const Entry& entry) const;
  KernelMatch match(std::string_view kernel) const;
  void skip(const Place& place, std::string_view kernel, std::string_view cause, bool is_unreadable,
            const std::function<Launch()>& describe = {});

  const Catalogue& operators_;
  const Profile* profile_;
  Mode mode_;
  bool has_foreign_encoding_ = false;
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
