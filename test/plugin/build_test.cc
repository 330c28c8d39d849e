#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

TEST_CASE("each example builds from the installed product, and tiles, sweeps and checks") {
  const Sandbox box;
  box.output_of(fmt::format(R"(cmake --install '{}' --prefix "$PWD/first place" && mv "first place" "a prefix"
    ln -s "a prefix/bin/tilecalc" link
    rm -r examples
    for op in add_bias row_sum row_norm; do
      XDG_CACHE_HOME=$PWD/cache ./link build "a prefix/share/tilecalc/examples/plugins/$op/op_host" -o $op.so
    done)",
                            build_folder().string()));
  const auto with_all = [&](std::string_view command) {
    return box.output_of(
        fmt::format("./link {} --plugin add_bias.so --plugin row_sum.so --plugin row_norm.so", command));
  };
  // A buffer has 196352 / 5 / 32 blocks of 16, which is 19632 elements.
  CHECK(with_all("tile AddBias x=100x1000:fp16 bias=1000 alpha=0.5 --get source,tiling_key,block_dim,tiling_data") ==
        "plugin\t1\t34\t{\"rows\":100,\"columns\":1000,\"rowsOfCore\":3,\"rowsOfTile\":3,\"columnsOfTile\":1008,"
        "\"alpha\":0.5}\n");
  CHECK(with_all("explain RowSum x=4x100000:bf16 keep_dims=true --get tiling_key,explain.key,outputs.y") ==
        "6\t{\"mode\":30,\"isAligned\":1}\t{\"shape\":[4,1],\"dtype\":\"bfloat16\"}\n");
  CHECK(with_all("tile RowNorm x=64x1000 --get tiling_data.rowsOfTile,block_dim") == "11\t6\n");
  CHECK_THAT(with_all("sweep AddBias x=8,C:fp16 bias=C --vary C=1..100000:x2"),
             has_text("19633..65536  AddBiasTilingData, key 2"));
  with_all("sweep AddBias x=8,C:fp16 bias=C --vary C=1..30000 --cover --pin tiling_data > suite.jsonl");
  with_all("sweep RowSum x=N,C --vary N=1,12 --vary C=1..40000:x2 --cover --pin explain.key >> suite.jsonl");
  with_all("sweep RowNorm x=N,8 --vary N=0..3 --cover >> suite.jsonl");
  CHECK_THAT(with_all("check suite.jsonl"),
             has_text("RowSum: 1 of 1 strategies reached") && has_text(" passed, 0 failed"));
  CHECK(
      box.run(
             "./link check suite.jsonl --plugin add_bias.so --plugin row_sum.so --plugin row_norm.so --set ub_size=64K")
          .code == 1);

  const Outcome alone = box.run(R"(cp "a prefix/bin/tilecalc" alone && ./alone ops --plugin add_bias.so)");
  CHECK(alone.code == 2);
  CHECK_THAT(alone.err, has_text("tilecalc-worker is missing"));
}

TEST_CASE("a folder stands for its host sources, and -I and -D reach the compiler") {
  const Sandbox box;
  box.write("my op/op_host/deep/a.cc",
            source_of("First", "OWN + GIVEN + FLAGGED", "#include \"own.h\"\n#include \"shared/far.h\""));
  box.write("my op/op_host/b.cpp", source_of("Second", "2", "#include \"log/log.h\""));
  box.write("my op/own.h", "#define OWN 100\n");
  box.write("inc/shared/far.h", "");
  box.write("inc/log/log.h", "#error the namesake must not be taken\n");
  for (const char* other : {"op_api/a.cpp", "op_host/aclnn_a.cpp", "op_kernel/a.cpp", "op_graph/a.cpp",
                            "tests/ut/a.cpp", "build/CMakeFiles/a.cpp"}) {
    box.write(fmt::format("my op/{}", other), "#error not a host source\n");
  }
  CHECK(box.output_of("CXXFLAGS='-DFLAGGED=3 -O2' tilecalc build 'my op' 'my op/op_host/b.cpp' -Iinc -D GIVEN=20 -o "
                      "both.so --json") ==
        "{\"plugin\":\"both.so\",\"sources\":2,\"operators\":[\"Second\",\"First\"]}\n");
  CHECK(box.output_of("tilecalc tile First x=1 --plugin both.so --get tiling_key") == "123\n");
}

