#include <algorithm>
#include <filesystem>
#include <span>

#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

// A `console` block of the manual holds commands after "$ ", each followed by all that it prints. In that output, "..."
// stands for the rest of a line; alone on a line, for any number of lines.
namespace tilecalc::test {
namespace {

namespace fs = std::filesystem;

struct Example {
  std::string command;
  Names output;
};

std::vector<Example> examples_in(std::string_view page) {
  std::vector<Example> examples;
  bool in_block = false;
  for (std::string_view line : split(page, "\n")) {
    if (line.starts_with("```")) {
      in_block = line == "```console";
    } else if (in_block && drop_prefix(line, "$ ")) {
      examples.push_back({.command = std::string(line), .output = {}});
    } else if (in_block) {
      examples.at(examples.size() - 1).output.push_back(line);
    }
  }
  return examples;
}

bool matches(std::span<const std::string_view> shown, std::span<const std::string_view> printed) {
  if (shown.empty()) return printed.empty();
  const std::string_view line = shown.front();
  if (trim(line) == "...") {
    return matches(shown.subspan(1), printed) || (!printed.empty() && matches(shown, printed.subspan(1)));
  }
  if (printed.empty()) return false;
  const bool same =
      line.ends_with("...") ? printed.front().starts_with(line.substr(0, line.size() - 3)) : printed.front() == line;
  return same && matches(shown.subspan(1), printed.subspan(1));
}

TEST_CASE("the examples in the README and the manual print what they show") {
  const fs::path root = source_folder();
  std::vector<fs::path> pages(fs::directory_iterator(root / "docs"), {});
  pages.push_back(root / "README.md");
  int count = 0;
  for (const fs::path& path : pages) {
    if (path.extension() != ".md") continue;
    const std::string page = read_file(path);
    const Sandbox box;
    for (const auto& [command, output] : examples_in(page)) {
      const std::string printed = box.run("exec 2>&1; " + command).out;
      Names lines = split(printed, "\n");
      lines.pop_back();
      CAPTURE(path.filename().string(), command, printed);
      CHECK(matches(output, lines));
      ++count;
    }
  }
  CHECK(count > 10);
}

TEST_CASE("each file and folder that the architecture page names exists") {
  const std::string page = read_file(source_folder() / "docs/architecture.md");
  int count = 0;
  for (const std::string_view name : split(page, "`")) {
    const bool is_path =
        std::ranges::count(Names{"app", "lib", "ops", "test", "cmake", "docs"}, split(name, "/").front()) > 0;
    if (!is_path || name.find('/') == std::string_view::npos || name != lower_case(name)) continue;
    CAPTURE(name);
    CHECK(fs::exists(source_folder() / name));
    ++count;
  }
  CHECK(count > 20);
}

}  // namespace
}  // namespace tilecalc::test
