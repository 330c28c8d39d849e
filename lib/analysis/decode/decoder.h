#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/analysis/decode/decoding.h"
#include "lib/formats/cases/case_source.h"

namespace tilecalc {

/// The case that `decode --against` names, with its tiling.
class ExpectedCase final : private CaseSink {
 public:
  /// `argument` is a file, or a case in shorthand.
  ExpectedCase(const std::string& argument, const Catalogue& operators, const CaseOverrides& overrides);

  const Case& request() const { return request_; }

  /// Returns the case's plan, or null if it has none or if the case is of another operator.
  const Plan* plan_for(const Operator* op) const;

  std::vector<Difference> differences_of(const Decoding& decoding) const;

 private:
  void take(const CaseText& text) override { request_ = reader_.read(text.object, text.origin, text.form); }
  void bad_case(const Place& place, std::string_view cause) override { bad_file(message_prefix(place).append(cause)); }
  void bad_file(std::string_view message) override { error_ = error_.empty() ? message : error_; }

  CaseReader reader_;
  Case request_;
  Result result_;
  std::string error_;
};

struct DecodeRequest {
  std::span<const std::string> arguments;  // perhaps an operator's name, and then the data or a file
  std::optional<uint64_t> key;
  std::optional<WordForm> words;
  const ExpectedCase* against;  // may be null
};

/// Calls `report` once for bare tiling data or, if the input is a log, once for each fault that the log describes.
void decode(const DecodeRequest& request, const Catalogue& operators,
            const std::function<void(const Decoding&, const Place&)>& report);

}  // namespace tilecalc
