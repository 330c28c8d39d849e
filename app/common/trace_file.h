#pragma once

#include <string>
#include <string_view>

#include "lib/base/json/value.h"
#include "lib/model/estimate.h"

namespace tilecalc::app {

/// The pipes of each core over time, as Trace Event JSON. A core is a process there, and a pipe is a thread.
class TraceFile {
 public:
  /// Throws an error if the file cannot be written, so that no work is lost to a misspelt folder.
  explicit TraceFile(std::string path);

  /// Each estimate starts where the one before has ended.
  void add(std::string_view title, const Estimate& estimate);

  /// Returns false, and leaves an old file as it is, if there has been no estimate.
  bool write() const;
  std::string why_empty() const;

 private:
  void add_event(const json::Value& event);
  void add_track(const Track& track, const Timeline& timeline, double start);

  std::string path_;
  std::string events_;
  int64_t processes_ = 0;
  double end_ = 0;
};

}  // namespace tilecalc::app
