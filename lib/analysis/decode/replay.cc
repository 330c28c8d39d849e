#include "lib/analysis/decode/replay.h"

#include <algorithm>
#include <set>

#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/formats/cases/edits.h"
#include "lib/formats/cases/record_reader.h"

namespace tilecalc {
namespace {

/// A binary struct may start with a brace too, but hardly with a key after it. The zeros are those of UTF-16.
bool starts_as_object(std::string_view head) {
  std::string text(head.substr(0, kKiB));
  std::erase_if(text, [](unsigned char byte) { return byte <= ' ' || byte >= 0x80; });
  return text.starts_with("{\"");
}

const StructLayout* layout_for(const Operator& op, const TilingEdits& edits, size_t size) {
  std::vector<std::string> guesses;
  return edits.key ? op.struct_for(edits.key, size, nullptr, guesses).layout : nullptr;
}

/// A result gives its struct twice. Only a field that someone has changed in `tiling_data` adds to the bytes.
void drop_repeated_fields(const Operator& op, TilingEdits& edits) {
  const Bytes bytes = edits.bytes.value_or(Bytes());
  const StructLayout* layout = layout_for(op, edits, bytes.size());
  if (layout == nullptr) return;
  const json::Value fields = tiling_json(*layout, bytes);
  std::erase_if(edits.fields, [&](const json::Member& edit) {
    const json::Value* value = fields.find_path(edit.key);
    return value != nullptr && json::to_line(*value) == json::to_line(edit.value);
  });
}

}  // namespace

Replay::Replay(const std::string& path) {
  InputFile file = InputFile::open_argument(path);
  name_ = file.name();
  if (!starts_as_object(file.head())) {
    raw_ = read_raw_file(std::move(file), path, std::nullopt);
    if (raw_.may_be_words) {
      fail("{}: the data may be words, and not hex; give the output of `tilecalc decode --words … --json`", name_);
    }
    return;
  }
  constexpr size_t kMostResults = 1000;
  LineReader lines(std::move(file));
  RecordReader records(lines, Framing::kDocuments);
  while (const auto record = records.next()) {
    if (results_.size() == kMostResults) {
      fail("{}: there are more than {} results, and one is needed", name_, kMostResults);
    }
    try {
      results_.push_back(json::parse(record->text, record->line));
    } catch (const json::LineError& error) {
      fail("{}:{}: {}", name_, error.line(), error.what());
    }
  }
}

TilingEdits Replay::edits_for(const Operator& op) const {
  if (!raw_.bytes.empty()) return {.bytes = raw_.bytes};
  std::vector<std::string> others;
  std::vector<TilingEdits> found;
  try {
    found = results_.empty() ? of_faults(op, others) : of_results(op, others);
  } catch (const Error& error) {
    fail("{}: {}", name_, error.what());
  }
  std::set<std::string> distinct;
  for (const TilingEdits& edits : found) distinct.insert(json::to_line(edits_json(edits)));
  if (distinct.size() > 1) {
    fail("{} holds {} tilings of {}; keep one line of `tilecalc decode --json`", name_, distinct.size(), op.name);
  }
  if (found.empty()) {
    fail("{} holds no tiling data of {}{}", name_, op.name,
         others.empty() ? "" : fmt::format(", but some of {}", in_quotes(others.front())));
  }
  return found.front();
}

std::vector<TilingEdits> Replay::of_results(const Operator& op, std::vector<std::string>& others) const {
  std::vector<TilingEdits> found;
  for (const json::Value& value : results_) {
    const json::Node result(value);
    if (const auto name = result.find("op"); name && fold_name(name->string()) != fold_name(op.name)) {
      others.push_back(name->string());
      continue;
    }
    TilingEdits edits;
    for (const char* key : {"tiling_key", "block_dim", "workspace_size", "tiling_bytes", "tiling_data"}) {
      const auto given = result.find(key);
      if (given && json::to_line(given->value()) != R"("")") set_edit(key, given->value(), edits);
    }
    if (!edits.bytes && edits.fields.empty()) continue;
    drop_repeated_fields(op, edits);
    found.push_back(std::move(edits));
  }
  return found;
}

std::vector<TilingEdits> Replay::of_faults(const Operator& op, std::vector<std::string>& others) const {
  const auto is_named = [&](const Fault& fault) { return fold_name(fault.op()) == fold_name(op.name); };
  const bool has_named = std::ranges::any_of(raw_.faults, is_named);
  std::vector<TilingEdits> found;
  for (const Fault& fault : raw_.faults) {
    // The name of a kernel's function need not be that of its operator.
    if (!is_named(fault) && (has_named || (!fault.op().empty() && !fault.has_only_function_name()))) {
      others.push_back(fault.op());
      continue;
    }
    TilingEdits edits{.key = fault.has_doubtful_key() ? std::nullopt : fault.key()};
    if (fault.block_dim > 0) set_edit("block_dim", fault.block_dim.value_or(0), edits);
    const StructLayout* layout = layout_for(op, edits, fault.tiling_data(0).bytes.size());
    Bytes bytes = fault.tiling_data(layout != nullptr ? layout->size : 0).bytes;
    if (bytes.empty()) continue;
    edits.bytes = std::move(bytes);
    found.push_back(std::move(edits));
  }
  return found;
}

}  // namespace tilecalc
