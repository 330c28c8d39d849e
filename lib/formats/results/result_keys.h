#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/model/catalogue.h"

namespace tilecalc {

/// Knows every key that a result can have, so that a misspelt key is reported instead of read as an absent one.
class ResultKeys {
 public:
  /// In an operator's `result_keys`, this key stands for any name that the case chooses.
  static constexpr std::string_view kAnyKey = "*";

  /// `axes` are the names that a sweep varies, which become keys under `point`.
  explicit ResultKeys(const Catalogue& operators, const Names& axes = {});

  /// Until all code is built, any key is accepted where an operator has its own. This throws if one of those that were
  /// typed is in none of the code that has been built since.
  static void require_of_built(const Catalogue& operators, std::span<const std::string> typed);

  /// Returns whether a result can have `key` at its top level.
  bool has(std::string_view key) const { return specimen_.find(key) != nullptr; }

  /// Lists the paths that differ from `dotted` only in its last key, for completion. An object's path ends in a dot.
  std::vector<std::string> paths_beside(std::string_view dotted) const;

  /// These throw if a key is unknown, and the error suggests the nearest known key. Any key is accepted inside
  /// the objects at the `unchecked` paths.
  void require_path(std::string_view dotted) const;
  void require_keys_of(const json::Node& expect, std::span<const std::string_view> unchecked = {}) const;

 private:
  json::Value specimen_;  // the union of all possible results
  bool knows_all_;
};

// These build specimens for `Operator::result_keys`: dummy results with only the keys of one struct, list or output.
json::Value tiling_data_specimen(const StructLayout& layout);
json::Value key_specimen(const Names& template_parameters);
json::Value output_specimen(std::string_view name, bool is_list);
json::Value run_output_specimen(std::string_view name, bool is_list = false);

}  // namespace tilecalc
