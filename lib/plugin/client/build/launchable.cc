#include "lib/plugin/client/build/launchable.h"

#include <algorithm>
#include <fstream>

#include "lib/base/files/file.h"
#include "lib/plugin/client/build/facts.h"
#include "lib/plugin/client/build/launch_syntax.h"
#include "lib/plugin/client/build/linkage.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMainCaller = R"(
extern "C" int own_main(int, char**) __asm__("main");
extern "C" __attribute__((visibility("default"))) int tilecalc_main(int count, char** arguments) {
  return own_main(count, arguments);
}
)";

/// The user's files as g++ is to see them. They are those that are named, and all that these include from beside them.
class Rewritten {
 public:
  void add_source(const Path& file) {
    if (file.native().find_first_of("\"\r\n") != std::string::npos) {
      throw BuildFailure(
          fmt::format("the path {} has a quote or a line break, which no #include can hold", shown(file)));
    }
    sources_.insert(sources_.begin(), file);
    add(file);
  }

  /// Tutorials keep the kernel in a file of its own, and only declare it, or its launcher, where `main` is.
  void add_kernels_beside(const Path& source) {
    const auto is_defined = [&](const std::string& name) { return defines_function(code_, name); };
    if (!facts.launched.empty() && std::ranges::all_of(facts.launched, is_defined)) return;
    std::set<Path> siblings;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(source.parent_path(), ignored)) {
      const bool is_source = std::ranges::count(Names{".cpp", ".cc", ".asc"}, entry.path().extension().native()) > 0;
      if (is_source && !texts_.contains(full_path(entry.path()))) siblings.insert(full_path(entry.path()));
    }
    for (const Path& sibling : siblings) {
      const std::string code = code_of(sibling);
      if (has_word(code, "__global__") && !defines_function(code, "main")) add_source(sibling);
    }
  }

  const std::string& code() const { return code_; }

  std::string key() const {
    std::string key = one_to_a_line(sources_);
    for (const auto& [file, text] : texts_) key += text;
    return key;
  }

  /// Writes the files under `folder` at their own paths, and returns a source that includes them.
  Path write(const Path& folder, bool has_trees) const {
    const auto put = [](const Path& file, const std::string& text) {
      std::error_code ignored;
      fs::create_directories(file.parent_path(), ignored);
      if (text_of(file) != text) std::ofstream(file) << text;
      return file;
    };
    for (const auto& [file, text] : texts_) put(folder / file.relative_path(), text);
    // CANN's CPU form is there only in a build that has one of these.
    std::string whole =
        has_word(code_, "ICPU_RUN_KF") ? "#define ASCENDC_CPU_DEBUG 1\n#define __CCE_KT_TEST__ 1\n" : "";
    whole += "#include \"tilecalc/program.h\"\n";
    // CANN's `kernel_operator.h` declares the library's tiling structs, which here come from a tree of --with.
    if (has_trees) whole += "#include \"kernel_tiling/kernel_tiling.h\"\n";
    for (const Path& source : sources_) whole += fmt::format("#include \"{}\"\n", source.relative_path().string());
    return put(folder / "tilecalc-program.cc", whole);
  }

  LaunchFacts facts;

 private:
  void add(const Path& file) {
    if (texts_.contains(file)) return;
    const std::string text = read_bytes(file);
    std::string name;
    for (const unsigned char letter : file.native()) name += fmt::format("\\{:03o}", letter);
    texts_[file] = fmt::format("#line 1 \"{}\"\n{}\n", name, without_launch_syntax(text, facts));
    code_ += without_comments_and_strings(text);
    for (const Include& include : includes_in(text, true)) {
      const Path beside = (file.parent_path() / include.name).lexically_normal();
      if (include.is_quoted && is_file(beside)) add(beside);
    }
  }

  Paths sources_;
  std::map<Path, std::string> texts_;
  std::string code_;
};

/// Returns whether it needs a build for the vector cores, and one for the cube cores.
std::array<bool, 2> sides_of(const Rewritten& program) {
  const LaunchFacts& facts = program.facts;
  const std::string& code = program.code();
  const bool may_be_mixed = may_use_cube(code) || code.find("KERNEL_TYPE_MIX_AIC") != std::string::npos ||
                            has_word(code, "KERNEL_TYPE_AIC_ONLY") || has_word(code, "AIC_MODE") ||
                            has_word(code, "MIX_MODE");
  const bool has_cube = facts.has_cube_entry || (facts.has_plain_entry && may_be_mixed);
  return {facts.has_vector_entry || facts.has_plain_entry || !has_cube, has_cube};
}

}  // namespace

DeviceLibraries build_launchable(const Path& source, sim::Architecture architecture, const SourceOptions& options,
                                 const BuildListener& listener, Threads& threads) {
  Rewritten program;
  program.add_source(source);
  options.kernel.empty() ? program.add_kernels_beside(source) : program.add_source(full_path(options.kernel));
  if (!defines_function(program.code(), "main")) {
    throw BuildFailure(fmt::format("{} has no main; for an operator's kernel, use run with --plugin", shown(source)));
  }
  // What the host code calls of a library is found and compiled as for an operator.
  Workspace workspace({.files = {source}, .folders = {source.parent_path()}}, options, listener, threads);
  const CacheEntry mirror("launch-sources", program.key());
  Recipe recipe = workspace.recipe_for(source);
  recipe.source = program.write(mirror / (options.with.empty() ? "files" : "files-with"), !options.with.empty());

  const std::array<bool, 2> is_needed = sides_of(program);
  const bool has_exceptions = has_word(program.code(), "try") || has_word(program.code(), "throw");
  std::array<Object, 2> objects;
  std::array<Prepared, 2> prepared;
  threads.for_each(std::ssize(objects), [&](int64_t side) {
    if (!is_needed.at(side)) return;
    const DeviceTarget target{.architecture = architecture, .is_cube = side == 1, .has_exceptions = has_exceptions};
    Threads alone(1);
    prepared.at(side) = prepare(device_compiler(target), {}, alone);
    const Compiler compiler = device_compiler(target, Compiler::Side::kProgram);
    objects.at(side) = ObjectCache(compiler, prepared.at(side), workspace.trees()).compile(recipe, [&] {
      listener.progress(fmt::format("compiling {}", printable(source.filename().string())));
    });
  });
  listener.progress({});
  if (threads.must_stop()) throw Interrupted();

  DeviceLibraries libraries;
  for (size_t side = 0; side < objects.size(); ++side) {
    if (!is_needed[side]) continue;
    Object& object = objects[side];
    const CacheEntry entry("launchable", workspace.key() + prepared[side].key);
    if (!object.is_compiled) report_device_failure("the program " + shown(source), object, entry / "messages.txt");
    if (is_needed[1] && uses_cube(object)) libraries.mix = {.cubes = 1, .vectors = is_needed[0] ? 2 : 0};
    object.source = source;
    Linkage linkage(workspace, entry);
    linkage.require({object,
                     {.source = {},
                      .is_compiled = true,
                      .file = prepared[side].runtime,
                      .symbols = read_symbols(read_bytes(prepared[side].runtime_symbols))}});
    linkage.complete([](const Path& /*source*/) {});
    Path& library = side == 0 ? libraries.vector : libraries.cube;
    library = entry / "program.so";
    linkage.link(library, facts_source({}, {}) + std::string(kMainCaller), 1, {"-shared"});
  }
  if (!is_needed[0]) libraries.mix = {.cubes = 1, .vectors = 0};
  return libraries;
}

}  // namespace tilecalc
