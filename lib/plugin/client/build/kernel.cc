#include "lib/plugin/client/build/kernel.h"

#include <algorithm>
#include <fstream>
#include <map>

#include "lib/base/numbers.h"
#include "lib/plugin/client/build/cache.h"
#include "lib/plugin/client/build/code.h"
#include "lib/plugin/client/build/objects.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLineMark = "tilecalc_line ";

/// Keeps the directives, except those that need a header, and puts a mark with its index in place of each other line.
std::string directives_and_marks(const Names& lines) {
  std::string text;
  bool is_continued = false;
  for (size_t index = 0; index < lines.size(); ++index) {
    const std::string_view line = trim(lines[index]);
    const bool is_directive = is_continued || line.starts_with('#');
    if (!is_directive) text += fmt::format("{}{}\n", kLineMark, index);
    if (is_directive && (is_continued || !(has_word(line, "include") || has_word(line, "error")))) {
      text += fmt::format("{}\n", line);
    }
    is_continued = is_directive && line.ends_with('\\');
  }
  return text;
}

/// Returns the code without the branches that the preprocessor drops. One file often has an entry for each chip. Its
/// headers are not read, and its macros are not expanded.
std::string active_code(std::string_view code, const std::vector<std::string>& definitions,
                        sim::Architecture architecture) {
  const Compiler compiler = device_compiler({.architecture = architecture});
  const Names lines = split(code, "\n");
  const std::string text = directives_and_marks(lines);
  const CacheEntry entry("kernel-entry",
                         fmt::format("{} {}\n{}\n{}", version_of(compiler.stand_ins() / "tilecalc/language.h"),
                                     static_cast<int>(architecture), join(definitions, "\n"), text));
  if (text_of(entry / "active.cc").empty()) {
    std::ofstream(entry / "whole.cc") << text;
    Arguments arguments = {"-E", "-imacros", "tilecalc/language.h", "-imacros", "tilecalc/ports.h"};
    arguments.insert(arguments.end(), {entry / "whole.cc", "-o", entry / "active.cc"});
    for (const std::string& definition : definitions) arguments.push_back("-D" + definition);
    // If a condition needs a header's macro, every branch is kept.
    if (!compiler.run(arguments).succeeded) std::ofstream(entry / "active.cc") << text;
  }
  std::string active;
  const std::string output = text_of(entry / "active.cc");
  for (std::string_view line : split(output, "\n")) {
    const auto index = drop_prefix(line, kLineMark) ? parse_unsigned(line) : std::nullopt;
    if (index && *index < lines.size()) active += fmt::format("{}\n", lines[*index]);
  }
  return active;
}

Paths sources_in(const Path& folder, sim::Architecture architecture) {
  Paths sources;
  std::error_code ignored;
  for (const std::string_view below :
       architecture == sim::Architecture::k950 ? Names{"arch35", "."} : Names{".", "arch22", "arch32"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / below, ignored)) {
      if (entry.path().extension() == ".cpp") sources.push_back(full_path(entry.path()));
    }
  }
  return sources;
}

struct BuiltSide {
  Path library;
  Object object;
};

BuiltSide build_side(const Path& source, DeviceTarget target, const std::string& generated,
                     const SourceOptions& options, const BuildListener& listener, Threads& threads) {
  const Compiler compiler = device_compiler(target);
  const Prepared prepared = prepare(compiler, {}, threads);
  Trees trees(source.parent_path(), options.with);
  Recipe recipe{
      .source = {}, .flags = {}, .folders = {.likely = {source.parent_path()}}, .trees = {}, .is_optional = false};
  for (const std::string& definition : options.definitions) recipe.flags.push_back("-D" + definition);
  for (const std::string& folder : options.include_folders) recipe.folders.given.push_back(full_path(folder));
  for (const SourceTree* tree : trees.seen_from(source)) recipe.trees.push_back(tree->root());
  if (const auto folder = operator_folder_of(source)) {
    recipe.folders.likely.insert(recipe.folders.likely.end(), {*folder / "op_kernel", *folder});
  }

  const CacheEntry entry("kernel", join(std::vector{prepared.key, generated, join(recipe.flags, "\n"),
                                                    one_to_a_line(recipe.trees), one_to_a_line(recipe.folders.given)},
                                        "\n\n"));
  recipe.source = entry / "entry.cc";
  if (text_of(recipe.source) != generated) std::ofstream(recipe.source) << generated;
  Object object = ObjectCache(compiler, prepared, trees).compile(recipe, [&] {
    listener.progress(fmt::format("compiling {}", printable(source.filename().string())));
  });
  listener.progress({});

  const Path library = entry / "kernel.so";
  const auto seal = [&] { return object.version + version_of(library); };
  if (object.is_compiled && text_of(entry / "seal") != seal()) {
    // A worker may have the old library open, so the new one is another file.
    std::error_code ignored;
    fs::remove(library, ignored);
    ToolOutcome linked = compiler.link({"-shared", "-Wl,--no-undefined", object.file, prepared.runtime, "-o", library});
    object.is_compiled = linked.succeeded;
    object.messages = std::move(linked.messages);
    if (object.is_compiled) std::ofstream(entry / "seal") << seal();
  }
  if (threads.must_stop()) throw Interrupted();
  if (object.is_compiled) return {.library = library, .object = std::move(object)};
  report_device_failure(fmt::format("the kernel {}{}", shown(source), target.is_cube ? ", for the cube cores," : ""),
                        object, entry / "messages.txt");
}

}  // namespace

