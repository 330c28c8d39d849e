#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/base/json/node.h"
#include "lib/formats/platforms/profile.h"
#include "lib/model/operator.h"

namespace tilecalc {

struct TensorFile {
  std::string name;
  std::string path;
};

/// What the command line lays over every case.
struct CaseOverrides {
  std::optional<Profile> platform;
  FigureSettings figures;
  std::vector<TensorFile> inputs;
  std::vector<TensorFile> goldens;
  bool explains = false;
};

/// A case in words may leave out what follows from the rest. One in JSON may not.
enum class CaseForm : uint8_t { kJson, kShorthand };

/// In any letter case, with or without underscores; null if there is none.
const Operator* find_operator(Operators operators, std::string_view name);
Names operator_names(Operators operators);
std::string unknown_operator(Operators operators, std::string_view name);

/// Turns a case's JSON into a `Case`, or throws an error that names the key.
class CaseReader {
 public:
  explicit CaseReader(Operators operators, CaseOverrides overrides = {})
      : operators_(operators), overrides_(std::move(overrides)) {}

  /// `origin` is the file that holds the case, and its paths are relative to it.
  Case read(const json::Node& object, const std::string& origin = {}, CaseForm form = CaseForm::kJson);

  // The steps of `read`, for a sweep.

  /// That of a plugin is fitted to this case.
  const Operator& operator_of(const json::Node& object) const;

  /// Its inputs may still lack what `input_types.h` adds.
  Case read_unfinished(const json::Node& object, const Operator& op, const std::string& origin);

  /// None if neither the case nor the overrides name a platform.
  std::optional<Profile> profile_of(const json::Node& object, const std::string& origin);

  const CaseOverrides& overrides() const { return overrides_; }

 private:
  Operators operators_;
  CaseOverrides overrides_;
  std::map<std::pair<std::string, std::string>, Profile> profiles_;  // by origin and name: a batch repeats them
};

}  // namespace tilecalc
