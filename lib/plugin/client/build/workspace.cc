#include "lib/plugin/client/build/workspace.h"

#include <algorithm>
#include <utility>

#include "lib/plugin/client/build/cache.h"
#include "lib/plugin/client/build/hints.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

void add_once(Paths& paths, const Path& path) {
  if (std::ranges::count(paths, path) == 0) paths.push_back(path);
}

/// An operator's dependencies and definitions are stated in its folder or in its `op_host`, whichever holds the source.
Path cmake_folder_of(const Path& source) {
  const auto folder = operator_folder_of(source);
  return folder && !lies_in(source, *folder / "op_host") ? *folder / "op_host" : source.parent_path();
}

/// A dependency is a path from the root, with slashes or dots, or the name of an operator in any group of operators.
std::optional<Path> find_dependency(std::string name, const Path& source, const Path& root) {
  if (name.find('/') == std::string::npos) std::ranges::replace(name, '.', '/');
  const Path start = operator_folder_of(source).value_or(source.parent_path()).parent_path();
  for (Path above = start; above == start || lies_in(above, root); above = above.parent_path()) {
    if (is_folder(above / name)) return full_path(above / name);
    Paths groups;
    std::error_code ignored;
    for (const fs::directory_entry& group : fs::directory_iterator(above, ignored)) {
      const bool is_searched = lies_in(above, root) && !holds_no_product(group.path().filename().native());
      if (is_searched && is_folder(group.path() / name)) groups.push_back(group.path());
    }
    if (!groups.empty()) return std::ranges::min(groups) / name;
    if (!above.has_relative_path()) break;
  }
  return std::nullopt;
}

/// The compiler is given full paths, so that its output does not depend on the working directory.
std::string with_short_paths(std::string_view messages) {
  std::error_code ignored;
  const std::string here = fs::current_path(ignored).string() + '/';
  std::string text;
  for (const std::string_view line : split(messages, "\n")) {
    const size_t at = line.find(here);
    const bool starts_path = at != std::string_view::npos && (at == 0 || line[at - 1] == ' ');
    text += starts_path ? fmt::format("{}{}\n", line.substr(0, at), line.substr(at + here.size()))
                        : fmt::format("{}\n", line);
  }
  text.pop_back();
  return text;
}

}  // namespace

Workspace::Workspace(Sources own, const SourceOptions& options, const BuildListener& listener, Threads& threads,
                     Paths first_folders)
    : own_(std::move(own)),
      options_(options),
      listener_(listener),
      threads_(threads),
      first_folders_(std::move(first_folders)),
      trees_(own_.folders.empty() ? own_.files.front().parent_path() : own_.folders.front(), options.with),
      compiler_(Compiler::Side::kHost, {}, options.compile_seconds),
      prepared_(prepare(compiler_, options.definitions, threads)),
      objects_(compiler_, prepared_, trees_) {
  prune_cache();
  for (const std::string& folder : options.include_folders) {
    if (!is_folder(folder)) listener.remark(fmt::format("-I {}: there is no such folder", printable(folder)));
  }
}

std::string Workspace::key() const {
  std::string key = fmt::format("{} {}\n{}\n", prepared_.key, options_.coverage, join(options_.definitions, "\n"));
  key += options_.kernel;
  for (const Path& file : own_.files) key += file.string() + '\n';
  for (const std::string& folder : options_.include_folders) key += "-I" + full_path(folder).string();
  for (const SourceTree& tree : trees_.with) key += "--with" + tree.root().string();
  return key;
}

Paths Workspace::dependencies_of(const Path& source, std::vector<std::string>* unfound) {
  Paths folders;
  for (const std::string& name : trees_.cmake.facts_of(cmake_folder_of(source)).dependencies) {
    if (const auto folder = find_dependency(name, source, trees_.repository.root())) {
      add_once(folders, *folder);
    } else if (unfound != nullptr && std::ranges::count(*unfound, name) == 0) {
      unfound->push_back(name);
    }
  }
  return folders;
}

