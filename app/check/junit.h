#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/formats/cases/case_source.h"

namespace tilecalc::app {

/// A JUnit XML report, with a suite for each file.
class JunitReport {
 public:
  enum class Outcome : uint8_t { kPassed, kFailed, kSkipped, kUnreadable };

  struct Test {
    Place place;
    std::string name;
    Outcome outcome;
    std::string details{};  // the first line is the message
  };

  /// Throws an error if `path` cannot be written, or is a file that is not XML, so that no work is lost later.
  explicit JunitReport(std::string path);

  void add(Test test) { tests_.push_back(std::move(test)); }
  void write() const;

 private:
  std::string path_;
  std::vector<Test> tests_;
};

}  // namespace tilecalc::app
