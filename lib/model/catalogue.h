#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc {

/// The operators that a command knows. It is a value: a copy can gain operators while the original stays as it is.
class Catalogue {
 public:
  /// The new operator takes the place of one with the same name, or else comes last.
  void add(std::shared_ptr<const Operator> op);

  /// Ends the life of an operator. No case may refer to it any more.
  void remove(const Operator& op);

  /// Loads again each operator whose code has changed on disk. No case may refer to an operator during this call.
  void reload_changed();

  /// Matches in any letter case, with or without underscores. It returns null if there is no such operator.
  const Operator* find(std::string_view name) const;

  /// The message for a name that `find` does not know. It gives the nearest known one, and says how to add one.
  std::string unknown(std::string_view name) const;

  Names names() const;
  auto begin() const { return operators_.begin(); }
  auto end() const { return operators_.end(); }

  /// The kinds of crash and timeout that any operator's code has had since the last call.
  std::vector<Hazard> take_failures() const;

 private:
  std::vector<const Operator*> operators_;
  std::vector<std::shared_ptr<const Operator>> owned_;  // with the replaced ones, to which a case may still refer
};

}  // namespace tilecalc
