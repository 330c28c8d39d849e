#include "lib/plugin/client/build/macros.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "lib/base/numbers.h"
#include "lib/plugin/client/build/code.h"

namespace tilecalc {
namespace {

/// Gives the words of a directive, without its mark and its brackets.
Names words_of(std::string_view line) { return trim(line).starts_with('#') ? split_words(line, "# \t\r()") : Names(); }

void add_macros(std::string_view code, std::map<std::string, int64_t>& macros) {
  std::string_view guarded;
  for (const std::string_view line : lines_of(code)) {
    const Names words = words_of(line);
    if (words.size() == 3 && words[0] == "define" && words[1] == guarded) {
      const std::string_view digits = words[2].substr(0, words[2].find_first_of("uUlL"));
      if (const auto value = parse_integer(digits)) macros.emplace(guarded, *value);
    }
    const bool is_guard = (words.size() == 2 && words[0] == "ifndef") ||
                          (words.size() == 3 && words[0] == "if" && words[1] == "!defined");
    if (!trim(line).empty()) guarded = is_guard ? words.back() : "";
  }
}

std::string_view name_in(std::string_view definition) { return definition.substr(0, definition.find('=')); }

}  // namespace

std::vector<Macro> macros_under(const std::vector<std::string>& folders, const std::vector<std::string>& definitions) {
  std::map<std::string, int64_t> values;
  for (const std::string& folder : folders) {
    std::error_code ignored;
    Paths files(std::filesystem::recursive_directory_iterator(folder, ignored), {});
    std::ranges::sort(files);
    for (const Path& file : files) {
      const Names extensions = {".h", ".hpp", ".cpp", ".cc", ".asc"};
      if (std::ranges::count(extensions, file.extension().string()) > 0) add_macros(code_of(file), values);
    }
  }
  for (const std::string& definition : definitions) {
    const auto known = values.find(std::string(name_in(definition)));
    if (known != values.end()) known->second = parse_integer(split(definition, "=").back()).value_or(1);
  }
  std::vector<Macro> macros;
  macros.reserve(values.size());
  for (const auto& [name, value] : values) macros.push_back({name, value});
  return macros;
}

SourceOptions with_definitions(SourceOptions options, const std::vector<std::string>& definitions) {
  for (const std::string& added : definitions) {
    std::erase_if(options.definitions, [&](const std::string& old) { return name_in(old) == name_in(added); });
    options.definitions.push_back(added);
  }
  return options;
}

}  // namespace tilecalc
