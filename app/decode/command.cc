#include <algorithm>
#include <cctype>

#include "app/commands.h"
#include "app/common/catalogue.h"
#include "app/common/result_text.h"
#include "app/decode/text.h"
#include "lib/base/files/file.h"
#include "lib/base/json/write.h"
#include "lib/formats/import/conversion.h"
#include "lib/formats/logs/raw_input.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {
namespace {

/// Reads the one case of `--against`.
class OneCase final : private CaseSink {
 public:
  OneCase(const std::string& argument, const CaseOverrides& overrides) : reader_(known_operators(), overrides) {
    const int64_t count = read_cases({&argument, 1}, known_operators(), {}, {}, *this);
    if (!error_.empty()) fail("--against: {}", error_);
    if (count != 1) fail("--against takes one case, and {} holds {}", printable(argument), count);
    result_ = tile(request_);
  }

  const Case& request() const { return request_; }
  const Result& result() const { return result_; }

 private:
  void take(const CaseText& text) override { request_ = reader_.read(text.object, text.origin, text.form); }
  void bad_case(const Place& place, std::string_view cause) override { bad_file(message_prefix(place).append(cause)); }
  void bad_file(std::string_view message) override { error_ = error_.empty() ? message : error_; }
  void file_done() override {}
  void before_waiting() override {}

  CaseReader reader_;
  Case request_;
  Result result_;
  std::string error_;
};

/// Hex may start with a letter too.
bool names_operator(std::span<const std::string> arguments) {
  if (arguments.empty()) return false;
  const std::string& first = arguments.front();
  if (find_operator(known_operators(), first) != nullptr) return arguments.size() > 1 || !is_on_disk(first);
  const auto is_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !is_on_disk(first) && std::ranges::all_of(first, is_word) && first.find_first_of("0123456789") != 0 &&
         first.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos;
}

class Decoder {
 public:
  Decoder(const CaseOptions& options, const DecodeOptions& decode, Console& console)
      : options_(options), key_(decode.key), console_(console), data_(options.arguments) {
    if (names_operator(data_)) {
      named_ = data_.front();
      data_ = data_.subspan(1);
    }
    if (decode.against) against_.emplace(*decode.against, options.overrides);
  }

  ExitCode decode_all() {
    if (data_.empty() && !key_) {
      if (!named_.empty() && find_operator(known_operators(), named_) == nullptr) {
        fail("no such file, and {}", unknown_operator(known_operators(), named_));
      }
      fail("there is nothing to decode: give the data, a file, - for standard input, or --key; see --help");
    }
    const RawInput input = data_.empty() ? RawInput() : read_raw_input(data_, options_.words);
    if (input.faults.empty()) report(of_bare_data(input), "");
    const auto is_named = [&](const Fault& fault) { return fold_name(fault.op()) == fold_name(named_); };
    const bool selects = !named_.empty() && std::ranges::any_of(input.faults, is_named);
    for (const Fault& fault : input.faults) {
      if (!selects || is_named(fault)) {
        report(of_fault(fault, selects), message_prefix({.file = input.file, .line = fault.line}));
      }
    }
    return differs_ ? ExitCode::kFinding : ExitCode::kFine;
  }

 private:
  /// The one that is named, or else the case's. Null if there is neither.
  const Operator* given_operator() const {
    if (named_.empty()) return against_ ? against_->request().op : nullptr;
    if (const Operator* op = find_operator(known_operators(), named_)) return op;
    if (const Operator* related = kinship_of(known_operators(), named_).op) {
      throw Error(not_comparable(named_, *related));
    }
    throw Error(unknown_operator(known_operators(), named_));
  }

  static std::string not_comparable(std::string_view kernel, const Operator& related) {
    return fmt::format("tilecalc does not know the key and struct of the kernel {}, which are not those of {}",
                       printable(kernel), related.name);
  }

  const Plan* expected_plan(const Operator* op) const {
    if (!against_ || op == nullptr || against_->request().op->name != op->name) return nullptr;
    const std::optional<Plan>& plan = against_->result().plan;
    return plan ? &*plan : nullptr;
  }

