#include "lib/plugin/client/build/compiler.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "lib/base/numbers.h"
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
    outcome.messages = fmt::format("{} {}\n", printable(command_.front()), ending_text(status));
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

}  // namespace tilecalc