void Workspace::add_folders(const Path& source, bool is_own, const CmakeFacts& facts, HeaderFolders& folders) {
  for (const std::string& folder : options_.include_folders) folders.given.push_back(full_path(folder));
  const auto op = operator_folder_of(source);
  const Paths usual = op ? Paths{*op / "op_host", *op} : Paths();
  for (const Path& folder : own_.folders) {
    if (is_own && std::ranges::count(usual, folder) == 0) add_once(folders.likely, folder);
  }
  for (const Path& folder : usual) add_once(folders.likely, folder);
  for (const Path& folder : facts.include_folders) add_once(folders.likely, folder);
  folders.forced = facts.forced_headers;
  folders.siblings = dependencies_of(source);
}

// A source's recipe depends as little as possible on the operator that needs it, so that operators share objects.
Recipe Workspace::recipe_for(const Path& source) {
  Recipe recipe{.source = source, .flags = {}, .folders = {}, .trees = {}};
  const bool is_own = std::ranges::count(own_.files, source) > 0;
  const bool is_shipped = lies_in(source, compiler_.kit().parent_path()) && !is_own;
  if (is_own || is_shipped) recipe.folders.first = first_folders_;
  for (const SourceTree* tree : trees_.seen_from(source)) {
    if (!is_shipped || tree != &trees_.repository) recipe.trees.push_back(tree->root());
  }
  if (is_shipped) return recipe;
  std::map<std::string, std::string> definitions;
  if (is_own || trees_.with_tree_of(source) == nullptr) {
    const CmakeFacts& facts = trees_.cmake.facts_of(cmake_folder_of(source));
    add_folders(source, is_own, facts, recipe.folders);
    // CANN compiles an operator and all that it needs as one target, so what is defined for one holds for all.
    definitions = trees_.cmake.facts_of(cmake_folder_of(own_.files.front())).definitions;
    for (const auto& [name, definition] : facts.definitions) definitions[name] = definition;
  }
  for (const std::string& given : options_.definitions) definitions[given.substr(0, given.find('='))] = given;
  for (const auto& [name, definition] : definitions) recipe.flags.push_back("-D" + definition);
  if (is_own && options_.coverage) recipe.flags.emplace_back("--coverage");
  return recipe;
}

std::vector<Object> Workspace::compile(const Paths& sources, const std::function<bool(const Path&)>& is_optional) {
  std::vector<Object> objects(sources.size());
  threads_.for_each(std::ssize(sources), [&](int64_t index) {
    const Path& source = sources[index];
    Recipe recipe = recipe_for(source);
    recipe.is_optional = is_optional && is_optional(source);
    objects[index] = objects_.compile(
        recipe, [&] { listener_.progress(fmt::format("compiling {}", printable(source.filename().string()))); });
  });
  listener_.progress({});
  if (threads_.must_stop()) throw Interrupted();
  return objects;
}

Object Workspace::compile_matmul_api() {
  const Path folder = compiler_.kit() / "matmul";
  Recipe recipe{.source = folder / "matmul_api.cc", .flags = {}, .folders = {}, .trees = {}, .is_optimised = true};
  recipe.folders.first = {folder};
  Object object = objects_.compile(recipe, [&] { listener_.progress("compiling the matmul tiling API"); });
  listener_.progress({});
  report(object);
  if (!object.is_compiled) give_up("the compiler fails on tilecalc's own matmul tiling API; check $CXX and $CXXFLAGS");
  return object;
}

void Workspace::report(const Object& object) {
  if (threads_.must_stop()) throw Interrupted();
  listener_.messages(with_short_paths(object.messages));
  if (object.is_compiled) return;
  for (std::string& hint : hints_for(object, trees_)) {
    if (std::ranges::count(hints_, hint) == 0) hints_.push_back(std::move(hint));
  }
}

void Workspace::give_up(const std::string& cause) const {
  for (const std::string& hint : hints_) listener_.remark(hint);
  throw BuildFailure(cause);
}

}  // namespace tilecalc
