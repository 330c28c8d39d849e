#include <string>

#include "app/common/result_text.h"
#include "app/common/shared_flags.h"
#include "app/decode/causes.h"
#include "lib/analysis/decode/decoder.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"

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

/// Shows a word of a log in hex, as the log's addresses are, if it is too large to be a count.
std::string logged_word_text(const json::Value& word) {
  constexpr int64_t kLeastAddress = int64_t{1} << 40;
  if (const auto* high = word.get_if<uint64_t>()) return fmt::format("{:#x}", *high);
  const int64_t number = json::Node(word).integer();
  return number > -kLeastAddress && number < kLeastAddress ? std::to_string(number)
                                                           : fmt::format("{:#x}", static_cast<uint64_t>(number));
}

/// Any argument may be an address.
std::string argument_text(const json::Value& word) {
  const auto* number = word.get_if<int64_t>();
  if (number == nullptr) return logged_word_text(word);
  return *number == 0 ? "0" : fmt::format("{:#x}", *number);
}

std::string plain_word_text(const json::Value& word) { return json::to_line(word); }

/// Formats eight words to a line. Each line starts with the index of its first word.
std::string words_text(const json::Value& words, std::string (*text_of)(const json::Value&)) {
  constexpr size_t kWordsOfLine = 8;
  std::vector<Row> rows;
  size_t index = 0;
  for (const json::Value& word : json::Node(words).array()) {
    if (index % kWordsOfLine == 0) rows.push_back({fmt::format("[{}]", index)});
    rows.back().push_back(text_of(word));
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
    sheet.add_lines(words_text(*arguments, argument_text));
  } else if (decoding.layout == nullptr) {
    sheet.add("tiling data",
              fmt::format("{}, as {} words", size, name_at(word_form_names(), static_cast<int64_t>(form))));
    sheet.add_lines(words_text(*row.find("words"), decoding.fault != nullptr ? logged_word_text : plain_word_text));
  } else {
    sheet.add("tiling data", size);
    mark_unknown(*row.find("tiling_data"));
    sheet.add_lines(fields_text(*row.find("tiling_data")));
  }
}

std::string heading_of(const Decoding& decoding) {
  if (!decoding.op_name.empty() || decoding.fault == nullptr) return decoding.op_name;
  if (decoding.fault->overflow) return "a kernel that did not compile";
  const std::string kernel = decoding.fault->kernel_name.value_or("");
  return kernel.empty() ? "an operator that is not named" : kernel;
}

/// `row` comes from `decoding_json`. `place` is printed before the heading, and `verdict` is printed last.
std::string decoding_text(const Decoding& decoding, json::Value row, WordForm form, std::string_view place,
                          const Facts& verdict, const Console& console) {
  Sheet sheet(console);
  sheet.add_heading(fmt::format("{}{}", place, printable(heading_of(decoding))));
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
  if (const Fault* fault = decoding.fault) {
    if (fault->kernel_name && fault->kernel_name != heading_of(decoding)) {
      sheet.add("kernel", printable(*fault->kernel_name));
    }
    sheet.add(cause_facts(*fault));
  }
  for (const std::string& note : decoding.notes) sheet.add(Style::kWarning, "note", note);
  sheet.add(verdict);
  return sheet.text();
}

struct Options {
  CaseOptions cases;  // its arguments are the operator and the data, and its platform is that of `against`
  std::optional<uint64_t> key;
  std::optional<WordForm> words;
  std::optional<std::string> against;
};

uint64_t read_key(std::string_view text) {
  const auto key = parse_unsigned(trim(text));
  if (!key) fail("expected an unsigned integer of 64 bits, in decimal or after 0x");
  return *key;
}

void add_flags(Flags& flags, Context& context, Options& options) {
  flags.arguments("DATA", "The operator, unless a log names it; then hex, words, a file, or - for standard input",
                  options.cases.arguments);
  flags.value("--key", "K", "The tiling key, which chooses the struct",
              [&](Flags::Text text) { options.key = read_key(text); });
  flags.choice("--words", word_form_names(), "The data is decimal words of this size, and not hex", options.words);
  flags.value("--against", "CASE", "Compare with this case: a file, or words in one argument",
              [&](Flags::Text text) { options.against = text; });
  for (const Flag& flag : add_platform_flags(flags, context, options.cases)) flag.needs("--against");
  flags.toggle("--json", "Print one JSON object a line", options.cases.json);
}

Facts verdict_facts(const Case& against, const std::vector<Difference>& differences) {
  Facts facts = {{"against", title_of(against)}};
  for (const Difference& difference : differences) {
    facts.push_back({"differs", difference_text(difference), Style::kBad});
  }
  if (differences.empty()) facts.push_back({"agrees", "in all that the data holds", Style::kGood});
  return facts;
}

ExitCode decode_data(const Options& options, const Context& context) {
  std::optional<ExpectedCase> against;
  if (options.against) against.emplace(*options.against, context.operators, options.cases.overrides);
  const WordForm form = options.words.value_or(WordForm::kInt64);
  ExitCode code = ExitCode::kFine;
  std::string_view separator;
  const auto report = [&](const Decoding& decoding, const Place& place) {
    json::Value row = decoding_json(decoding, form);
    Facts verdict;
    if (against) {
      const std::vector<Difference> differences = against->differences_of(decoding);
      if (!differences.empty()) code = ExitCode::kFinding;
      row.add("passed", differences.empty());
      row.add("differences", differences_json(differences));
      verdict = verdict_facts(against->request(), differences);
    }
    if (options.cases.json) return context.console.print(json::to_line(row) + '\n');
    context.console.print(std::exchange(separator, "\n"));
    context.console.print(
        decoding_text(decoding, std::move(row), form, message_prefix(place), verdict, context.console));
  };
  decode({options.cases.arguments, options.key, options.words, against ? &*against : nullptr}, context.operators,
         report);
  return code;
}

}  // namespace

Action decode_command(Flags& flags, Context& context) {
  return declare_command(flags, context, add_flags, decode_data);
}

}  // namespace tilecalc::app
