#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <string_view>

#include "probe.h"
#include "report.h"
#include "tilecalc/runtime/json.h"
#include "tilecalc/unit_test/hardware_info.h"
#include "tilecalc/unit_test/tests.h"

// The linker defines these around the section that the assertions fill.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" const char __start_tilecalc_sites[] __attribute__((weak));
extern "C" const char __stop_tilecalc_sites[] __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)

namespace tilecalc_test {
namespace {

using tilecalc_host::Json;
using tilecalc_host::JsonObject;

constexpr int kReportDescriptor = 3;

Settings& MutableSettings() {
  static Settings settings;
  return settings;
}

std::vector<std::function<void()>>& Tests() {
  static std::vector<std::function<void()>> tests;
  return tests;
}

/// Gives each assertion a flag, which all the tests' processes share.
std::map<std::string_view, bool*>& Reached() {
  static auto flags = [] {
    const size_t size =
        reinterpret_cast<uintptr_t>(__stop_tilecalc_sites) - reinterpret_cast<uintptr_t>(__start_tilecalc_sites);
    auto* shared = static_cast<bool*>(SharedMemory(size + 1));
    std::map<std::string_view, bool*> all;
    for (size_t at = 0; at < size; at += std::strlen(__start_tilecalc_sites + at) + 1) {
      all.emplace(__start_tilecalc_sites + at, shared + at);
    }
    return all;
  }();
  return flags;
}

/// Runs before the test's own static variables are made, as some of them read files.
__attribute__((constructor(101))) void ReadSettings(int count, char** arguments) {
  if (count != 4) _exit(2);
  const std::string_view names[] = {"Math", "NN", "Cv", "Transformer"};
  const auto dialect = std::find(std::begin(names), std::end(names), arguments[2]) - std::begin(names);
  MutableSettings() = {static_cast<unsigned>(std::stoul(arguments[1])), static_cast<Dialect>(dialect), arguments[3]};
  const rlimit no_core_dumps{};
  setrlimit(RLIMIT_CORE, &no_core_dumps);
  const rlimit memory{rlim_t{4} << 30, rlim_t{4} << 30};
  setrlimit(RLIMIT_DATA, &memory);
  alarm(GetSettings().seconds);
}

}  // namespace

const Settings& GetSettings() { return MutableSettings(); }

void Report(const std::string& object) {
  const std::string line = object + '\n';
  if (write(kReportDescriptor, line.data(), line.size()) != static_cast<ssize_t>(line.size())) _exit(2);
}

void MarkReached(const char* site) {
  if (const auto known = Reached().find(site); known != Reached().end()) *known->second = true;
}

bool AddTests(std::function<void()> run) {
  Tests().push_back(std::move(run));
  return true;
}

bool AddTest(const char* name, const char* site, TestBody body) {
  return AddTests([=] { RunTest(name, site, body); });
}

void RunTest(const std::string& name, const char* site, TestBody body) {
  const bool is_disabled = name.find("DISABLED_") != std::string::npos;
  Report(JsonObject({{"test", Json(name)}, {"site", Json(site)}, {"is_disabled", Json(is_disabled)}}));
  alarm(0);
  const int status = is_disabled ? 0 : WaitFor(Fork([&] {
    alarm(GetSettings().seconds);
    body();
  }));
  Report(JsonObject({{"end", Json(status)}}));
  alarm(GetSettings().seconds);
}

int RunAllTests() {
  Reached();
  for (const auto& run : Tests()) run();
  std::vector<std::string> unreached;
  for (const auto& [site, is_reached] : Reached()) {
    if (!*is_reached) unreached.emplace_back(site);
  }
  Report(JsonObject({{"unreached", Json(unreached)}}));
  _exit(0);
}

}  // namespace tilecalc_test

std::string GetExeDirPath() { return tilecalc_test::GetSettings().folder + '/'; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): these replace the C library's functions
extern "C" {

/// A test finds its CSV file from the place of its program.
ssize_t readlink(const char* path, char* target, size_t size) noexcept {
  if (std::string_view(path) != "/proc/self/exe") return readlinkat(AT_FDCWD, path, target, size);
  return static_cast<ssize_t>((GetExeDirPath() + "test").copy(target, size));
}

/// There is one current call, and a fork copies one thread, so a thread does its work when it is started.
__attribute__((visibility("default"))) int pthread_create(pthread_t* thread, const pthread_attr_t* /*attributes*/,
                                                          void* (*work)(void*), void* argument) noexcept {
  *thread = 1;
  work(argument);
  return 0;
}

__attribute__((visibility("default"))) int pthread_join(pthread_t /*thread*/, void** /*result*/) { return 0; }
__attribute__((visibility("default"))) int pthread_detach(pthread_t /*thread*/) noexcept { return 0; }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/// A test may have a `main` of its own.
__attribute__((weak)) int main() { return RUN_ALL_TESTS(); }
