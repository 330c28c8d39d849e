// `DataCopy` to and from the cube's memories, and `Fill`.

#include <cstring>

#include "lib/sim/instructions/cube/place.h"
#include "lib/sim/instructions/instructions.h"

namespace tilecalc::sim {
namespace {

using Where = std::optional<MemoryKind>;  // global memory has no kind

/// Returns nothing if the chip has no such copy.
std::optional<Pipe> pipe_out_of_l1(const Core& core, Where to) {
  if (!to && !core.is_950()) return Pipe::kMte3;
  if (to == MemoryKind::kBiasTable || (to == MemoryKind::kUb && core.is_950())) return Pipe::kMte1;
  if (to == MemoryKind::kFixBuffer) return Pipe::kFix;
  return std::nullopt;
}

/// Returns the pipe on which this core copies between two memories, or nothing if that is the other kind of core's
/// task.
std::optional<Pipe> pipe_for(const Core& core, Where from, Where to) {
  const auto of_cube = [&](Pipe pipe) { return core.is_cube() ? std::optional(pipe) : std::nullopt; };
  if (!from && to == MemoryKind::kUb) return core.is_cube() ? std::nullopt : std::optional(Pipe::kMte2);
  // The Matmul object's client sends a message, which follows its other copies.
  if (!from && to == MemoryKind::kL1) return core.cube.has_client ? Pipe::kMte3 : of_cube(Pipe::kMte2);
  if (from == MemoryKind::kUb && to == MemoryKind::kL1) {
    if (core.is_cube()) return std::nullopt;
    if (core.is_950() || core.cube.has_client) return Pipe::kMte3;
    core.stop(Hazard::kBadArgument, "this chip copies from UB to L1 only after REGIST_MATMUL_OBJ");
  }
  if (const std::optional<Pipe> pipe = pipe_out_of_l1(core, to); pipe && from == MemoryKind::kL1) return of_cube(*pipe);
  const auto name_of = [&](Where where) { return where ? facts_of(*where, core.run.launch).name : "global memory"; };
  core.stop(Hazard::kBadArgument, "this chip has no {} from {} to {}", core.name(), name_of(from), name_of(to));
}

/// Starts the instruction, and returns false if this core passes it by.
bool begin_copy(Core& core, std::string_view name, const Operand& source, const Operand& target) {
  core.begin(name, Pipe::kS);
  const std::optional<Pipe> pipe = pipe_for(core, memory_of(core, source), memory_of(core, target));
  if (pipe) core.begin(name, *pipe);
  return pipe.has_value();
}

/// The bytes that `blockLen` counts, and the target's gap.
int64_t unit_of(const Core& core, Where target) {
  const int64_t narrowing = core.is_950() ? 2 : 1;
  if (target == MemoryKind::kBiasTable) return 64 / narrowing;
  return target == MemoryKind::kFixBuffer ? 128 / narrowing : kBlockBytes;
}

void copy_row(Core& core, const Place& source, Range bytes, const Place& target, int64_t offset) {
  source.read(bytes);
  if (source.bits == target.bits) return target.store(offset, source.data() + bytes.begin, bytes.size);
  // The bias table holds float32.
  std::vector<float> values(bytes.size * 8 / source.bits);
  if (!core.is_dry()) widen(source.type, source.data() + bytes.begin, values);
  target.store(offset, reinterpret_cast<const std::byte*>(values.data()), std::ssize(values) * 4);
}

void copy_padded(Core& core, const Copy& copy, const Place& source, const Place& target) {
  const int64_t size = std::max<int64_t>(target.bits / 8, 1);
  const int64_t length = core.narrowed(copy.length, 21, "blockLen");
  const int64_t left = core.narrowed(copy.left_padding, 8, "leftPadding") * size;
  const int64_t width =
      align_up(left + length + (core.narrowed(copy.right_padding, 8, "rightPadding") * size), kBlockBytes);
  const int64_t source_pitch = length + core.narrowed(copy.source_gap, 40, "srcStride");
  const int64_t target_pitch = width + (core.narrowed(copy.target_gap, 16, "dstStride") * kBlockBytes);
  std::vector<std::byte> row(width);
  repeat_element(&copy.padding.bytes, size, row.data(), width);
  for (int64_t number = 0; length > 0 && number < core.narrowed(copy.rows, 12, "blockCount"); ++number) {
    source.read({number * source_pitch, length});
    std::memcpy(&row[left], source.data() + (number * source_pitch), length);
    target.store(number * target_pitch, row.data(), width);
  }
}

}  // namespace

bool copy_on_cube(Core& core, const Copy& copy) {
  const Where to = memory_of(core, copy.target);
  if (to <= MemoryKind::kUb && memory_of(core, copy.source) <= MemoryKind::kUb) return false;
  if (!begin_copy(core, copy.name, copy.source, copy.target)) return true;
  const Place source(core, copy.source, "src", core.is_cube() ? 0 : core.slot());
  const Place target(core, copy.target, "dst", core.is_cube() ? 0 : core.slot());
  if (source.bits != target.bits) require_type(core, source.type, {Type::kFloat16, Type::kBfloat16});
  if (copy.form == Copy::kBytes || copy.form == Copy::kLongBytes) {
    if (!source.is_global()) core.refuse("DataCopyPad out of a core's own memory into the cube's");
    copy_padded(core, copy, source, target);
    return true;
  }
  const int64_t unit = unit_of(core, to);
  if (copy.form == Copy::kCount) {
    const int64_t bytes = core.narrowed(copy.length, 32, "count") * source.bits / 8;
    warn_of_dropped_bytes(core, bytes);
    target.require_room(bytes);
    copy_row(core, source, {.size = align_down(bytes, kBlockBytes)}, target, 0);
    return true;
  }
  const int64_t length = core.narrowed(copy.length, 16, "blockLen") * unit;
  const int64_t source_pitch = length + (core.narrowed(copy.source_gap, 16, "srcStride") * kBlockBytes);
  const int64_t target_pitch =
      (length * target.bits / source.bits) + (core.narrowed(copy.target_gap, 16, "dstStride") * unit);
  for (int64_t row = 0, rows = core.narrowed(copy.rows, 12, "blockCount"); row < rows; ++row) {
    copy_row(core, source, {row * source_pitch, length}, target, row * target_pitch);
  }
  return true;
}

void execute(Core& core, const FractalCopy& copy) {
  if (!begin_copy(core, "DataCopy", copy.source, copy.target)) return;
  const int wide = core.is_950() ? 40 : 16;
  // Elements of 4 bits are counted in pairs.
  Operand given_source = copy.source;
  Operand given_target = copy.target;
  given_source.bits = given_target.bits = std::max(copy.source.bits, 8);
  const int64_t matrices = core.narrowed(copy.matrices, 12, "ndNum");
  const Window window{.rows = {.size = core.narrowed(copy.rows, 16, "nValue")},
                      .columns = {.size = core.narrowed(copy.columns, core.is_950() ? 21 : 16, "dValue")}};
  if (matrices == 0 || window.rows.size == 0 || window.columns.size == 0) return;
  const Place source(core, given_source, "src");
  const Place target(core, given_target, "dst");
  const int64_t width = fractal_columns(target.bits);
  const Layout plain = Layout::of_rows(core.narrowed(copy.source_pitch, wide, "srcDValue"));
  const int64_t row_step = core.narrowed(copy.row_stride, 16, "dstNzNStride") * width;
  const Layout fractals{width, row_step, kFractalRows * row_step,
                        core.narrowed(copy.column_stride, 16, "dstNzC0Stride") * width};
  const int64_t source_step = matrices > 1 ? core.narrowed(copy.source_matrix_stride, wide, "srcNdMatrixStride") : 0;
  const int64_t target_step =
      matrices > 1 ? core.narrowed(copy.target_matrix_stride, std::min(wide, 32), "dstNzMatrixStride") : 0;
  target.require_room(window.rows.size * window.columns.size * target.bits / 8);
  for (int64_t matrix = 0; matrix < matrices; ++matrix) {
    const Place from = source.shifted(matrix * source_step);
    Plain values =
        copy.is_by_columns ? from.load(plain, window.transposed()).transposed(core) : from.load(plain, window);
    if (values.columns % width != 0) {
      Plain padded(core, values.bits, values.rows, align_up(values.columns, width));
      for (int64_t row = 0; !core.is_dry() && row < values.rows; ++row) {
        std::memcpy(padded.at(row, 0), values.at(row, 0), values.pitch);
      }
      values = std::move(padded);
    }
    target.shifted(matrix * target_step).store(fractals, values);
  }
}

void execute(Core& core, const LocalFill& fill) {
  const Where memory = memory_of(core, fill.target);
  const bool is_in_l0 = !core.is_950() && (memory == MemoryKind::kL0A || memory == MemoryKind::kL0B);
  core.begin(fill.name, is_in_l0 ? Pipe::kMte1 : Pipe::kMte2);
  const int64_t unit = is_in_l0 ? kFractalBytes : kBlockBytes;
  const Place target(
      core, core.local_in(is_in_l0 ? memory.value_or(MemoryKind::kL1) : MemoryKind::kL1, fill.target, "dst", unit));
  std::vector<std::byte> row(core.narrowed(fill.blocks, 15, "blockNum") * unit);
  repeat_element(&fill.value.bytes, std::max<int64_t>(target.bits / 8, 1), row.data(), std::ssize(row));
  const int64_t pitch = std::ssize(row) + (core.narrowed(fill.gap, 15, "dstGap") * unit);
  for (int64_t repeat = 0, repeats = core.narrowed(fill.repeats, 15, "repeatTimes"); repeat < repeats; ++repeat) {
    target.store(repeat * pitch, row.data(), std::ssize(row));
  }
}

int64_t execute(Core& core, const SettingsQuery& /*query*/) { return reinterpret_cast<intptr_t>(&core.cube.settings); }

}  // namespace tilecalc::sim