  Decoding of_bare_data(const RawInput& input) const {
    const Operator* op = given_operator();
    if (op == nullptr) fail("name the operator first, as in: tilecalc decode Power --key 100 DATA");
    Decoding decoding{.op_name = std::string(op->name), .op = op, .key = key_};
    if (!input.bytes.empty()) decoding.bytes = input.bytes;
    if (input.may_be_words) {
      decoding.notes.emplace_back(
          "the digits are read as hex bytes in the order of memory; for decimal or 0x words, give --words");
    }
    decoding.choose_struct(expected_plan(op));
    decoding.note_size();
    return decoding;
  }

  /// `is_as_named` if the log's operator is the one on the command line.
  Decoding of_fault(const Fault& fault, bool is_as_named) const {
    Decoding decoding{.op_name = fault.op(), .key = key_ ? key_ : fault.key(), .fault = &fault};
    if (fault.key() && decoding.key != fault.key()) {
      decoding.notes.push_back(fmt::format("--key replaces the log's {}", fault.key().value_or(0)));
    }
    find_operator_of(decoding, is_as_named);
    decoding.bytes = fault.tiling_data(0).bytes;
    try {
      if (decoding.op != nullptr) decoding.choose_struct(expected_plan(decoding.op));
    } catch (const Error& error) {
      decoding.notes.emplace_back(error.what());
    }
    LoggedData data = fault.tiling_data(decoding.layout != nullptr ? decoding.layout->size : 0);
    decoding.source = data.source;
    if (data.bytes.empty()) {
      decoding.notes.emplace_back(
          fault.arguments().empty()
              ? "the log holds no tiling data for it"
              : "without the log's 'para base' line and a pointer to it, the struct cannot be found in the args");
    }
    decoding.bytes = std::move(data.bytes);
    if (!decoding.bytes->empty()) decoding.note_size();
    return decoding;
  }

  void find_operator_of(Decoding& decoding, bool is_as_named) const {
    const std::string logged = decoding.op_name;
    const Kinship kinship = kinship_of(known_operators(), logged);
    if (logged.empty() || (!named_.empty() && !is_as_named)) {
      decoding.op = given_operator();
      if (!logged.empty()) decoding.notes.push_back(fmt::format("the log's operator is {}", in_quotes(logged)));
      if (decoding.op == nullptr) decoding.notes.emplace_back("for named fields, give the operator and --key");
    } else if (kinship.is_same()) {
      decoding.op = kinship.op;
    } else {
      decoding.notes.push_back(kinship.op != nullptr ? not_comparable(kinship.related, *kinship.op)
                                                     : "tilecalc has no such operator, so the fields have no names");
    }
    if (decoding.op != nullptr) decoding.op_name = decoding.op->name;
  }

  static std::vector<Difference> compare(const Decoding& decoding, const OneCase& against) {
    const Result& result = against.result();
    if (result.plan) return decoding.differences_from(*against.request().op, *result.plan);
    if (result.accepted()) return {{.key = "strategy", .expected = Result::kNoStrategy, .actual = {}}};
    return {{.key = "status", .expected = fmt::format("rejected: {}", result.reason.text()), .actual = "ok"}};
  }

  void report(const Decoding& decoding, std::string_view place) {
    const WordForm form = options_.words.value_or(WordForm::kInt64);
    json::Value row = decoding_json(decoding, form);
    Facts verdict;
    if (against_) {
      const std::vector<Difference> found = compare(decoding, *against_);
      differs_ = differs_ || !found.empty();
      row.add("passed", found.empty());
      row.add("differences", differences_json(found));
      verdict.push_back({"against", title_of(against_->request())});
      for (const Difference& difference : found) {
        verdict.push_back({"differs", difference_text(difference), Style::kBad});
      }
      if (found.empty()) verdict.push_back({"agrees", "in all that the data holds", Style::kGood});
    }
    if (options_.json) return console_.print(json::to_line(row) + '\n');
    if (reported_++ > 0) console_.print("\n");
    console_.print(decoding_text(decoding, std::move(row), form, place, verdict, console_));
  }

  const CaseOptions& options_;
  std::optional<uint64_t> key_;
  Console& console_;
  std::span<const std::string> data_;
  std::string named_;
  std::optional<OneCase> against_;
  int64_t reported_ = 0;
  bool differs_ = false;
};

}  // namespace

ExitCode decode_command(const CaseOptions& options, const DecodeOptions& decode, Console& console) {
  return Decoder(options, decode, console).decode_all();
}

}  // namespace tilecalc::app
