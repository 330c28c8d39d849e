#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc {

/// An operator whose code is built only if something names it.
struct UnbuiltOperator {
  std::string name;
  std::string summary;

  /// The family is only a hint of what is needed first: the operator serves every family.
  std::function<std::shared_ptr<const Operator>(std::optional<Soc>)> build;
};

/// The operators that a command knows. It is a value: a copy can gain operators while the original stays as it is.
class Catalogue {
 public:
  /// The new operator takes the place of one with the same name, or else comes last.
  void add(std::shared_ptr<const Operator> op);
  void add(UnbuiltOperator op);

  /// Adds each operator of another catalogue in the same way.
  void add_all(const Catalogue& others);

  /// Ends the life of an operator. No case may refer to it any more.
  void remove(const Operator& op);

  /// Loads again each operator whose code has changed on disk. No case may refer to an operator during this call.
  void reload_changed();

  /// Matches in any letter case, with or without underscores. It returns null if there is no such operator.
  /// An unbuilt operator is built now, which may throw, so only one thread may call this at a time.
  const Operator* find(std::string_view name, std::optional<Soc> likely_soc = std::nullopt) const;

  /// Returns whether an operator has exactly this name, and builds nothing.
  bool has(std::string_view name) const;

  /// Says which family every case will be for.
  void expect_soc(std::optional<Soc> soc) { expected_soc_ = soc; }

  const std::vector<UnbuiltOperator>& unbuilt() const { return unbuilt_; }

  /// Returns false while some code is not built, so that some keys of results are not known.
  bool knows_all_keys() const;

  /// The message for a name that `find` does not know. It gives the nearest known one, and says how to add one.
  std::string unknown(std::string_view name) const;

  /// The names include those of unbuilt operators, and the range does not.
  Names names() const;
  auto begin() const { return operators_.begin(); }
  auto end() const { return operators_.end(); }

  /// The kinds of crash and timeout that any operator's code has had since the last call.
  std::vector<Hazard> take_failures() const;

 private:
  const Operator* build(size_t unbuilt, std::optional<Soc> likely_soc) const;

  // Building an operator changes how it is held, and not what the catalogue stands for.
  mutable std::vector<const Operator*> operators_;
  mutable std::vector<std::shared_ptr<const Operator>> owned_;  // with replaced ones, to which a case may still refer
  mutable std::vector<UnbuiltOperator> unbuilt_;
  mutable std::map<std::string, std::string> failed_builds_;  // so that each of many cases does not try again
  std::optional<Soc> expected_soc_;
};

}  // namespace tilecalc
