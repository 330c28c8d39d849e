#include "lib/plugin/client/build/compiler.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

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

}  // namespace

ToolOutcome run_tool(const Arguments& command, size_t most_bytes) {
  const Descriptor log(memfd_create("tool-messages", MFD_CLOEXEC), "keep the compiler's messages");
  const int status = Process(command, {{&log, STDOUT_FILENO}, {&log, STDERR_FILENO}}, {"LC_ALL=C"}).wait();
  std::string text(std::min<size_t>(lseek(log.number(), 0, SEEK_END), most_bytes), '\0');
  text.resize(std::max<ssize_t>(pread(log.number(), text.data(), text.size(), 0), 0));
  if (status != 0 && text.empty()) text = fmt::format("{} {}", printable(command.front()), exit_text(status));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return {.succeeded = status == 0, .messages = std::move(text)};
}

Compiler::Compiler(Side side, const Arguments& last_flags)
    : side_(side),
      kit_(full_path(installed_path(side == Side::kDevice ? "share/tilecalc/kernel_api" : "share/tilecalc/host_api"))),
      program_(arguments_in("CXX")) {
  if (program_.empty()) program_ = {"g++"};
  flags_ = {"-std=c++17",        "-O0", "-g",       "-fPIC", "-w", "-fvisibility=hidden", "-fno-strict-aliasing",
            "-ffp-contract=off", "-I",  stand_ins()};
  std::ranges::move(arguments_in("CXXFLAGS"), std::back_inserter(flags_));
  std::ranges::copy(last_flags, std::back_inserter(flags_));
}

ToolOutcome Compiler::run(const Arguments& arguments, const Paths& first_folders) const {
  Arguments command = program_;
  for (const Path& folder : first_folders) command.insert(command.end(), {"-I", folder});
  command.insert(command.end(), flags_.begin(), flags_.end());
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run_tool(command, 256 * kKiB);  // one missing name can give a megabyte of notes
}

std::string Compiler::identity() const {
  try {
    return join(program_, "\n") + join(flags_, "\n") + run({"--version"}).messages;
  } catch (const Error& error) {
    fail("{}; build needs a C++17 compiler, so install g++ or name another in $CXX", error.what());
  }
}

const Paths& Compiler::own_folders() const {
  const std::scoped_lock lock(mutex_);
  if (own_folders_) return *own_folders_;
  Paths folders;
  const std::string report = run({"-E", "-v", "-x", "c++", "/dev/null"}).messages;
  bool is_in_list = false;
  for (const std::string_view line : split(report, "\n")) {
    if (!line.starts_with(' ')) is_in_list = line.ends_with("search starts here:");
    if (line.starts_with(' ') && is_in_list) folders.emplace_back(trim(line));
  }
  return own_folders_.emplace(std::move(folders));
}

}  // namespace tilecalc
