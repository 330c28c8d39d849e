#pragma once

#include <string>

#include "lib/formats/import/table.h"

// Each is in the file of its name. `origin` is the file's path, or empty for a stream.
namespace tilecalc {

/// The case files and result files of ops-test-kit.
extern const TableKind kTtkTable;

/// msprof's op_summary and the PyTorch profiler's kernel_details.
extern const TableKind kMsprofTable;

void read_msopst(LineReader& lines, const std::string& origin, Collection& collection);
void read_plog(LineReader& lines, Collection& collection);

}  // namespace tilecalc
