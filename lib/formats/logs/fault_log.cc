#include "lib/formats/logs/fault_log.h"

#include <algorithm>
#include <set>

#include "lib/base/error.h"

namespace tilecalc {
namespace {

/// Calls `visit` with each fact of the one and the same fact of the other.
template <class One, class Visit>
void for_each_fact(One& one, const Fault& other, Visit visit) {
  const auto visit_all = [&](auto... members) { (visit(one.*members, other.*members), ...); };
  visit_all(&Fault::device, &Fault::task, &Fault::kernel_name, &Fault::node_name, &Fault::node_type, &Fault::function,
            &Fault::logged_key, &Fault::block_dim, &Fault::inputs, &Fault::outputs, &Fault::arguments_address,
            &Fault::arguments_size, &Fault::arguments_before, &Fault::arguments_after, &Fault::data_line,
            &Fault::report_int32, &Fault::report_int64, &Fault::printed_pieces);
}

template <class T>
bool differ(const std::optional<T>& one, const std::optional<T>& other) {
  return one && other && *one != *other;
}

template <class T>
bool differ(const std::map<uint64_t, T>& one, const std::map<uint64_t, T>& other) {
  return std::ranges::any_of(
      other, [&](const auto& item) { return one.contains(item.first) && one.at(item.first) != item.second; });
}

template <class T>
void fill(std::optional<T>& one, const std::optional<T>& other) {
  if (!one) one = other;
}

template <class T>
void fill(std::map<uint64_t, T>& one, const std::map<uint64_t, T>& other) {
  one.insert(other.begin(), other.end());
}

void merge(Fault& fault, const Fault& more) {
  for_each_fact(fault, more, [](auto& one, const auto& other) { fill(one, other); });
}

bool contradict(const Fault& one, const Fault& other) {
  bool found = false;
  for_each_fact(one, other, [&](const auto& left, const auto& right) { found = found || differ(left, right); });
  return found;
}

/// Whether `line` starts a part that a fault has once, and `fault` has that part.
bool repeats_part(const Fault& fault, const Fault& line) {
  return (fault.kernel_name && line.kernel_name) || (fault.node_name && line.node_name) ||
         (fault.inputs.contains(0) && line.inputs.contains(0)) || (fault.report_int32 && line.report_int32) ||
         (fault.printed_pieces.contains(0) && line.printed_pieces.contains(0));
}

/// A known task outweighs lesser contradictions: two loggers may disagree on one launch.
bool belongs_to(const Fault& fault, const Fault& line) {
  if (repeats_part(fault, line)) return false;
  return fault.task ? !differ(fault.task, line.task) : !contradict(fault, line);
}

/// A task's number comes round again, and each device counts its own. A framework repeats a fault's first lines,
/// but not its arguments.
bool may_be_one_launch(const Fault& one, const Fault& other) {
  if (one.kernel_name && other.kernel_name && !one.arguments_after.empty() && !other.arguments_after.empty()) {
    return false;
  }
  return !differ(one.device, other.device) && !differ(one.kernel_name, other.kernel_name) &&
         !differ(one.node_name, other.node_name) && !differ(one.inputs, other.inputs);
}

/// Of the `earlier` faults of the same task, the one that `run` tells more about, or else repeats; null if there is
/// none.
Fault* same_launch(std::vector<Fault>& faults, std::span<const size_t> earlier, const Fault& run) {
  constexpr size_t kMostTried = 64;
  Fault* repeated = nullptr;
  for (const size_t index : earlier.last(std::min(earlier.size(), kMostTried))) {
    if (!may_be_one_launch(faults[index], run)) continue;
    if (!repeats_part(faults[index], run)) return &faults[index];
    repeated = &faults[index];
  }
  return repeated;
}

/// Faults that come together log their addresses first. A fault's own is the one that its arguments point just past.
void match_address(Fault& fault, const std::set<uint64_t>& addresses) {
  const std::vector<uint64_t> words = fault.arguments();
  const auto is_pointed_past = [&](uint64_t address) {
    return std::ranges::any_of(
        words, [&](uint64_t word) { return word > address && word - address < words.size() * sizeof word; });
  };
  if (fault.arguments_address && is_pointed_past(*fault.arguments_address)) return;
  for (const uint64_t word : words) {
    const auto above = addresses.lower_bound(word);
    if (above != addresses.begin() && word - *std::prev(above) < words.size() * sizeof word) {
      fault.arguments_address = *std::prev(above);
      return;
    }
  }
}

}  // namespace

void FaultLog::add_line(std::string_view line, int64_t number) {
  std::optional<Fault> told = read_log_line(line);
  if (!told) return;
  told->line = number;
  if (const std::string_view process = process_of(line); !process.empty()) last_process_ = process;
  // Each core that failed gives the address, before any other line of the fault.
  const bool is_address = told->arguments_address && !told->kernel_name;
  if (const auto open = open_runs_.find(last_process_); open != open_runs_.end()) {
    Run& run = runs_[open->second];
    if ((run.has_only_address || !is_address) && belongs_to(run.fault, *told)) {
      run.has_only_address = is_address;
      return merge(run.fault, *told);
    }
  }
  open_runs_[last_process_] = runs_.size();
  runs_.push_back({.process = last_process_, .fault = *std::move(told), .has_only_address = is_address});
}

std::vector<Fault> FaultLog::faults() && {
  std::vector<Fault> faults;
  std::set<uint64_t> addresses;
  std::map<std::pair<std::string, std::string>, std::vector<size_t>> by_task;
  for (Run& run : runs_) {
    if (run.fault.arguments_address) addresses.insert(*run.fault.arguments_address);
    if (run.has_only_address) continue;
    if (run.fault.task) {
      std::vector<size_t>& earlier = by_task[{run.process, *run.fault.task}];
      if (Fault* known = same_launch(faults, earlier, run.fault)) {
        merge(*known, run.fault);
        continue;
      }
      earlier.push_back(faults.size());
    }
    faults.push_back(std::move(run.fault));
  }
  for (Fault& fault : faults) match_address(fault, addresses);
  return faults;
}

std::vector<Fault> read_faults(LineReader& lines, const std::function<void(std::string_view)>& take_line) {
  FaultLog log;
  while (const auto line = lines.next()) {
    try {
      log.add_line(*line, lines.line_number());
    } catch (const Error& error) {
      fail("{}:{}: {}", lines.name(), lines.line_number(), error.what());
    }
    if (take_line) take_line(*line);
  }
  return std::move(log).faults();
}

}  // namespace tilecalc
