#include "inquiry.h"

#include "probe.h"

namespace tilecalc_test {
namespace {

/// With this many, no byte of the made-up data is mistaken for another.
constexpr size_t kProbes = 4;
constexpr int kMostRounds = 8;

/// The seed of the fillers. It differs from probe to probe, so that a later call's value is never taken for a literal.
uint64_t& FillerSeed() {
  static uint64_t seed = 2 * kProbes;
  return seed;
}

/// Carries a probe out of the inquiry, back to the test.
struct ProbeStarted {
  Answer answer;
};

/// One value, as each probe has seen it.
using Values = std::array<uint64_t, kProbes>;

/// One assertion, as each probe has seen it.
struct Seen {
  std::array<const Observation*, kProbes> in{};

  const Observation& First() const { return *in[0]; }
  bool Varies(std::string Observation::* side) const {
    return std::any_of(in.begin(), in.end(), [&](const Observation* each) { return each->*side != First().*side; });
  }
  bool Varies() const { return Varies(&Observation::left) || Varies(&Observation::right); }
  bool Holds() const {
    return std::all_of(in.begin(), in.end(), [](const Observation* each) { return each->holds; });
  }
};

Observations Probe(const Answer& answer, size_t number) {
  if (auto observations = StartProbe()) return *std::move(observations);
  FillerSeed() = kProbes + number;
  throw ProbeStarted{answer};  // NOLINT(bugprone-std-exception-baseclass): no error
}

/// Probes that meet one expectation, and differ in everything else.
class Round {
 public:
  Round(const Expectation& expectation, size_t capacity) : expectation_(expectation) {
    std::map<AssertionId, Seen> by_id;
    for (size_t probe = 0; probe < kProbes; ++probe) {
      observations_.at(probe) = Probe(answers_.emplace_back(expectation, probe, capacity), probe);
      for (const Observation& each : observations_.at(probe)) by_id[each.id].in.at(probe) = &each;
    }
    for (const Observation& each : observations_[0]) {
      const Seen& seen = by_id[each.id];
      if (std::count(seen.in.begin(), seen.in.end(), nullptr) == 0) assertions_.push_back(seen);
    }
  }
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;
  ~Round() = default;

  /// Those that every probe has met, in the test's order.
  const std::vector<Seen>& Assertions() const { return assertions_; }

  const Expectation& Met() const { return expectation_; }
  const Observations& FirstObservations() const { return observations_[0]; }
  const Answer& FirstAnswer() const { return answers_[0]; }

  template <class Get>
  bool Follows(const Values& values, Get get) const {
    return std::equal(values.begin(), values.end(), answers_.begin(),
                      [&](uint64_t value, const Answer& answer) { return value == get(answer); });
  }

  /// Returns the offset and the width of the word of tiling data that has these values.
  std::optional<std::pair<size_t, size_t>> WordWith(const Values& values) const {
    size_t width = 1;
    while (width < 8 && values[0] >> (8 * width) != 0) width *= 2;
    const std::string& data = answers_[0].data;
    const auto* bytes = reinterpret_cast<const char*>(values.data());
    for (size_t at = data.find(bytes, 0, width); at != std::string::npos; at = data.find(bytes, at + 1, width)) {
      const auto word = [&](const Answer& answer) {
        uint64_t value = 0;
        answer.data.copy(reinterpret_cast<char*>(&value), width, at);
        return value;
      };
      if (Follows(values, word)) return std::pair(at, width);
    }
    return std::nullopt;
  }

