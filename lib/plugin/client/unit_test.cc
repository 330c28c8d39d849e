#include "lib/plugin/client/unit_test.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "lib/base/files/file.h"
#include "lib/base/system/folders.h"
#include "lib/base/system/process.h"
#include "lib/formats/import/unit_test.h"
#include "lib/plugin/client/build/cmake_project.h"
#include "lib/plugin/client/build/code.h"
#include "lib/plugin/client/build/program.h"
#include "lib/plugin/client/build/sources.h"

namespace tilecalc {
namespace {

bool mentions(std::string_view text, std::string_view word) { return text.find(word) != std::string_view::npos; }

std::optional<Path> operator_folder_above(const Path& test) {
  for (Path folder = test.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    const bool is_among_tests = folder.filename() == "ut" || folder.filename() == "tests";
    if (!is_among_tests && is_folder(folder / "op_host")) return folder;
  }
  return std::nullopt;
}

/// Tells whose helpers a test is written for, by the namespace in which they have `AnyValue`.
std::string dialect_of(const Path& test, const Path& root) {
  const std::string text = text_of(test) + text_of(root / "tests/ut/common/tiling_context_faker.h") +
                           text_of(root / "tests/ut/framework_normal/common/tiling_context_faker.h");
  for (const char* name : {"NN", "Cv", "Transformer"}) {
    if (mentions(text, fmt::format("Ops::{}::AnyValue", name))) return name;
  }
  return "Math";
}

/// CANN builds a test for the chips whose folder it lies in, or whose host code it tests.
Soc usual_soc_of(const Path& test, const Path& root) {
  const std::string name = test.lexically_relative(root);
  if (mentions(name, "arch22") || mentions(name, "arch32")) return Soc::kAscend910B;
  if (mentions(name, "arch20")) return Soc::kAscend310P;
  if (mentions(name, "arch35")) return Soc::kAscend950;
  const std::optional<Path> folder = operator_folder_above(test);
  Paths tilings = folder ? sources_under(*folder / "op_host") : Paths();
  std::erase_if(tilings, [](const Path& source) { return !mentions(text_of(source), "TilingContext"); });
  const auto is_for_950 = [&](const Path& source) {
    return mentions(source.lexically_relative(root).string(), "arch35");
  };
  const bool has_only_950 = !tilings.empty() && std::ranges::all_of(tilings, is_for_950);
  return has_only_950 || mentions(text_of(test), "arch35/") ? Soc::kAscend950 : Soc::kAscend910B;
}

/// A repository's build puts its test program four folders below the root, and tests find their files from there.
Path program_folder_of(const Path& test, const Path& root) {
  Path folder = test.parent_path();
  const Path below = folder.lexically_relative(root);
  for (auto depth = std::distance(below.begin(), below.end()); depth > 4; --depth) folder = folder.parent_path();
  return folder;
}

/// Returns the sources beside a test that hold no tests themselves, and whose header it includes.
Paths helpers_of(const Path& test) {
  const std::string text = text_of(test);
  Paths helpers;
  for (std::string_view line : split(text, "\n")) {
    if (!drop_prefix(line, "#include \"") || mentions(line, "/")) continue;
    const Path source = (test.parent_path() / line.substr(0, line.find('"'))).replace_extension(".cpp");
    if (is_file(source) && !is_unit_test(source)) helpers.push_back(source);
  }
  return helpers;
}

std::string report_of(const Path& test, const Path& root, const PluginOptions& options) {
  const Path kit = installed_path("share/tilecalc/unit_test");
  SourceOptions sources = options.sources;
  Paths support = helpers_of(test);
  if (!support.empty()) sources.include_folders.push_back(kit / "include");
  support.push_back(kit / "runtime.cc");
  Threads threads(Threads::available());
  const Path program = build_program({.source = test, .stand_ins = kit / "include", .support = support}, sources,
                                     options.listener, threads);
  const Descriptor report = file_in_memory("keep the test's report");
  const Descriptor nothing(open("/dev/null", O_WRONLY | O_CLOEXEC), "open /dev/null");
  const auto seconds = static_cast<int>(std::ceil(std::min(options.timeout.count(), 1e6)));
  const int status = Process({program, std::to_string(seconds), dialect_of(test, root), program_folder_of(test, root)},
                             {{&report, 3}, {&nothing, STDERR_FILENO}})
                         .wait();
  if (status != 0) fail("outside any test, the program {}", unit_test_fault(status));
  return text_in(report);
}

/// Finds the operators that a test calls. Only their definitions are read: none is run.
class Definitions {
 public:
  Definitions(const Path& test, const PluginOptions& options, const Catalogue& given)
      : folder_(operator_folder_above(test)), options_(options), given_(given) {}

  const Operator* find(const std::string& name, Soc soc) {
    const auto [known, is_new] = found_.try_emplace(name);
    try {
      if (is_new) known->second = &search(name, soc);
    } catch (const Error& error) {
      options_.listener.remark(fmt::format("the tensors of {} get made-up names: {}", printable(name), error.what()));
    }
    return known->second;
  }

 private:
  const Operator& search(const std::string& name, Soc soc) {
    if (const Operator* op = given_.find(name, soc); op != nullptr && op->source == "plugin") return *op;
    if (!folder_) fail("no op_host lies above the test, and no --plugin has the operator");
    if (own_.names().empty()) load_plugin(*folder_, options_, own_);
    const Operator* op = own_.find(name, soc);
    if (op == nullptr) fail("neither {} nor a --plugin has the operator", shown(*folder_));
    return *op;
  }

  std::optional<Path> folder_;
  const PluginOptions& options_;
  const Catalogue& given_;
  Catalogue own_;
  std::map<std::string, const Operator*> found_;
};

}  // namespace

void import_unit_test(const std::string& path, std::optional<Soc> soc, const PluginOptions& options,
                      const Catalogue& operators, Collection& collection) {
  if (path == "-") fail("a unit test is compiled where it lies, so it cannot come from standard input");
  InputFile::open_regular(path);
  if (!is_unit_test(path)) {
    fail("{}: not a unit test: it is no .cpp or .cc file with a TEST, TEST_F or TEST_P", printable(path));
  }
  const Path test = full_path(path);
  const Path root = root_above(test.parent_path());
  Definitions definitions(test, options, operators);
  try {
    const UnitTestRun run{
        .report = report_of(test, root, options),
        .usual_soc = soc ? *soc : usual_soc_of(test, root),
        .find_operator = [&](const std::string& name, Soc family) { return definitions.find(name, family); }};
    for (const std::string& remark : read_unit_test(run, path, collection)) options.listener.remark(remark);
  } catch (const Error& error) {
    fail("{}: {}", printable(path), error.what());
  }
}

}  // namespace tilecalc
