#include "lib/plugin/client/build/cmake_project.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "lib/base/files/file.h"
#include "lib/base/system/process.h"
#include "lib/plugin/client/build/code.h"
#include "lib/plugin/client/build/sources.h"

namespace tilecalc {
namespace {

using cmake::Command;
using cmake::Words;
using Span = std::span<const std::string>;

bool is_keyword(std::string_view word) {
  return !word.empty() && std::ranges::none_of(word, [](unsigned char letter) { return std::islower(letter) != 0; });
}

Span up_to(Span words, const Names& keywords) { return {words.begin(), std::ranges::find_first_of(words, keywords)}; }

/// Runs the CMakeLists.txt of one folder.
class Interpreter {
 public:
  Interpreter(const Path& root, const Path& folder, CmakeProject::Scope& scope)
      : root_(root), folder_(folder), variables_(scope.variables), facts_(scope.facts) {}

  // A project sets up its tiling target in functions that it calls for files it has globbed. Each function is taken to
  // be called once, at the end, and only what it gives to that target counts.
  void run() {
    variables_["CMAKE_CURRENT_SOURCE_DIR"] = folder_.string();
    include(folder_ / "CMakeLists.txt");
    const cmake::Variables outside = variables_;
    only_targets_count_ = true;
    for (const std::vector<Command>& body : std::exchange(functions_, {})) {
      run(body);
      variables_ = outside;
    }
    // So does what a shared folder below the root gives to a target that the tiling target links.
    for (const Path& folder : std::exchange(subdirectories_, {})) {
      if (folder_ != root_ || is_folder(folder / "op_host") || folder.filename() == "op_host") continue;
      variables_["CMAKE_CURRENT_SOURCE_DIR"] = folder.string();
      run(cmake::parse(text_of(folder / "CMakeLists.txt")));
      variables_ = outside;
    }
  }

 private:
  struct Branch {
    bool is_taken;
    bool was_taken;
  };

  void include(const Path& file) {
    if (!is_file(file) || !included_.insert(full_path(file)).second) return;
    const std::string outer = std::exchange(variables_["CMAKE_CURRENT_LIST_DIR"], file.parent_path().string());
    run(cmake::parse(text_of(file)));
    variables_["CMAKE_CURRENT_LIST_DIR"] = outer;
  }

  void run(const std::vector<Command>& commands) {
    std::vector<Branch> open;
    for (auto command = commands.begin(); command != commands.end(); ++command) {
      const std::string& name = command->name;
      if (name == "function" || name == "macro") {
        const auto end = std::ranges::find(command, commands.end(), "end" + name, &Command::name);
        functions_.emplace_back(command + 1, end);
        command = end - 1;
        continue;
      }
      const Words words = cmake::expand(*command, variables_);
      if (name == "if") open.push_back({});
      if ((name == "if" || name == "elseif" || name == "else") && !open.empty()) {
        open.back().is_taken = !open.back().was_taken && (name == "else" || cmake::holds(words, variables_));
        open.back().was_taken = open.back().was_taken || open.back().is_taken;
      } else if (name == "endif" && !open.empty()) {
        open.pop_back();
      } else if (!words.empty()) {
        // A dependency counts under any condition, since one too many does no harm.
        if (!only_targets_count_) note_dependencies(name, words);
        if (std::ranges::all_of(open, &Branch::is_taken)) execute(name, words);
      }
    }
  }

  void note_dependencies(std::string_view name, Span words) {
    auto word = std::ranges::find(words, "DEPENDENCIES");
    if (name == "set" && words.front().ends_with("_depends")) word = words.begin();
    if (word == words.end()) return;
    for (++word; word != words.end() && !is_keyword(*word); ++word) {
      for (const std::string_view one : split(*word, "; ")) {
        if (!one.empty()) facts_.dependencies.emplace_back(one);
      }
    }
  }

  void assign(std::string_view name, const std::string& first, Span rest) {
    if (name == "set") {
      const bool is_default = std::ranges::count(rest, "CACHE") > 0 && rest.back() != "FORCE";
      if (is_default && variables_.contains(first)) return;
      variables_[first] = join(up_to(rest, {"CACHE", "PARENT_SCOPE"}), ";");
    } else if (name == "option") {
      variables_.try_emplace(first, rest.size() == 2 ? rest.back() : "OFF");
    } else if (name == "list" && first == "APPEND" && !rest.empty()) {
      variables_[rest.front()] += ';' + join(rest.subspan(1), ";");
    } else if (name == "get_filename_component" && rest.size() >= 2) {
      const Path path = (folder_ / rest[0]).lexically_normal();
      variables_[first] = rest[1] == "NAME" ? path.filename() : path;
      if (rest[1] == "DIRECTORY" || rest[1] == "PATH") variables_[first] = path.parent_path();
    }
  }

