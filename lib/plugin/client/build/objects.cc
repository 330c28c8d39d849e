#include "lib/plugin/client/build/objects.h"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <tuple>
#include <utility>

#include "lib/base/files/file.h"
#include "lib/base/format.h"
#include "lib/plugin/client/build/cache.h"
#include "lib/plugin/client/build/source_watch.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kAbsent = "absent";
constexpr std::string_view kFailed = "failed";

/// Returns the files that a compiler has listed, as a rule of make.
std::vector<std::string> files_in_rule(const Path& rule_file) {
  const std::string rule = text_of(rule_file);
  std::vector<std::string> files(1);
  for (size_t at = 0; at < rule.size(); ++at) {
    const std::string_view pair = std::string_view(rule).substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++at];
    } else if (rule[at] == ' ' || rule[at] == '\n' || pair == "\\\n") {
      files.emplace_back();
    } else {
      files.back() += rule[at];
    }
  }
  std::erase_if(files, [](const std::string& file) { return file.empty() || file.ends_with(':'); });
  return files;
}

/// Writes the headers, and returns their include folder. It lies deep, since a name may start with "../".
Path write_headers(const std::map<std::string, std::string>& headers, const Path& top) {
  std::error_code ignored;
  fs::remove_all(top, ignored);
  const Path folder = top / "1/2/3/4/5/6";
  fs::create_directories(folder, ignored);
  for (const auto& [name, text] : headers) {
    const Path file = (folder / name).lexically_normal();
    if (!lies_in(file, top)) continue;
    fs::create_directories(file.parent_path(), ignored);
    std::ofstream(file) << text;
  }
  return folder;
}

bool has_changed_since(const timespec& start, const Path& file) {
  struct stat facts{};
  return stat(file.c_str(), &facts) != 0 ||
         std::tie(facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec) > std::tie(start.tv_sec, start.tv_nsec);
}

}  // namespace

std::string ObjectCache::key_of(const Recipe& recipe) const {
  const auto& [first, given, likely, siblings, forced] = recipe.folders;
  return join(std::vector{prepared_.key, recipe.source.string(), join(recipe.flags, "\n"), one_to_a_line(recipe.trees),
                          one_to_a_line(first), one_to_a_line(given), one_to_a_line(likely), one_to_a_line(siblings),
                          one_to_a_line(forced)},
              "\n\n");
}

std::string ObjectCache::contents_of(const Path& file) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = contents_.try_emplace(file.native());
  if (!is_new) return known->second;
  watch_source(file);
  known->second = is_file(file) ? fingerprint(text_of(file)) : kAbsent;
  return known->second;
}

// A record has the object's version, a line for each file that it depends on, an empty line, and the symbols.
std::string ObjectCache::write_record(const Object& object, const std::set<Path>& consulted, std::string_view symbols) {
  std::string record = fmt::format("{}\n", object.is_compiled ? object.version : kFailed);
  for (const Path& file : consulted) record += fmt::format("{} {}\n", contents_of(file), file.string());
  return fmt::format("{}\n{}\n", record, symbols);
}

bool ObjectCache::read_record(std::string_view record, Object& object) {
  const size_t gap = record.find("\n\n");
  if (gap == std::string_view::npos || !record.substr(gap + 1).ends_with("\n\n")) return false;
  const Names lines = split(record.substr(0, gap), "\n");
  if (lines.front() != kFailed && lines.front() != version_of(object.file)) return false;
  Paths files;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const std::string_view contents = line.substr(0, line.find(' '));
    const Path file = trim(line.substr(contents.size()));
    if (contents != contents_of(file)) return false;
    if (contents != kAbsent) files.push_back(file);
  }
  object.is_compiled = lines.front() != kFailed;
  object.version = lines.front();
  object.files_read = std::move(files);
  object.symbols = read_symbols(record.substr(gap));
  return true;
}

Object ObjectCache::compile(const Recipe& recipe, const std::function<void()>& before_compiling) {
  const CacheEntry entry("object", key_of(recipe));
  Object object{.source = recipe.source, .file = entry / (recipe.source.stem().string() + ".o")};
  if (Object known = object;
      read_record(text_of(entry / "record"), known) && (known.is_compiled || recipe.is_optional)) {
    return known;
  }
  before_compiling();
  std::error_code ignored;
  fs::remove(entry / "record", ignored);

  FoundHeaders found = finder_.find_for(recipe.source, recipe.folders);
  Paths first = recipe.folders.first;
  first.push_back(write_headers(found.made, entry / "headers"));
  Arguments arguments = recipe.flags;
  if (recipe.is_optimised) arguments.insert(arguments.end(), {"-O1", "-g0"});
  arguments.insert(arguments.end(), {"-include", recipe.is_optimised ? "tilecalc/core.h" : prepared_.header});
  arguments.insert(arguments.end(), found.arguments.begin(), found.arguments.end());
  for (const Path& folder : recipe.folders.given) arguments.insert(arguments.end(), {"-I", folder});
  // These serve an include whose name comes from a macro.
  for (const Path& folder : recipe.folders.likely) arguments.insert(arguments.end(), {"-idirafter", folder});
  const auto run = [&](Arguments more) {
    more.insert(more.begin(), arguments.begin(), arguments.end());
    more.insert(more.end(), {recipe.source, "-MF", entry / "rule"});
    return compiler_.run(more, first);
  };
  ToolOutcome outcome = run({"-MMD", "-pipe", "-c", "-o", object.file});
  object.messages = std::move(outcome.messages);
  object.is_compiled = outcome.succeeded;
  // The compiler stops at the first header that it cannot find. This lists them all.
  if (!object.is_compiled) run({"-M", "-MG"});
  for (const std::string& name : files_in_rule(entry / "rule")) {
    if (!name.starts_with('/') && !is_file(name)) {
      object.missing_headers[name] = found.ambiguous[name];
    } else if (const Path file = full_path(name); !lies_in(file, cache_folder()) && !lies_in(file, compiler_.kit())) {
      object.files_read.push_back(file);
    }
  }
  fs::remove_all(entry / "headers", ignored);
  // A compiler that was interrupted, or ran out of memory or space, says nothing about the source.
  if (!object.is_compiled && object.missing_headers.empty() && object.messages.find(": error: ") == std::string::npos) {
    return object;
  }
  const std::string symbols = object.is_compiled ? list_symbols(object.file) : "";
  object.version = version_of(object.file);
  object.symbols = read_symbols(symbols);
  found.consulted.insert(object.files_read.begin(), object.files_read.end());
  const std::string record = write_record(object, found.consulted, symbols);
  // If a file was saved during the build, it is not known which version the compiler has read.
  if (std::ranges::none_of(object.files_read, [&](const Path& file) { return has_changed_since(start_, file); })) {
    std::ofstream(entry / "record") << record;
  }
  return object;
}

}  // namespace tilecalc
