#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

Outcome decoded(std::string_view log, std::string_view flags) {
  const Sandbox box;
  box.write("a.log", log);
  return box.run(fmt::format("tilecalc decode a.log {}", flags));
}

std::string selected(std::string_view log, std::string_view filter) {
  return decoded(log, fmt::format("--json | jq -c '{}'", filter)).out;
}

std::string launch(std::string_view kernel, int task = 4) {
  return fmt::format("device_id=1, stream_id=5, task_id={}, fault kernel_name={}, program id=2.\n", task, kernel);
}

std::string core_error(int core, std::string_view address, int block, std::string_view text) {
  return fmt::format(
      "The error from device(chipId:1, dieId:0), serial number is 9, there is an aivec error exception, core id is {}, "
      "error code = 0x800000, dump info: pc start: 0x10, para base: {}.[FUNC:Print][FILE:core.cc][LINE:6]\n"
      "The extend info: errcode:(0x800000, 0, 0) errorStr: {} fixp_error0 info: 0, ctxid:0, blk:{}, sublk:1.\n",
      core, address, text, block);
}

TEST_CASE("a kernel's name gives what it holds of the operator and the key") {
  const auto [kernel, expected] = GENERATE(table<std::string, std::string>({
      {"gather_pages_200000002", R"(["gather_pages",200000002])"},
      {"blend", R"(["blend",null])"},
      {"te_power_00ff00ff00ff00ff00ff_1__kernel0", R"(["Power",null])"},
      {"te_power_00ff00ff00ff00ff00ff_1_102", R"(["Power",102])"},
      {"scale_12345678901234567890_0__kernel0", R"(["scale",null])"},
      {"Blend_00ff00ff00ff00ff00ff", R"(["Blend",null])"},
      {"Blend_00ff00ff00ff00ff00ff_10000000000000000007_mix_aiv", R"(["Blend",10000000000000000007])"},
      {"_Z11blend_tilesPhS_j", R"(["blend_tiles",null])"},
      {"_ZN4mine5blendIDhEEvPh_mix_aic", R"(["blend",null])"},
      {"3_0_8_Blend", "[null,null]"},
  }));
  const std::string row = decoded(launch(kernel), "--json").out;
  const size_t comma = expected.find(',');
  CHECK_THAT(row, has_text(R"({"op":)" + expected.substr(1, comma)) &&
                      has_text(R"("tiling_key":)" + expected.substr(comma + 1, expected.size() - comma - 2) + ","));
  CHECK_THAT(decoded(launch(kernel), "").out, has_text(kernel) && !has_text("not named"));
}

TEST_CASE("a launch's key of 0 yields to the other places that hold a key") {
  const std::string zero = "tilingKey = 0, print 1 Times totalLen=(4*8), argsSize=32, blockDim=2\n";
  CHECK(selected(launch("Power_00ff00ff00ff00ff_100") + zero, ".tiling_key") == "100\n");
  CHECK(selected(launch("1_Blend") + zero + "[AIC_INFO] tiling_key:42\n", ".tiling_key") == "42\n");
  CHECK(selected(launch("Blend_00ff00ff00ff00ff_4294967303") + "[AIC_INFO] tiling_key:7\n", ".tiling_key") ==
        "4294967303\n");
  CHECK_THAT(decoded(launch("1_Blend") + zero, "").out, has_text("often leaves unset"));
}

TEST_CASE("the device's report gives the core, the block and the text") {
  const std::string first = core_error(30, "0x4000", 6, "The address is out of range.");
  CHECK_THAT(decoded(first, "").out,
             has_text("The address is out of range. (error code 0x800000)") && has_text("aivec core 30, block 6"));
  const std::string filter = "[.op, (.core_errors[] | .core, .block)]";
  const std::string both = first + core_error(31, "0x4000", 7, "Trap.") + launch("blend");
  CHECK(selected(both + both + first, filter) == "[\"blend\",30,6,31,7]\n");

  // Simultaneous faults report all their cores first.
  CHECK(selected(first + core_error(2, "0x8000", 0, "Trap.") + launch("blend") +
                     "[AIC_INFO] args(0 to 2) after execute:0x4008, 0x1,\n" + launch("mix", 5) +
                     "[AIC_INFO] args(0 to 2) after execute:0x8008, 0x1,\n",
                 filter) == "[\"blend\",30,6]\n[\"mix\",2,0]\n");
  CHECK(selected("there is an aicore error, core id is 1, error code = 0x10, para base: 0x40, errorStr: Bad op.\n",
                 ".core_errors") == R"([{"kind":"aicore","core":1,"block":null,"code":"0x10","text":"Bad op."}])"
                                    "\n");
}

