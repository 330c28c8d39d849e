#include "lib/formats/import/unit_test.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <set>

#include "lib/base/files/file.h"
#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/base/system/process.h"
#include "lib/formats/import/unit_test_case.h"
#include "lib/formats/import/unit_test_platform.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;
using json::Node;

/// The lines of assertions, by their file's name.
class Sites {
 public:
  void add(std::string_view site) {
    const Place place = place_of(site);
    lines_[fs::path(place.file).filename()].insert(place.line);
  }

  bool empty() const { return lines_.empty(); }

  /// Gives "test.cpp:12, 14".
  std::string text() const {
    return join(lines_, "; ", [](const auto& file) {
      return fmt::format("{}:{}", printable(file.first), join_numbers(file.second, ", "));
    });
  }

  static Place place_of(std::string_view site) {
    const size_t colon = std::min(site.rfind(':'), site.size());
    return {.file = std::string(site.substr(0, colon)),
            .line = parse_integer(site.substr(std::min(colon + 1, site.size()))).value_or(0)};
  }

 private:
  std::map<std::string, std::set<int64_t>> lines_;
};

struct TestCall {
  json::Value call;
  json::Value expect;
  Sites left_out;
};

struct Test {
  std::string name;
  Place place;
  bool is_disabled;
  std::vector<TestCall> calls{};
  Sites left_out{};  // of the call that is being prepared
  std::string fault = "does not end";
};

void read_record(const Node& record, Test& test) {
  if (const auto call = record.find("call")) {
    test.calls.push_back({.call = call->value(),
                          .expect = record.require("expect").value(),
                          .left_out = std::exchange(test.left_out, {})});
  } else if (const auto site = record.find("left_out")) {
    const bool is_after_call = record.require("is_after_call").boolean() && !test.calls.empty();
    (is_after_call ? test.calls.back().left_out : test.left_out).add(site->string());
  } else {
    test.fault = unit_test_fault(static_cast<int>(record.require("end").integer()));
  }
}

/// Some tests pin what CANN gives when it cannot tell the size of the system's workspace. No platform gives that.
void drop_unknown_workspace(json::Value& expect, std::vector<std::string>& notes) {
  const json::Value* size = expect.find("workspace_size");
  if (size == nullptr || json::to_integer(*size).value_or(INT64_MAX) < int64_t{UINT32_MAX}) return;
  notes.push_back(fmt::format(
      "the workspace size {} is left out: the test names no NpuArch, so CANN gives 2^32 - 1 for the system's part",
      json::to_line(*size)));
  std::erase_if(*expect.get_if<json::Object>(), [](const json::Member& each) { return each.key == "workspace_size"; });
}

class TestReader {
 public:
  TestReader(const UnitTestRun& run, Collection& collection) : run_(run), collection_(collection) {}

  void add(const Test& test) {
    for (size_t index = 0; index < test.calls.size(); ++index) {
      const TestCall& call = test.calls[index];
      const std::string& op = Node(call.call).require("op").string();
      const std::string name = index == 0 ? test.name : fmt::format("{}#{}", test.name, index + 1);
      collection_.take_record(test.place, op, [&] { add_call(name, op, call, test); });
    }
    if (test.is_disabled) return skip(test, "the test is disabled");
    if (!test.fault.empty()) {
      skip(test, fmt::format("the test {} {}", test.fault,
                             test.calls.empty() ? "before it calls a tiling function"
                                                : "on a made-up answer, so any later call is lost"));
    } else if (test.calls.empty()) {
      skip(test, "the test calls no registered tiling function");
    } else if (!test.left_out.empty()) {
      unplaced_.push_back(test.left_out.text());
    }
  }

  const std::vector<std::string>& unplaced() const { return unplaced_; }

 private:
  void skip(const Test& test, const std::string& cause) {
    collection_.take_record(test.place, "", [&] { throw NoCase(cause); });
  }

