#include "lib/formats/import/source.h"

#include "lib/base/json/parse.h"

namespace tilecalc {
namespace {

bool starts_as_json(std::string_view head) {
  drop_prefix(head, kByteOrderMark);
  head.remove_prefix(json::skip_separators(head, 0));
  if (drop_prefix(head, "[")) head.remove_prefix(json::skip_separators(head, 0));
  return head.starts_with('{') || head.starts_with(']');
}

/// A log's first fault may be anywhere in it, so a file that matches no other source is treated as a log.
ImportSource source_of(std::string_view head) {
  if (starts_as_json(head)) return ImportSource::kMsopst;
  if (has_header(head, kTtkTable)) return ImportSource::kTtk;
  return has_header(head, kMsprofTable) ? ImportSource::kMsprof : ImportSource::kPlog;
}

}  // namespace

Names import_source_names() { return {"ttk", "msopst", "msprof", "plog"}; }

void import_file(const std::string& path, std::optional<ImportSource> source, Collection& collection) {
  InputFile file = InputFile::open_argument(path);
  refuse_archive(file);
  if (!source && extension_of(path) == ".jsonl") {
    fail("{}: import reads no JSON Lines; the other commands take cases in that form", file.name());
  }
  if (!source && extension_of(path) == ".bin") {
    fail("{}: a binary dump holds no case; decode names the fields of tiling data", file.name());
  }
  const ImportSource kind = source ? *source : source_of(file.head());
  const std::string origin = file.size() && path != "-" ? path : "";
  LineReader lines(std::move(file));
  const int64_t before = collection.records();
  switch (kind) {
    case ImportSource::kTtk: read_table(lines, origin, kTtkTable, collection); break;
    case ImportSource::kMsprof: read_table(lines, origin, kMsprofTable, collection); break;
    case ImportSource::kMsopst: read_msopst(lines, origin, collection); break;
    case ImportSource::kPlog: read_plog(lines, collection); break;
  }
  if (kind != ImportSource::kPlog || collection.records() > before) return;
  if (source) fail("{}: no line tells of a kernel's fault", lines.name());
  fail(
      "{}: not a file that import reads: it is not msOpST's JSON, no line tells of a kernel's fault, and none is {} or "
      "{}",
      lines.name(), kTtkTable.description, kMsprofTable.description);
}

}  // namespace tilecalc