TEST_CASE("a refusal by a tiling is shown with its message and place") {
  const std::string start = GENERATE(
      "EZ9999[PID: 8] 2026-01-02-03:04:05.006.007 (EZ9999):  x is odd.[FUNC:Check][FILE:blend_tiling.cpp][LINE:31]",
      "E89999: Inner Error!\nE89999: [PID: 8] 2026-01-02-03:04:05.006.007 x is\n  "
      "odd.[FUNC:Check][FILE:blend_tiling.cpp]"
      "[LINE:31]\nno tiling[FUNC:Tile][FILE:blend_tiling.cpp][LINE:90]",
      "(W pid=8) ERROR [run.py:1] EZ9999: x is odd.[FUNC:Check][FILE:blend_tiling.cpp][LINE:31]\n"
      "(W pid=9) ERROR [run.py:1] EZ9999: unrelated[FUNC:Other][FILE:other.cpp][LINE:1]",
      "[ERROR] OP(8,python):2026-01-02-03:04:05.006.007 [blend_tiling.cpp:31][OPS][Check][8] OpName:[Blend] x is odd.");
  const std::string end =
      GENERATE("Blend do tiling failed, ret is -1.", "Tiling Failed.\nlaunch failed for Blend, errno:561103.");
  const std::string log = fmt::format("{}\n(W pid=8)    {}\nlaunch failed for Later, errno:361001.\n", start, end);
  CAPTURE(log);
  CHECK(selected(log + log, "[.op, (.refusal | .message, .file, .line)]") ==
        "[\"Blend\",\"x is odd.\",\"blend_tiling.cpp\",31]\n");
  CHECK_THAT(decoded(log, "").out,
             has_text("its tiling refused the case: x is odd.") && has_text("blend_tiling.cpp:31"));
}

TEST_CASE("a refusal agrees only with a case that is rejected") {
  const std::string log = "Round do tiling failed, ret is -1.\n";
  CHECK(decoded(log, "--against 'Round x=8:int8'").code == 0);
  CHECK(decoded(log, "--against 'Round x=8:fp16'").code == 1);
}

TEST_CASE("a compiler's overflow is shown in bytes") {
  CHECK_THAT(decoded("error: ub overflow, requires 2097152 bits while 1572864 bits available!\n", "").out,
             has_text("UB overflow: 256 KiB needed, of 192 KiB"));
  CHECK(selected("cbuf overflow, requires 81 bits while 64 bits available", ".overflow") ==
        R"({"memory":"L1","needed":11,"available":8})"
        "\n");
}

TEST_CASE("tiling data is joined from its lines, as hex or as a C string") {
  const auto [unit, hex] = GENERATE(table<std::string, std::string>({
      {"0x00 ", "00"},
      {"0x01 0xfe 0x7a ", "01fe7a"},
      {R"(\000\377 a\\\n\"\001\t)", "00ff20615c0a220109"},
  }));
  std::string text;
  std::string bytes;
  for (; text.size() < 2400; bytes += hex) text += unit;
  std::string log = "[AIC_INFO] node_name:n, node_type:Blend, stream_id:1, task_id:1\n";
  for (size_t at = 0; at < text.size(); at += 750) log += "[AIC_INFO] tiling_data:" + text.substr(at, 750) + '\n';
  CHECK(selected(log, ".tiling_bytes") == '"' + bytes + "\"\n");
  CHECK(selected(log.substr(log.find('\n') + 1), ".tiling_bytes") == '"' + bytes + "\"\n");
}

TEST_CASE("a number that the end of the file may have cut is not used") {
  const std::string start = "para base: 0x400.\n" + launch("blend");
  CHECK(selected(start + "[AIC_INFO] args(0 to 3) after execute:0x408, 0x7, 0x12", ".words") == "[7]\n");
  CHECK(selected(start + "[AIC_INFO] args(0 to 9) after execute:0x408, 0x7, 0x12\n", ".words") == "[7]\n");
  CHECK(selected(start + "[AIC_INFO] block_dim:4", ".block_dim") == "null\n");
  CHECK(selected(start + "[AIC_INFO] block_dim:4\n", ".block_dim") == "4\n");
  CHECK(selected("fault kernel_name=Power_00ff00ff00ff00ff_10", "[.op, .tiling_key]") == "[\"Power\",null]\n");
}

TEST_CASE("a log's addresses are shown in hex") {
  CHECK_THAT(decoded(launch("blend") + "[AIC_INFO] args after execute: 20615843020800, 0, 64, \n", "").out,
             has_text("0x12c000000000  0  0x40"));
}

TEST_CASE("an endless stream meets a limit") {
  const std::string line = GENERATE("00", "'[AIC_INFO] node_name:n'");
  const Outcome outcome = Sandbox().run(fmt::format("yes {} | timeout 200 tilecalc decode Power -", line));
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text("the stream is longer than the limit"));
}

}  // namespace
}  // namespace tilecalc::test
