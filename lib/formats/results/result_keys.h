#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/model/catalogue.h"

namespace tilecalc {

/// Every key that some result could have. A misspelt key would otherwise read as an absent one, and go unnoticed.
class ResultKeys {
 public:
  /// Among an operator's `result_keys`, it stands for a name that the case chooses.
  static constexpr std::string_view kAnyKey = "*";

  /// `axes` are those of a sweep.
  explicit ResultKeys(const Catalogue& operators, const Names& axes = {});

  /// At the top level.
  bool has(std::string_view key) const { return specimen_.find(key) != nullptr; }

  /// The paths that could stand in place of the last key of `dotted`. That of an object ends in a dot.
  std::vector<std::string> paths_beside(std::string_view dotted) const;

  /// Each throws an error that gives the nearest known key.
  void require_path(std::string_view dotted) const;
  void require_keys_of(const json::Node& expect) const;

 private:
  json::Value specimen_;  // all results laid over each other
};

// For `Operator::result_keys`. Each is a result that has only the keys of one struct, list or output.
json::Value tiling_data_specimen(const Layout& layout);
json::Value key_specimen(const Names& template_parameters);
json::Value output_specimen(std::string_view name, bool is_list);
json::Value run_output_specimen(std::string_view name);

}  // namespace tilecalc
