#pragma once

#include <functional>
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

/// Settings from the command line that override those of every case.
struct CaseOverrides {
  std::optional<Profile> platform;
  FigureSettings figures;
  std::vector<TensorFile> inputs;
  std::vector<TensorFile> goldens;
  std::optional<Caller> caller{};
  bool tiling_only = false;
  bool deterministic = false;
  bool wants_log = false;
  std::function<TilingEdits(const Operator&)> replay{};  // gives a recorded tiling, in place of the case's own edits
  json::Object edits{};                                  // for `set_edit`, after those
};

/// A case in shorthand may leave out what follows from the rest of it. A case in JSON may not.
enum class CaseForm : uint8_t { kJson, kShorthand };

/// Turns a case's JSON into a `Case`, or throws an error that names the key.
class CaseReader {
 public:
  explicit CaseReader(const Catalogue& operators, CaseOverrides overrides = {})
      : operators_(operators), overrides_(std::move(overrides)) {}

  /// `origin` is the file that holds the case. Paths in the case are relative to its folder.
  Case read(const json::Node& object, const std::string& origin = {}, CaseForm form = CaseForm::kJson);

  // A sweep calls the next three steps of `read` separately.

  /// Checks the case's top-level keys, and returns its operator, fitted to the case's tensors.
  const Operator& operator_of(const json::Node& object) const;

  /// Reads the case, but its inputs may still lack the shapes and dtypes that the functions below this class add.
  Case read_unfinished(const json::Node& object, const Operator& op, const std::string& origin);

  /// Returns the platform of the overrides, or else of the case, or nullopt if neither names one.
  std::optional<Profile> profile_of(const json::Node& object, const std::string& origin);

  const Catalogue& operators() const { return operators_; }
  const CaseOverrides& overrides() const { return overrides_; }

 private:
  const Catalogue& operators_;
  CaseOverrides overrides_;
  std::map<std::pair<std::string, std::string>, Profile> profiles_;  // by origin and name: a batch repeats them
};

// These three steps, in this order, give each input of a case its shape and dtype.

/// Takes a missing shape or dtype from the input's `.npy` file. The file is not opened if the case gives both.
void take_types_from_files(Case& request);

/// Completes a case in shorthand: it adds what follows from the other tensors, and a flat shape for a raw file.
void fill_in_shorthand(Case& request);

void require_types(const Case& request);

}  // namespace tilecalc
