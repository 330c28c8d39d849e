#include "app/decode/text.h"

#include "app/common/result_text.h"
#include "app/common/text_table.h"
#include "lib/base/json/write.h"

namespace tilecalc::app {
namespace {

std::string tensor_text(const json::Value& tensor) {
  return fmt::format("{} {} {}", json::to_bare_text(*tensor.find("dtype")),
                     json::to_line(*tensor.find("shape"), json::Spacing::kWide),
                     json::to_bare_text(*tensor.find("format")));
}

void add_tensors(Sheet& sheet, std::string_view label, const json::Value& tensors) {
  if (const auto* named = tensors.get_if<json::Object>()) {
    for (const auto& [name, tensor] : *named) sheet.add(label, fmt::format("{}: {}", name, tensor_text(tensor)));
  } else {
    for (const json::Value& tensor : json::Node(tensors).array()) sheet.add(label, tensor_text(tensor));
  }
}

/// Eight to a line, after the index of the first.
std::string words_text(const json::Value& words) {
  constexpr size_t kWordsOfLine = 8;
  std::vector<Row> rows;
  size_t index = 0;
  for (const json::Value& word : json::Node(words).array()) {
    if (index % kWordsOfLine == 0) rows.push_back({fmt::format("[{}]", index)});
    rows.back().push_back(json::to_line(word));
    ++index;
  }
  return table_text(rows, "    ");
}

void mark_unknown(json::Value& fields) {
  if (fields.is_null()) fields = std::string("?");
  if (auto* members = fields.get_if<json::Object>()) {
    for (json::Member& member : *members) mark_unknown(member.value);
  }
}

void add_data(Sheet& sheet, const Decoding& decoding, const Bytes& bytes, WordForm form, json::Value& row) {
  const std::string size = fmt::format("{}{}{}", count_of(std::ssize(bytes), "byte"),
                                       decoding.source.empty() ? "" : " from ", decoding.source);
  if (bytes.empty()) {
    const json::Value* arguments = row.find("args");
    if (arguments == nullptr || json::Node(*arguments).array().empty()) return;
    sheet.add("args", "the kernel's arguments");
    sheet.add_lines(words_text(*arguments));
  } else if (decoding.layout == nullptr) {
    sheet.add("tiling data",
              fmt::format("{}, as {} words", size, name_at(word_form_names(), static_cast<int64_t>(form))));
    sheet.add_lines(words_text(*row.find("words")));
  } else {
    sheet.add("tiling data", size);
    mark_unknown(*row.find("tiling_data"));
    sheet.add_lines(fields_text(*row.find("tiling_data")));
  }
}

}  // namespace

std::string decoding_text(const Decoding& decoding, json::Value row, WordForm form, std::string_view place,
                          const Facts& verdict, const Console& console) {
  Sheet sheet(console);
  sheet.add_heading(fmt::format(
      "{}{}", place, decoding.op_name.empty() ? "an operator that is not named" : printable(decoding.op_name)));
  if (const Strategy* strategy = decoding.strategy) {
    sheet.add("strategy", fmt::format("{}: {}", strategy->name, strategy->summary));
  }
  if (decoding.key) {
    sheet.add("tiling key", decoding.strategy != nullptr ? key_text(*decoding.key, decoding.template_arguments())
                                                         : std::to_string(*decoding.key));
  }
  if (const Fault* fault = decoding.fault) {
    if (fault->block_dim) sheet.add("block dim", std::to_string(*fault->block_dim));
    add_tensors(sheet, "input", *row.find("inputs"));
    add_tensors(sheet, "output", *row.find("outputs"));
  }
  if (decoding.bytes) add_data(sheet, decoding, *decoding.bytes, form, row);
  for (const std::string& note : decoding.notes) sheet.add(Style::kWarning, "note", note);
  sheet.add(verdict);
  return sheet.text();
}

}  // namespace tilecalc::app
