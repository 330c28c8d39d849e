#ifndef TILECALC_UNIT_TEST_INQUIRY_H_
#define TILECALC_UNIT_TEST_INQUIRY_H_

#include "expectation.h"

namespace tilecalc_test {

/// Finds out what the test expects of the call that it is making, without the operator.
///
/// Probes give the test made-up answers. The status that it expects is the one under which an assertion holds that
/// fails under the other. If one side of an equality follows a made-up value from probe to probe, and the other stays,
/// then the other is the expected value. What is found goes into the next probes, because a test may choose what to
/// compare by what it has compared before. An assertion counts only if it holds in the end.
///
/// This returns in each probe too, with `answer` set to what the probe must give. It must not be called in a probe.
Expectation Inquire(size_t capacity, bool only_status, std::optional<Answer>& answer);

/// Gives the answer to a call that is not being inquired into: a later one in a probe, or one that is done.
Answer FillerAnswer(const Expectation& expectation, size_t capacity);

}  // namespace tilecalc_test

#endif