json::Value kernel_record(const Sources& own, const SourceOptions& options, const Trees& trees) {
  std::set<std::string> folders;
  for (const Path& file : own.files) {
    for (const Path& above :
         {operator_folder_of(file).value_or(file.parent_path()), file.parent_path().parent_path()}) {
      if (is_folder(above / "op_kernel")) folders.insert(above / "op_kernel");
    }
  }
  json::Array includes;
  for (const std::string& folder : options.include_folders) includes.emplace_back(full_path(folder).string());
  json::Array with;
  for (const SourceTree& tree : trees.with) with.emplace_back(tree.root().string());
  return json::Object{{"folders", json::array_of(folders)},
                      {"file", options.kernel.empty() ? std::string() : full_path(options.kernel).string()},
                      {"include_folders", includes},
                      {"definitions", json::array_of(options.definitions)},
                      {"with", with}};
}

std::optional<Path> find_kernel_source(const std::vector<std::string>& folders, const std::string& name,
                                       sim::Architecture architecture) {
  Paths all;
  for (const std::string& folder : folders) {
    std::ranges::move(sources_in(folder, architecture), std::back_inserter(all));
  }
  if (const auto exact = std::ranges::find(all, name, [](const Path& path) { return path.stem().string(); });
      exact != all.end()) {
    return *exact;
  }
  Paths alike = all;
  std::erase_if(alike, [&](const Path& path) { return fold_name(path.stem().string()) != fold_name(name); });
  if (alike.size() == 1) return alike.front();
  // A name that ends in _apt is that of Ascend950's kernel.
  const auto is_for_950 = [](const Path& path) { return path.stem().string().ends_with("_apt"); };
  const bool wants_950s = architecture == sim::Architecture::k950 && std::ranges::any_of(all, is_for_950);
  std::erase_if(
      all, [&](const Path& path) { return is_for_950(path) != wants_950s || !has_word(code_of(path), "__global__"); });
  return all.size() == 1 ? std::optional(all.front()) : std::nullopt;
}

KernelEntry read_entry(const Path& source, const std::string& name, const std::string& macros,
                       const SourceOptions& options, sim::Architecture architecture) {
  KernelEntry entry{.source = source, .name = name, .architecture = architecture};
  const std::string whole = code_of(source);
  // g++ cannot parse a launch. Sources keep theirs from a CPU build with one of these.
  if (whole.find("<<<") != std::string::npos) entry.macros = "#define __CCE_KT_TEST__ 1\n#define ASCENDC_CPU_DEBUG 1\n";
  const std::string code = active_code(macros + entry.macros + whole, options.definitions, architecture);
  entry.names_its_struct = has_word(code, "REGISTER_TILING_DEFAULT");

  std::map<std::string, bool> is_template;
  for (size_t at = find_word(code, "__global__"); at != std::string::npos; at = find_word(code, "__global__", at + 1)) {
    const std::string_view head = trim(std::string_view(code).substr(at, code.find('(', at) - at));
    const size_t start = code.find_last_of(";}", at) + 1;
    is_template.emplace(head.substr(head.find_last_of(" \t\r\n") + 1),
                        has_word(code.substr(start, at - start), "template"));
  }
  if (is_template.size() == 1) entry.name = is_template.begin()->first;
  // An entry that a header defines follows the host's declaration of the key.
  entry.is_template = !is_template.contains(entry.name) || is_template.at(entry.name);
  return entry;
}

DeviceLibraries build_kernel(const KernelEntry& entry, const std::string& generated, const SourceOptions& options,
                             const BuildListener& listener, Threads& threads) {
  const auto build = [&](bool is_cube) {
    return build_side(entry.source, {.architecture = entry.architecture, .is_cube = is_cube}, generated, options,
                      listener, threads);
  };
  const BuiltSide vector = build(false);
  const std::optional<bool> is_declared = declares_cube(vector.object);
  const auto may_use = [](const Path& file) { return may_use_cube(code_of(file)); };
  if (is_declared ? !*is_declared : std::ranges::none_of(vector.object.files_read, may_use)) {
    return {.vector = vector.library};
  }
  const BuiltSide cube = build(true);
  // As in CANN, a kernel that declares no type is mixed if it has instructions of the cube unit.
  const auto selects_type = [](const Path& file) { return text_of(file).find("KERNEL_TYPE_SEL") != std::string::npos; };
  const bool is_mixed = is_declared || uses_cube(vector.object) || uses_cube(cube.object) ||
                        std::ranges::any_of(cube.object.files_read, selects_type);
  return {.vector = vector.library,
          .cube = cube.library,
          .mix = is_mixed ? sim::CoreMix{.cubes = 1, .vectors = 2} : sim::CoreMix()};
}

}  // namespace tilecalc