TEST_CASE("of two tilings of one operator, build links one and says so") {
  const Sandbox box;
  box.write("host/arch22/t.cpp", source_of("Both", "22"));
  box.write("host/arch35/t.cpp", source_of("Both", "35"));
  box.write("host/common/c.cpp",
            "// IMPL_OP_OPTILING(Both) is elsewhere\nconst char* text = \"IMPL_OP_OPTILING(Both)\";\n");
  const Outcome usual = box.run("tilecalc build host -o usual.so");
  CHECK(usual.out == "usual.so: Both, from 2 sources\n");
  CHECK_THAT(usual.err, has_text("host/arch35 is left out") && has_text("--soc Ascend950"));
  CHECK_THAT(box.run("tilecalc build host --soc 950 -o new.so").err, has_text("host/arch22 is left out"));
  const auto sweep = [&](std::string_view plugin) {
    return box.output_of(
        fmt::format("tilecalc sweep Both x=1 --vary platform=910B,950,310P --plugin {} --get tiling_key", plugin));
  };
  CHECK(sweep("usual.so") == "22\n\n22\n");
  CHECK(sweep("new.so") == "\n35\n\n");
  CHECK(box.output_of("tilecalc tile Both x=1 --plugin new.so --get platform") == "Ascend950PR_9599\n");
  CHECK_THAT(box.run("tilecalc tile Both x=1 -p 950 --plugin usual.so").out, has_text("built without arch35"));

  const std::string pinned =
      box.output_of("tilecalc sweep Both x=N:fp16 --vary N=1 -p 950 --plugin new.so --cases | tee c.jsonl");
  const Outcome update = box.run("tilecalc check c.jsonl --update --plugin usual.so");
  CHECK(update.code == 1);
  CHECK_THAT(update.out, has_text("left as it is: the plugin was built without arch35"));
  CHECK(box.read("c.jsonl") == pinned);
}

