#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

std::string including(std::string_view header) { return fmt::format("#include \"{}\"\n", header); }

/// A repository whose operators try the templates of a shared registry, lowest priority first.
class Repository : public Sandbox {
 public:
  Repository() {
    write("repo/CMakeLists.txt", R"(project(ops)
option(ENABLE_TEST "Tests (slow) too" OFF)
set(ROOT ${CMAKE_CURRENT_SOURCE_DIR})
include(cmake/targets.cmake)
add_subdirectory(common))");
    write("repo/cmake/targets.cmake", R"(function(add_tiling)
  if(NOT TARGET ${NAME}_tiling_obj AND (NOT ENABLE_TEST OR UNKNOWN))
    target_include_directories(${NAME}_tiling_obj PRIVATE ${ROOT}/common/inc ${TOOLKIT}/include)
    target_compile_definitions(${NAME}_tiling_obj PRIVATE HUNDREDS=100 MODULE="a b" # HUNDREDS=900
                               $<$<BOOL:${ENABLE_TEST}>:IN_TEST>)
  else()
    target_compile_definitions(${NAME}_tiling_obj PRIVATE IN_TEST)
  endif()
  target_compile_definitions(${NAME}_opapi_obj PRIVATE IN_TEST)
endfunction())");
    write("repo/common/CMakeLists.txt",
          R"(target_compile_definitions(tiling_headers INTERFACE TENS=$<IF:$<BOOL:${ENABLE_TEST}>,90,20>))");
    write("repo/common/inc/templates.h", R"(#ifdef IN_TEST
#error this is no test build
#endif
static_assert(sizeof(MODULE) == 4);
std::map<int, int>& Templates(const std::string& op);
#define REGISTER_TEMPLATE(op, priority, key) static int entry = Templates(op)[priority] = key;)");
    write("repo/common/src/tables.cpp", including("templates.h") + R"(
std::map<int, int>& Templates(const std::string& op) { static std::map<std::string, std::map<int, int>> all; return all[op]; })");
    write("repo/norm/scale/op_host/CMakeLists.txt",
          "add_modules_sources(OPTYPE scale DEPENDENCIES shift ACLNNTYPE aclnn)");
    write("repo/norm/scale/op_host/scale_tiling.cpp",
          source_of("Scale", R"(HUNDREDS + TENS + Templates("Scale").begin()->second)",
                    including("templates.h") + R"(REGISTER_TEMPLATE("Scale", 9, 1))"));
    write("repo/norm/scale/examples/main.cpp", "#error an example\n");
    write("repo/norm/scale/bench.cpp", "#error a program\n");
    write("repo/norm/scale/op_host/fallback_scale.cpp", "void Run(gert::OpExecuteContext*) {}\n");
    write("repo/math/shift/op_host/CMakeLists.txt", "set(shift_depends math/deep math/far PARENT_SCOPE)");
    write("repo/math/shift/op_host/shift_tiling.cpp",
          source_of("Shift", "context->GetTilingData<Shifts>()->shift = 5", "struct Shifts { int shift; };"));
    write("repo/math/far/op_host/far.cpp", source_of("Far", "0"));
    write("repo/math/deep/op_host/fast.cpp", including("templates.h") + R"(REGISTER_TEMPLATE("Scale", 1, 3))");
  }

  Outcome scale(std::string_view flags = "") const {
    return run(fmt::format("tilecalc tile Scale x=8 --plugin repo/norm/scale --get tiling_key {}", flags));
  }
};

TEST_CASE("an operator of a repository builds with no flags, and its siblings' templates count") {
  const Repository box;
  CHECK(box.scale().out == "123\n");
  CHECK(box.scale("-D TENS=40").out == "143\n");
  CHECK(box.output_of("cd repo/norm/scale/op_host; tilecalc build . --json | jq -c '[.operators, .sources]'") ==
        "[[\"Scale\"],4]\n");
  CHECK(box.output_of("tilecalc tile Scale x=8 --get tiling_key --plugin $(tilecalc build repo/norm/scale --json | "
                      "jq -r .plugin)") == "123\n");

  box.write("repo/norm/scale/op_host/own.cpp",
            "struct Own { int n; }; void Use(gert::TilingContext* c) { c->GetTilingData<Own>(); }");
  CHECK(box.output_of("tilecalc ops Scale --plugin repo/norm/scale --json | jq -c .strategies") == "[\"Own\"]\n");

  box.write("repo/math/shift/op_host/shift_tiling.cpp", source_of("Shift", "5", including("absent.h")));
  CHECK(box.scale().out == "123\n");
  box.write("repo/math/deep/op_host/fast.cpp", including("absent.h") + R"(REGISTER_TEMPLATE("Scale", 1, 3))");
  const Outcome broken = box.scale();
  CHECK(broken.code == 2);
  CHECK_THAT(broken.err, has_text("repo/math/deep/op_host/fast.cpp does not compile"));
  box.output_of("rm -r repo/math/deep");
  CHECK_THAT(box.scale().err, has_text("the dependency math/deep, and there is no such folder"));
}

TEST_CASE("only what has changed is compiled again") {
  const Repository box;
  box.write(
      "counting",
      "#!/bin/sh\nfor word; do case $word in *.cpp) echo \"${word##*/}\" >> \"$LOG\";; esac; done\nexec g++ \"$@\"\n");
  const auto after = [&](std::string_view edit) {
    return box.output_of(fmt::format(R"({}
      chmod +x counting; : > log
      PATH=$PWD:$PATH LOG=$PWD/log CXX=counting tilecalc tile Scale x=8 --plugin repo --get tiling_key; sort log)",
                                     edit));
  };
  CHECK(after("") == "123\nfast.cpp\nscale_tiling.cpp\nshift_tiling.cpp\ntables.cpp\n");
  const std::string broken = "echo '#include <absent.h>' > repo/math/shift/op_host/unused.cpp";
  CHECK(after(broken) == "123\nunused.cpp\nunused.cpp\n");
  CHECK(after("touch repo/common/inc/templates.h") == "123\n");
  CHECK(after("cp -p repo/math/deep/op_host/fast.cpp old; sed -i 's/1, 3/1, 4/' repo/math/deep/op_host/fast.cpp; "
              "touch -r old repo/math/deep/op_host/fast.cpp") == "124\nfast.cpp\n");
  CHECK(after("sed 's/= key/= key + 1/' repo/common/inc/templates.h > repo/math/deep/op_host/templates.h") ==
        "125\nfast.cpp\n");
}

