
#include "lib/base/format.h"
#include "lib/formats/logs/fault_log.h"
#include "ops/operators.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

std::vector<Fault> faults_in(std::string_view text) {
  FaultLog log;
  for (const std::string_view line : split(text, "\n")) log.add_line(line, 1);
  return std::move(log).faults();
}

TEST_CASE("no two strategies of an operator share a key") {
  for (const Operator* op : built_in_operators()) {
    for (const uint64_t unit : {1, 100, 1'000'000}) {
      // This throws for a key that two strategies claim.
      for (uint64_t key = 0; key < 10'000 * unit; key += unit) op->template_arguments(key);
    }
    std::vector<std::string> notes;
    CHECK_THROWS_AS(op->struct_for(UINT64_MAX, std::nullopt, nullptr, notes), Error);
  }
}

TEST_CASE("decoding the bytes of each committed vector gives its strategy and fields back") {
  const Sandbox box;
  CHECK_THAT(box.output_of(R"("$SOURCE/test/formats/round_trip.sh" tilecalc "$SOURCE"/test/vectors/*.jsonl)"),
             has_text("structs decoded"));
}

TEST_CASE("Matmul's data without a key is of one core, unless the case to compare with has many") {
  CHECK(Sandbox().output_of(R"sh(for words in 'Matmul a=512x64 b=64x512'{,' multi_core=true'}; do
      tilecalc decode Matmul $(tilecalc tile $words --get tiling_bytes) --against "$words" --json | jq -r .strategy
    done
    tilecalc decode Matmul $(tilecalc tile Matmul a=8x8 b=8x8 --get tiling_bytes) --json | jq -r .strategy)sh") ==
        "single_core\nmulti_core\nsingle_core\n");
}

TEST_CASE("every form of raw data gives the same fields") {
  const std::string data = GENERATE(
      "$hex", "0x$hex", "$(sed 's/../& /g' <<<$hex)", R"sh("$(sed 's/../0x&, /g' <<<$hex)")sh", "- <<<${hex^^}",
      "dump.bin", "- <dump.bin", R"sh(--words int32 "$(tilecalc tile $words --words int32)")sh",
      "--words int64 $(tilecalc tile $words --words int64)",
      "--words elementwise <(tilecalc tile $words --words elementwise)",
      R"sh(<(echo "tiling data in int32: [$(tilecalc tile $words --words int32 | sed 's/ $//; s/ /, /g')]"))sh");
  CAPTURE(data);
  const Sandbox box;
  const std::string start =
      R"sh(words='Power x=99999:fp16 power=2.5 scale=-1 shift=-3'; hex=$(tilecalc tile $words --get tiling_bytes)
    printf "$(sed 's/../\\x&/g' <<<$hex)" >dump.bin
    )sh";
  const std::string fields = box.output_of(start + "tilecalc tile $words --get tiling_data | tr -d '\\n'");
  CHECK_THAT(box.output_of(start + "tilecalc decode power --key 42 --json " + data), has_text(fields));
}

TEST_CASE("short data is decoded as far as it goes, and compared as far") {
  const Sandbox box;
  const std::string start = "tilecalc decode Round --key 0 --json --against 'Round x=16:fp16' ";
  const std::string agrees = box.output_of(start + "1000000000000000ffff");
  CHECK_THAT(agrees, has_text(R"({"smallCoreDataNum":16,"bigCoreDataNum":null,)") &&
                         has_text("ends after 10 of the struct's 72 bytes"));
  const Outcome differs = box.run(start + "1100000000000000");
  CHECK(differs.code == 1);
  CHECK_THAT(differs.out,
             has_text(R"("differences":[{"key":"tiling_data.smallCoreDataNum","expected":16,"actual":17}])"));
  CHECK(box.run("tilecalc decode Power 0020 --against 'Power x=8192'").code == 1);
  const Outcome other = box.run(start + "-p 950 1000000000000000");
  CHECK(other.code == 1);
  CHECK_THAT(other.out, has_text(R"({"key":"tiling_key","expected":5,"actual":0}])"));
}

TEST_CASE("data that could be misread is refused") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"Power '16 0 1'", "for words, give --words"},
      {"Power 0x2000 0x08", "'0x2000' is not one byte"},
      {"Power --words int32 4294967296", "not an integer of 32 bits"},
      {"Power --words int64 '1 2.5'", "word 2, '2.5'"},
      {"Power missing.bin", "missing.bin: cannot open"},
      {"Power /dev/zero", "larger than the limit of 1 MiB"},
      {"Power <(echo 00200000 | iconv -t utf-16le)", "UTF-16"},
      {"Power --key 101", "no strategy of Power has the tiling key 101"},
      {"Power <(gzip <examples/import/plog.txt)", "compressed"},
      {"Round 0020", "give the tiling key with --key"},
      {"MatMulV3 0020", "not those of Matmul"},
      {"0020", "name the operator"},
      {"Power 00 --against examples/pinned_keys.jsonl", "takes one case"},
  }));
  const Outcome outcome = Sandbox().run("tilecalc decode " + arguments);
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(cause));
}

