#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/formats/import/table.h"
#include "lib/formats/logs/fault.h"

namespace tilecalc {

enum class ImportSource : uint8_t { kTtk, kMsopst, kMsprof, kPlog, kAtk, kUnitTest };

Names import_source_names();

/// Tells a file's kind from its first lines. All JSON is `kMsopst`, as one reader takes both kinds. A log's first fault
/// may be anywhere in it, so a file that matches no other source is treated as a log.
ImportSource source_of(std::string_view head);

/// The same, but it gives nothing for binary data and for JSON of another kind. A profile's folder has traces of many
/// gigabytes in JSON, so such a file is judged by its first keys.
std::optional<ImportSource> kind_of_file(std::string_view head);

/// Adds the records of a file, or of standard input for "-". Without a `source`, it is detected from the first lines.
/// Throws `NoCase` for a file of a known kind that holds no cases. A unit test must be compiled, and is not read here.
void import_file(const std::string& path, std::optional<ImportSource> source, Collection& collection);
void import_lines(LineReader& lines, const std::string& path, std::optional<ImportSource> source,
                  Collection& collection);

// Each source has a reader, in the file of its name. `origin` is the imported file's path, or empty for a stream.
extern const TableKind kTtkTable;     // the case files and result files of TTK (ops-test-kit)
extern const TableKind kMsprofTable;  // msprof's op_summary and the PyTorch profiler's kernel_details
void read_msopst_test(const json::Node& object, const Place& place, const std::string& origin, Collection& collection);
void read_atk_test(const json::Node& object, const Place& place, Collection& collection);
void read_plog(const std::vector<Fault>& faults, Collection& collection);

}  // namespace tilecalc