TEST_CASE("a whole repository is a plugin, whose operators are built when they are named") {
  const Repository box;
  box.write("repo/math/broken/op_host/t.cpp", source_of("Broken", "undeclared"));
  box.write("repo/math/round/op_host/t.cpp", source_of("Round", "7"));
  box.write("repo/experimental/math/round/op_host/t.cpp", source_of("Round", "8"));
  box.write("repo/math/twin/op_host/t.cpp", source_of("Twin", "1"));
  box.write("repo/norm/twin/op_host/t.cpp", source_of("Twin", "2"));
  CHECK_THAT(box.output_of("tilecalc ops --plugin repo"), has_text("from the sources in repo/math/broken"));
  const Outcome batch = box.run(R"(for op in shift Broken Round Broken Twin; do
      echo "{\"op\": \"$op\", \"inputs\": {\"x\": {\"shape\": [8], \"dtype\": \"fp16\"}}}"
    done | tilecalc tile - --plugin repo --get op,tiling_key)");
  CHECK(batch.code == 2);
  CHECK(batch.out == "Shift\t5\n\t\nRound\t7\n\t\n\t\n");
  CHECK_THAT(batch.err, has_text("cannot build repo/math/broken") && has_text("the first is taken") &&
                            has_text("give --plugin the folder of one"));
  CHECK(batch.err.find("'undeclared' was not") == batch.err.rfind("'undeclared' was not"));

  const Outcome misspelt = box.run("tilecalc tile Shift x=8 --plugin repo --get tiling_data.shfit");
  CHECK(misspelt.code == 2);
  CHECK_THAT(misspelt.err, has_text("the nearest is 'shift'"));
  CHECK(box.output_of(R"(coproc tilecalc shell --plugin repo 2> /dev/null
    ask() { echo "tile $1 --get tiling_key" >&"${COPROC[1]}"; read -r key <&"${COPROC[0]}"; echo "$key"; }
    ask 'Shift x=1'; sed -i 's/= 5/= 6/' repo/math/shift/op_host/*.cpp; ask '')") == "5\n6\n");
}

TEST_CASE("each case gets the tiling of its own chip, from a folder or from two files") {
  const Sandbox box;
  box.write("op/op_host/arch22/t.cpp", source_of("Both", "22"));
  box.write("op/op_host/arch35/t.cpp",
            source_of("Both", "context->GetTilingData<New>()->n = 35", "struct New { int n; };"));
  box.output_of("tilecalc build op -o old.so; tilecalc build op --soc 950 -o new.so");
  for (const char* plugins : {"--plugin op", "--plugin old.so --plugin new.so", "--plugin new.so --plugin old.so"}) {
    CHECK(box.output_of(fmt::format(
              "tilecalc sweep Both x=1 --vary platform=910B,950,310P --get tiling_key,tiling_data.n {}", plugins)) ==
          "22\t\n35\t35\n22\t\n");
  }
  box.write("op/op_host/arch22/t.cpp", source_of("Both", "undeclared"));
  CHECK(box.output_of("tilecalc tile Both x=1 -p 950 --plugin op --get tiling_key") == "35\n");
  box.write("case.json", R"({"op": "Both", "platform": "950", "inputs": {}, "expect": {"tiling_data": {"n": 35}}})");
  CHECK_THAT(box.output_of("tilecalc check case.json --plugin op"), has_text("1 passed"));
}

TEST_CASE("a case that sets the definition aside gets its own chip's tiling too") {
  const Sandbox box;
  box.write("op/op_host/def.cpp", including("register/op_def_registry.h") + R"(
struct Both : ops::OpDef { Both(const char* name) : OpDef(name) { Input("x"); Output("y"); AICore().AddConfig("ascend910b").AddConfig("ascend950"); } };
OP_ADD(Both);)");
  box.write("op/op_host/arch22/t.cpp", source_of("Both", "22"));
  box.write("op/op_host/arch35/t.cpp", source_of("Both", "*context->GetAttrs()->GetInt(0)"));
  box.write(
      "case.json",
      R"({"op": "Both", "by_position": true, "inputs": {"a": {"shape": [1], "dtype": "fp16"}}, "attrs": {"n": 35}})");
  CHECK(box.output_of("tilecalc sweep case.json --vary platform=910B,950 --plugin op --get tiling_key") == "22\n35\n");
}

TEST_CASE("a class of the tiling macros has the size that it has in CANN") {
  const Sandbox box;
  box.write("op/op_host/t.cpp", source_of("Op", "sizeof(Outer)", R"(#include "register/tilingdata_base.h"
BEGIN_TILING_DATA_DEF(Inner) TILING_DATA_FIELD_DEF(uint8_t, a); TILING_DATA_FIELD_DEF_ARR(int64_t, 99, b); END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(Outer) TILING_DATA_FIELD_DEF_STRUCT(Inner, inner); END_TILING_DATA_DEF;)"));
  CHECK(box.output_of("tilecalc tile Op x=1 --plugin op --get tiling_key") == "520\n");
}

TEST_CASE("a sibling's function for another chip is never taken in silence") {
  const Repository box;
  for (const int arch : {22, 35}) {
    box.write(fmt::format("repo/math/base/op_host/arch{}/t.cpp", arch),
              source_of("Base", "0", fmt::format("int Arch() {{ return {}; }}", arch)));
  }
  box.write("repo/math/user/op_host/CMakeLists.txt", "add_modules_sources(DEPENDENCIES base)");
  box.write("repo/math/user/op_host/t.cpp", source_of("User", "Arch()", "int Arch();"));
  const std::string sweep = "tilecalc sweep User x=1 --vary platform=910B,950 --get tiling_key --plugin ";
  CHECK(box.output_of(sweep + "repo") == "22\n35\n");
  CHECK(box.output_of("tilecalc build repo/math/user -o user.so > /dev/null; " + sweep + "user.so") == "22\n\n");
}

TEST_CASE("a tree of --with gives headers, functions and the twins of tiling structs") {
  const Sandbox box;
  box.write("kit/include/adv/tiling_api.h",
            including("soft/soft_tilingdata.h") + including("kernel_tiling/kernel_tiling.h") +
                "namespace AscendC { int Scratch(const ge::Shape&); int Scratch(SoftTiling&); }");
  box.write("kit/include/adv/soft/soft_tilingdata.h", R"(#include "graph/tensor.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(SoftTiling)
TILING_DATA_FIELD_DEF(uint8_t, mode);  // BEGIN_TILING_DATA_DEF(Comment)
TILING_DATA_FIELD_DEF_ARR(uint32_t, 3, rows);
END_TILING_DATA_DEF;
})");
  box.write("kit/impl/a_overload.cpp", "namespace AscendC { int Scratch(float) { return 1 / 0; } }");
  box.write("kit/impl/scratch.cpp",
            including("../include/platform/platform_ascendc.h") + including("adv/tiling_api.h") + R"(
extern "C" int Rows();
extern int (*const level)(int, int);
int AscendC::Scratch(const ge::Shape& shape) { return shape.GetShapeSize() * Rows() * level(63, 3); })");
  box.write("kit/include/platform/platform_ascendc.h", "#ifndef OWN_H\n#define OWN_H\n#error the runtime's\n#endif\n");
  box.write("kit/impl/rows.cpp", "extern \"C\" int Rows() { return 10; }");
  box.write("kit/impl/log.cpp", R"(#include <dlfcn.h>
extern int (*const level)(int, int) = (int (*)(int, int))dlsym(dlopen("libslog.so", RTLD_LAZY), "CheckLogLevel");)");
  box.write("kit/tests/rows.cpp", "extern \"C\" int Rows() { return 99; }");
  box.write("base/inc/op_host/util/math_util.h", "namespace Ops::Base { constexpr int kNewer = 2000; }");
  box.write("base/inc/log/log.h", "#error the runtime's\n");
  box.write(
      "op/op_host/t.cpp",
      source_of("Op", "AscendC::Scratch(ge::Shape({2, 3})) + Ops::Base::kNewer",
                including("tiling/tiling_api.h") + including("util/math_util.h") + including("log/log.h") +
                    "static_assert(sizeof(SoftTiling) == 16 && sizeof(AscendC::tiling::SoftTiling{}.rows) == 12);"));
  CHECK(box.output_of("TILECALC_WITH=base tilecalc tile Op x=1 --plugin op --with kit --get tiling_key") == "2060\n");
  CHECK_THAT(box.output_of("tilecalc ops Op --plugin op --with kit --with base -D A=1"),
             has_text("--plugin op --with kit --with base -D A=1"));
}

TEST_CASE("a method is found where a source spells its class by a typedef") {
  const Sandbox box;
  box.write("kit/inc/short.h", "typedef struct tagShort { operator int() const; } short_t;");
  box.write("kit/src/short.cpp", including("short.h") + "short_t::operator int() const { return 16; }");
  box.write("op/op_host/t.cpp", source_of("Op", "int(short_t())", including("short.h")));
  CHECK(box.output_of("tilecalc tile Op x=1 --plugin op --with kit --get tiling_key") == "16\n");
}

TEST_CASE("a path into code that is not published says closed_source") {
  const Repository box;
  box.write("repo/common/inc/legacy.h",
            "int Absent(); int Stubbed(); namespace old { int Loaded(); } int QueryBank(int);");
  box.write("repo/common/stub/legacy.cpp", "int Stubbed() { return 1; }");
  box.write(
      "repo/common/src/legacy.cpp",
      "#include <dlfcn.h>\nnamespace old { int Loaded() { return dlopen(\"liblegacy.so\", RTLD_LAZY) != nullptr; } }");
  box.write("repo/math/cube/op_host/t.cpp",
            source_of("Cube", "Key(context->GetInputShape(0)->GetShape()[0])",
                      including("legacy.h") + "int Key(int n) { return n == 1 ? Absent() : n == 2 ? Stubbed() : n == 3 "
                                              "? old::Loaded() : 40 + QueryBank(n); }"));
  const std::string rows = box.run(
                                  "tilecalc sweep Cube x=N --vary N=1..4 --plugin repo --json | jq -c '[.tiling_key, "
                                  ".warnings[].code, .reason]'")
                               .out;
  for (const char* function : {"Absent", "Stubbed", "old::Loaded"}) CHECK_THAT(rows, has_text(function));
  CHECK(split(rows, "\n").size() == 5);
  CHECK_THAT(rows, has_text("[null,\"closed_source\",") && has_text("[41,null]"));
  CHECK_THAT(box.output_of("tilecalc tile Cube x=4 --plugin repo --get assumed"), has_text("bank of tuned tilings"));
  CHECK_THAT(box.run("tilecalc build repo/math/cube").err,
             has_text("no tree has the code of Absent, Stubbed, old::Loaded,"));
}

TEST_CASE("all that is missing is reported at once") {
  const Repository box;
  box.write("repo/math/one/op_host/helper.h", "// one");
  box.write("repo/math/two/op_host/helper.h", "// two");
  box.write("repo/math/op/op_host/a.cpp", including("first.h") + including("helper.h") +
                                              including("atvoss/util/dag.h") +
                                              "#if 0\n#include \"unreached.h\"\n#endif\nSoftMaxTiling t;");
  box.write("repo/math/op/op_host/b.cpp", "#include <second.h>\n");
  const Outcome outcome = box.run("tilecalc build repo/math/op");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err,
             has_text("the header first.h is not") && has_text("the header second.h is not") &&
                 has_text("helper.h could be repo/math/one/op_host/helper.h or repo/math/two/op_host/helper.h") &&
                 has_text("checkout of CANN's opbase") && has_text("checkout of CANN's asc-devkit") &&
                 !has_text("unreached.h"));
}

TEST_CASE("no CMake file stops or hangs a build") {
  const Sandbox box;
  box.write("op/op_host/t.cpp", source_of("Op", "KEY"));
  std::string doubling = "set(a x)\n";
  for (int step = 0; step < 80; ++step) doubling += "set(a ${a} ${a})\nlist(APPEND b ${b} ${a})\n";
  box.write("op/op_host/CMakeLists.txt",
            "\xEF\xBB\xBF"
            "ADD_DEFINITIONS (\r\n -DKEY=7 )\r\ninclude(CMakeLists.txt)\n" +
                doubling + "endif() else() ) if((( NOT) $<${ function(f) set(\"open");
  CHECK(box.output_of("tilecalc tile Op x=1 --plugin op --get tiling_key") == "7\n");
}

}  // namespace
}  // namespace tilecalc::test
