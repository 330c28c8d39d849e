#include "lib/plugin/client/build/compiler.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <set>

#include "lib/base/files/file.h"
#include "lib/base/files/output_file.h"
#include "lib/base/numbers.h"
#include "lib/base/system/folders.h"
#include "lib/base/system/process.h"
#include "lib/formats/cases/shorthand.h"

namespace tilecalc {
namespace {

Arguments arguments_in(const char* variable) {
  try {
    return split_arguments(environment(variable));
  } catch (const Error& error) {
    fail("${}: {}", variable, error.what());
  }
}

/// Reads only the start of the compiler's messages, because one missing name can give a megabyte of notes.
std::string first_messages(const Descriptor& log) {
  std::string text(256 * kKiB, '\0');
  text.resize(std::max<ssize_t>(pread(log.number(), text.data(), text.size(), 0), 0));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return text;
}

namespace fs = std::filesystem;

Prepared prepared_in(const fs::path& folder) { return {.header = folder / "core.h", .runtime = folder / "runtime.o"}; }

std::set<fs::path> files_under(const fs::path& folder) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.insert(entry.path());
  }
  return files;
}

std::string key_of(const Compiler& compiler, const Arguments& definitions, const fs::path& host_api) {
  std::string facts = compiler.identity() + join(definitions, "\n");
  for (const fs::path& file : files_under(host_api)) {
    facts += fmt::format("\n{} {} {}", file.string(), fs::file_size(file),
                         fs::last_write_time(file).time_since_epoch().count());
  }
  return fmt::format("{:016x}", std::hash<std::string>()(facts));
}

std::optional<fs::path> cache_folder() {
  fs::path folder = environment("XDG_CACHE_HOME");
  if (!folder.is_absolute()) folder = fs::path(environment("HOME")) / ".cache";
  folder /= "tilecalc";
  std::error_code ignored;
  if (folder.is_absolute()) fs::create_directories(folder, ignored);
  return folder.is_absolute() && access(folder.c_str(), W_OK) == 0 ? std::optional(folder) : std::nullopt;
}

/// Removes all but the latest entries, as each takes some 60 MB. One used within the hour stays: a build may need it.
void prune(const fs::path& cache) {
  constexpr size_t kMostKept = 4;
  std::error_code ignored;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_use;
  for (const fs::directory_entry& entry : fs::directory_iterator(cache, ignored)) {
    by_use.emplace(entry.last_write_time(ignored), entry.path());
  }
  size_t rank = 0;
  for (const auto& [used, entry] : by_use) {
    if (++rank > kMostKept && fs::file_time_type::clock::now() - used > std::chrono::hours(1)) {
      fs::remove_all(entry, ignored);
    }
  }
}

/// Describes the contents of a cache entry, so that one which a full disk or a cleaner has damaged is told apart. The
/// precompiled header is too large to read for each build, but any write changes its time.
std::string seal_of(const fs::path& folder) {
  const auto [header, runtime] = prepared_in(folder);
  const InputFile precompiled = InputFile::open_regular(header.string() + ".gch");
  return fmt::format("{:016x} {} {}\n", std::hash<std::string>()(read_bytes(header) + read_bytes(runtime)),
                     precompiled.size().value_or(0), precompiled.version());
}

bool is_intact(const fs::path& folder) {
  try {
    return read_bytes(folder / "seal") == seal_of(folder);
  } catch (const Error&) {
    return false;
  }
}

void make(const fs::path& folder, const Compiler& compiler, const Arguments& definitions, const fs::path& host_api,
          Threads& threads) {
  const auto [header, runtime] = prepared_in(folder);
  std::string whole_runtime;
  for (const fs::path& file : files_under(host_api / "runtime")) {
    if (file.extension() == ".cc") whole_runtime += fmt::format("#include \"{}\"\n", file.filename().string());
  }
  write_text(folder / "runtime.cc", whole_runtime);
  write_text(header, "#include \"tilecalc/core.h\"\n");
  // Without debug information of its own, the runtime is never named as the place of a crash.
  std::array<Arguments, 2> jobs = {
      Arguments{"-O1", "-g0", "-iquote", host_api / "runtime", "-c", folder / "runtime.cc", "-o", runtime},
      Arguments{"-x", "c++-header", host_api / "include/tilecalc/core.h", "-o", header.string() + ".gch"}};
  std::array<Compiler::Outcome, 2> outcomes;
  threads.for_each(jobs.size(), [&](int64_t job) {
    jobs.at(job).insert(jobs.at(job).end(), definitions.begin(), definitions.end());
    outcomes.at(job) = compiler.run(jobs.at(job));
  });
  if (threads.must_stop()) throw Interrupted();
  for (const auto& [succeeded, messages] : outcomes) {
    if (!succeeded) fail("the compiler fails on tilecalc's own headers; check $CXX and $CXXFLAGS:\n{}", trim(messages));
  }
  write_text(folder / "seal", seal_of(folder));
}

}  // namespace

Compiler::Compiler(const std::filesystem::path& headers) : command_(arguments_in("CXX")) {
  if (command_.empty()) command_ = {"g++"};
  command_.insert(command_.end(), {"-std=c++17", "-O0", "-g", "-fPIC", "-w", "-fvisibility=hidden",
                                   "-fno-strict-aliasing", "-ffp-contract=off", "-I", headers});
  std::ranges::move(arguments_in("CXXFLAGS"), std::back_inserter(command_));
}

Compiler::Outcome Compiler::run(const Arguments& arguments) const {
  Arguments command = command_;
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Descriptor log(memfd_create("compiler-messages", MFD_CLOEXEC), "keep the compiler's messages");
  // LC_ALL=C keeps the messages in English, which `hints_for` needs.
  const int status = Process(std::move(command), {{&log, STDOUT_FILENO}, {&log, STDERR_FILENO}}, {"LC_ALL=C"}).wait();
  Outcome outcome{.succeeded = status == 0, .messages = first_messages(log)};
  if (status != 0 && outcome.messages.empty()) {
    outcome.messages = fmt::format("{} {}\n", printable(command_.front()), exit_text(status));
  }
  return outcome;
}

std::string Compiler::identity() const {
  try {
    return join(command_, "\n") + run({"--version"}).messages;
  } catch (const Error& error) {
    fail("{}; build needs a C++17 compiler, so install g++ or name another in $CXX", error.what());
  }
}

Prepared prepare(const Compiler& compiler, const Arguments& definitions, const fs::path& host_api,
                 const fs::path& scratch, Threads& threads) {
  // A macro with a reserved name may configure the standard library, so the header and the runtime need it too.
  Arguments reserved = definitions;
  std::erase_if(reserved, [](const std::string& definition) { return !definition.starts_with("-D_"); });
  const fs::path cache = cache_folder().value_or(scratch);
  const fs::path entry = cache / key_of(compiler, reserved, host_api);
  Prepared prepared = prepared_in(entry);
  std::error_code ignored;
  if (!is_intact(entry)) {
    fs::remove_all(entry, ignored);
    const ScratchFolder draft(cache);
    make(draft.path(), compiler, reserved, host_api, threads);
    fs::rename(draft.path(), entry, ignored);  // another build may have been quicker
    if (cache != scratch) prune(cache);
  }
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
  return prepared;
}

}  // namespace tilecalc
