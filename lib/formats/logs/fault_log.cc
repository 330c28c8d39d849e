#include "lib/formats/logs/fault_log.h"

#include <algorithm>
#include <set>

#include "lib/base/error.h"

namespace tilecalc {
namespace {

/// Calls `visit(one.member, other.member)` for each member that holds a logged fact.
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
void fill_missing(std::optional<T>& one, const std::optional<T>& other) {
  if (!one) one = other;
}

template <class T>
void fill_missing(std::map<uint64_t, T>& one, const std::map<uint64_t, T>& other) {
  one.insert(other.begin(), other.end());
}

void merge(Fault& fault, const Fault& more) {
  for_each_fact(fault, more, [](auto& one, const auto& other) { fill_missing(one, other); });
}

bool contradict(const Fault& one, const Fault& other) {
  bool found = false;
  for_each_fact(one, other, [&](const auto& left, const auto& right) { found = found || differ(left, right); });
  return found;
}

/// Returns whether `line` starts a section that a fault has only once, and that `fault` already has.
bool repeats_section(const Fault& fault, const Fault& line) {
  return (fault.kernel_name && line.kernel_name) || (fault.node_name && line.node_name) ||
         (fault.inputs.contains(0) && line.inputs.contains(0)) || (fault.report_int32 && line.report_int32) ||
         (fault.printed_pieces.contains(0) && line.printed_pieces.contains(0));
}

/// Once the fault's task is known, other contradictions are ignored, as two loggers may disagree about a launch.
bool belongs_to(const Fault& fault, const Fault& line) {
  if (repeats_section(fault, line)) return false;
  return fault.task ? !differ(fault.task, line.task) : !contradict(fault, line);
}

/// Equal task numbers are not enough: they are reused, and each device counts its own. A framework repeats a fault's
/// first lines but not its arguments, so two faults that both have a kernel name and arguments are distinct.
bool may_be_one_launch(const Fault& one, const Fault& other) {
  if (one.kernel_name && other.kernel_name && !one.arguments_after.empty() && !other.arguments_after.empty()) {
    return false;
  }
  return !differ(one.device, other.device) && !differ(one.kernel_name, other.kernel_name) &&
         !differ(one.node_name, other.node_name) && !differ(one.inputs, other.inputs);
}

/// Finds the `earlier` fault of the same task that `group` adds to, or else one that it repeats, or else nullptr.
Fault* same_launch(std::vector<Fault>& faults, std::span<const size_t> earlier, const Fault& group) {
  constexpr size_t kMostTried = 64;
  Fault* repeated = nullptr;
  for (const size_t index : earlier.last(std::min(earlier.size(), kMostTried))) {
    if (!may_be_one_launch(faults[index], group)) continue;
    if (!repeats_section(faults[index], group)) return &faults[index];
    repeated = &faults[index];
  }
  return repeated;
}

/// Simultaneous faults log all their addresses first. A fault's own address is just below one of its arguments.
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
  std::optional<Fault> facts = read_log_line(line);
  if (!facts) return;
  facts->line = number;
  if (const std::string_view process = process_of(line); !process.empty()) last_process_ = process;
  // Each core that failed gives the address, before any other line of the fault.
  const bool is_address = facts->arguments_address && !facts->kernel_name;
  if (const auto open = open_groups_.find(last_process_); open != open_groups_.end()) {
    LineGroup& group = groups_[open->second];
    if ((group.has_only_address || !is_address) && belongs_to(group.fault, *facts)) {
      group.has_only_address = is_address;
      return merge(group.fault, *facts);
    }
  }
  open_groups_[last_process_] = groups_.size();
  groups_.push_back({.process = last_process_, .fault = *std::move(facts), .has_only_address = is_address});
}

std::vector<Fault> FaultLog::faults() && {
  std::vector<Fault> faults;
  std::set<uint64_t> addresses;
  std::map<std::pair<std::string, std::string>, std::vector<size_t>> by_task;
  for (LineGroup& group : groups_) {
    if (group.fault.arguments_address) addresses.insert(*group.fault.arguments_address);
    if (group.has_only_address) continue;
    if (group.fault.task) {
      std::vector<size_t>& earlier = by_task[{group.process, *group.fault.task}];
      if (Fault* known = same_launch(faults, earlier, group.fault)) {
        merge(*known, group.fault);
        continue;
      }
      earlier.push_back(faults.size());
    }
    faults.push_back(std::move(group.fault));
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
