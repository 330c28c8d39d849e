#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/terminal.h"

namespace tilecalc::test {
namespace {

Outcome followed(const Sandbox& box, std::string_view script, std::string_view flags = "") {
  box.write("script", script);
  return box.run(fmt::format("tilecalc shell {} <script", flags));
}

TEST_CASE("at the prompt a case is set, changed, run, saved and checked") {
  const Sandbox box;
  Terminal terminal(box, "tilecalc shell");
  terminal.await("tilecalc> ");
  const auto answer = [&](std::string_view line) {
    terminal.type(fmt::format("{}\r", line));
    return terminal.await("Round> ");
  };
  CHECK_THAT(answer("Round x=8x1024:fp16"), has_text("block dim    1"));
  CHECK_THAT(answer("x=80x1024"), has_text("1 -> 48"));
  CHECK_THAT(answer("platform=950"), has_text("big_small_core -> elementwise"));
  CHECK_THAT(answer("decimals=2"), has_text("5 -> 7"));
  CHECK_THAT(answer("decimals=two"), has_text("tilecalc: attrs.decimals"));
  CHECK_THAT(answer("run"), has_text("passed: 40 simulated cores"));
  answer("save saved.jsonl");
  CHECK_THAT(answer("check saved.jsonl"), has_text("1 passed, 0 failed"));
  terminal.type("\x04");
  CHECK(terminal.finish() == 0);
  CHECK(box.output_of("tilecalc check saved.jsonl --get tiling_key,outputs.y.shape") == "7\t[80,1024]\n");
}

TEST_CASE("the prompt edits a tiling, asserts, compares and reports") {
  const auto [line, answer] = GENERATE(table<std::string, std::string>({
      {"tiling.tileDataNum=1000", "misaligned"},
      {"tiling.block_dim=3\ntiling.block_dim=\ntile --get source", "\ncann\n"},
      {"run --tiling block_dim=3", "unwritten_output"},
      {"tile --assert 'block_dim == 1'", "is false: 48 == 1"},
      {"sweep x[0]=1..9999 --where 'block_dim == 1' --assert 'x_0 < 0'", "'x_0 < 0' is false"},
      {"sweep tiling.block_dim=47,48", "unwritten_output"},
      {"diff --to-platform 950", "strategy big_small_core -> elementwise"},
      {"diff x[0]=1..99 --to-set ub_size=64K", "99 of 99 points differ"},
      {"report examples/import/op_summary.csv", "2 of 3 rows tiled"},
  }));
  CHECK_THAT(followed(Sandbox(), "Round x=100000:fp16\n" + line).out, has_text(answer));
}

TEST_CASE("the prompt completes commands, operators, attributes, types, platforms and files") {
  const auto [keys, answer] = GENERATE(table<std::string, std::string>({
      {"expl\t", "cores        main"},
      {"batchn\t", "rar_split_core_r1"},
      {"dec\t3", "decimals=3 on"},
      {"Matmul a=8x8:bfl\tb=8x8 transpose_b=t\t", "b=8x8:bfloat16 transpose_b=true"},
      {"platform=950PR_950\t", "on Ascend950PR_950z"},
      {"platform=ascend310b1\t", "on Ascend310B1"},
      {"ub_\t64K", "ub_size=65536"},
      {"check examples/pin\t", "3 passed"},
  }));
  const Sandbox box;
  Terminal terminal(box, "tilecalc shell Round x=800");
  terminal.await("Round> ");
  terminal.type(keys + "\r");
  CHECK_NOTHROW(terminal.await(answer));
  terminal.type("quit\r");
  CHECK(terminal.finish() == 0);
}

TEST_CASE("the prompt recalls the lines of an earlier session, and outlives Ctrl-C") {
  const Sandbox box;
  Terminal first(box, "tilecalc shell");
  first.await("tilecalc> ");
  first.type("Round x=123\r");
  first.await("Round> ");
  first.type("\x04");
  CHECK(first.finish() == 0);

  Terminal second(box, "tilecalc shell");
  second.await("tilecalc> ");
  second.type("\x1b[A\r");
  CHECK_THAT(second.await("Round> "), has_text("Round x=123:float32 on"));
  second.type("sweep x=N N=1..1000000000\r");
  second.await("1000000000 points of");
  second.interrupt();
  CHECK_THAT(second.await("Round> "), has_text("Interrupted after"));
  second.type("run --repeat 1000000000000\r");
  second.await("case 1, ");
  second.interrupt();
  CHECK_THAT(second.await("Round> "), has_text("interrupted"));
  second.type("half a line");
  second.await("half a line");
  second.type("\x03");
  second.await("Round> ");
  second.type("tile --get outputs.y.shape\r");
  CHECK_THAT(second.await("Round> "), has_text("[123]"));
  second.type("quit\r");
  CHECK(second.finish() == 0);
}

TEST_CASE("a change keeps the rest of the case") {
  const auto [change, title] = GENERATE(table<std::string, std::string>({
      {"x=4,16,8,8", "x=4x16x8x8:float16:NCHW epsilon=0.5 on"},
      {"x[1]=16 x[-1]=3", "x=2x16x8x3:float16:NCHW epsilon=0.5 on"},
      {"x=bf16", "x=2x4x8x8:bfloat16:NCHW epsilon=0.5 on"},
      {"x=:NHWC", "x=2x4x8x8:float16:NHWC epsilon=0.5 on"},
      {"epsilon=", "x=2x4x8x8:float16:NCHW on"},
      {"x=1,1,1,1\nundo", "x=2x4x8x8:float16:NCHW epsilon=0.5 on"},
      {"sweep x[0]=N N=1..2", "x=2x4x8x8:float16:NCHW epsilon=0.5 on"},
      {"sweep x[-1]=1..2\ntile x=1,1,1,1", "x=2x4x8x8:float16:NCHW epsilon=0.5 on"},
      {"set x = (1, 2, 3, 4)", "x=1x2x3x4:float16:NCHW epsilon=0.5 on"},
      {"core_count=8\nvector_cores=4", "vector_cores=4 "},
      {"x[1]=\ntile --json epsilon=1", "x=2x4x8x8:float16:NCHW epsilon=0.5 on"},
      {"Conv2d x=1,1,2,2:strides=4,4,1,2 weight=1,1,1,1\nx=fp16", "x=1x1x2x2:float16:strides=4,4,1,2"},
      {"Matmul\ncore_count=8\nvector_cores=4", "cube_cores=8 vector_cores=4"},
      {"x=8:flaot16", "x=2x4x8x8:float16:NCHW epsilon=0.5 on"},
      {"tilecalc tile Round x=8 -p 910B3 --set ub_size=1024",
       "Round x=8:float32 on Ascend910B3\n  platform     ub_size=1024"},
  }));
  const std::string out =
      followed(Sandbox(), fmt::format("BatchNormGrad x=2x4x8x8:fp16:NCHW epsilon=0.5\n{}\nhelp\ntile\n", change)).out;
  CAPTURE(change);
  CHECK_THAT(out.substr(out.find("Tab completes")), has_text(title));
}

TEST_CASE("a script goes on after an error, which names its line and gives exit code 2") {
  const Outcome outcome =
      followed(Sandbox(),
               "\xEF\xBB\xBF# a comment\r\nrun\r\n\r\nRound x=8\r\ndecimal=1\r\nexplian\r\nsave missing/file\r\n"
               "tile --get platform\r\nquit\r\nhelp\r\n",
               "-p 910B3");
  CHECK(outcome.code == 2);
  CHECK(outcome.out.ends_with("Ascend910B3\n"));
  for (const char* text : {"<stdin>:2: there is no case yet", "the nearest is 'decimals'", "the nearest is 'explain'",
                           "<stdin>:7: missing/file: cannot write"}) {
    CHECK_THAT(outcome.err, has_text(text));
  }
}

TEST_CASE("save adds to a file, and keeps its text, its permissions and a link to it") {
  const Sandbox box;
  const std::string old =
      R"({"op": "Round", "inputs": {"x": {"shape": [8], "dtype": "int8"}}, "expect": {"status": "rejected"}})";
  box.write("real.jsonl", old);
  box.output_of("chmod 640 real.jsonl; ln -s real.jsonl link.jsonl; tilecalc run Round x=8:fp16 --save out");
  CHECK(followed(box,
                 "Conv2d\ncore_count=3\nsave link.jsonl\nRound x=@out/x.npy\nplatform=platforms/my_chip.json\nsave "
                 "link.jsonl\n")
            .code == 0);
  CHECK(box.read("real.jsonl").starts_with(old + "\n"));
  CHECK(box.output_of("stat -c %a real.jsonl; cd out; tilecalc check ../real.jsonl --run | tail -1") ==
        "640\n3 passed, 0 failed\n");
}

}  // namespace
}  // namespace tilecalc::test
