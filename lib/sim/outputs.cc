#include "lib/sim/outputs.h"

#include <algorithm>
#include <cstring>

#include "lib/base/numbers.h"
#include "lib/base/system/process.h"
#include "lib/tiling/split.h"

namespace tilecalc::sim {
namespace {

constexpr size_t kMostWriters = 65536;

/// An atomic update is kept among the reads.
const Access& writer_of(const History& history) {
  const auto* const atomic = std::ranges::find(history.reads, Touch::kAtomic, &Access::touch);
  return atomic != history.reads.end() ? *atomic : history.write;
}

Origin origin_of(const Run& run, const Access& access) { return access.exists() ? run.origin_of(access) : Origin(); }

std::optional<std::vector<int64_t>> computed_shape(Run& run, const LaunchTensor& output) {
  if (!output.shape_slot) return std::nullopt;
  if (run.launch.is_dry) throw NeedsValues();
  const GlobalTensor& shapes = *std::ranges::find(run.memory.tensors(), Role::kShapes, &GlobalTensor::role);
  std::array<int64_t, kShapeWords> words{};
  std::memcpy(words.data(), shapes.data + (*output.shape_slot * sizeof words), sizeof words);
  const int64_t rank = words[0] & INT32_MAX;  // the next bit says that the extents have 64 bits
  std::vector<int64_t> shape(words.begin() + 1, words.begin() + 1 + std::min(rank, kShapeWords - 1));
  int64_t bytes = output.element_bytes;
  for (const int64_t extent : shape) bytes = extent < 0 ? INT64_MAX : saturating_multiply(bytes, extent);
  if (rank < kShapeWords && bytes <= output.bytes) return shape;
  run.findings.add(Hazard::kUnwrittenOutput, Severity::kFailure, {}, {}, [&] {
    return fmt::format("the kernel must write the shape of {}, and has left none that fits its {} bytes", output.name,
                       output.bytes);
  });
  return std::nullopt;
}

int64_t bytes_in_use(const LaunchTensor& output, const TensorTrace& trace) {
  if (!trace.computed_shape) return output.bytes;
  int64_t bytes = output.element_bytes;
  for (const int64_t extent : *trace.computed_shape) bytes *= extent;
  return bytes;
}

/// The line is that of the write before the first gap, or else after it, which is the likeliest to have fallen short.
void report_gaps(Run& run, const GlobalTensor& tensor, const LaunchTensor& output, int64_t bytes) {
  const int64_t element_bytes = output.element_bytes;
  std::optional<int64_t> first_gap;
  int64_t missing = 0;
  Access neighbour;
  tensor.shadow.visit({.size = bytes}, [&](Range part, const History& history) {
    if (history.is_defined && (!first_gap || !neighbour.exists())) neighbour = writer_of(history);
    if (history.is_defined) return;
    first_gap = first_gap.value_or(part.begin);
    missing += part.size;
  });
  if (!first_gap) return;
  const bool has_moved_nothing = std::ranges::all_of(run.memory.tensors(), [](const GlobalTensor& each) {
    return each.role == Role::kConstant || each.moved_bytes == 0;
  });
  // The attributes often switch an optional output off.
  const bool is_left_out = output.is_optional && missing == bytes && !has_moved_nothing;
  run.findings.add(
      Hazard::kUnwrittenOutput, is_left_out ? Severity::kWarning : Severity::kFailure, origin_of(run, neighbour), {},
      [&] {
        return fmt::format(
            "{} of the {} elements of {} are never written, from element {} on{}", ceil_div(missing, element_bytes),
            bytes / element_bytes, tensor.name, *first_gap / element_bytes,
            has_moved_nothing ? fmt::format("; under key {}, the kernel touches no tensor", run.launch.key) : "");
      });
}

std::vector<WrittenRun> writers_of(Run& run, const GlobalTensor& tensor, std::vector<SourceLine>& places) {
  std::vector<WrittenRun> writers;
  std::map<Site, uint64_t> positions;
  tensor.shadow.visit({.size = tensor.bytes}, [&](Range part, const History& history) {
    const Access& writer = writer_of(history);
    if (!writer.exists() || writers.size() > kMostWriters) return;
    const auto [position, is_new] = positions.try_emplace(writer.site, places.size());
    if (is_new) places.push_back(run.sites.place_of(writer.site));
    const int64_t core = run.index_of_core(writer.core);
    WrittenRun* last = writers.empty() ? nullptr : &writers.back();
    if (last != nullptr && last->offset + last->bytes == part.begin && last->core == core &&
        last->place == position->second) {
      last->bytes += part.size;
    } else {
      writers.push_back({.offset = part.begin, .bytes = part.size, .core = core, .place = position->second});
    }
  });
  return writers.size() > kMostWriters ? std::vector<WrittenRun>() : writers;
}

/// Copies what the run has written into the allocation's second place in the file.
void keep_writes(const GlobalTensor& tensor, int file, bool is_dry) {
  std::vector<Range>& written = tensor.allocation->written;
  written.clear();
  tensor.shadow.visit({.size = tensor.bytes}, [&](Range part, const History& history) {
    if (!writer_of(history).exists()) return;
    if (written.empty() || written.back().end() != part.begin) written.push_back({.begin = part.begin});
    written.back().size += part.size;
  });
  if (!written.empty()) tensor.allocation->is_computed = true;
  if (is_dry) return;
  for (const Range part : written) {
    write_at(file, tensor.allocation->written_offset() + part.begin,
             {tensor.data + part.begin, static_cast<size_t>(part.size)});
  }
}

/// Compares these bytes of a tensor with those that the file has from `file_offset` on.
std::optional<Difference> first_difference(const Run& run, const GlobalTensor& tensor, Range bytes, int file,
                                           int64_t file_offset) {
  std::optional<Difference> found;
  std::vector<std::byte> earlier(std::min(kMiB, bytes.size));
  for (const Range piece : pieces_of(bytes, kMiB)) {
    if (found) break;
    read_at(file, file_offset + piece.begin, std::span(earlier).first(piece.size));
    tensor.shadow.visit(piece, [&](Range part, const History& history) {
      const std::byte* first = tensor.data + part.begin;
      const std::byte* theirs = earlier.data() + (part.begin - piece.begin);
      if (found || !history.is_defined || std::memcmp(first, theirs, part.size) == 0) return;
      found = {.tensor = tensor.number,
               .offset = std::mismatch(first, first + part.size, theirs).first - tensor.data,
               .writer = origin_of(run, writer_of(history))};
    });
  }
  return found;
}

}  // namespace

void describe_tensors(Run& run, bool has_finished, int file, Outcome& outcome) {
  for (const GlobalTensor& tensor : run.memory.tensors()) {
    if (tensor.allocation != nullptr) keep_writes(tensor, file, run.launch.is_dry);
  }
  for (const GlobalTensor& tensor : run.memory.tensors()) {
    if (tensor.role == Role::kConstant) break;
    TensorTrace& described = outcome.tensors.emplace_back(
        TensorTrace{.moved_bytes = tensor.moved_bytes, .longest_write = tensor.longest_write});
    if (tensor.role != Role::kOutput) continue;
    described.writers = writers_of(run, tensor, outcome.places);
    if (!has_finished) continue;
    const LaunchTensor& output = run.launch.tensors[tensor.number];
    described.computed_shape = computed_shape(run, output);
    if (tensor.starts_defined || (output.shape_slot && !described.computed_shape)) continue;
    report_gaps(run, tensor, output, bytes_in_use(output, described));
  }
}

std::vector<Difference> first_differences(const Run& run, const Outcome& outcome, int file) {
  for (size_t index = 0; index < run.launch.tensors.size(); ++index) {
    const LaunchTensor& output = run.launch.tensors[index];
    const Range bytes{.size = output.role == Role::kInput ? 0 : bytes_in_use(output, outcome.tensors[index])};
    if (const auto found = first_difference(run, run.memory.tensors()[index], bytes, file, output.file_offset)) {
      return {*found};
    }
  }
  std::vector<Difference> differences;
  for (const GlobalTensor& tensor : run.memory.tensors()) {
    if (tensor.allocation == nullptr) continue;
    for (const Range bytes : tensor.allocation->written) {
      const auto found = first_difference(run, tensor, bytes, file, tensor.allocation->written_offset());
      if (!found) continue;
      differences.push_back(*found);
      break;
    }
  }
  return differences;
}

}  // namespace tilecalc::sim
