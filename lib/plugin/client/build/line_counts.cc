#include "lib/plugin/client/build/line_counts.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/numbers.h"
#include "lib/base/system/folders.h"
#include "lib/base/system/process.h"
#include "lib/base/text.h"
#include "lib/formats/cases/shorthand.h"
#include "lib/plugin/client/build/code.h"
#include "lib/plugin/client/build/sources.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

using Lines = std::map<int64_t, bool>;

std::string answer_of(Arguments command, const char* question) {
  command.emplace_back(question);
  return std::string(trim(split(run_tool(command, 4 * kKiB).messages, "\n").front()));
}

/// The format of the counts changes with the compiler's version, so only the compiler's own gcov can read them.
Arguments gcov_of_compiler() {
  const Arguments& compiler = compiler_kind().program;
  if (compiler_kind().is_clang) {
    return {answer_of(compiler, "-print-prog-name=llvm-cov"), "gcov"};
  }
  // "ccache /opt/bin/x86_64-linux-gnu-g++-12" has "/opt/bin/x86_64-linux-gnu-gcov-12".
  for (const std::string& word : compiler) {
    std::string name = Path(word).filename();
    const size_t pluses = name.rfind("++");
    if (word.starts_with('-') || pluses == std::string::npos || pluses == 0) continue;
    return {Path(word).replace_filename(name.replace(pluses - 1, 3, "gcov"))};
  }
  return {"gcov"};
}

Arguments find_gcov() {
  try {
    Arguments gcov = split_arguments(environment("GCOV"));
    if (gcov.empty()) gcov = gcov_of_compiler();
    answer_of(gcov, "--version");
    return gcov;
  } catch (const Error& error) {
    fail("{}; --coverage needs the gcov that belongs to the compiler, so install it or name it in $GCOV", error.what());
  }
}

/// A suite may need many plugins, and a command can hold only a few temporary paths.
Path new_counts_folder() {
  static const ScratchFolder all;
  static int count = 0;
  return full_path(all.path()) / std::to_string(++count);
}

/// The clean-up after an exception is put on closing braces, which no case could be asked to reach.
bool holds_code(std::string_view line) {
  return line.substr(0, line.find("//")).find_first_not_of(" \t\r{}();") != std::string_view::npos;
}

/// Reads lines such as "    #####:   12:  return rows;". A line of a template comes once for each instance.
void read_listing(std::string_view listing, const Path& own_folder, std::map<Path, Lines>& files) {
  Lines* lines = nullptr;
  for (const std::string_view row : split(listing, "\n")) {
    const size_t first = row.find(':');
    const size_t second = first != std::string_view::npos ? row.find(':', first + 1) : first;
    if (second == std::string_view::npos) continue;
    const std::string_view count = trim(row.substr(0, first));
    const auto number = parse_integer(trim(row.substr(first + 1, second - first - 1)));
    std::string_view text = row.substr(second + 1);
    if (number == 0 && drop_prefix(text, "Source:")) {
      const Path file = full_path(text);
      lines = lies_in(file, own_folder) ? &files[file] : nullptr;
    }
    if (lines == nullptr || !number || count == "-" || !holds_code(text)) continue;
    bool& is_reached = (*lines)[*number];
    is_reached = is_reached || (count != "#####" && count != "=====");
  }
}

/// A file that only defines the operator or infers its outputs is not part of the tiling.
bool is_tiling_source(const Path& file) {
  const std::string code = code_of(file);
  const auto has = [&](std::string_view word) { return has_word(code, word); };
  return has("TilingContext") || has("TilingParseContext") ||
         !(has("OpDef") || has("InferShapeContext") || has("InferDataTypeContext"));
}

}  // namespace

LineCounts::LineCounts(Paths objects, const Path& sources)
    : gcov_(find_gcov()),
      objects_(std::move(objects)),
      own_folder_(operator_folder_of(sources / "any.cpp").value_or(sources)),
      folder_(new_counts_folder()) {
  // gcov wants the compiler's notes beside the counts. They are copied now, since another build may replace them.
  for (const Path& object : objects_) {
    const Path notes = Path(object).replace_extension(".gcno");
    std::error_code error;
    fs::create_directories(beside_counts(object, ".gcno").parent_path(), error);
    fs::copy_file(notes, beside_counts(object, ".gcno"), error);
    if (error) fail("cannot copy the compiler's notes for gcov, {}: {}", shown(notes), error.message());
  }
}

Path LineCounts::beside_counts(const Path& object, const char* extension) const {
  return (folder_ / object.relative_path()).replace_extension(extension);
}

std::vector<FileCoverage> LineCounts::read() const {
  std::map<Path, Lines> files;
  for (const Path& object : objects_) {
    // A source without a function has no counts.
    const Path counts = beside_counts(object, ".gcda");
    if (!is_file(counts)) continue;
    Arguments command = gcov_;
    command.insert(command.end(), {"--stdout", counts});
    const auto [succeeded, listing] = run_tool(command, SIZE_MAX);
    const std::string_view first_line = split(listing, "\n").front();
    if (!succeeded || first_line.starts_with(folder_.native())) {
      fail("{} cannot read the counts of {}: {}; name the compiler's own gcov in $GCOV", printable(gcov_.front()),
           printable(object.stem().string()), printable(first_line));
    }
    read_listing(listing, own_folder_, files);
  }
  std::vector<FileCoverage> coverage;
  for (auto& [file, lines] : files) {
    if (!lines.empty() && is_tiling_source(file)) coverage.push_back({.path = shown(file), .lines = std::move(lines)});
  }
  if (coverage.empty()) fail("{} has found no counts of the code in {}", printable(gcov_.front()), shown(own_folder_));
  return coverage;
}

}  // namespace tilecalc