  void add_call(const std::string& name, const std::string& op, const TestCall& made, const Test& test) {
    const Node call(made.call);
    const FakedPlatform platform(call, run_.usual_soc);
    std::vector<std::string> notes;
    json::Value object = json::Object{{"op", op}, {"platform", platform.profile(notes)}};
    add_test_call(call, run_.find_operator(op, platform.soc()), object, notes);
    json::Value expect = made.expect;
    if (!platform.has_architecture()) drop_unknown_workspace(expect, notes);
    const bool expects = !Node(expect).object().empty();
    // A test may make one call twice, and look only at the second.
    const auto is_same = [&](const TestCall& other) {
      return !Node(other.expect).object().empty() && json::to_line(other.call) == json::to_line(made.call);
    };
    if ((!expects && std::ranges::any_of(test.calls, is_same)) ||
        !known_.insert(json::to_line(object) + json::to_line(expect)).second) {
      throw NoCase("the call repeats another");
    }
    if (!made.left_out.empty()) notes.push_back("expect does not cover the assertions at " + made.left_out.text());
    if (!expects && made.left_out.empty()) notes.emplace_back("the test asserts nothing about this call");
    notes.erase(std::ranges::unique(notes).begin(), notes.end());
    if (!notes.empty()) object.add("note", join(notes, "; "));
    if (expects) object.add("expect", std::move(expect));
    collection_.add_case(name, object);
  }

  const UnitTestRun& run_;
  Collection& collection_;
  std::set<std::string> known_;
  std::vector<std::string> unplaced_;
};

bool is_source(const fs::path& path) { return path.extension() == ".cpp" || path.extension() == ".cc"; }

bool mentions(std::string_view text, std::string_view words) {
  return std::ranges::any_of(split(words, " "),
                             [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

}  // namespace

std::string unit_test_fault(int wait_status) {
  if (WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGALRM) return "takes longer than --timeout";
  return wait_status == 0 ? "" : exit_text(wait_status);
}

bool is_unit_test(const std::string& path) {
  std::error_code ignored;
  return is_source(path) && fs::is_regular_file(path, ignored) && mentions(read_bytes(path), "TEST( TEST_F( TEST_P(");
}

std::vector<std::string> unit_tests_in(const std::string& folder) {
  std::set<std::string> tests;
  try {
    for (const fs::path& path :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      if (is_unit_test(path) && mentions(read_bytes(path), "TilingContextPara TilingContextFaker")) tests.insert(path);
    }
  } catch (const fs::filesystem_error& error) {
    fail("{}: cannot list: {}", printable(folder), error.code().message());
  }
  return {tests.begin(), tests.end()};
}

std::vector<std::string> read_unit_test(const UnitTestRun& run, const std::string& path, Collection& collection) {
  std::vector<Test> tests;
  Sites unreached;
  for (const std::string_view line : split(run.report, "\n")) {
    if (line.empty()) continue;
    const json::Value value = json::parse(line);
    const Node record(value);
    if (const auto name = record.find("test")) {
      Place place = Sites::place_of(record.require("site").string());
      if (fs::path(place.file).filename() == fs::path(path).filename()) place.file = printable(path);
      tests.push_back({.name = name->string(), .place = place, .is_disabled = record.require("is_disabled").boolean()});
    } else if (const auto sites = record.find("unreached")) {
      for (const std::string& site : read_items(*sites, &Node::string)) unreached.add(site);
    } else if (!tests.empty()) {
      read_record(record, tests.back());
    }
  }
  if (tests.empty()) fail("it has no test that runs");
  TestReader reader(run, collection);
  for (const Test& test : tests) reader.add(test);
  std::vector<std::string> remarks;
  for (const std::string& sites : reader.unplaced()) remarks.push_back("no case covers the assertions at " + sites);
  if (!unreached.empty()) remarks.push_back("no test reaches the assertions at " + unreached.text());
  return remarks;
}

}  // namespace tilecalc