TEST_CASE("a cube operator is known as one, and the shell follows a rebuild") {
  const Sandbox box;
  box.write("op.cpp", source_of("Op", "platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic()"));
  box.write("later.cpp", source_of("Op", "Key()", "#include \"key.inc\""));
  box.write("key.inc", "static int Key() { return 77; }");
  box.output_of("tilecalc build op.cpp -o op.so");
  CHECK(box.output_of("tilecalc tile Op x=1 --plugin op.so --set core_count=5 --get tiling_key") == "5\n");
  CHECK_THAT(box.output_of("tilecalc ops Op --plugin op.so --json"), has_text("\"cube\""));
  CHECK(box.output_of(R"(coproc tilecalc shell --plugin op.so
    ask() { echo "tile $1 --get tiling_key" >&"${COPROC[1]}"; read -r key <&"${COPROC[0]}"; echo "$key"; }
    ask 'Op x=1'; tilecalc build later.cpp -o op.so > /dev/null; ask '')") == "24\n77\n");
  CHECK_THAT(box.run("tilecalc build later.cpp -o key.inc").err, has_text("reads that file"));
}

TEST_CASE("a damaged cache is made again") {
  const Sandbox box;
  box.write("op.cpp", source_of("Op", "1"));
  CHECK(box.output_of(R"(export XDG_CACHE_HOME=$PWD/cache
    tilecalc build op.cpp -o op.so
    printf 'junk' | dd of=$(echo cache/tilecalc/*/runtime.o) conv=notrunc status=none
    truncate -s 100000 cache/tilecalc/*/core.h.gch
    tilecalc build op.cpp -o op.so 2>&1)") == "op.so: Op, from 1 source\nop.so: Op, from 1 source\n");
}

TEST_CASE("a build that fails says why, and leaves the old file") {
  const auto [source, message] = GENERATE(table<std::string, std::string>({
      {"int f() { return undeclared; }", "op.cpp:1:18: error: 'undeclared' was not declared"},
      {"#include \"graph/buffer.h\"", "the header graph/buffer.h is not one that tilecalc provides"},
      {"#include \"atvoss/reduce/reduce_tiling.h\"",
       "needs the reduce templates of CANN (atvoss/reduce/reduce_tiling.h)"},
      {"#include \"tiling/tiling_api.h\"\nauto sizes = matmul_tiling::DTYPE_BIT_TAB;",
       "needs more of the matmul tiling API"},
      {"int f() { return AscendC::GetSoftMaxMinTmpSize(); }",
       "add --with FOLDER, for your checkout of CANN's asc-devkit"},
      {"void f(ge::Operator& op) { op.GetName(); }", "needs graph-mode callbacks"},
      {source_of("Op", "Elsewhere()", "int Elsewhere();"), "name those sources too"},
      {"IMPL_OP_INFERSHAPE(Op).InferShape(nullptr);", "no tiling function is registered"},
      {source_of("Op", "1", "static int early = (std::abort(), 0);"), "dies of SIGABRT"},
  }));
  const Sandbox box;
  box.write("math/op/op.cpp", source);
  box.write("old.so", "old");
  const Outcome outcome = box.run("mkdir scratch; TMPDIR=scratch tilecalc build math/op -o old.so");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(message) && has_text("so old.so is not written"));
  CHECK(box.output_of("cat old.so*; ls scratch") == "old");
}

TEST_CASE("build refuses wrong usage before it compiles") {
  const auto [command, message] = GENERATE(table<std::string, std::string>({
      {"tilecalc build -o a.so", "no source is given"},
      {"tilecalc build examples/plugins --with nowhere", "there is no such folder"},
      {"TILECALC_WITH=:nowhere tilecalc build examples/plugins", "nowhere is no folder"},
      {"tilecalc build platforms -o a.so", "platforms holds no .cpp or .cc file"},
      {"tilecalc build missing.cpp -o a.so", "missing.cpp: cannot open"},
      {"tilecalc build examples/round.json -o a.so", "whose name ends in .cpp or .cc"},
      {"tilecalc build examples/plugins -o op.cpp", "the name of a source"},
      {"tilecalc build examples/plugins -o nowhere/a.so", "nowhere/a.so: cannot write"},
      {"tilecalc build examples/plugins --soc 951 -o a.so", "the nearest is 'Ascend950'"},
      {"CXX=no-such-compiler tilecalc build examples/plugins -o a.so", "cannot start no-such-compiler"},
      {"CXXFLAGS=--no-such-flag tilecalc build examples/plugins -o a.so", "check $CXX and $CXXFLAGS"},
  }));
  const Outcome outcome = Sandbox().run(command);
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(message));
}

TEST_CASE("a file that is no plugin of this version gets an error") {
  const Sandbox box;
  box.write(
      "op.cpp",
      source_of("Op", "1",
                "static int early = std::getenv(\"STALL\") ? [] { for (volatile int i;;) i = 0; return 0; }() : 0;"));
  box.output_of(
      R"(tilecalc build op.cpp -o op.so; cp op.so twin.so; head -c 9000 op.so > cut.so; : > empty.so; mkfifo pipe.so
    echo 'int other;' | c++ -x c++ -shared -fPIC - -o other.so
    echo 'int tilecalc_plugin = 99;' | c++ -x c++ -shared -fPIC - -o later.so)");
  for (const auto& [flags, message] : std::vector<std::pair<std::string, std::string>>{
           {"op.cpp", "op.cpp: this is not a plugin"},
           {"empty.so", "empty.so: this is not a plugin"},
           {"cut.so", "cut.so: "},
           {"other.so", "other.so: this library is not a plugin"},
           {"later.so", "later.so: this plugin has interface version 99, and this tilecalc takes 1"},
           {"pipe.so", "pipe.so: not a regular file"},
           {"platforms", "platforms holds no .cpp or .cc file"},
           {"op.so --plugin twin.so", "twin.so: op.so has the operator Op too"},
           {"op.so --timeout 0", "seconds above 0"}}) {
    const Outcome outcome = box.run("tilecalc tile Round x=8 --plugin " + flags);
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text(message));
  }
  CHECK_THAT(box.run("STALL=1 tilecalc ops --plugin op.so --timeout 0.1").err,
             has_text("op.so: the plugin is still loading"));
}

}  // namespace
}  // namespace tilecalc::test
