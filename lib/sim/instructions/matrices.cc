// The library's calls on matrices. Each counts as one vector instruction, and computes in float32.

#include <cmath>
#include <cstring>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

/// A matrix in UB. Its values are held without the padding of its rows.
class LocalMatrix {
 public:
  LocalMatrix(Core& core, const Operand& operand, std::string_view role, Matrix shape)
      : core_(core), local_(core.local(operand, role)), shape_(shape) {
    const int64_t most = core.run.launch.ub_size;
    core.require_range(shape.rows, 0, most, "count of rows");
    core.require_range(shape.pitch, 0, most, "length of a row");
    core.require_range(shape.columns, 0, shape.pitch, "count of elements in a row");
  }

  const Local& local() const { return local_; }
  std::pair<const Local*, int64_t> footprint() const { return {&local_, bytes()}; }
  int64_t bytes() const { return shape_.rows * shape_.pitch * local_.bits / 8; }
  std::byte* at(int64_t row, int64_t column) const {
    return local_.data + (((row * shape_.pitch) + column) * local_.bits / 8);
  }

  void declare_read() const {
    for_each_run([&](Range bytes) { core_.read(local_, bytes); });
  }

  void declare_write() const {
    for_each_run([&](Range bytes) { core_.write(local_, bytes); });
  }

  /// In a dry run, there are no values.
  std::vector<float> read() const {
    declare_read();
    std::vector<float> values(core_.is_dry() ? 0 : shape_.rows * shape_.columns);
    for (int64_t row = 0; row < shape_.rows && !values.empty(); ++row) {
      widen(local_.type, at(row, 0), row_of(values, row));
    }
    return values;
  }

  void write(std::vector<float> values) const {
    declare_write();
    for (int64_t row = 0; row < shape_.rows && !values.empty(); ++row) {
      narrow(row_of(values, row), local_.type, at(row, 0));
    }
  }

  std::span<float> row_of(std::vector<float>& values, int64_t row) const {
    return std::span(values).subspan(row * shape_.columns, shape_.columns);
  }

 private:
  template <class Function>
  void for_each_run(Function function) const {
    if (shape_.columns == shape_.pitch) return function(Range{.size = bytes()});
    for (int64_t row = 0; row < shape_.rows; ++row) function(local_.bytes_of({row * shape_.pitch, shape_.columns}));
  }

  Core& core_;
  Local local_;
  Matrix shape_;
};

Matrix one_row(int64_t length) { return {.rows = 1, .columns = length, .pitch = length}; }

void begin_call(Core& core, std::string_view name, Type type, Types types = kFloats) {
  core.begin(name, Pipe::kV);
  require_type(core, type, types);
  core.registers.reset_mask();
}

float fold_of(Fold fold, std::vector<float> values) {
  const float result = fold_pairwise(fold, values, Type::kFloat32);
  return fold == Fold::kMean ? result / static_cast<float>(values.size()) : result;
}

float fold_of(Fold fold, std::span<const float> values) {
  return fold_of(fold, std::vector(values.begin(), values.end()));
}

/// Writes a value for each row: once, or all over a block.
void write_for_rows(Core& core, const Operand& operand, std::string_view role, int64_t rows,
                    const std::vector<float>& values, bool fills_blocks) {
  if (!operand.is_given()) return;
  const int64_t copies = fills_blocks ? kBlockBytes * 8 / operand.bits : 1;
  std::vector<float> repeated;
  for (const float value : values) repeated.insert(repeated.end(), copies, value);
  LocalMatrix(core, operand, role, {rows, copies, copies}).write(repeated);
}

}  // namespace

void execute(Core& core, const MatrixReduction& call) {
  begin_call(core, call.name, call.source.type);
  const auto [rows, columns, pitch] = call.shape;
  const LocalMatrix source(core, call.source, "src", call.shape);
  const LocalMatrix target(core, call.target, "dst", one_row(call.is_along_rows ? rows : columns));
  std::vector<float> values = source.read();
  std::vector<float> results;
  for (int64_t index = 0; !values.empty() && index < (call.is_along_rows ? rows : columns); ++index) {
    std::vector<float> terms(call.is_along_rows ? columns : rows);
    for (int64_t term = 0; term < std::ssize(terms); ++term) {
      terms[term] = values[call.is_along_rows ? (index * columns) + term : (term * columns) + index];
    }
    results.push_back(fold_of(call.fold, std::move(terms)));
  }
  if (call.spoils_source) {
    source.declare_write();
    core.spoil({source.local().offset, source.bytes()});
  } else if (source.bytes() > rows * kRepeatBytes) {
    use_scratch(core, call.scratch, kBlockBytes, {source.footprint()});
  }
  target.write(results);
}