 private:
  Expectation expectation_;
  std::vector<Answer> answers_;
  std::array<Observations, kProbes> observations_;
  std::vector<Seen> assertions_;
};

/// An equality of which one side comes from the answer, and the other from the test.
struct Equation {
  std::vector<Values> actual;  // the integers of that side, as far as every probe has them
  std::vector<uint64_t> expected;
};

std::optional<Equation> EquationOf(const Seen& seen) {
  const bool left_varies = seen.Varies(&Observation::left);
  if (seen.First().relation != Relation::kEqual || left_varies == seen.Varies(&Observation::right)) return std::nullopt;
  const std::string& expected = left_varies ? seen.First().right : seen.First().left;
  Equation equation{{}, IntegersIn(expected)};
  for (size_t probe = 0; probe < kProbes; ++probe) {
    const auto integers = IntegersIn(left_varies ? seen.in.at(probe)->left : seen.in.at(probe)->right);
    if (probe == 0 || integers.size() < equation.actual.size()) equation.actual.resize(integers.size());
    for (size_t index = 0; index < equation.actual.size(); ++index) equation.actual[index].at(probe) = integers[index];
  }
  return equation;
}

/// A test may compare two calls, and the earlier one's made-up value is then no literal of the test.
bool IsFiller(uint64_t value, const Answer& filler) {
  const bool is_word =
      value >> 28 != 0 && filler.data.find(reinterpret_cast<const char*>(&value), 0, 4) != std::string::npos;
  return is_word || value == filler.key || value == filler.block_dim || value == filler.workspaces[0] ||
         value == filler.size;
}

/// Solves for one of the values beside the tiling data.
bool SolveFigure(const Equation& equation, const Round& round, Expectation& found) {
  if (equation.actual.size() != 1) return false;
  const Values& actual = equation.actual[0];
  if (!found.workspaces && round.Follows(actual, [](const Answer& answer) { return answer.workspaces[0]; })) {
    found.workspaces = equation.expected;
    return true;
  }
  if (equation.expected.size() != 1) return false;
  const uint64_t expected = equation.expected[0];
  if (!found.key && round.Follows(actual, [](const Answer& answer) { return answer.key; })) {
    found.key = expected;
  } else if (!found.block_dim && round.Follows(actual, [](const Answer& answer) { return answer.block_dim; })) {
    found.block_dim = expected;
  } else if (!found.least_size && expected <= TILECALC_DATA_CAPACITY &&
             round.Follows(actual, [](const Answer& answer) { return answer.size; })) {
    found.least_size = found.most_size = expected;
  } else {
    return false;
  }
  return true;
}

/// Solves for words of the tiling data. If the test has printed more words than it expects, the data ends between.
bool SolveData(const Equation& equation, const Round& round, Expectation& found) {
  const size_t count = equation.expected.size();
  if (count == 0 || count > equation.actual.size()) return false;
  Expectation solved = found;
  size_t end = 0;
  for (size_t index = 0; index < count; ++index) {
    const Values& actual = equation.actual[index];
    if (std::count(actual.begin(), actual.end(), actual[0]) == kProbes) continue;  // a label, or known already
    const auto word = round.WordWith(actual);
    if (!word) return false;
    solved.SetWord(word->first, word->second, equation.expected[index]);
    end = std::max(end, word->first + word->second);
  }
  if (count < equation.actual.size()) {
    const auto next = round.WordWith(equation.actual[count]);
    if (!next || found.least_size) return false;
    solved.least_size = end;
    solved.most_size = next->first + next->second - 1;
  }
  const bool contradicts = std::any_of(found.bytes.begin(), found.bytes.end(),
                                       [&](const auto& known) { return solved.bytes[known.first] != known.second; });
  if (!contradicts) found = std::move(solved);
  return !contradicts;
}

/// Made-up words are all large, so `a % b` may be `a` in every probe, and a branch may always go one way. This makes
/// all else small, and tells whether the test still takes the same path, and compares the same words with the same
/// values.
bool StandsAlone(const Seen& seen, const Equation& equation, const Round& round) {
  Expectation own = round.Met();
  if (!SolveData(equation, round, own)) return false;
  Answer answer = round.FirstAnswer();
  for (size_t offset = 0; offset < answer.data.size(); ++offset) {
    if (own.bytes.count(offset) == 0) answer.data[offset] = offset % sizeof(int32_t) == 0 ? 1 : 0;
  }
  answer.key = own.key.value_or(0);
  answer.block_dim = own.block_dim.value_or(1);
  const auto compared = [&](const Observation& observation) {
    auto sides = std::pair(IntegersIn(observation.left), IntegersIn(observation.right));
    sides.first.resize(equation.expected.size());
    sides.second.resize(equation.expected.size());
    return sides;
  };
  const Observations again = Probe(answer, 0);
  const Observation* first = round.FirstObservations().data();
  const auto position = static_cast<size_t>(&seen.First() - first);
  const auto is_same = [](const Observation& one, const Observation& other) { return one.id == other.id; };
  return position < again.size() && std::equal(first, first + position + 1, again.begin(), is_same) &&
         compared(again[position]) == compared(seen.First());
}

class Inquiry {
 public:
  explicit Inquiry(size_t capacity) : capacity_(capacity), filler_({}, FillerSeed(), capacity) {}

