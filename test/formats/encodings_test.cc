#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kCase =
    R"({"name": "甲", "op": "Round", "inputs": {"x": {"shape": [8, 4], "dtype": "fp16"}}})";

TEST_CASE("a file in UTF-16 reads as its UTF-8 does") {
  const auto [file, command] = GENERATE(table<std::string, std::string>({
      {"case.json", "tile in --json"},
      {"platforms/my_chip.json", "platforms ./in"},
      {"examples/import/op_summary.csv", "import in"},
      {"examples/import/plog.txt", "decode - <in"},
      {"hex", "decode Round --key 0 in"},
  }));
  const std::string order = GENERATE("LE", "BE");
  const Sandbox box;
  box.write("case.json", kCase);
  box.write("hex", "10 00 00 00 00 00 00 00\r\n");
  CHECK(box.output_of(fmt::format(R"((printf '\xEF\xBB\xBF'; cat {}) | iconv -f utf-8 -t utf-16{} >in; tilecalc {})",
                                  file, order, command)) ==
        box.output_of(fmt::format("cat {} >in; tilecalc {}", file, command)));
}

TEST_CASE("a file in UTF-16 is not updated") {
  const Sandbox box;
  box.write("case.json", kCase);
  const Outcome outcome =
      box.run("iconv -f utf-8 -t utf-16 case.json | tee old >a.json; tilecalc check a.json --update");
  CHECK_THAT(outcome.err, has_text("cannot be updated; save it as UTF-8"));
  CHECK(box.read("a.json") == box.read("old"));
}

TEST_CASE("bytes of another encoding do not reach a result") {
  const auto [text, command] = GENERATE(table<std::string, std::string>({
      {R"({"name": "@", "op": "Round"})", "tile in"},
      {"Round x=8 name=@", "tile - <in"},
      {R"({"name": "@", "base": "910B"})", "platforms ./in"},
      {"[version]\nSoC_version=@\n[SoCInfo]\na=1\n[AICoreSpec]\na=1", "platforms ./in"},
      {R"([{"case_name": "@", "op": "Round"}])", "import in"},
      // The first name is GBK too, and happens to be valid UTF-8.
      {"testcase_name,op_name,input_shapes,input_dtypes\n\xD2\xBB,round,[[8]],fp16\n@,round,[[9]],fp16\n", "import in"},
  }));
  CAPTURE(text);
  const Sandbox box;
  box.write("in", std::string(text).replace(text.find('@'), 1, "\xB2\xE2\xCA\xD4"));
  const Outcome outcome = box.run("tilecalc " + command);
  CHECK(outcome.code == 2);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, has_text("save the file as UTF-8"));
}

TEST_CASE("bytes of another encoding do no harm where they are not used") {
  const Sandbox box;
  box.write("a.csv", "testcase_name,op_name,input_shapes,input_dtypes,remark\nt,round,[[8]],fp16,\xB2\xE2\n");
  box.write("a.json", fmt::format("{{ // {}\n{}", "\xB2\xE2", kCase.substr(1)));
  box.write("stray", "\xB2\xE2\xFF\n");
  CHECK(box.run("tilecalc import a.csv && tilecalc tile a.json").code == 0);
  CHECK(box.run("cat stray examples/import/plog.txt | tilecalc import -").code == 0);
}

TEST_CASE("a log reads the same with stray zeros and no-break spaces") {
  const std::string edit = GENERATE(R"(1s/^/\x00\x00\x00/)", R"(s/ /\xC2\xA0/g)");
  const Sandbox box;
  CHECK(box.output_of(fmt::format("sed '{}' examples/import/plog.txt | tilecalc decode -", edit)) ==
        box.output_of("tilecalc decode - <examples/import/plog.txt"));
}

TEST_CASE("what other writers allow and JSON does not is named") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {R"({"op": "Power", "attrs": {"shift": -Infinity}})", R"(write "nan", "inf" or "-inf")"},
      {R"({"op": "Power", })", "a comma may not follow the last item"},
      {"```json\n{}\n```\n", "Markdown fence"},
  }));
  const Sandbox box;
  box.write("in", text);
  CHECK_THAT(box.run("tilecalc tile in").err, has_text(message));
  CHECK_THAT(box.run("tilecalc import in").err, has_text(message));
}

TEST_CASE("indented JSON is read under the name of JSON Lines too") {
  const Sandbox box;
  box.write("case.json", kCase);
  CHECK(box.output_of("jq '[., .]' case.json >a.jsonl; tilecalc tile a.jsonl --get op") == "Round\nRound\n");
}

TEST_CASE("a character that looks like ASCII is named") {
  const auto [text, command, message] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"name": "甲"，"op": "Round"})", "tile in",
       "column 13: there is a full-width comma (U+FF0C) in place of ','"},
      {R"({"op"："Round"})", "tile in", "full-width colon"},
      {R"({“op”: "Round"})", "tile in", "curly quote (U+201C)"},
      {R"({"op": "Round”, "name": "a"})", "tile in", "may end with a curly quote (U+201D)"},
      {"{\"op\":\u00A0\"Round\"}", "tile in", "no-break space"},
      {"\u3000{\"op\": \"Round\"}", "tile in", "ideographic space"},
      {R"({"op": "Round", "attrs": {"decimals": 1２}})", "tile in", "full-width digit"},
      {"{\"op\": \"Round\u00A0\"}", "tile in", "no-break space"},
      {"Round x=8，4", "tile - <in", "full-width comma"},
      {"[SoCInfo]\nai_core_cnt＝8", "platforms ./in", "in:2: there is a full-width equals sign"},
      {"testcase_name,op_name,input_shapes,input_dtypes\nt,round,[[8，4]],fp16", "import in", "full-width comma"},
  }));
  const Sandbox box;
  box.write("in", text);
  CHECK_THAT(box.run("tilecalc " + command).err, has_text(message));
}

}  // namespace
}  // namespace tilecalc::test
