#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int index = 0; index < count; ++index) all += text;
  return all;
}

std::string case_with(std::string_view data, std::string_view dtype = "fp32") {
  return fmt::format(R"({{"op": "Round", "inputs": {{"x": {{"dtype": "{}", "data": {}}}}}}})", dtype, data);
}

TEST_CASE("millions of inline values fit in little memory") {
  if (kIsSanitized) return;  // which cannot start under ulimit -v
  const Sandbox box;
  box.write("a.json", case_with("[" + repeated("[1,2.5],", 2'000'000) + R"([3,"nan"]])"));
  CHECK(box.output_of("ulimit -v 200000; tilecalc tile a.json --threads 1 --get outputs.y.shape") == "[2000001,2]\n");
}

TEST_CASE("long inline data keeps its values, and its text under --update") {
  const Sandbox box;
  const std::string data = "[-7.5,\n" + repeated("0.5, ", 3000) + "1e2]";
  box.write("a.json", case_with(data));
  CHECK(box.output_of("tilecalc run a.json --get run.outputs.y.min,run.outputs.y.max") == "-8.0\t100.0\n");
  box.output_of("tilecalc check a.json --update && tilecalc check a.json");
  CHECK_THAT(box.read("a.json"), has_text(data + R"(}}, "expect": )"));
}

TEST_CASE("an error in long inline data has its place") {
  const auto [last, message] = GENERATE(table<std::string, std::string>({
      {"[1, null]", "a.json:2001: inputs.x.data[2000][1]: expected a number, found null"},
      {"[true, 1]", "a.json:2001: inputs.x.data[2000][0]: expected a number, found true"},
      {"[1, [2]]", "a.json:2001: inputs.x.data[2000][1]: expected a number, found an array"},
      {"[1]", "a.json:2001: inputs.x.data[2000]: this list has 1 item"},
      {"7", "a.json:2001: inputs.x.data[2000]: expected an array"},
      {"[1 2]", "a.json:2001: broken JSON at column 5"},
      {std::string(70, '[') + std::string(70, ']'), "a.json:2001: JSON is nested deeper"},
  }));
  const Sandbox box;
  box.write("a.json", case_with("[" + repeated("[1, 2],\n", 2000) + last + "]"));
  CHECK_THAT(box.run("tilecalc tile a.json").err, has_text(message));
}

}  // namespace
}  // namespace tilecalc::test