TEST_CASE("a log's struct is found in each kind of line") {
  const std::string lines = GENERATE(
      "para base: 0x1000.\n[AIC_INFO] args(0 to 3) after execute:0x9, 0x1020, 0x1018, \n[AIC_INFO] args(3 to 5) after "
      "execute:0x7, 0x1ff,",
      "para base: 0x1000.\n[AIC_INFO] args(0 to 2) after execute:0x1008, 0x7, 0x1ff.[FUNC:Get][LINE:3]",
      "para base: 0x1000,\n[AIC_INFO] args after execute: 0, 0, 0, \n[AIC_INFO] args before execute: 4104, 7, 511, , "
      "addr:0x1",
      "para base: 0x1000\n[AIC_INFO] tiling_data:0x07 0x00 0x0\n[AIC_INFO] args before execute(0 to 2): 0x1008 0x7 "
      "0x1ff 5",
      "[AIC_INFO] tiling_data:0x07 0x00 0x00 0x00 0x00 0x00 0x00 0x00 0xff 0x01 0x00 0x00 0x00 0x00 0x00 0x00 ",
      "PrintTilingData[0]: Aligned TilingData Size: 16, data(uint32_t): 7 0 5\nPrintTilingData[1]: 11 0 ",
      "PrintTilingData[0]: Aligned TilingData Size: 16, data(uint32_t): 7 0 5 (at f)\nPrintTilingData[1]: 11 0  (at f)",
      "para base: 0x1000\npara base: 0x2000\n[AIC_INFO] args(0 to 3) after execute:0x1008, 0x7, 0x1ff,",
      "tiling data in int64: [7, 511]\ntiling data in float16: [0.1]");
  CAPTURE(lines);
  const std::vector<Fault> faults = faults_in(lines);
  REQUIRE(faults.size() == 1);
  CHECK(to_hex(faults[0].tiling_data(16).bytes) == "0700000000000000ff01000000000000");
}

TEST_CASE("a log's lines are sorted into faults by process and task") {
  const std::vector<Fault> faults = faults_in(R"([ERROR] RUNTIME(1,a):x para base: 0x1000.
[ERROR] RUNTIME(1,a):x para base: 0x1000.
[ERROR] RUNTIME(1,a):x stream_id=2, task_id=1, fault kernel_name=Power_ab_high_performance_100, program id=0
[ERROR] RUNTIME(2,b):x stream_id=2, task_id=1, fault kernel_name=MatMulV3_ND_ND_65536_mix_aic, program id=0
[ERROR] RUNTIME(1,a):x tilingKey = 102, print 1 Times totalLen=(3*8), argsSize=24, schemMode=1, blockDim=8, more
[ERROR] RUNTIME(1,a):x para base: 0x1000.
[ERROR] RUNTIME(1,a):x stream_id=2, task_id=5, fault kernel_name=Round_12, program id=0
[INFO] GE(1,a):x [AIC_INFO] node_name:PowerAiCore, node_type:aclnnPow_0_L0, stream_id:2, task_id:1
[INFO] GE(1,a):x [AIC_INFO] input:0;shape:[8];format:ND;dtype:DT_FLOAT;addr:0x1
[INFO] GE(1,a):x [AIC_INFO] node_name:Round_12, node_type:Round, stream_id:2, task_id:5
[INFO] GE(1,a):x [AIC_INFO] input:0;shape:[9];format:ND;dtype:DT_FLOAT;addr:0x1)");
  std::string summary;
  for (const Fault& fault : faults) {
    summary += fmt::format("{} {} {} [{}]; ", fault.op(), fault.key().value_or(1), fault.block_dim.value_or(0),
                           fault.inputs.empty() ? "" : fault.inputs.at(0).shape);
  }
  CHECK(summary == "Power 102 8 [8]; MatMulV3 65536 0 []; Round 1 0 [9]; ");
}

TEST_CASE("a task's number may stand for several faults, and a framework may repeat a fault's first lines") {
  const auto [edit, count] =
      GENERATE(table<std::string, std::string>({{"3,$d", "1\n"},
                                                {"s/device_id=0/device_id=1/; 3,$d", "2\n"},
                                                {"s/0x2000,/0x4000,/", "2\n"},
                                                {"1!d; s/.*/tiling data in int32: not available, sorry/", "1\n"}}));
  CHECK(Sandbox().output_of(fmt::format(
            "log=examples/import/plog.txt; sed '{}' $log | cat $log - | tilecalc decode - --json | wc -l", edit)) ==
        count);
}

TEST_CASE("a log of another kernel still gives its key, tensors and words") {
  const std::string kernel = GENERATE("Gather", "MatMul");
  CHECK_THAT(Sandbox().output_of("sed s/=Power/=" + kernel + "/ examples/import/plog.txt | tilecalc decode - --json"),
             has_text(R"("op":")" + kernel +
                      R"(","strategy":null,"tiling_key":102,"key":{},"block_dim":8,"inputs":[{"shape":[64,128],)") &&
                 has_text(R"("words":[8192,)"));
}

TEST_CASE("tile --words keeps a row for a case without a struct") {
  const Outcome outcome = Sandbox().run(R"(printf 'Round x=%s\n' 8:int8 8:x 16:fp16 | tilecalc tile - --words int64)");
  CHECK(outcome.out.starts_with("\n\n16 0 0 1 "));
  CHECK_THAT(outcome.err, has_text("<stdin>:1: rejected: x is int8"));
}

}  // namespace
}  // namespace tilecalc::test
