#include <algorithm>
#include <cctype>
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

std::vector<fs::path> pages_of_manual() {
  std::vector<fs::path> pages(fs::directory_iterator(source_folder() / "docs"), {});
  std::erase_if(pages, [](const fs::path& path) { return path.extension() != ".md"; });
  pages.insert(pages.end(), {source_folder() / "README.md", source_folder() / "README.zh-CN.md"});
  return pages;
}

TEST_CASE("the examples in the READMEs and the manual print what they show") {
  int count = 0;
  for (const fs::path& path : pages_of_manual()) {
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

TEST_CASE("the two READMEs have the same examples") {
  const auto commands_of = [](const char* name) {
    const std::string page = read_file(source_folder() / name);
    return join(examples_in(page), "\n", [](const Example& example) { return example.command; });
  };
  CHECK(commands_of("README.zh-CN.md") == commands_of("README.md"));
}

TEST_CASE("each link within the manual leads to a page, and to a heading of it") {
  const auto has_heading = [](std::string_view page, std::string_view anchor) {
    const auto letters_of = [](std::string_view text) {
      std::string letters = lower_case(text);
      std::erase_if(letters, [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0; });
      return letters;
    };
    return std::ranges::any_of(split(page, "\n"), [&](std::string_view line) {
      return line.starts_with('#') && letters_of(line) == letters_of(anchor);
    });
  };
  for (const fs::path& path : pages_of_manual()) {
    const std::string page = read_file(path);
    for (size_t at = page.find("]("); at != kNowhere; at = page.find("](", at + 1)) {
      const std::string link = page.substr(at + 2, page.find(')', at) - at - 2);
      if (link.starts_with("https://")) continue;
      CAPTURE(path.filename().string(), link);
      const Names parts = split(link, "#");
      const fs::path target = parts.front().empty() ? path : path.parent_path() / parts.front();
      CHECK((fs::exists(target) && (parts.size() == 1 || has_heading(read_file(target), parts.back()))));
    }
  }
}

TEST_CASE("each file and folder that the architecture page names exists") {
  const std::string page = read_file(source_folder() / "docs/architecture.md");
  int count = 0;
  for (const std::string_view name : split(page, "`")) {
    const bool is_path =
        std::ranges::count(Names{"app", "lib", "ops", "test", "cmake", "docs", "python"}, split(name, "/").front()) > 0;
    if (!is_path || name.find('/') == std::string_view::npos || name != lower_case(name)) continue;
    CAPTURE(name);
    CHECK(fs::exists(source_folder() / name));
    ++count;
  }
  CHECK(count > 20);
}

}  // namespace
}  // namespace tilecalc::test
