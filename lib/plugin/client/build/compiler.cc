#include "lib/plugin/client/build/compiler.h"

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

Path kit_of(Compiler::Side side) {
  return full_path(
      installed_path(side == Compiler::Side::kHost ? "share/tilecalc/host_api" : "share/tilecalc/kernel_api"));
}

CompilerKind ask_compiler() {
  Arguments program = arguments_in("CXX");
  if (program.empty()) program = {"g++"};
  Arguments command = program;
  command.insert(command.end(), {"-dM", "-E", "-x", "c++", "/dev/null"});
  std::string macros;
  try {
    macros = run_tool(command, 256 * kKiB).messages;
  } catch (const Error& error) {
    fail("{}; build needs a C++17 compiler, so install g++ or name another in $CXX", error.what());
  }
  const auto value_of = [&](std::string_view macro) -> int64_t {
    for (std::string_view line : split(macros, "\n")) {
      if (drop_prefix(line, fmt::format("#define {} ", macro))) return parse_integer(line).value_or(0);
    }
    return 0;
  };
  return {.program = std::move(program),
          .is_clang = value_of("__clang__") != 0,
          .gnu_version = value_of("__GNUC__"),
          .is_for_aarch64 = value_of("__aarch64__") != 0};
}

}  // namespace

const CompilerKind& compiler_kind() {
  static const CompilerKind kind = ask_compiler();
  return kind;
}

ToolOutcome run_tool(const Arguments& command, size_t most_bytes) {
  const Descriptor log = file_in_memory("keep the compiler's messages");
  const int status = Process(command, {{&log, STDOUT_FILENO}, {&log, STDERR_FILENO}}, {"LC_ALL=C"}).wait();
  std::string text = text_in(log, most_bytes);
  if (status != 0 && text.empty()) text = fmt::format("{} {}", printable(command.front()), exit_text(status));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return {.succeeded = status == 0, .messages = std::move(text)};
}

Compiler::Compiler(Side side, const Arguments& last_flags, std::optional<int64_t> most_seconds)
    : side_(side), most_seconds_(most_seconds), kit_(kit_of(side)), stand_in_folders_{stand_ins()} {
  if (side == Side::kProgram) stand_in_folders_ = {kit_ / "program", kit_of(Side::kHost) / "include", stand_ins()};
  flags_ = {"-std=c++17",       "-O0", "-g", "-fPIC", "-w", "-fvisibility=hidden", "-fno-strict-aliasing",
            "-ffp-contract=off"};
  for (const Path& folder : stand_in_folders_) flags_.insert(flags_.end(), {"-I", folder});
  std::ranges::move(arguments_in("CXXFLAGS"), std::back_inserter(flags_));
  std::ranges::copy(last_flags, std::back_inserter(flags_));
  // That processor divides by zero without a signal, and the runtime's hook raises one.
  if (compiler_kind().is_for_aarch64) flags_.emplace_back("-fsanitize=integer-divide-by-zero");
}

ToolOutcome Compiler::run(const Arguments& arguments, const Paths& first_folders) const {
  Arguments command = compiler_kind().program;
  for (const Path& folder : first_folders) command.insert(command.end(), {"-I", folder});
  command.insert(command.end(), flags_.begin(), flags_.end());
  command.insert(command.end(), arguments.begin(), arguments.end());
  if (most_seconds_) {
    // The limit must be there before the driver starts the compiler proper, which inherits it.
    const std::string script = fmt::format(R"(ulimit -c 0; ulimit -S -t {}; exec "$@")", *most_seconds_);
    command.insert(command.begin(), {"sh", "-c", script, "sh"});
  }
  ToolOutcome outcome = run_tool(command, 256 * kKiB);  // one missing name can give a megabyte of notes
  // The driver only relays the signal's name, and takes it for a bug of its own.
  if (most_seconds_ && outcome.messages.find("CPU time limit exceeded") != std::string::npos) {
    fail("a source takes more than {} s to compile; --compile-timeout raises the limit", *most_seconds_);
  }
  return outcome;
}

ToolOutcome Compiler::link(Arguments arguments) const {
  // Before glibc 2.34, threads and `dlopen` are libraries of their own.
  arguments.insert(arguments.end(), {"-fno-sanitize=thread,integer-divide-by-zero", "-pthread", "-ldl"});
  return run(arguments);
}

std::optional<Path> Compiler::stand_in_for(const Path& name) const {
  for (const Path& folder : stand_in_folders_) {
    if (is_file(folder / name)) return folder / name;
  }
  return std::nullopt;
}

std::string Compiler::identity() const {
  return join(compiler_kind().program, "\n") + join(flags_, "\n") + run({"--version"}).messages;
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
