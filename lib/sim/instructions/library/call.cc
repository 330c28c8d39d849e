#include "lib/sim/instructions/library/call.h"

#include <algorithm>
#include <cstring>

#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

int64_t count_of(const Core& core, const Layout& layout, std::string_view role) {
  double count = 1;
  for (const Axis& axis : layout) {
    core.require_range(axis.extent, 0, UINT32_MAX, "extent");
    count *= static_cast<double>(axis.extent);
  }
  // An element has at least one bit.
  if (count > static_cast<double>(core.run.launch.ub_size * 8)) {
    core.stop(Hazard::kUbOverflow, "{}'s {} has {:.0f} elements, which UB cannot hold", core.name(), role, count);
  }
  return static_cast<int64_t>(count);
}

void append(std::vector<Range>& runs, Range run) {
  if (!runs.empty() && runs.back().end() == run.begin) {
    runs.back().size += run.size;
  } else {
    runs.push_back(run);
  }
}

void append_runs(std::span<const Axis> axes, int64_t first, std::vector<Range>& runs) {
  if (axes.empty()) return append(runs, {first, 1});
  const Axis& axis = axes.front();
  if (axes.size() == 1 && axis.stride == 1 && axis.tile == 1) return append(runs, {first, axis.extent});
  for (int64_t index = 0; index < axis.extent; ++index) {
    append_runs(axes.subspan(1), first + axis.offset_of(index), runs);
  }
}

/// Gives each element once, in the order of memory.
std::vector<Range> joined(std::vector<Range> runs) {
  std::ranges::sort(runs, {}, &Range::begin);
  std::vector<Range> result;
  for (const Range run : runs) {
    if (result.empty() || run.begin > result.back().end()) result.push_back(run);
    result.back().size = std::max(result.back().end(), run.end()) - result.back().begin;
  }
  return result;
}

}  // namespace

Layout layout_of(const Matrix& shape) {
  if (!shape.is_nz) return {{shape.rows, shape.pitch}, {shape.columns}};
  return {{shape.rows, kStrip}, {shape.columns, shape.rows * kStrip, kStrip, 1}};
}

template <class Value>
std::vector<Value> View::values() const {
  if (!is_given()) {
    return std::vector<Value>(count_, local_.type == Type::kOther ? 0 : value_at<Value>(local_.type, &number_));
  }
  std::vector<Value> values(count_);
  int64_t done = 0;
  for (const Range run : runs_) {
    widen(local_.type, local_.data + local_.bytes_of(run).begin, std::span(values).subspan(done, run.size));
    done += run.size;
  }
  return values;
}

template <class Value>
void View::set(const std::vector<Value>& values) const {
  int64_t done = 0;
  for (const Range run : runs_) {
    narrow(std::span(values).subspan(done, run.size), local_.type, local_.data + local_.bytes_of(run).begin);
    done += run.size;
  }
}

template std::vector<float> View::values() const;
template std::vector<int64_t> View::values() const;
template void View::set(const std::vector<float>& values) const;
template void View::set(const std::vector<int64_t>& values) const;

std::vector<std::byte> View::bytes() const {
  std::vector<std::byte> bytes;
  for (const Range run : runs_) {
    const Range part = local_.bytes_of(run);
    bytes.insert(bytes.end(), local_.data + part.begin, local_.data + part.end());
  }
  return bytes;
}

void View::set_bytes(std::span<const std::byte> bytes) const {
  for (const Range run : runs_) {
    const Range part = local_.bytes_of(run);
    std::memcpy(local_.data + part.begin, bytes.data(), part.size);
    bytes = bytes.subspan(part.size);
  }
}

void View::fill(Scalar element) const {
  for (const Range run : runs_) {
    const Range part = local_.bytes_of(run);
    repeat_element(&element.bytes, local_.bits / 8, local_.data + part.begin, part.size);
  }
}

LibraryCall::LibraryCall(Core& core, std::string_view name, Type type, Types types) : core_(core) {
  core.begin(name, Pipe::kV);
  require_type(core, type, types);
  core.registers.reset_mask();
}

View& LibraryCall::add(const Operand& operand, std::string_view role, const Layout& layout, int64_t alignment) {
  View& view = views_.emplace_back();
  view.count_ = count_of(core_, layout, role);
  view.local_.type = operand.type;
  if (!operand.is_given()) return view;
  view.local_ = core_.local(operand, role, alignment);
  if (view.count_ > 0) append_runs(layout, 0, view.runs_);
  if (operand.bits < 8 && std::ranges::any_of(view.runs_, [](Range run) { return run.begin % 2 != 0; })) {
    core_.stop(Hazard::kMisaligned, "a row of {}'s {} starts within a byte", core_.name(), role);
  }
  return view;
}

const View& LibraryCall::source(const Operand& operand, std::string_view role, const Layout& layout,
                                int64_t alignment) {
  return add(operand, role, layout, alignment);
}

const View& LibraryCall::source(const Term& term, std::string_view role, const Layout& layout, int64_t alignment) {
  View& view = add(term.tensor, role, layout, alignment);
  view.number_ = term.number;
  return view;
}

const View& LibraryCall::target(const Operand& operand, std::string_view role, const Layout& layout,
                                int64_t alignment) {
  View& view = add(operand, role, layout, alignment);
  view.is_written_ = true;
  return view;
}

void LibraryCall::spoil(const Operand& operand, std::string_view role, const Layout& layout) {
  View& view = add(operand, role, layout, kBlockBytes);
  view.is_written_ = true;
  view.is_spoilt_ = true;
}

bool LibraryCall::start(const Scratch& scratch, int64_t scratch_bytes) {
  std::vector<std::pair<const Local*, int64_t>> footprints;
  for (const bool is_writing : {false, true}) {
    for (const View& view : views_) {
      if (view.is_written_ != is_writing || view.runs_.empty()) continue;
      const std::vector<Range> runs = joined(view.runs_);
      for (const Range run : runs) {
        const Range bytes = view.local_.bytes_of(run);
        is_writing ? core_.write(view.local_, bytes) : core_.read(view.local_, bytes);
        if (view.is_spoilt_) core_.spoil(bytes.shifted(view.local_.offset));
      }
      footprints.emplace_back(&view.local_, view.local_.bytes_of(runs.back()).end());
    }
  }
  if (footprints.empty()) return false;
  if (!core_.is_950()) use_scratch(core_, scratch, scratch_bytes, footprints);
  return !core_.is_dry();
}

float fold_of(Fold fold, std::span<const float> values) {
  std::vector<float> terms(values.begin(), values.end());
  const float result = fold_pairwise(fold, terms, Type::kFloat32);
  return fold == Fold::kMean ? result / static_cast<float>(terms.size()) : result;
}

}  // namespace tilecalc::sim
