#include "app/check/junit.h"

#include <algorithm>
#include <filesystem>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "lib/base/files/file.h"
#include "lib/base/files/input_guard.h"
#include "lib/base/files/output_file.h"
#include "lib/base/format.h"

namespace tilecalc::app {
namespace {

using Test = JunitReport::Test;
using Outcome = JunitReport::Outcome;

/// Escapes control characters and replaces U+FFFE and U+FFFF. XML forbids them, but pugixml would write them.
std::string xml_line(std::string_view line) {
  std::string text = printable(line);
  for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (size_t at = text.find(forbidden); at != std::string::npos; at = text.find(forbidden, at)) {
      text.replace(at, forbidden.size(), "\xEF\xBF\xBD");
    }
  }
  return text;
}

void set(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute) = xml_line(value).c_str();
}

void set_counts(pugi::xml_node node, std::string_view name, std::span<const Test> tests) {
  set(node, "name", name);
  set(node, "tests", std::to_string(tests.size()));
  set(node, "failures", std::to_string(std::ranges::count(tests, Outcome::kFailed, &Test::outcome)));
  set(node, "errors", std::to_string(std::ranges::count(tests, Outcome::kUnreadable, &Test::outcome)));
  set(node, "skipped", std::to_string(std::ranges::count(tests, Outcome::kSkipped, &Test::outcome)));
}

void add_outcome(pugi::xml_node node, const Test& test) {
  if (test.outcome == Outcome::kPassed) return;
  const auto lines = split(test.details, "\n");
  if (test.outcome == Outcome::kSkipped) return set(node.append_child("skipped"), "message", lines.front());
  const pugi::xml_node fault = node.append_child(test.outcome == Outcome::kFailed ? "failure" : "error");
  set(fault, "message", lines.front());
  fault.text() = join(lines, "\n", xml_line).c_str();
}

void add_suite(pugi::xml_node parent, std::span<const Test> tests) {
  const std::string file = tests.front().place.file.empty() ? "input" : tests.front().place.file;
  pugi::xml_node suite = parent.append_child("testsuite");
  set_counts(suite, file, tests);
  std::set<std::string_view> names;
  for (const Test& test : tests) {
    const pugi::xml_node node = suite.append_child("testcase");
    // CI servers show only one of the tests that share a name.
    const bool is_new = names.insert(test.name).second;
    set(node, "name", is_new ? test.name : fmt::format("{} (case {})", test.name, &test - tests.data() + 1));
    set(node, "classname", file);
    if (test.place.line > 0) {
      set(node, "file", file);
      set(node, "line", std::to_string(test.place.line));
    }
    add_outcome(node, test);
  }
}

}  // namespace

JunitReport::JunitReport(std::string path) : path_(std::move(path)) {
  require_writable(path_);
  if (std::error_code ignored; !std::filesystem::is_regular_file(path_, ignored) || path_.starts_with("/dev/")) return;
  const InputScope only_looked_at;
  InputFile old = InputFile::open_regular(path_);
  if (const std::string_view text = trim(old.head()); !text.empty() && !text.starts_with('<')) {
    fail("{}: the report would replace a file that is not XML", old.name());
  }
}

void JunitReport::write() const {
  pugi::xml_document document;
  const pugi::xml_node root = document.append_child("testsuites");
  set_counts(root, "tilecalc check", tests_);
  for (auto first = tests_.begin(); first != tests_.end();) {
    const auto last =
        std::find_if(first, tests_.end(), [&](const Test& test) { return test.place.file != first->place.file; });
    add_suite(root, {first, last});
    first = last;
  }
  std::ostringstream text;
  document.save(text, "  ");
  write_text(path_, text.view());
}

}  // namespace tilecalc::app
