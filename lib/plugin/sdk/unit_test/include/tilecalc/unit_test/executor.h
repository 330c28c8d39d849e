#ifndef TILECALC_UNIT_TEST_EXECUTOR_H_
#define TILECALC_UNIT_TEST_EXECUTOR_H_

// The helpers that take a `TilingContextPara`, and call the tiling function on the test's behalf.

#include "tilecalc/unit_test/parameters.h"

inline const std::string EMPTY_EXPECT_TILING_DATA = "any";

struct TilingInfo {
  int64_t tilingKey = -1;
  size_t blockNum = 0;
  std::vector<int64_t> workspaceSizes;
  std::unique_ptr<uint8_t[]> tilingData;
  size_t tilingDataSize = 0;
};

/// `words` is the tiling data as 64-bit integers, without the first `skipped_words`.
void ExecuteTestCase(const gert::TilingContextPara& call, ge::graphStatus status = ge::GRAPH_FAILED, uint64_t key = 0,
                     const std::string& words = "", const std::vector<size_t>& workspaces = {},
                     uint64_t skipped_words = 0);
void ExecuteTestCase(const gert::TilingContextPara& call, ge::graphStatus status, uint64_t key,
                     const std::vector<size_t>& workspaces);

/// `fields` are those of the elementwise template's struct, with which the tiling data starts.
void ExecuteTestCaseForEle(const gert::TilingContextPara& call, ge::graphStatus status, bool checks_key, uint64_t key,
                           bool checks_data, const std::string& fields, const std::vector<size_t>& workspaces);

bool ExecuteTiling(const gert::TilingContextPara& call, TilingInfo& info);

#endif