  void execute(std::string_view name, Span words) {
    const std::string& first = words.front();
    const Span rest = words.subspan(1);
    assign(name, first, rest);
    if (name == "include" && !only_targets_count_) {
      include(folder_ / first);
    } else if (name == "add_subdirectory") {
      if (!holds_no_product(first)) subdirectories_.push_back(folder_ / first);
    } else if (name == "add_executable") {
      if (std::ranges::any_of(rest, [](const std::string& file) { return file.ends_with(".asc"); })) program_ = first;
    } else if (drop_prefix(name, "target_")) {
      if (first == program_ || is_host_target(lower_case(first))) configure(name, rest);
    } else if (!only_targets_count_) {
      drop_prefix(name, "add_");
      configure(name, words);
    }
  }

  /// In an operator's own files, a target may have any name that does not say it is something else.
  bool is_host_target(std::string_view target) const {
    const Names words = split(target, "_-");
    const Names others = {"test", "tests", "ut",    "cases",  "kernel", "kernels",
                          "api",  "opapi", "aclnn", "plugin", "aicpu"};
    if (std::ranges::find_first_of(words, others) != words.end()) return false;
    if (target.find("tiling") != std::string_view::npos) return true;
    const bool is_operators = folder_.filename() == "op_host" || is_folder(folder_ / "op_host");
    return !only_targets_count_ && (is_operators || target.find("host") != std::string_view::npos);
  }

  void configure(std::string_view what, Span words) {
    const bool is_flags = what == "definitions" || what == "compile_options";
    std::string flag;  // one whose value is the next word
    for (const std::string& word : words) {
      if (word.empty() || word == "PRIVATE" || word == "PUBLIC" || word == "INTERFACE") continue;
      if (what == "include_directories") take_flag("-I" + word);
      if (what == "compile_definitions") take_flag(word.starts_with("-D") ? word : "-D" + word);
      if (!is_flags) continue;
      flag += word;
      if (flag != "-I" && flag != "-D" && flag != "-include") take_flag(std::exchange(flag, {}));
    }
  }

  void take_flag(std::string_view flag) {
    const auto add_path = [&](Paths& paths) {
      const Path path = full_path(Path(variables_["CMAKE_CURRENT_SOURCE_DIR"]) / flag);
      if (lies_in(path, root_) && is_on_disk(path) && std::ranges::count(paths, path) == 0) paths.push_back(path);
    };
    if (drop_prefix(flag, "-I")) {
      add_path(facts_.include_folders);
    } else if (drop_prefix(flag, "-include")) {
      add_path(facts_.forced_headers);
    } else if (drop_prefix(flag, "-D")) {
      define(flag);
    }
  }

  // A name with a leading underscore configures the standard library, which must stay as the runtime was built with it.
  void define(std::string_view definition) {
    if (definition.empty() || std::isalpha(static_cast<unsigned char>(definition.front())) == 0) return;
    facts_.definitions[std::string(definition.substr(0, definition.find('=')))] = definition;
  }

  const Path& root_;
  const Path& folder_;
  cmake::Variables& variables_;
  CmakeFacts& facts_;
  std::set<Path> included_;
  std::vector<std::vector<Command>> functions_;
  Paths subdirectories_;
  std::string program_;  // the target of a program that launches kernels
  bool only_targets_count_ = false;
};

bool is_project(const Path& folder) {
  const std::vector<Command> commands = cmake::parse(text_of(folder / "CMakeLists.txt"));
  return std::ranges::count(commands, "project", &Command::name) > 0;
}

}  // namespace

const CmakeFacts& CmakeProject::facts_of(const Path& folder) {
  const std::scoped_lock lock(mutex_);
  return scope_of(folder).facts;
}

const CmakeProject::Scope& CmakeProject::scope_of(const Path& folder) {
  if (const auto known = scopes_.find(folder); known != scopes_.end()) return known->second;
  Scope scope;
  if (folder != root_ && lies_in(folder, root_)) {
    scope = scope_of(folder.parent_path());
  } else {
    scope.variables = {{"CMAKE_SOURCE_DIR", root_.string()}, {"PROJECT_SOURCE_DIR", root_.string()}};
  }
  Interpreter(root_, folder, scope).run();
  return scopes_[folder] = std::move(scope);
}

Path root_above(const Path& folder) {
  const Path home = environment("HOME");
  Path farthest = folder.filename() == "op_host" ? folder.parent_path() : folder;
  for (Path above = farthest; above.has_relative_path() && above != home; above = above.parent_path()) {
    if (is_on_disk(above / ".git") || is_project(above)) return above;
    if (is_file(above / "CMakeLists.txt") || is_folder(above / "common/inc") || is_folder(above / "common/include")) {
      farthest = above;
    }
  }
  return farthest;
}

}  // namespace tilecalc
