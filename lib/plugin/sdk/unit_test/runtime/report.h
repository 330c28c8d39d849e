#ifndef TILECALC_UNIT_TEST_REPORT_H_
#define TILECALC_UNIT_TEST_REPORT_H_

// The program is started as: PROGRAM SECONDS DIALECT FOLDER. It writes one JSON object a line to descriptor 3, and
// `lib/formats/import/unit_test.cc` reads them.

#include <string>

namespace tilecalc_test {

/// Says whose helpers the test was written for, where helpers of the same name differ.
enum class Dialect : char { kMath, kNn, kCv, kTransformer };

struct Settings {
  unsigned seconds = 0;  // for a test to reach its next call, or its end
  Dialect dialect = Dialect::kMath;
  std::string folder;  // where the repository's own build would have put the program
};

const Settings& GetSettings();

/// Writes a line of the report.
void Report(const std::string& object);

/// Notes that some test has reached an assertion.
void MarkReached(const char* site);

}  // namespace tilecalc_test

#endif
