#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "lib/formats/import/collection.h"

namespace tilecalc {

/// A distinct case of a report, with what a profiler has recorded of it. It has not been read yet.
struct WorkItem {
  std::string name{};
  std::string kernel{};
  std::string text{};  // the case as JSON; empty if the record gave none
  std::string origin{};
  CaseForm form = CaseForm::kJson;
  Place place{};
  bool is_of_kernel = true;       // false if the case is of an operator that has only the kernel's arithmetic
  bool lacks_attributes = false;  // as a profile and a log do

  // These two are for a record that gave no case.
  std::string refusal{};
  std::string shapes{};

  int64_t launches = 0;
  std::optional<double> microseconds{};
  std::optional<int64_t> block_dim{};

  std::optional<double> total_us() const {
    return microseconds ? std::optional(rounded_total(*microseconds)) : std::nullopt;
  }
};

/// Gathers the distinct cases of case files and of imported ones. Its memory grows only with their number.
class Workload {
 public:
  /// Cases that differ only in their name, note, expectation and time are one.
  void add_case(const CaseText& text);

  /// Adds the cases of a collection in the mode `kReport`, and the records that gave none.
  void add_imported(Collection& collection);

  /// Returns the items by falling time. Those without a time come last, in the order of the input.
  std::vector<WorkItem> by_time() &&;

 private:
  std::vector<WorkItem> items_;
  std::unordered_map<std::string, size_t> by_case_;
};

/// Reads a file, or "-". Its first lines tell whether it holds cases for `sink`, or records for `collection`.
void read_cases_or_import(const std::string& path, const Catalogue& operators, CaseSink& sink, Collection& collection);

}  // namespace tilecalc
