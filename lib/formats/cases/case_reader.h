#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lib/formats/platforms/profile.h"
#include "lib/model/catalogue.h"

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
  bool wants_log = false;
};

/// A case in words may leave out what follows from the rest. One in JSON may not.
enum class CaseForm : uint8_t { kJson, kShorthand };

/// Turns a case's JSON into a `Case`, or throws an error that names the key.
class CaseReader {
 public:
  explicit CaseReader(const Catalogue& operators, CaseOverrides overrides = {})
      : operators_(operators), overrides_(std::move(overrides)) {}

  /// `origin` is the file that holds the case, and its paths are relative to it.
  Case read(const json::Node& object, const std::string& origin = {}, CaseForm form = CaseForm::kJson);

  // The steps of `read`, for a sweep.

  /// The case's operator, fitted to the case.
  const Operator& operator_of(const json::Node& object) const;

  /// Its inputs may still lack what the three functions below add.
  Case read_unfinished(const json::Node& object, const Operator& op, const std::string& origin);

  /// None if neither the case nor the overrides name a platform.
  std::optional<Profile> profile_of(const json::Node& object, const std::string& origin);

  const CaseOverrides& overrides() const { return overrides_; }

 private:
  const Catalogue& operators_;
  CaseOverrides overrides_;
  std::map<std::pair<std::string, std::string>, Profile> profiles_;  // by origin and name: a batch repeats them
};

// The steps, in order, that give each input of a case its shape and dtype.

/// Opens a `.npy` file only if the case leaves one of the two out.
void take_types_from_files(Case& request);

/// For a case in words: what follows from the other tensors, and a flat shape for a raw file.
void fill_in_shorthand(Case& request);

void require_types(const Case& request);

}  // namespace tilecalc
