#include "lib/plugin/client/build/device.h"

#include <algorithm>
#include <fstream>

#include "lib/model/source_options.h"

namespace tilecalc {
namespace {

bool has_symbol_with(const Object& object, std::string_view part) {
  return std::ranges::any_of(object.symbols.weak,
                             [&](const std::string& symbol) { return symbol.find(part) != std::string::npos; });
}

/// Returns the names that the compiler has not found.
std::set<std::string> unknown_names_in(std::string_view messages) {
  std::set<std::string> names;
  for (const std::string_view line : split(messages, "\n")) {
    const Names pieces = split(line.substr(std::min(line.find(": error: "), line.size())), "'");
    if (pieces.size() < 3) continue;
    // These are clang's words, and those below are g++'s.
    if (pieces[0].ends_with("undeclared identifier ") || pieces[0].ends_with("unknown type name ") ||
        pieces[0].ends_with("no template named ") ||
        (pieces[0].ends_with(" named ") && line.find("AscendC", line.find(" named ")) != kNowhere)) {
      names.emplace(pieces[1]);
      continue;
    }
    if (pieces[2].starts_with(" has no member named") && pieces.size() > 3) {
      if (pieces[1].find("AscendC::") != std::string_view::npos) names.emplace(pieces[3]);
      continue;
    }
    for (const std::string_view verdict :
         {" is not a member of", " was not declared", " has not been declared", " does not name a"}) {
      if (pieces[2].starts_with(verdict)) names.emplace(pieces[1]);
    }
  }
  return names;
}

std::string first_error_in(std::string_view messages) {
  for (const std::string_view line : split(messages, "\n")) {
    const size_t end = std::min(line.find("error: "), line.find("undefined reference"));
    if (end == std::string_view::npos) continue;
    const size_t slash = line.substr(0, end).rfind('/');
    return printable(line.substr(slash == std::string_view::npos ? 0 : slash + 1, 400));
  }
  return printable(trim(messages.substr(0, messages.find('\n'))));
}

}  // namespace

// The engine finds a call's line through the frame pointers and the line table, and sees loads and stores through the
// hooks of ThreadSanitizer. A device's compiler has no exceptions, and is more lenient than g++.
Compiler device_compiler(DeviceTarget target, Compiler::Side side) {
  Arguments flags = {"-g1",
                     "-fno-omit-frame-pointer",
                     "-fno-inline",
                     "-fno-optimize-sibling-calls",
                     "-fno-sanitize=all",
                     "-fsanitize=thread",
                     "-fasynchronous-unwind-tables",
                     "-fno-threadsafe-statics",
                     "-fpermissive",
                     "-Wno-narrowing",
                     "-fwrapv"};
  for (const std::string setting : {"tsan-instrument-func-entry-exit=0", "tsan-distinguish-volatile=1"}) {
    if (compiler_kind().is_clang) {
      flags.insert(flags.end(), {"-mllvm", "-" + setting});
    } else if (compiler_kind().gnu_version >= 11) {
      flags.push_back("--param=" + setting);
    }
  }
  if (compiler_kind().is_clang) flags.insert(flags.end(), {"-mllvm", "-tsan-instrument-read-before-write=1"});
  flags.push_back(fmt::format("-D__NPU_ARCH__={}", static_cast<int>(target.architecture)));
  if (target.is_cube) flags.emplace_back("-D__DAV_CUBE__=1");
  if (!target.has_exceptions) flags.emplace_back("-fno-exceptions");
  return Compiler(side, flags);
}

bool may_use_cube(std::string_view code) {
  return std::ranges::any_of(Names{"Mmad", "MmadMx", "Fixpipe", "Matmul", "MatmulImpl", "mad"},
                             [&](std::string_view word) { return has_word(code, word); });
}

// The next two read the names of functions in `sdk/kernel`, as the linker spells them.

bool uses_cube(const Object& object) { return has_symbol_with(object, "tilecalc_kernel11IssueToCube"); }

std::optional<bool> declares_cube(const Object& object) {
  for (const int is_for_key : {1, 0}) {
    for (const int has_cube : {1, 0}) {
      if (has_symbol_with(object, fmt::format("DeclareTypeILb{}ELb{}E", has_cube, is_for_key))) return has_cube != 0;
    }
  }
  return std::nullopt;
}

void report_device_failure(std::string_view what, const Object& object, const Path& log) {
  constexpr size_t kMostNames = 6;
  std::ofstream(log) << object.messages;
  std::string cause = first_error_in(object.messages);
  const std::set<std::string> unknown = unknown_names_in(object.messages);
  // The compiler quotes the lines that it refuses, and the functions that they are in.
  if (std::ranges::any_of(Names{"simt", "Simt", "SIMT"},
                          [&](std::string_view word) { return object.messages.find(word) != std::string::npos; })) {
    cause += "; it uses SIMT, the 950's threads, which tilecalc does not provide";
  } else if (!object.missing_headers.empty()) {
    cause += "; tilecalc does not provide that header, so add its folder with -I, or its repository with --with";
  } else if (!unknown.empty() && cause.find("#error") == std::string::npos) {
    std::vector<std::string> names(unknown.begin(), unknown.end());
    if (names.size() > kMostNames) {
      names.resize(kMostNames + 1);
      names.back() = "…";
    }
    cause += fmt::format("; tilecalc does not provide {}", printable(join(names, ", ")));
  }
  throw BuildFailure(
      fmt::format("{} does not compile: {}. All the compiler's messages are in {}", what, cause, shown(log)));
}

}  // namespace tilecalc
