#include "lib/formats/import/source.h"

#include <algorithm>

#include "lib/base/json/parse.h"
#include "lib/formats/logs/fault_log.h"

namespace tilecalc {
namespace {

bool starts_as_json(std::string_view head) {
  drop_prefix(head, kByteOrderMark);
  if (head.starts_with("```")) head.remove_prefix(std::min(head.find('\n'), head.size()));  // the parser will name it
  head.remove_prefix(json::skip_separators(head, 0));
  if (drop_prefix(head, "[")) head.remove_prefix(json::skip_separators(head, 0));
  return head.starts_with('{') || head.starts_with(']');
}

void lower_keys(json::Value& value) {
  if (value.is<json::LongArrayPointer>()) return;
  if (auto* items = value.get_if<json::Array>()) std::ranges::for_each(*items, lower_keys);
  if (auto* members = value.get_if<json::Object>()) {
    for (json::Member& member : *members) {
      member.key = lower_case(member.key);
      lower_keys(member.value);
    }
  }
}

/// ATK lists a call's arguments in an array, where a case of tilecalc's has an object.
bool is_atk_test(const json::Value& object) {
  const json::Value* inputs = object.find("inputs");
  return object.find("op") == nullptr &&
         (object.find("api_type") != nullptr || (inputs != nullptr && inputs->is<json::Array>()));
}

/// msopgen describes an operator with msOpST's keys, but with no shapes.
bool is_definition(const json::Value& object) {
  const json::Value* list = object.find("input_desc");
  const auto* inputs = list != nullptr ? list->get_if<json::Array>() : nullptr;
  const auto has = [&](std::string_view key) {
    return std::ranges::any_of(*inputs, [&](const json::Value& input) { return input.find(key) != nullptr; });
  };
  return inputs != nullptr && object.find("case_name") == nullptr && !has("shape") &&
         (has("param_type") || object.find("language") != nullptr || (has("name") && !has("value_range")));
}

void read_json(LineReader& lines, std::optional<ImportSource> source, const std::string& origin,
               Collection& collection) {
  json::Value document;
  try {
    document = json::parse(read_document(lines));
  } catch (const json::LineError& error) {
    fail("{}:{}: {}", lines.name(), error.line(), error.what());
  }
  lower_keys(document);
  const auto* items = document.get_if<json::Array>();
  const auto objects = items != nullptr ? std::span(*items) : std::span<const json::Value>(&document, 1);
  if (!objects.empty() && std::ranges::all_of(objects, is_definition)) {
    throw NoCase(fmt::format(
        "{}: this is msopgen's definition of an operator, which holds no cases; msopst create makes a case file",
        lines.name()));
  }
  for (const json::Value& object : objects) {
    const Place place{.file = lines.name(), .line = object.line()};
    if (source ? source == ImportSource::kAtk : is_atk_test(object)) {
      read_atk_test(json::Node(object), place, collection);
    } else {
      read_msopst_test(json::Node(object), place, origin, collection);
    }
  }
}

void read_log(LineReader& lines, bool is_asked_for, Collection& collection) {
  FaultLog log;
  log.read(lines);
  const std::vector<Fault> faults = std::move(log).faults();
  if (!faults.empty()) return read_plog(faults, collection);
  if (is_asked_for) fail("{}: no line tells of a kernel's fault", lines.name());
  fail(
      "{}: not a file that import reads: it is not msOpST's or ATK's JSON, no line tells of a kernel's fault, and none "
      "is {} or {}",
      lines.name(), kTtkTable.description, kMsprofTable.description);
}

}  // namespace

Names import_source_names() { return {"ttk", "msopst", "msprof", "plog", "atk", "unit-test"}; }

ImportSource source_of(std::string_view head) {
  if (starts_as_json(head)) return ImportSource::kMsopst;
  if (has_header(head, kTtkTable)) return ImportSource::kTtk;
  return has_header(head, kMsprofTable) ? ImportSource::kMsprof : ImportSource::kPlog;
}

std::optional<ImportSource> kind_of_file(std::string_view head) {
  if (head.substr(0, kKiB).find('\0') != std::string_view::npos && !has_logger_line(head)) return std::nullopt;
  const ImportSource source = source_of(head);
  if (source != ImportSource::kMsopst) return source;
  const std::string lower = lower_case(head);
  const auto has = [&](std::string_view key) { return lower.find(fmt::format("\"{}\"", key)) != std::string::npos; };
  if (has("input_desc")) return ImportSource::kMsopst;
  return has("inputs") && (has("range_values") || has("aclnn_name")) ? std::optional(ImportSource::kAtk) : std::nullopt;
}

void import_file(const std::string& path, std::optional<ImportSource> source, Collection& collection) {
  InputFile file = InputFile::open_argument(path);
  refuse_archive(file);
  if (file.head().empty()) fail("{}: the file is empty", file.name());
  if (!source && extension_of(path) == ".jsonl") {
    fail("{}: import reads no JSON Lines; the other commands take cases in that form", file.name());
  }
  if (!source && extension_of(path) == ".bin") {
    fail("{}: a binary dump holds no case; decode names the fields of tiling data", file.name());
  }
  LineReader lines(std::move(file));
  import_lines(lines, path, source, collection);
}

void import_lines(LineReader& lines, const std::string& path, std::optional<ImportSource> source,
                  Collection& collection) {
  const std::string origin = lines.is_stream() || path == "-" ? "" : path;
  switch (source ? *source : source_of(lines.head())) {
    case ImportSource::kTtk: return read_table(lines, origin, kTtkTable, collection);
    case ImportSource::kMsprof: return read_table(lines, origin, kMsprofTable, collection);
    case ImportSource::kMsopst:
    case ImportSource::kAtk: return read_json(lines, source, origin, collection);
    case ImportSource::kPlog: return read_log(lines, source.has_value(), collection);
    case ImportSource::kUnitTest: break;
  }
}

}  // namespace tilecalc
