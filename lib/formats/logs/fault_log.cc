#include "lib/formats/logs/fault_log.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "lib/base/error.h"
#include "lib/formats/logs/data_lines.h"
#include "lib/formats/logs/log_line.h"

namespace tilecalc {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

/// Rotation leaves zeros in a log, and a web page turns its blanks into no-break spaces.
std::string without_stray_bytes(std::string_view line) {
  std::string cleaned;
  while (!line.empty()) {
    if (drop_prefix(line, kNoBreakSpace)) {
      cleaned += ' ';
    } else {
      if (line.front() != '\0') cleaned += line.front();
      line.remove_prefix(1);
    }
  }
  return cleaned;
}

/// Calls `visit(one.member, other.member)` for each member that holds a logged fact.
template <class One, class Visit>
void for_each_fact(One& one, const Fault& other, Visit visit) {
  const auto visit_all = [&](auto... members) { (visit(one.*members, other.*members), ...); };
  visit_all(&Fault::device, &Fault::task, &Fault::kernel_name, &Fault::node_name, &Fault::node_type, &Fault::function,
            &Fault::logged_key, &Fault::launch_key, &Fault::block_dim, &Fault::inputs, &Fault::outputs,
            &Fault::arguments_address, &Fault::arguments_size, &Fault::arguments_before, &Fault::arguments_after,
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
  if (fault.data_lines.empty()) fault.data_lines = more.data_lines;
  fault.is_cut = fault.is_cut || more.is_cut;
}

bool contradict(const Fault& one, const Fault& other) {
  bool found = !one.data_lines.empty() && !other.data_lines.empty() && one.data_lines != other.data_lines;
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

/// The line with a core's block and text follows the line with its number.
void add_core_error(std::vector<CoreError>& errors, const CoreError& error) {
  if (error.core || errors.empty() || !errors.back().text.empty()) return errors.push_back(error);
  errors.back().block = error.block;
  errors.back().text = error.text;
}

/// Returns whether a tiling_data line holds the next piece of the data, and not a repetition or another launch's data.
bool is_next_piece(const Fault& fault, const std::string& piece) {
  const std::string& last = fault.data_lines.back();
  const bool is_full = last.size() + 1 >= kDataLineLength;
  return is_full || (fault.task && (piece != last || fault.data_lines.size() > 1));
}

/// A core's error, and the fault among whose lines it stands.
struct LooseError {
  CoreError error;
  size_t fault;
};

/// The faults, and for each its process and whether the log has only reports on its cores.
struct Launches {
  std::vector<Fault> faults;
  std::vector<std::string_view> processes;
  std::vector<bool> have_only_cores;
};

/// Gives an error to its fault. Simultaneous faults log all their errors first, so the address decides which fault
/// that is. A framework repeats the errors, and each counts once.
void assign_error(const LooseError& loose, Launches& all) {
  constexpr size_t kMostTried = 64;
  constexpr size_t kMostErrors = 256;
  const CoreError& error = loose.error;
  const auto is_of_process = [&](size_t index) { return all.processes[index] == all.processes[loose.fault]; };
  const auto owns = [&](size_t index) {
    return error.arguments_address && is_of_process(index) && !all.have_only_cores[index] &&
           all.faults[index].arguments_address == error.arguments_address;
  };
  const auto has_it = [&](size_t index) {
    return is_of_process(index) && std::ranges::count(all.faults[index].core_errors, error) > 0;
  };
  const auto later = std::views::iota(loose.fault, std::min(loose.fault + kMostTried, all.faults.size()));
  const auto earlier = std::views::iota(loose.fault - std::min(loose.fault, kMostTried), loose.fault);
  const auto found = std::ranges::find_if(later, owns);
  const size_t owner = found != later.end() ? *found : loose.fault;
  if (has_it(owner) || (all.have_only_cores[owner] && std::ranges::any_of(earlier, has_it))) return;
  if (all.faults[owner].core_errors.size() < kMostErrors) all.faults[owner].core_errors.push_back(error);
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

bool has_logger_line(std::string_view head) {
  return std::ranges::any_of(Names{"[ERROR] ", "[INFO] ", "[EVENT] "},
                             [&](std::string_view level) { return head.find(level) != std::string_view::npos; });
}

bool FaultLog::continues(const LineGroup& group, const Fault& line) {
  return group.ends_with_data && !line.data_lines.empty() && is_next_piece(group.fault, line.data_lines.front());
}

void FaultLog::add_line(std::string_view line, int64_t number, bool may_be_cut) {
  std::string cleaned;
  if (line.find('\0') != std::string_view::npos || line.find(kNoBreakSpace) != std::string_view::npos) {
    line = cleaned = without_stray_bytes(line);
  }
  const std::string_view whole = may_be_cut ? without_cut_token(line) : line;
  std::optional<Fault> facts = read_log_line(whole);
  if (facts) {
    facts->line = number;
    facts->is_cut = line.find_first_of("0123456789", whole.size()) != std::string_view::npos;
    if (const std::string_view process = process_of(line); !process.empty()) last_process_ = process;
  } else {
    facts = host_failures_.add_line(line, number);
  }
  if (!facts) return;
  ++telling_lines_;
  facts->file = file_;
  if (facts->was_launched()) return add_facts(*std::move(facts));
  groups_.push_back({.process = {}, .fault = *std::move(facts), .has_only_cores = false, .ends_with_data = false});
}

void FaultLog::add_facts(Fault facts) {
  // Each core that failed is reported before any other line of the fault.
  const bool is_of_core = (facts.arguments_address || !facts.core_errors.empty()) && !facts.kernel_name;
  const bool is_data = !facts.data_lines.empty();
  if (const auto open = open_groups_.find(last_process_); open != open_groups_.end()) {
    LineGroup& group = groups_[open->second];
    if (continues(group, facts)) return group.fault.data_lines.push_back(facts.data_lines.front());
    if ((group.has_only_cores || !is_of_core) && belongs_to(group.fault, facts)) {
      group.has_only_cores = is_of_core;
      group.ends_with_data = is_data && group.fault.data_lines.empty();
      for (const CoreError& error : facts.core_errors) add_core_error(group.fault.core_errors, error);
      return merge(group.fault, facts);
    }
  }
  open_groups_[last_process_] = groups_.size();
  groups_.push_back(
      {.process = last_process_, .fault = std::move(facts), .has_only_cores = is_of_core, .ends_with_data = is_data});
}

bool FaultLog::read(LineReader& lines, const std::function<void(std::string_view)>& take_line) {
  constexpr int64_t kMostStreamLines = 5'000'000;
  constexpr size_t kMostStreamGroups = 100'000;
  file_ = lines.name();
  if (has_logger_line(lines.head())) lines.allow_nul_bytes();
  const int64_t before = telling_lines_;
  size_t size = 0;
  while (const auto line = lines.next()) {
    size += line->size() + 1;
    if (lines.is_stream() &&
        (size > kMaxTextSize || lines.line_number() > kMostStreamLines || groups_.size() > kMostStreamGroups)) {
      fail("{}: the stream is longer than the limit of {}, {} lines or {} faults; save it to a file, and give that",
           file_, size_text(kMaxTextSize), kMostStreamLines, kMostStreamGroups);
    }
    try {
      add_line(*line, lines.line_number(), !lines.is_line_ended());
    } catch (const Error& error) {
      fail("{}:{}: {}", file_, lines.line_number(), error.what());
    }
    if (take_line) take_line(*line);
  }
  return telling_lines_ > before;
}

std::vector<Fault> FaultLog::faults() && {
  Launches launches;
  std::set<uint64_t> addresses;
  std::vector<LooseError> errors;
  std::map<std::pair<std::string, std::string>, std::vector<size_t>> by_task;
  std::vector<Fault>& faults = launches.faults;
  for (LineGroup& group : groups_) {
    if (group.fault.arguments_address) addresses.insert(*group.fault.arguments_address);
    std::vector<size_t>* earlier = group.fault.task ? &by_task[{group.process, *group.fault.task}] : nullptr;
    Fault* known = earlier != nullptr ? same_launch(faults, *earlier, group.fault) : nullptr;
    const size_t index = known != nullptr ? known - faults.data() : faults.size();
    for (CoreError& error : std::exchange(group.fault.core_errors, {})) {
      errors.push_back({.error = std::move(error), .fault = index});
    }
    if (known != nullptr) {
      merge(*known, group.fault);
      continue;
    }
    if (earlier != nullptr) earlier->push_back(index);
    faults.push_back(std::move(group.fault));
    launches.processes.push_back(group.process);
    launches.have_only_cores.push_back(group.has_only_cores);
  }
  for (Fault& fault : faults) match_address(fault, addresses);
  for (const LooseError& error : errors) assign_error(error, launches);

  std::vector<Fault> kept;
  for (size_t index = 0; index < faults.size(); ++index) {
    if (!launches.have_only_cores[index] || !faults[index].core_errors.empty()) {
      kept.push_back(std::move(faults[index]));
    }
  }
  return kept;
}

}  // namespace tilecalc
