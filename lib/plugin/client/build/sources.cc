#include "lib/plugin/client/build/sources.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "lib/base/error.h"
#include "lib/base/files/file.h"
#include "lib/plugin/client/build/code.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

bool is_among(std::string_view name, const Names& names) { return std::ranges::count(names, name) > 0; }

/// CMake leaves sources of its own, with a `main`, in a build folder.
bool is_skipped(const Path& folder) {
  const std::string name = folder.filename();
  if (is_among(name, {"op_api", "op_kernel", "op_graph", "tests", "CMakeFiles"}) || name.starts_with('.')) return true;
  return (holds_other_code(name) || holds_no_product(name)) && is_folder(folder.parent_path() / "op_host");
}

/// Beside `op_host` lie test programs and bindings, so a source there counts only if it registers something. Inside it,
/// a source may serve a graph's other callbacks. Either is still linked if it defines what another source needs.
bool is_for_tiling(const Path& file, const Path& top) {
  for (Path above = file.parent_path(); lies_in(above, top) && above.filename() != "op_host";
       above = above.parent_path()) {
    if (is_folder(above / "op_host")) return registers_something(code_of(file));
    if (above == top) break;
  }
  const std::string text = text_of(file);
  const Names other_contexts = {"OpExecuteContext", "OpExecutePrepareContext", "ExeResGenerationContext"};
  return std::ranges::none_of(other_contexts, [&](std::string_view name) { return has_word(text, name); }) ||
         has_word(text, "TilingContext") || !operators_in(without_comments_and_strings(text)).empty();
}

}  // namespace

bool is_host_source(std::string_view name) {
  return (name.ends_with(".cpp") || name.ends_with(".cc")) && !name.starts_with("aclnn_") && !name.starts_with('.');
}

bool holds_other_code(std::string_view name) {
  return name == "op_api" || name == "op_graph" || name == "framework" || name.starts_with("op_kernel");
}

bool holds_no_product(std::string_view name) {
  return name.starts_with('.') ||
         is_among(name, {"tests", "test", "examples", "docs", "build", "build_out", "CMakeFiles"});
}

std::optional<Path> operator_folder_of(const Path& file) {
  for (Path part = file; part.has_relative_path(); part = part.parent_path()) {
    if (part.filename() != "op_host" &&
        !(holds_other_code(part.filename().native()) && is_folder(part.parent_path() / "op_host"))) {
      continue;
    }
    const bool is_shared =
        is_among(part.parent_path().filename().native(), {"common", "op_common", "inc", "include", "src"});
    if (!is_shared) return part.parent_path();
  }
  return std::nullopt;
}

std::string operator_named_after(const Path& folder) {
  const std::string folder_name = folder.filename();
  std::string name;
  for (const std::string_view word : split(folder_name, "_")) {
    if (!word.empty()) name += static_cast<char>(std::toupper(word.front())) + std::string(word.substr(1));
  }
  return name;
}

bool registers_something(std::string_view code) {
  const std::string lower = lower_case(code);
  const bool is_of_tiling = lower.find("tiling") != std::string::npos || lower.find("template") != std::string::npos;
  return (is_of_tiling && lower.find("regist") != std::string::npos) ||
         code.find("IMPL_OP") != std::string_view::npos || has_word(code, "OP_ADD");
}

Paths sources_under(const Path& folder) {
  Paths files;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      if (entry->is_directory()) {
        if (is_skipped(entry->path())) entry.disable_recursion_pending();
      } else if (is_host_source(entry->path().filename().native()) && is_for_tiling(entry->path(), folder)) {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    fail("{}: cannot read: {}", shown(error.path1().empty() ? folder : error.path1()), error.code().message());
  }
  std::ranges::sort(files);
  return files;
}

Sources find_sources(const std::vector<std::string>& arguments) {
  Sources sources;
  std::set<Path> seen;
  for (const std::string& argument : arguments) {
    Paths files = {argument};
    if (is_folder(argument)) files = sources_under(sources.folders.emplace_back(full_path(argument)));
    if (files.empty()) {
      fail("{} holds no .cpp or .cc file, apart from aclnn_* and those under op_api, op_kernel, op_graph, tests",
           printable(argument));
    }
    for (const Path& file : files) {
      InputFile::open_regular(file);
      const std::string extension = extension_of(file);
      if (extension == ".h" || extension == ".hpp") continue;  // a glob such as `op_host/*` includes headers
      if (extension != ".cpp" && extension != ".cc" && extension != ".cxx") {
        fail("{}: expected a folder, or a source whose name ends in .cpp or .cc", printable(file.string()));
      }
      // A source that is a link keeps its own folder, where the compiler looks for its headers.
      const Path placed = full_path(fs::absolute(file).parent_path()) / file.filename();
      if (seen.insert(full_path(file)).second) sources.files.push_back(placed);
    }
  }
  if (sources.files.empty()) fail("no source is given: name the operator's op_host folder, or its .cpp files");
  return sources;
}

std::set<std::string> cube_operators_in(const Paths& files) {
  struct Evidence {
    bool of_cube = false;
    bool of_vector = false;
    bool of_mix = false;
  };
  std::map<std::string, Evidence> by_operator;
  std::vector<std::string> codes(files.size());
  std::ranges::transform(files, codes.begin(), [](const Path& file) { return code_of(file); });
  std::set<std::string> all;
  for (const std::string& code : codes) all.merge(operators_in(code));
  for (const std::string& code : codes) {
    const auto calls = [&](std::string_view name) { return !calls_in(code, name).empty(); };
    for (const std::string& op : all.size() == 1 ? all : operators_in(code)) {
      Evidence& evidence = by_operator[op];
      evidence.of_cube = evidence.of_cube || calls("GetCoreNumAic");
      evidence.of_vector = evidence.of_vector || calls("GetCoreNumAiv") || calls("GetCoreNum");
      evidence.of_mix = evidence.of_mix || calls("CalcTschBlockDim") || calls("CalcTschNumBlocks");
    }
  }
  std::set<std::string> operators;
  for (const auto& [op, evidence] : by_operator) {
    if (evidence.of_cube && (evidence.of_mix || !evidence.of_vector)) operators.insert(op);
  }
  return operators;
}

}  // namespace tilecalc
