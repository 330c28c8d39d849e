#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc::app {

/// The prompt's case. It is kept as words, so that what follows from one of them follows it when it changes.
class CurrentCase {
 public:
  explicit CurrentCase(const Operator& op) : op_(&op) {}

  const Operator& op() const { return *op_; }

  /// NAME=VALUE for a tensor, an attribute, `platform`, `name` or a platform figure; NAME= to drop one; or
  /// NAME[AXIS]=EXTENT. A tensor keeps the dims, the type and the format that its new word leaves out.
  void change(std::string_view word);

  /// The words of one line. A plugin's list is replaced by all the words of its name.
  void change_all(std::span<const std::string> words);

  /// As a command takes them, with `--set` for the figures.
  std::vector<std::string> arguments() const;

  /// The platform and its figures, as they were typed.
  std::vector<std::string> platform_arguments() const;

  /// Throws an error that names the word that is amiss.
  Case read() const;

 private:
  std::vector<std::string> words(bool figures) const;
  bool names_figure(std::string_view name) const;
  std::string* find(std::string_view name);
  void yield_core_counts_to(std::string_view name);
  void change_extent(std::string_view name, std::string_view axis, std::string_view extent);

  const Operator* op_;
  std::vector<std::pair<std::string, std::string>> settings_;  // names and values
};

bool is_tensor_of(const Operator& op, std::string_view name);

/// All that can stand before the equals sign.
Names changeable_names(const Operator& op);

}  // namespace tilecalc::app
