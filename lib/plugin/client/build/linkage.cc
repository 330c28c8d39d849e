#include "lib/plugin/client/build/linkage.h"

#include <algorithm>
#include <fstream>

#include "lib/base/files/file.h"
#include "lib/plugin/client/build/closed_source.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

bool has_symbol(const std::vector<std::string>& symbols, std::string_view symbol) {
  return std::ranges::find(symbols, symbol) != symbols.end();
}

bool defines(const Object& object, std::string_view symbol) {
  return has_symbol(object.symbols.strong, symbol) || has_symbol(object.symbols.weak, symbol);
}

/// Such a source only passes its calls on to a library of the toolkit. Without that it would answer `false`, and the
/// tiling would go on as if that were the library's answer.
bool is_loader(const Object& object) {
  return has_symbol(object.symbols.needed, "dlopen") || has_symbol(object.symbols.needed, "dlsym");
}

}  // namespace

Linkage::Linkage(Workspace& workspace, const CacheEntry& entry)
    : workspace_(workspace), entry_(entry), finder_(workspace.trees()) {
  define(read_symbols(read_bytes(workspace.prepared().runtime_symbols)));
}

void Linkage::add(Object object) { define(objects_.emplace_back(std::move(object)).symbols); }

void Linkage::define(const Symbols& symbols) {
  defined_.insert(symbols.strong.begin(), symbols.strong.end());
  defined_.insert(symbols.weak.begin(), symbols.weak.end());
  strong_.insert(symbols.strong.begin(), symbols.strong.end());
}

void Linkage::require(std::vector<Object> objects) {
  Paths failed;
  for (Object& object : objects) {
    workspace_.report(object);
    if (!object.is_compiled) failed.push_back(object.source);
    add(std::move(object));
  }
  if (failed.empty()) return;
  workspace_.give_up(fmt::format("{} {} not compile", join(failed, ", ", shown), failed.size() == 1 ? "does" : "do"));
}

bool Linkage::offer(Object object) {
  if (std::ranges::any_of(object.symbols.strong, [&](const std::string& symbol) { return strong_.contains(symbol); })) {
    return false;
  }
  offered_.insert(object.source);
  add(std::move(object));
  return true;
}

// Nearly all names of C come from the system's libraries, so one is looked for only once the linker has missed it.
Linkage::Wanted Linkage::wanted() const {
  Wanted wanted;
  for (const Object& object : objects_) {
    for (const std::string& symbol : object.symbols.needed) {
      if (defined_.contains(symbol) || settled_.contains(symbol)) continue;
      if (symbol.starts_with("_Z") || c_names_.contains(symbol)) wanted.emplace(symbol, &object);
    }
  }
  return wanted;
}

bool Linkage::take_matmul_api(const Wanted& wanted) {
  const auto is_of_api = [](const auto& each) { return each.first.find("tilecalc_matmul") != std::string::npos; };
  if (matmul_api_ || std::ranges::none_of(wanted, is_of_api)) return false;
  define(matmul_api_.emplace(workspace_.compile_matmul_api()).symbols);
  return true;
}

void Linkage::try_sources(const Paths& sources) {
  Paths fresh;
  for (const Path& source : sources) {
    if (is_file(source) && !has(source) && tried_.try_emplace(source).second) fresh.push_back(source);
  }
  for (Object& object : workspace_.compile(fresh)) tried_[object.source] = std::move(object);
}

bool Linkage::is_defined_by_tried(const std::string& symbol) const {
  return std::ranges::any_of(tried_, [&](const auto& tried) { return defines(tried.second, symbol); });
}

bool Linkage::take_useful(const Wanted& wanted) {
  const size_t before = found_.size();
  for (const auto& [symbol, user] : wanted) {
    if (defined_.contains(symbol)) continue;
    const auto useful = std::ranges::find_if(tried_, [&](const auto& tried) {
      return defines(tried.second, symbol) && !(is_loader(tried.second) && !SymbolName(symbol).is_variable);
    });
    if (useful == tried_.end()) continue;
    const Path source = useful->first;
    add(std::move(tried_.extract(useful).mapped()));
    found_.push_back(source);
    on_found_(source);
  }
  return found_.size() > before;
}

