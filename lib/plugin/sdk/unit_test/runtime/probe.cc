#include "probe.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <set>

#include "report.h"
#include "tilecalc/runtime/json.h"

namespace tilecalc_test {
namespace {

using tilecalc_host::Json;

// A made-up field may be the bound of a loop, so a probe has limits.
constexpr size_t kMostObservations = 4096;
constexpr size_t kLogSize = size_t{16} << 20;
constexpr itimerval kProbeTime = {{}, {0, 300'000}};  // of the processor
constexpr int kMostLaterCalls = 4;

/// The observations of the current probe. They lie in shared memory, and so survive its crash.
struct Log {
  struct Entry {
    AssertionId id;
    Relation relation;
    bool holds;
    size_t left_size;
    size_t right_size;
  };

  size_t count;
  size_t text_size;
  Entry entries[kMostObservations];
  char texts[kLogSize];
};

struct State {
  Log* log = nullptr;
  bool is_probe = false;
  bool is_after_call = false;
  int later_calls = 0;
  std::map<const char*, size_t> visits;
  std::set<AssertionId> carried;
  std::set<const char*> reported;  // since the last call
};

State& GetState() {
  static State state;
  return state;
}

void Append(Log& log, const Log::Entry& entry, const std::string& texts) {
  if (log.count == kMostObservations || texts.size() > kLogSize - log.text_size) _exit(0);
  log.text_size += texts.copy(log.texts + log.text_size, texts.size());
  log.entries[log.count++] = entry;
}

Observations Read(const Log& log) {
  Observations observations;
  const char* text = log.texts;
  for (size_t index = 0; index < log.count; ++index) {
    const auto& [id, relation, holds, left_size, right_size] = log.entries[index];
    observations.push_back({id, relation, holds, {text, left_size}, {text + left_size, right_size}});
    text += left_size + right_size;
  }
  return observations;
}

/// The child dies with its parent, so that tilecalc has only one process to end.
pid_t ForkBound() {
  const pid_t child = fork();
  if (child < 0) _exit(2);
  if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
  return child;
}

template <class Bits, class Real>
std::string BitsTextAs(Real number) {
  Bits bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return std::to_string(bits);
}

}  // namespace

std::string BitsText(float number) { return BitsTextAs<uint32_t>(number); }
std::string BitsText(double number) { return BitsTextAs<uint64_t>(number); }

void Observe(const char* site, Relation relation, bool holds, const std::string& left, const std::string& right) {
  State& state = GetState();
  const AssertionId id(site, state.visits[site]++);
  if (state.is_probe) return Append(*state.log, {id, relation, holds, left.size(), right.size()}, left + right);
  MarkReached(site);
  const bool checks_preparation = holds && (relation == Relation::kPointer || !state.is_after_call);
  if (checks_preparation || state.carried.count(id) > 0 || !state.reported.insert(site).second) return;
  Report(tilecalc_host::JsonObject({{"left_out", Json(site)}, {"is_after_call", Json(state.is_after_call)}}));
}

std::optional<Observations> StartProbe() {
  State& state = GetState();
  if (state.log == nullptr) state.log = static_cast<Log*>(SharedMemory(sizeof(Log)));
  alarm(GetSettings().seconds);
  state.log->count = 0;
  state.log->text_size = 0;
  if (const pid_t probe = ForkBound(); probe != 0) {
    WaitFor(probe);
    return Read(*state.log);
  }
  state.is_probe = true;
  setitimer(ITIMER_PROF, &kProbeTime, nullptr);
  return std::nullopt;
}

bool IsProbe() { return GetState().is_probe; }

void CountLaterCall() {
  if (++GetState().later_calls > kMostLaterCalls) _exit(0);
}

void MarkCarried(const AssertionId& id) { GetState().carried.insert(id); }

void SetAfterCall(bool is_after) {
  GetState().is_after_call = is_after;
  if (is_after) GetState().reported.clear();
}

void* SharedMemory(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) _exit(2);
  return memory;
}

pid_t Fork(const std::function<void()>& work) {
  const pid_t child = ForkBound();
  if (child != 0) return child;
  work();
  _exit(0);
}

int WaitFor(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

}  // namespace tilecalc_test