void execute(Core& core, const Broadcasting& call) {
  begin_call(core, "Broadcast", call.source.type, kWords | kBytes);
  const Matrix& from = call.source_shape;
  const Matrix& to = call.target_shape;
  if ((from.rows != 1 && from.rows != to.rows) || (from.columns != 1 && from.columns != to.columns)) {
    core.stop(Hazard::kBadArgument, "Broadcast cannot stretch [{}, {}] to [{}, {}]", from.rows, from.columns, to.rows,
              to.columns);
  }
  const LocalMatrix source(core, call.source, "src", from);
  const LocalMatrix target(core, call.target, "dst", to);
  source.declare_read();
  if (from.columns < to.columns && from.rows > 1) {
    use_scratch(core, call.scratch, kBlockBytes, {source.footprint(), target.footprint()});
  }
  target.declare_write();
  if (core.is_dry()) return;
  const int64_t size = call.source.bits / 8;
  const std::vector<std::byte> elements(source.at(0, 0), source.at(from.rows, 0));
  for (int64_t row = 0; row < to.rows; ++row) {
    for (int64_t column = 0; column < to.columns; ++column) {
      std::memcpy(target.at(row, column),
                  &elements[((row % from.rows * from.columns) + (column % from.columns)) * size], size);
    }
  }
}

void execute(Core& core, const RunningSum& call) {
  begin_call(core, "CumSum", call.source.type);
  const auto [rows, columns, pitch] = call.shape;
  const LocalMatrix source(core, call.source, "src", call.shape);
  const LocalMatrix target(core, call.target, "dst", call.shape);
  std::vector<float> values = source.read();
  for (int64_t index = 0; index < std::ssize(values); ++index) {
    if (call.is_along_rows ? index % columns > 0 : index >= columns) {
      values[index] += values[index - (call.is_along_rows ? 1 : columns)];
    }
  }
  if (call.is_along_rows) use_scratch(core, call.scratch, source.bytes(), {source.footprint(), target.footprint()});
  target.write(values);
  if (!call.last_row.is_given()) return;
  LocalMatrix(core, call.last_row, "lastRow", one_row(columns))
      .write({values.end() - std::min(columns, std::ssize(values)), values.end()});
}

void execute(Core& core, const Softmax& call) {
  begin_call(core, "SoftMax", call.source.type);
  const LocalMatrix source(core, call.source, "src", call.shape);
  const LocalMatrix target(core, call.target, "dst", call.shape);
  std::vector<float> values = source.read();
  std::vector<float> maxima;
  std::vector<float> sums;
  for (int64_t number = 0; number < call.shape.rows && !values.empty(); ++number) {
    const std::span<float> row = source.row_of(values, number);
    maxima.push_back(fold_of(Fold::kMax, row));
    for (float& value : row) value = std::exp(value - maxima.back());
    sums.push_back(fold_of(Fold::kSum, row));
    for (float& value : row) value /= sums.back();
  }
  use_scratch(core, call.scratch, kBlockBytes, {source.footprint(), target.footprint()});
  target.write(values);
  write_for_rows(core, call.sums, "sumTensor", call.shape.rows, sums, call.fills_blocks);
  write_for_rows(core, call.maxima, "maxTensor", call.shape.rows, maxima, call.fills_blocks);
}

void execute(Core& core, const Normalisation& call) {
  begin_call(core, call.name, call.source.type);
  const LocalMatrix source(core, call.source, "src", call.shape);
  const LocalMatrix target(core, call.target, "dst", call.shape);
  std::vector<float> values = source.read();
  const std::vector<float> scale = LocalMatrix(core, call.scale, "gamma", one_row(call.shape.columns)).read();
  const bool is_centred = call.shift.is_given();
  const std::vector<float> shift = is_centred
                                       ? LocalMatrix(core, call.shift, "beta", one_row(call.shape.columns)).read()
                                       : std::vector<float>(scale.size());
  std::vector<float> means;
  std::vector<float> variances;
  for (int64_t number = 0; number < call.shape.rows && !values.empty(); ++number) {
    const std::span<float> row = source.row_of(values, number);
    const float mean = means.emplace_back(is_centred ? fold_of(Fold::kMean, row) : 0);
    std::vector<float> squares;
    for (const float value : row) squares.push_back((value - mean) * (value - mean));
    const float deviation = std::sqrt(variances.emplace_back(fold_of(Fold::kMean, squares)) +
                                      value_at<float>(call.source.type, &call.epsilon));
    for (size_t column = 0; column < row.size(); ++column) {
      row[column] = ((row[column] - mean) / deviation * scale[column]) + shift[column];
    }
  }
  use_scratch(core, call.scratch, kBlockBytes, {source.footprint(), target.footprint()});
  target.write(values);
  write_for_rows(core, call.means, "outputMean", call.shape.rows, means, false);
  write_for_rows(core, call.variances, "outputVariance", call.shape.rows, variances, false);
}

void execute(Core& core, const ByteSelection& call) {
  begin_call(core, "SelectWithBytesMask", call.target.type);
  const bool is_tensor_first = call.first.is_given();
  const LocalMatrix source(core, is_tensor_first ? call.first : call.second, "src", call.shape);
  const LocalMatrix mask(core, call.mask, "mask", {call.shape.rows, call.shape.columns, call.mask_pitch});
  const LocalMatrix target(core, call.target, "dst", call.shape);
  std::vector<float> values = source.read();
  const std::vector<float> flags = mask.read();
  for (size_t index = 0; index < values.size(); ++index) {
    if ((flags[index] != 0) == is_tensor_first) values[index] = value_at<float>(call.target.type, &call.scalar);
  }
  use_scratch(core, call.scratch, kBlockBytes, {source.footprint(), target.footprint()});
  target.write(values);
}

}  // namespace tilecalc::sim
