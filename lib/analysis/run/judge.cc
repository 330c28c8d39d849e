#include "lib/analysis/run/judge.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "lib/analysis/run/compare.h"

namespace tilecalc {
namespace {

struct Totals {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  double sum = 0;
  int64_t nans = 0;

  void add(const Totals& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    sum += other.sum;
    nans += other.nans;
  }
};

Statistics statistics_of(const Tensor& tensor, Threads& threads) {
  constexpr int64_t kPiece = 8192;
  std::vector<Totals> pieces(ceil_div(tensor.elements(), kPiece));
  threads.for_each_piece(tensor.elements(), kPiece, [&](Range piece) {
    Totals totals;
    for (const double value : tensor.read(piece.begin, piece.size)) {
      totals.add(std::isnan(value) ? Totals{.nans = 1} : Totals{.min = value, .max = value, .sum = value});
    }
    pieces[piece.begin / kPiece] = totals;
  });
  Totals all;
  for (const Totals& piece : pieces) all.add(piece);

  Statistics statistics{.spread = std::nullopt, .nans = all.nans};
  if (const int64_t numbers = tensor.elements() - all.nans; numbers > 0) {
    statistics.spread = {.min = all.min, .max = all.max, .mean = all.sum / static_cast<double>(numbers)};
  }
  return statistics;
}

void compare_output(size_t index, const Judge& judge, const RunOptions& options, const RunReport& report,
                    Threads& threads, OutputReport& output) {
  const Tensor& tensor = report.memory.outputs[index];
  ExpectedRun expected;
  if (judge.reference) expected = [&](int64_t first, std::span<Expected> run) { judge.reference(index, first, run); };
  output.against_golden = judge.golden(index) != nullptr;
  output.sampled = index == 0 && judge.takes_sample();
  const int64_t terms = index == 0 ? judge.multiply_adds / std::max<int64_t>(tensor.elements(), 1) : 0;
  const Selection selection =
      output.sampled ? sample_of(report.execution.tiles, terms, options.seed) : all_of(tensor.elements(), terms);
  output.comparison = compare(tensor, judge.golden(index), expected, selection, options.criterion, threads);
}

void give_verdict(RunReport& report, const RunOptions& options) {
  for (const Warning& problem : report.execution.problems) {
    if (problem.hazard == Hazard::kTailOverrun || std::ranges::count(options.allowed, problem.hazard) > 0) {
      report.tolerated.push_back(problem);
    } else {
      report.failures.push_back(to_text(problem));
    }
  }
  if (report.execution.stopped && report.passed()) report.failures.emplace_back("the kernel stopped before its end");
  for (const OutputReport& output : report.outputs) {
    if (output.comparison && !output.comparison->failure.empty()) {
      report.failures.push_back(fmt::format("{}: {}", output.name, output.comparison->failure));
    }
  }
}

}  // namespace

const Tensor* Judge::golden(size_t output) const {
  if (output >= goldens.size()) return nullptr;
  const std::optional<Tensor>& tensor = goldens[output];
  return tensor ? &*tensor : nullptr;
}

bool Judge::takes_sample() const { return golden(0) == nullptr && multiply_adds > kMostVerifiedMultiplyAdds; }

void judge_run(const Case& request, const Result& result, const Judge& judge, const RunOptions& options,
               Threads& threads, RunReport& report) {
  report.criterion = options.criterion;
  for (size_t index = 0; index < report.memory.outputs.size(); ++index) {
    const std::string_view name = request.op->signature.outputs[index].name;
    if (!result.outputs[index].written) {
      if (const auto& given = request.outputs[index];
          options.verify && given && given->has_values() && result.outputs[index].type.shape.elements() > 0) {
        report.failures.push_back(fmt::format(
            "{}: golden values are given, but the case masks this output off, so nothing can match them", name));
      }
      continue;
    }
    const Tensor& tensor = report.memory.outputs[index];
    OutputReport output{.name = name,
                        .type = tensor.type(),
                        .values = tensor.read(0, std::min(options.shown_values, tensor.elements())),
                        .statistics = statistics_of(tensor, threads)};
    if (judge.reference || judge.golden(index) != nullptr) {
      compare_output(index, judge, options, report, threads, output);
    }
    if (output.comparison && output.comparison->only_zeros && output.comparison->failure.empty()) {
      report.assumed.push_back(fmt::format(
          "{} should hold only zeros or non-finite values, so its comparison proves little; try other inputs", name));
    }
    report.outputs.push_back(std::move(output));
  }
  give_verdict(report, options);
}

}  // namespace tilecalc
