#include "lib/plugin/client/build/build.h"

#include <algorithm>
#include <utility>

#include "lib/base/files/file.h"
#include "lib/base/files/input_guard.h"
#include "lib/base/files/output_file.h"
#include "lib/base/json/write.h"
#include "lib/base/message.h"
#include "lib/base/system/folders.h"
#include "lib/plugin/client/build/compiler.h"
#include "lib/plugin/client/build/hints.h"
#include "lib/plugin/client/build/sources.h"
#include "lib/plugin/client/plugin.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

/// Prefixes a path with "./" if the compiler would take it for a flag (-) or for a file of flags (@).
std::string as_argument(const fs::path& path) {
  const std::string text = path.string();
  return text.starts_with('-') || text.starts_with('@') ? "./" + text : text;
}

Names names_of_socs(const std::vector<Soc>& socs) {
  Names names;
  for (const Soc soc : socs) names.push_back(to_text(soc));
  return names;
}

std::string left_out_remark(const Alternative& alternative) {
  std::error_code ignored;
  const std::string text = printable(fmt::format("{} is left out: it has a second tiling of {}",
                                                 fs::proximate(alternative.path, ignored).string(), alternative.op));
  if (alternative.socs.empty()) return text + "; to build that one, name its files";
  return fmt::format("{}, so cases for {} will be rejected; --soc {} builds that one", text,
                     join(names_of_socs(alternative.socs), ", "), alternative.socs.front());
}

std::string json_constant(std::string_view name, const json::Value& value) {
  std::string escaped;
  for (const unsigned char letter : json::to_line(value)) escaped += fmt::format("\\{:03o}", letter);
  return fmt::format("namespace tilecalc_host {{ extern const char* const {} = \"{}\"; }}\n", name, escaped);
}

/// Generates the source of the only things in the runtime that differ from plugin to plugin.
std::string facts_source(const std::vector<Alternative>& alternatives, const std::vector<fs::path>& files) {
  json::Array list;
  for (const auto& [op, path, socs] : alternatives) {
    list.emplace_back(json::Object{
        {"op", op}, {"folder", printable(path.filename().string())}, {"socs", json::array_of(names_of_socs(socs))}});
  }
  return json_constant("kLeftOut", list) + json_constant("kCubeOperators", json::array_of(cube_operators_in(files)));
}

/// Protects the headers that a compiler has listed, as a rule of make, from being replaced by the plugin.
void protect_included_files(const fs::path& rule_file) {
  if (!is_on_disk(rule_file)) return;
  std::string name;
  bool is_escaped = false;
  for (const char letter : read_bytes(rule_file)) {
    if (letter == '\n' || (letter == ' ' && !is_escaped)) {
      protect_input(std::exchange(name, {}));
    } else if (letter != '\\') {
      name += letter;
    }
    is_escaped = letter == '\\';
  }
}

class Build {
 public:
  Build(const BuildOptions& options, const BuildListener& listener, Threads& threads)
      : options_(options), listener_(listener), threads_(threads), sources_(find_sources(options.sources)) {}

  Built run() {
    const std::vector<Alternative> left_out = drop_alternatives(sources_.files, options_.soc);
    for (const Alternative& alternative : left_out) listener_.remark(left_out_remark(alternative));
    Arguments definitions;
    for (const std::string& definition : options_.definitions) definitions.push_back("-D" + definition);
    const Prepared prepared = prepare(compiler_, definitions, host_api_, scratch_.path(), threads_);

    const fs::path draft = scratch_.path() / "plugin.so";
    const fs::path facts = scratch_.path() / "facts.cc";
    write_text(facts, facts_source(left_out, sources_.files));
    Arguments linking = compile_sources(prepared, definitions);
    linking.insert(linking.end(), {facts, prepared.runtime, "-shared", "-Wl,--no-undefined", "-o", draft});
    if (!report(compiler_.run(linking), sources_.files.front())) give_up("the sources do not link");

    Built built{.sources = sources_.files.size(), .operators = operators_in(draft)};
    if (built.operators.empty()) {
      give_up("no tiling function is registered, by IMPL_OP_OPTILING or by an OP_ADD with SetTiling");
    }
    const std::string bytes = read_bytes(draft);
    write_file(options_.output, {std::as_bytes(std::span(bytes))});
    return built;
  }

 private:
  /// Compiles the sources in parallel, each with the `shared` arguments, and returns the object files.
  Arguments compile_sources(const Prepared& prepared, Arguments shared) {
    shared.insert(shared.end(), {"-include", prepared.header});
    for (const std::string& folder : options_.include_folders) shared.insert(shared.end(), {"-I", as_argument(folder)});
    for (const fs::path& folder : sources_.folders) shared.insert(shared.end(), {"-I", as_argument(folder)});
    const std::vector<fs::path>& files = sources_.files;
    Arguments objects(files.size());
    std::vector<Compiler::Outcome> outcomes(files.size());
    threads_.for_each(std::ssize(files), [&](int64_t index) {
      objects[index] = scratch_.path() / fmt::format("{}-{}.o", index, files[index].stem().string());
      Arguments arguments = shared;
      arguments.insert(arguments.end(), {"-MMD", "-c", as_argument(files[index]), "-o", objects[index]});
      outcomes[index] = compiler_.run(arguments);
      protect_included_files(fs::path(objects[index]).replace_extension(".d"));
    });
    std::vector<std::string> failed;
    for (size_t index = 0; index < files.size(); ++index) {
      if (!report(outcomes[index], files[index])) failed.push_back(printable(files[index].string()));
    }
    if (!failed.empty()) {
      give_up(fmt::format("{} {} not compile", join(failed, ", "), failed.size() == 1 ? "does" : "do"));
    }
    return objects;
  }

  bool report(const Compiler::Outcome& outcome, const fs::path& source) {
    if (threads_.must_stop()) throw Interrupted();
    listener_.messages(outcome.messages);
    for (std::string& hint : hints_for(outcome.messages, source)) {
      if (std::ranges::count(hints_, hint) == 0) hints_.push_back(std::move(hint));
    }
    return outcome.succeeded;
  }

  std::vector<std::string> operators_in(const fs::path& draft) const {
    try {
      std::vector<std::string> names;
      for (const Operator* op : operators_of_plugin(draft)) names.emplace_back(op->name);
      return names;
    } catch (const Error& error) {
      give_up(error.what());
    }
  }

  [[noreturn]] void give_up(std::string_view cause) const {
    for (const std::string& hint : hints_) listener_.remark(hint);
    fail("{}, so {} is not written", cause, printable(options_.output));
  }

  const BuildOptions& options_;
  const BuildListener& listener_;
  Threads& threads_;
  Sources sources_;
  fs::path host_api_ = installed_path("share/tilecalc/host_api");
  Compiler compiler_{host_api_ / "include"};
  ScratchFolder scratch_;
  std::vector<std::string> hints_;
};

}  // namespace

Built build_plugin(const BuildOptions& options, const BuildListener& listener, Threads& threads) {
  require_writable(options.output);
  for (const std::string& folder : options.include_folders) {
    if (std::error_code ignored; !fs::is_directory(folder, ignored)) {
      listener.remark(fmt::format("-I {}: there is no such folder", printable(folder)));
    }
  }
  return Build(options, listener, threads).run();
}

}  // namespace tilecalc
