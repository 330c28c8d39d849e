#include "lib/plugin/client/build/kernel.h"

#include <algorithm>
#include <fstream>
#include <map>

#include "lib/plugin/client/build/cache.h"
#include "lib/plugin/client/build/code.h"
#include "lib/plugin/client/build/objects.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

/// The engine finds a call's line through the frame pointers and the line table, and sees loads and stores through the
/// hooks of ThreadSanitizer. A device's compiler has no exceptions, and is more lenient than g++.
Compiler kernel_compiler() {
  return Compiler(Compiler::Side::kDevice,
                  {"-g1", "-fno-omit-frame-pointer", "-fno-inline", "-fno-optimize-sibling-calls", "-fno-sanitize=all",
                   "-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0",
                   "--param=tsan-distinguish-volatile=1", "-fno-exceptions", "-fasynchronous-unwind-tables",
                   "-fno-threadsafe-statics", "-fpermissive", "-Wno-narrowing", "-fwrapv"});
}

/// Returns the names that the compiler has not found.
std::set<std::string> unknown_names_in(std::string_view messages) {
  std::set<std::string> names;
  for (const std::string_view line : split(messages, "\n")) {
    const Names pieces = split(line.substr(std::min(line.find(": error: "), line.size())), "'");
    if (pieces.size() < 3) continue;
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

[[noreturn]] void report_failure(const Path& source, const Object& object, const Path& log) {
  constexpr size_t kMostNames = 6;
  std::ofstream(log) << object.messages;
  std::string cause = first_error_in(object.messages);
  const std::set<std::string> unknown = unknown_names_in(object.messages);
  if (!object.missing_headers.empty()) {
    cause += "; tilecalc does not provide that header, so add its folder with -I, or its repository with --with";
  } else if (!unknown.empty()) {
    std::vector<std::string> names(unknown.begin(), unknown.end());
    if (names.size() > kMostNames) {
      names.resize(kMostNames + 1);
      names.back() = "…";
    }
    cause += fmt::format("; tilecalc does not provide {}", printable(join(names, ", ")));
  }
  throw BuildFailure(fmt::format("the kernel {} does not compile: {}. All the compiler's messages are in {}",
                                 shown(source), cause, shown(log)));
}

/// Returns the code without the branches that the preprocessor drops. One file often has an entry for each chip. Its
/// headers are not read, and its macros are not expanded.
std::string active_code(std::string_view code, const std::vector<std::string>& definitions) {
  const Compiler compiler = kernel_compiler();
  std::string text;
  for (const std::string_view line : split(code, "\n")) {
    if (!trim(line).starts_with('#') || !(has_word(line, "include") || has_word(line, "error"))) {
      text += fmt::format("{}\n", line);
    }
  }
  const CacheEntry entry("kernel-entry",
                         fmt::format("{}\n{}\n{}", version_of(compiler.stand_ins() / "tilecalc/language.h"),
                                     join(definitions, "\n"), text));
  if (text_of(entry / "active.cc").empty()) {
    std::ofstream(entry / "whole.cc") << text;
    Arguments arguments = {"-E", "-fdirectives-only", "-imacros", "tilecalc/language.h", entry / "whole.cc",
                           "-o", entry / "active.cc"};
    for (const std::string& definition : definitions) arguments.push_back("-D" + definition);
    // If a condition needs a header's macro, every branch is kept.
    if (!compiler.run(arguments).succeeded) std::ofstream(entry / "active.cc") << text;
  }
  std::string active;
  const std::string output = text_of(entry / "active.cc");
  for (const std::string_view line : split(output, "\n")) {
    if (!trim(line).starts_with('#')) active += fmt::format("{}\n", line);
  }
  return active;
}

Paths sources_in(const Path& folder) {
  Paths sources;
  std::error_code ignored;
  for (const char* below : {".", "arch22", "arch32"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / below, ignored)) {
      if (entry.path().extension() == ".cpp") sources.push_back(full_path(entry.path()));
    }
  }
  return sources;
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

std::optional<Path> find_kernel_source(const std::vector<std::string>& folders, const std::string& name) {
  Paths all;
  for (const std::string& folder : folders) std::ranges::move(sources_in(folder), std::back_inserter(all));
  if (const auto exact = std::ranges::find(all, name, [](const Path& path) { return path.stem().string(); });
      exact != all.end()) {
    return *exact;
  }
  Paths alike = all;
  std::erase_if(alike, [&](const Path& path) { return fold_name(path.stem().string()) != fold_name(name); });
  if (alike.size() == 1) return alike.front();
  // A name that ends in _apt is that of Ascend950's kernel.
  std::erase_if(all, [](const Path& path) {
    return path.stem().string().ends_with("_apt") || !has_word(code_of(path), "__global__");
  });
  return all.size() == 1 ? std::optional(all.front()) : std::nullopt;
}

KernelEntry read_entry(const Path& source, const std::string& name, const std::string& macros,
                       const SourceOptions& options) {
  KernelEntry entry{.source = source, .name = name};
  const std::string whole = code_of(source);
  // g++ cannot parse a launch. Sources keep theirs from a CPU build with one of these.
  if (whole.find("<<<") != std::string::npos) entry.macros = "#define __CCE_KT_TEST__ 1\n#define ASCENDC_CPU_DEBUG 1\n";
  const std::string code = active_code(macros + entry.macros + whole, options.definitions);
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

Path build_kernel(const Path& source, const std::string& generated, const SourceOptions& options,
                  const BuildListener& listener, Threads& threads) {
  const Compiler compiler = kernel_compiler();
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

  const auto text_of_paths = [](const Paths& paths) {
    return join(paths, "\n", [](const Path& path) { return path.string(); });
  };
  const CacheEntry entry("kernel", join(std::vector{prepared.key, generated, join(recipe.flags, "\n"),
                                                    text_of_paths(recipe.trees), text_of_paths(recipe.folders.given)},
                                        "\n\n"));
  recipe.source = entry / "entry.cc";
  if (text_of(recipe.source) != generated) std::ofstream(recipe.source) << generated;
  Object object = ObjectCache(compiler, prepared, trees).compile(recipe, [&] {
    listener.progress(fmt::format("compiling {}", printable(source.filename().string())));
  });
  listener.progress({});

  Path library = entry / "kernel.so";
  const auto seal = [&] { return object.version + version_of(library); };
  if (object.is_compiled && text_of(entry / "seal") != seal()) {
    // A worker may have the old library open, so the new one is another file.
    std::error_code ignored;
    fs::remove(library, ignored);
    ToolOutcome linked = compiler.run(
        {"-fno-sanitize=thread", "-shared", "-Wl,--no-undefined", object.file, prepared.runtime, "-o", library});
    object.is_compiled = linked.succeeded;
    object.messages = std::move(linked.messages);
    if (object.is_compiled) std::ofstream(entry / "seal") << seal();
  }
  if (threads.must_stop()) throw Interrupted();
  if (!object.is_compiled) report_failure(source, object, entry / "messages.txt");
  return library;
}

}  // namespace tilecalc
