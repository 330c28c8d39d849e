#include "lib/plugin/client/build/sources.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include "lib/base/files/file.h"
#include "lib/base/json/parse.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

constexpr auto kOtherFolders = std::to_array<std::string_view>({"op_api", "op_kernel", "op_graph", "tests"});

/// CMake leaves sources of its own, with a `main`, in a build folder.
bool is_skipped(const std::string& folder) {
  return std::ranges::count(kOtherFolders, folder) > 0 || folder == "CMakeFiles" || folder.starts_with('.');
}

bool is_host_source(const fs::path& file) {
  const std::string name = file.filename().string();
  return (name.ends_with(".cpp") || name.ends_with(".cc")) && !name.starts_with("aclnn_") && !name.starts_with('.');
}

std::vector<fs::path> sources_under(const fs::path& folder) {
  std::vector<fs::path> files;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      if (entry->is_directory()) {
        if (is_skipped(entry->path().filename().string())) entry.disable_recursion_pending();
      } else if (is_host_source(entry->path())) {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    fail("{}: cannot read: {}", printable(error.path1().empty() ? folder.string() : error.path1().string()),
         error.code().message());
  }
  if (files.empty()) {
    fail("{} holds no .cpp or .cc file, apart from aclnn_* and those under {}", printable(folder.string()),
         join(kOtherFolders, ", "));
  }
  std::ranges::sort(files);
  return files;
}

bool is_name_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

/// C++ writes its comments and strings as a case file does, so the JSON reader's helpers can skip them.
std::string without_comments_and_strings(std::string_view source) {
  std::string code;
  for (size_t at = 0; at < source.size(); ++at) {
    const std::string_view rest = source.substr(at);
    if (const std::string_view comment = json::leading_comment(rest); !comment.empty()) {
      at += comment.size() - 1;
    } else if (rest.front() == '"') {
      at += json::string_end(rest.substr(0, rest.find('\n')), 0);
    } else {
      code += rest.front();
    }
  }
  return code;
}

/// Returns the arguments of each call of a function or macro of this name, up to their first closing bracket.
std::set<std::string> calls_in(std::string_view code, std::string_view name) {
  std::set<std::string> calls;
  for (size_t at = code.find(name); at != std::string::npos; at = code.find(name, at + 1)) {
    std::string_view rest = trim(code.substr(at + name.size()));
    if ((at > 0 && is_name_letter(code[at - 1])) || !drop_prefix(rest, "(")) continue;
    calls.emplace(trim(rest.substr(0, rest.find(')'))));
  }
  return calls;
}

std::string code_of(const fs::path& file) { return without_comments_and_strings(read_bytes(file)); }

fs::path full_path(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

/// Returns where the paths diverge: for `op/arch22/a.cpp` and `op/b.cpp`, that is `op/arch22` and `op/b.cpp`.
std::set<fs::path> branches_of(const std::vector<fs::path>& files) {
  fs::path shared = files.front().parent_path();
  while (!std::ranges::all_of(files, [&](const fs::path& file) { return lies_in(file, shared); })) {
    shared = shared.parent_path();
  }
  std::set<fs::path> branches;
  for (const fs::path& file : files) branches.insert(shared / *file.lexically_relative(shared).begin());
  return branches;
}

/// Returns the chips that a folder such as `arch35` is named for, or none if its name does not tell.
std::vector<Soc> socs_named_by(const fs::path& branch) {
  const std::string name = branch.filename().string();
  if (name == "arch35") return {Soc::kAscend950};
  if (name == "arch22" || name == "arch32") return {Soc::kAscend910B, Soc::kAscend91093};
  return name == "arch20" ? std::vector{Soc::kAscend310P} : std::vector<Soc>();
}

/// Prefers the branch that is named for this chip, then one that is named for no chip, then any but Ascend950's.
const fs::path& branch_for(Soc soc, const std::set<fs::path>& branches) {
  return *std::ranges::min_element(branches, {}, [&](const fs::path& branch) {
    const std::vector<Soc> named = socs_named_by(branch);
    return std::tuple(std::ranges::count(named, soc) == 0, !named.empty(),
                      std::ranges::count(named, Soc::kAscend950) > 0);
  });
}

}  // namespace

Sources find_sources(const std::vector<std::string>& arguments) {
  Sources sources;
  std::set<fs::path> seen;
  for (const std::string& argument : arguments) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(argument, ignored);
    if (is_folder) sources.folders.emplace_back(argument);
    for (const fs::path& file : is_folder ? sources_under(argument) : std::vector<fs::path>{argument}) {
      InputFile::open_regular(file);
      const std::string extension = extension_of(file);
      if (extension == ".h" || extension == ".hpp") continue;  // a glob such as `op_host/*` includes headers
      if (extension != ".cpp" && extension != ".cc" && extension != ".cxx") {
        fail("{}: expected a folder, or a source whose name ends in .cpp or .cc", printable(file.string()));
      }
      if (seen.insert(fs::canonical(file, ignored)).second) sources.files.push_back(file);
    }
  }
  if (sources.files.empty()) fail("no source is given: name the operator's op_host folder, or its .cpp files");
  return sources;
}

std::set<std::string> cube_operators_in(const std::vector<fs::path>& files) {
  struct Evidence {
    bool of_cube = false;
    bool of_vector = false;
    bool of_mix = false;
  };
  std::map<std::string, Evidence> by_operator;
  std::vector<std::string> codes(files.size());
  std::ranges::transform(files, codes.begin(), code_of);
  const auto operators_in = [](std::string_view code) {
    std::set<std::string> operators;
    for (const std::string_view macro : {"IMPL_OP_OPTILING", "OP_ADD"}) {
      for (const std::string& call : calls_in(code, macro)) operators.emplace(trim(split(call, ",").front()));
    }
    return operators;
  };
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

std::vector<Alternative> drop_alternatives(std::vector<fs::path>& files, std::optional<Soc> soc) {
  std::map<std::string, std::vector<fs::path>> registering;
  for (const fs::path& file : files) {
    for (const std::string& op : calls_in(code_of(file), "IMPL_OP_OPTILING")) {
      registering[op].push_back(full_path(file));
    }
  }
  std::vector<Alternative> dropped;
  for (const auto& [op, paths] : registering) {
    const std::set<fs::path> branches = branches_of(paths);
    if (std::ranges::none_of(branches, [](const fs::path& branch) { return fs::is_directory(branch); })) continue;
    for (const fs::path& branch : branches) {
      if (branch == branch_for(soc.value_or(Soc::kAscend910B), branches)) continue;
      Alternative& alternative = dropped.emplace_back(Alternative{.op = op, .path = branch, .socs = {}});
      for (size_t index = 0; index < soc_names().size(); ++index) {
        const auto family = static_cast<Soc>(index);
        if (branch == branch_for(family, branches)) alternative.socs.push_back(family);
      }
      std::erase_if(files, [&](const fs::path& file) { return lies_in(full_path(file), branch); });
    }
  }
  return dropped;
}

}  // namespace tilecalc
