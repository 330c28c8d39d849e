#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/common/console.h"
#include "lib/analysis/assertions.h"
#include "lib/model/case.h"
#include "lib/model/result.h"

namespace tilecalc::app {

/// Prints the results of a batch as JSON Lines, in order. Formatting a result costs as much as reading and tiling its
/// case, so a second thread formats one group of rows while the caller gathers the next.
class JsonRows {
 public:
  struct Row {
    Case request;
    Result result;  // may refer to `request`
    std::optional<json::Value> profile;
    std::vector<FailedAssertion> failures;
  };

  using TestAssertions = std::function<std::vector<FailedAssertion>(const ResultView&)>;

  JsonRows(Console& console, int threads)
      : console_(console), policy_(threads > 1 ? std::launch::async : std::launch::deferred) {}

  /// Tiles the case that was read from `object`. The row is valid until the next call.
  const Row& add(Case request, const json::Value& object, const TestAssertions& test);

  void print_all();

 private:
  using Rows = std::vector<std::unique_ptr<Row>>;

  static std::string lines_of(const Rows& rows);
  void print_written();

  Console& console_;
  std::launch policy_;
  Rows gathered_;
  size_t gathered_bytes_ = 0;
  Rows being_written_;
  std::future<std::string> written_;  // declared last, so that its thread ends before the rows are destroyed
};

}  // namespace tilecalc::app
