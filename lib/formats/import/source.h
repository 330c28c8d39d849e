#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lib/formats/import/table.h"

namespace tilecalc {

enum class ImportSource : uint8_t { kTtk, kMsopst, kMsprof, kPlog };

Names import_source_names();

/// Adds the records of a file, or of standard input for "-". Without a `source`, it is detected from the first lines.
void import_file(const std::string& path, std::optional<ImportSource> source, Collection& collection);

// Each source has a reader, in the file of its name. `origin` is the imported file's path, or empty for a stream.
extern const TableKind kTtkTable;     // the case files and result files of TTK (ops-test-kit)
extern const TableKind kMsprofTable;  // msprof's op_summary and the PyTorch profiler's kernel_details
void read_msopst(LineReader& lines, const std::string& origin, Collection& collection);
void read_plog(LineReader& lines, Collection& collection);

}  // namespace tilecalc
