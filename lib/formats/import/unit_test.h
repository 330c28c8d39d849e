#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/formats/import/collection.h"

namespace tilecalc {

/// What a unit test has told, when it was run against the stand-ins of `lib/plugin/sdk/unit_test`.
struct UnitTestRun {
  std::string report;  // a JSON object on each line
  Soc usual_soc;       // the family for which the test's repository builds it

  /// Gives the operator whose definition has the names of the tensors, or null.
  std::function<const Operator*(const std::string& name, Soc soc)> find_operator;
};

/// Says how a test's process has failed, or nothing if it has not.
std::string unit_test_fault(int wait_status);

/// Tells a C++ source with GoogleTest's tests by its name and its text.
bool is_unit_test(const std::string& path);

/// Lists the unit tests of tilings below a folder, in order.
std::vector<std::string> unit_tests_in(const std::string& folder);

/// Adds a case for each distinct call of a tiling function. Returns remarks on the file as a whole.
std::vector<std::string> read_unit_test(const UnitTestRun& run, const std::string& path, Collection& collection);

}  // namespace tilecalc