bool Linkage::search_once(const Wanted& wanted) {
  Paths next;
  for (const auto& [symbol, user] : wanted) {
    if (!searches_.contains(symbol)) {
      auto [sources, has_stub] = finder_.find(SymbolName(symbol), *user);
      searches_[symbol] = {.sources = std::move(sources), .has_stub = has_stub};
    }
    const Paths& sources = searches_[symbol].sources;
    if (is_defined_by_tried(symbol)) continue;
    const auto untried =
        std::ranges::find_if(sources, [&](const Path& source) { return !tried_.contains(source) && !has(source); });
    if (untried != sources.end()) next.push_back(*untried);
  }
  const size_t before = tried_.size();
  try_sources(next);
  return tried_.size() > before;
}

// A function that the operator declares for itself and forgets to define is its own fault, and is left to the linker.
void Linkage::settle(const std::string& symbol, const Object& user) {
  settled_.insert(symbol);
  const Search& search = searches_[symbol];
  const SymbolName name(symbol);
  const bool is_loaded = is_defined_by_tried(symbol);
  const bool is_needed = !offered_.contains(user.source);
  for (const Path& source : search.sources) {
    const auto tried = tried_.find(source);
    if (is_needed && !is_loaded && tried != tried_.end() && !tried->second.is_compiled) {
      workspace_.report(tried->second);
      workspace_.give_up(
          fmt::format("{}, which defines {}, does not compile", shown(source), printable(name.qualified())));
    }
  }
  Paths own = workspace_.own().folders;
  for (const Path& file : workspace_.own().files) own.push_back(operator_folder_of(file).value_or(file.parent_path()));
  const bool is_of_cann =
      name.parts.size() > 1 && std::ranges::count(Names{"ge", "gert", "fe"}, name.parts.front()) > 0;
  if (name.is_function &&
      (is_of_cann || is_loaded || search.has_stub || !is_needed || finder_.is_declared_outside(name, user, own))) {
    closed_.insert(symbol);
  }
}

void Linkage::complete(const std::function<void(const Path&)>& on_found) {
  on_found_ = on_found;
  const std::string remembered = text_of(entry_ / "found");
  const Names lines = split(remembered, "\n");
  if (!wanted().empty()) try_sources({lines.begin(), lines.end()});
  for (Wanted open = wanted(); !open.empty(); open = wanted()) {
    if (take_matmul_api(open) || take_useful(open) || search_once(open)) continue;
    for (const auto& [symbol, user] : open) settle(symbol, *user);
  }
  std::erase_if(closed_, [&](const std::string& symbol) { return defined_.contains(symbol); });
  std::ofstream(entry_ / "found") << one_to_a_line(found_);
}

bool Linkage::want_undefined(std::string_view messages) {
  const size_t before = c_names_.size();
  for (const Object& object : objects_) {
    for (const std::string& symbol : object.symbols.needed) {
      if (!defined_.contains(symbol) && has_word(messages, symbol)) c_names_.insert(symbol);
    }
  }
  return c_names_.size() > before;
}

void Linkage::link(const Path& output, const std::string& generated, size_t own_count, const Arguments& flags) {
  const Path source = entry_ / "generated.cc";
  const Path draft = entry_ / "draft";
  const std::string text = generated + closed_source_stubs(closed_);
  Arguments arguments;
  std::string seal = text;
  const auto list = [&](const Object& object) {
    arguments.push_back(object.file);
    seal += fmt::format("{} {}\n", object.file.string(), object.version);
  };
  std::ranges::for_each(objects_, list);
  if (matmul_api_) list(*matmul_api_);
  if (text_of(entry_ / "seal") == fingerprint(seal) + version_of(output)) return;

  workspace_.listener().progress("linking");
  std::ofstream(source) << text;
  arguments.insert(arguments.begin() + static_cast<ptrdiff_t>(own_count), source);
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  arguments.insert(arguments.end(), {workspace_.prepared().runtime, "-g0", "-Wl,--no-undefined",
                                     "-Wl,--wrap=dlopen,--wrap=dlsym,--wrap=dlclose", "-o", draft});
  const auto [is_linked, messages] = workspace_.compiler().link(arguments);
  workspace_.listener().progress({});
  if (!is_linked && want_undefined(messages)) {
    complete(on_found_);
    return link(output, generated, own_count, flags);
  }
  workspace_.report({.source = {}, .is_compiled = is_linked, .messages = messages});
  if (!is_linked) workspace_.give_up("the sources do not link");
  // A worker that has loaded the old file keeps it.
  fs::rename(draft, output);
  std::ofstream(entry_ / "seal") << fingerprint(seal) << version_of(output);
}

}  // namespace tilecalc
