#include "lib/analysis/decode/decoder.h"

#include <algorithm>
#include <cctype>

#include "lib/base/files/file.h"
#include "lib/formats/import/conversion.h"
#include "lib/formats/logs/raw_input.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

/// Returns true if the first argument is meant as an operator's name, and not as a file or as hex such as `ab00`.
bool names_operator(std::span<const std::string> arguments, const Catalogue& operators) {
  if (arguments.empty()) return false;
  const std::string& first = arguments.front();
  if (operators.find(first) != nullptr) return arguments.size() > 1 || !is_on_disk(first);
  const auto is_name_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !is_on_disk(first) && std::ranges::all_of(first, is_name_letter) && first.find_first_of("0123456789") != 0 &&
         first.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos;
}

class DataDecoder {
 public:
  DataDecoder(const DecodeRequest& request, const Catalogue& operators)
      : request_(request), operators_(operators), data_(request.arguments) {
    if (names_operator(data_, operators)) {
      named_ = data_.front();
      data_ = data_.subspan(1);
    }
  }

  void decode_all(const std::function<void(const Decoding&, const Place&)>& report) const {
    if (data_.empty() && !request_.key) {
      if (!named_.empty() && operators_.find(named_) == nullptr) {
        fail("no such file, and {}", operators_.unknown(named_));
      }
      fail("there is nothing to decode: give the data, a file, - for standard input, or --key; see --help");
    }
    const RawInput input = data_.empty() ? RawInput() : read_raw_input(data_, request_.words);
    if (input.faults.empty()) report(of_bare_data(input), {});
    const auto is_named = [&](const Fault& fault) { return fold_name(fault.op()) == fold_name(named_); };
    const bool selects = !named_.empty() && std::ranges::any_of(input.faults, is_named);
    for (const Fault& fault : input.faults) {
      if (!selects || is_named(fault)) report(of_fault(fault, selects), {.file = input.file, .line = fault.line});
    }
  }

 private:
  /// Returns the operator that the arguments name, or else that of the expected case, or else null.
  const Operator* given_operator() const {
    if (named_.empty()) return request_.against != nullptr ? request_.against->request().op : nullptr;
    if (const Operator* op = operators_.find(named_)) return op;
    if (const Operator* related = match_kernel(operators_, named_).op) throw Error(not_comparable(named_, *related));
    throw Error(operators_.unknown(named_));
  }

  static std::string not_comparable(std::string_view kernel, const Operator& related) {
    return fmt::format("tilecalc does not know the key and struct of the kernel {}, which are not those of {}",
                       printable(kernel), related.name);
  }

  const Plan* expected_plan(const Operator* op) const {
    return request_.against != nullptr ? request_.against->plan_for(op) : nullptr;
  }

  Decoding of_bare_data(const RawInput& input) const {
    const Operator* op = given_operator();
    if (op == nullptr) fail("name the operator first, as in: tilecalc decode Power --key 100 DATA");
    Decoding decoding{.op_name = std::string(op->name), .op = op, .key = request_.key};
    if (!input.bytes.empty()) decoding.bytes = input.bytes;
    if (input.may_be_words) {
      decoding.notes.emplace_back(
          "the digits are read as hex bytes in the order of memory; for decimal or 0x words, give --words");
    }
    decoding.choose_struct(expected_plan(op));
    decoding.note_size();
    return decoding;
  }

  /// `is_as_named` is true if the fault is of the operator that the arguments name.
  Decoding of_fault(const Fault& fault, bool is_as_named) const {
    if (!fault.was_launched()) return of_failure_on_host(fault);
    Decoding decoding{.op_name = fault.op(), .key = request_.key ? request_.key : fault.key(), .fault = &fault};
    if (fault.key() && decoding.key != fault.key()) {
      decoding.notes.push_back(fmt::format("--key replaces the log's {}", fault.key().value_or(0)));
    }
    if (fault.has_doubtful_key() && !request_.key) {
      decoding.notes.emplace_back("the key 0 is from a field that CANN often leaves unset; --key gives another");
    }
    if (fault.is_cut) decoding.notes.emplace_back("the file ends inside a line, whose last number or word is not used");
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

  Decoding of_failure_on_host(const Fault& fault) const {
    const KernelMatch match = match_kernel(operators_, fault.op());
    const Operator* op = match.is_same() ? match.op : nullptr;
    return {.op_name = op != nullptr ? std::string(op->name) : fault.op(), .op = op, .fault = &fault};
  }

  void find_operator_of(Decoding& decoding, bool is_as_named) const {
    const std::string logged = decoding.op_name;
    const KernelMatch match = match_kernel(operators_, logged);
    const bool is_any_function = decoding.fault->has_only_function_name() && match.op == nullptr;
    if (logged.empty() || is_any_function || (!named_.empty() && !is_as_named)) {
      decoding.op = given_operator();
      if (!logged.empty() && !is_any_function) {
        decoding.notes.push_back(fmt::format("the log's operator is {}", in_quotes(logged)));
      }
      if (decoding.op == nullptr) decoding.notes.emplace_back("for named fields, give the operator and --key");
    } else if (match.is_same()) {
      decoding.op = match.op;
    } else {
      decoding.notes.push_back(match.op != nullptr ? not_comparable(match.related, *match.op)
                                                   : "tilecalc has no such operator, so the fields have no names");
    }
    if (decoding.op != nullptr) decoding.op_name = decoding.op->name;
  }

  const DecodeRequest& request_;
  const Catalogue& operators_;
  std::span<const std::string> data_;
  std::string named_;  // the operator that the arguments name; empty if they name none
};

}  // namespace

ExpectedCase::ExpectedCase(const std::string& argument, const Catalogue& operators, const CaseOverrides& overrides)
    : reader_(operators, overrides) {
  const int64_t count = read_cases({&argument, 1}, operators, {}, {}, *this);
  if (!error_.empty()) fail("--against: {}", error_);
  if (count != 1) fail("--against takes one case, and {} holds {}", printable(argument), count);
  result_ = tile(request_);
}

const Plan* ExpectedCase::plan_for(const Operator* op) const {
  return op != nullptr && request_.op->name == op->name && result_.plan ? &*result_.plan : nullptr;
}

std::vector<Difference> ExpectedCase::differences_of(const Decoding& decoding) const {
  if (decoding.fault != nullptr && decoding.fault->refusal && decoding.op != nullptr &&
      decoding.op->name == request_.op->name) {
    if (!result_.accepted()) return {};
    return {
        {.key = "status", .expected = "ok", .actual = fmt::format("rejected: {}", decoding.fault->refusal->message)}};
  }
  if (result_.plan) return decoding.differences_from(*request_.op, *result_.plan);
  if (result_.accepted()) return {{.key = "strategy", .expected = Result::kNoStrategy, .actual = {}}};
  return {{.key = "status", .expected = fmt::format("rejected: {}", result_.reason.text()), .actual = "ok"}};
}

void decode(const DecodeRequest& request, const Catalogue& operators,
            const std::function<void(const Decoding&, const Place&)>& report) {
  DataDecoder(request, operators).decode_all(report);
}

}  // namespace tilecalc