  Expectation Run(bool only_status) {
    Expectation base;
    auto round = std::make_unique<Round>(base, capacity_);
    base.status = FindStatus(*round);
    if (only_status || base.status.value_or(ge::GRAPH_SUCCESS) != ge::GRAPH_SUCCESS) return base;
    Expectation found = base;
    for (int count = 0; count < kMostRounds; ++count) {
      if (!Solve(*round, SolveFigure, found) && !Solve(*round, SolveData, found)) break;
      round = std::make_unique<Round>(found, capacity_);
      if (RefuseFailing(*round)) {  // start again without them
        found = base;
        solved_.clear();
        round = std::make_unique<Round>(found, capacity_);
      }
    }
    for (const Seen& seen : round->Assertions()) {
      if (dependent_.count(seen.First().id) > 0 && !seen.Varies() && seen.Holds()) MarkCarried(seen.First().id);
    }
    return found;
  }

 private:
  std::optional<ge::graphStatus> FindStatus(const Round& round) const {
    Expectation rejection;
    rejection.status = ge::GRAPH_FAILED;
    const Observations rejected = Probe(Answer(rejection, 0, capacity_), 0);
    std::map<AssertionId, const Observation*> if_rejected;
    for (const Observation& each : rejected) if_rejected[each.id] = &each;
    std::optional<ge::graphStatus> status;
    for (const Seen& seen : round.Assertions()) {
      const auto other = if_rejected.extract(seen.First().id);
      const auto wanted = seen.Varies() ? std::nullopt : StatusWanted(seen.First(), other ? other.mapped() : nullptr);
      if (!wanted || (status && (status == ge::GRAPH_SUCCESS) != (wanted == ge::GRAPH_SUCCESS))) continue;
      status = status.value_or(*wanted);
      MarkCarried(seen.First().id);
    }
    const auto is_failure = [](const auto& each) { return each.second->relation == Relation::kFailure; };
    if (!status && std::any_of(if_rejected.begin(), if_rejected.end(), is_failure)) return ge::GRAPH_SUCCESS;
    return status;
  }

  /// `rejected` is null if the test does not reach the assertion after a rejection.
  static std::optional<ge::graphStatus> StatusWanted(const Observation& accepted, const Observation* rejected) {
    if (rejected == nullptr) {
      return accepted.relation == Relation::kFailure ? std::optional(ge::GRAPH_FAILED) : std::nullopt;
    }
    if (accepted.holds != rejected->holds) return accepted.holds ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
    const std::string failed = std::to_string(ge::GRAPH_FAILED);
    const bool is_other_code =
        accepted.relation == Relation::kEqual && accepted.left == "0" && rejected->left == failed;
    const auto code = IntegersIn(accepted.right);
    return is_other_code && code.size() == 1 ? std::optional<ge::graphStatus>(code[0]) : std::nullopt;
  }

  /// Returns whether it has found something new.
  bool Solve(const Round& round, bool (*solve)(const Equation&, const Round&, Expectation&), Expectation& found) {
    const size_t before = solved_.size();
    for (const Seen& seen : round.Assertions()) {
      const AssertionId& id = seen.First().id;
      if (seen.Varies()) dependent_.insert(id);
      const auto equation = refused_.count(id) == 0 ? EquationOf(seen) : std::nullopt;
      const auto is_filler = [&](uint64_t value) { return IsFiller(value, filler_); };
      if (!equation || std::any_of(equation->expected.begin(), equation->expected.end(), is_filler)) continue;
      if (solve == SolveData && !StandsAlone(seen, *equation, round)) continue;
      if (solve(*equation, round, found)) solved_.insert(id);
    }
    return solved_.size() > before;
  }

  /// Refuses the assertions that were solved, and fail all the same. Returns whether there are any.
  bool RefuseFailing(const Round& round) {
    const size_t before = refused_.size();
    for (const Seen& seen : round.Assertions()) {
      if (solved_.count(seen.First().id) > 0 && !seen.Holds()) refused_.insert(seen.First().id);
    }
    return refused_.size() > before;
  }

  size_t capacity_;
  Answer filler_;
  std::set<AssertionId> dependent_;  // on the answer
  std::set<AssertionId> solved_;
  std::set<AssertionId> refused_;
};

}  // namespace

Expectation Inquire(size_t capacity, bool only_status, std::optional<Answer>& answer) {
  try {
    return Inquiry(capacity).Run(only_status);
  } catch (const ProbeStarted& probe) {
    answer = probe.answer;
    return {};
  }
}

Answer FillerAnswer(const Expectation& expectation, size_t capacity) { return {expectation, FillerSeed(), capacity}; }

}  // namespace tilecalc_test
