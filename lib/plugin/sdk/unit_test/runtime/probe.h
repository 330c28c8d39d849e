#ifndef TILECALC_UNIT_TEST_PROBE_H_
#define TILECALC_UNIT_TEST_PROBE_H_

// A probe is a copy of the test's process, made inside the tiling function. It returns a made-up answer to the test,
// runs on, and lists the assertions that it meets. The original process waits for it, and can then try another answer.

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tilecalc/unit_test/assertions.h"

namespace tilecalc_test {

/// An assertion's site, and how often the test has been there before. It is the same in each probe.
using AssertionId = std::pair<const char*, size_t>;

struct Observation {
  AssertionId id;
  Relation relation;
  bool holds;
  std::string left;
  std::string right;
};

using Observations = std::vector<Observation>;

/// Returns twice: with nothing in the probe, and then with the probe's observations in the original process.
std::optional<Observations> StartProbe();

bool IsProbe();

/// Counts a further call of the tiling function in a probe, and ends the probe after a few.
void CountLaterCall();

/// Says that the case's `expect` covers this assertion. The others are reported when the test reaches them.
void MarkCarried(const AssertionId& id);

/// The assertions from a call until the test starts to prepare the next one are about that call.
void SetAfterCall(bool is_after);

void* SharedMemory(size_t size);

/// Does `work` in a child process, which then ends.
pid_t Fork(const std::function<void()>& work);
int WaitFor(pid_t child);

}  // namespace tilecalc_test

#endif
