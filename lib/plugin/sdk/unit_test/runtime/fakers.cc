#include "tilecalc/unit_test/fakers.h"

#include "call.h"
#include "probe.h"
#include "report.h"
#include "tilecalc/runtime/current_case.h"

namespace tilecalc_test {
namespace {

constexpr size_t kMostOperators = 16;  // of one test

std::vector<std::string>& OperatorNames() {
  static std::vector<std::string> names;
  return names;
}

/// Tests keep the function as a plain pointer, so each operator needs a function of its own.
template <size_t kNumber>
ge::graphStatus TileOperator(gert::TilingContext* context) {
  if (context == nullptr) return ge::GRAPH_FAILED;
  return Tile(OperatorNames()[kNumber], *reinterpret_cast<const Call*>(context));
}

ge::graphStatus Parse(void* context) {
  if (context == nullptr) return ge::GRAPH_FAILED;
  NoteParse(*static_cast<const Call*>(context));
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus MakeNoKey(gert::TilingContext* /*context*/, char* /*key*/) { return ge::GRAPH_SUCCESS; }

template <size_t... kNumbers>
const gert::OpImplKernelRegistry::OpImplFunctions& FunctionsOf(size_t number,
                                                               std::index_sequence<kNumbers...> /*all*/) {
  static const std::array<gert::OpImplKernelRegistry::OpImplFunctions, kMostOperators> all = {
      {{TileOperator<kNumbers>, Parse, MakeNoKey}...}};
  return all.at(number);
}

std::shared_ptr<Call> NewCall() {
  SetAfterCall(false);
  return std::make_shared<Call>();
}

void SetType(FakedTensor& tensor, ge::DataType type, ge::Format origin, ge::Format storage) {
  tensor.dtype = type;
  tensor.origin_format = origin;
  tensor.format = storage;
}

void SetTensors(const std::vector<gert::Tensor*>& given, FakedSide& side) {
  side.tensors.assign(given.size(), {});
  for (size_t index = 0; index < given.size(); ++index) {
    FakedTensor& tensor = side.tensors[index];
    tensor.is_present = given[index] != nullptr;
    if (!tensor.is_present) continue;
    tensor.shape = given[index]->GetShape();
    tensor.strides = given[index]->GetStride();
    tensor.offset = given[index]->GetOffset();
    tensor.values = given[index]->GetAddr();
    SetType(tensor, given[index]->GetDataType(), given[index]->GetOriginFormat(), given[index]->GetStorageFormat());
  }
}

void SetShapes(const std::vector<GivenShape>& shapes, FakedSide& side) {
  for (size_t index = 0; index < shapes.size(); ++index) {
    side.At(index).is_present = shapes[index].is_present;
    side.At(index).shape = shapes[index].value;
  }
}

}  // namespace

AnyValue::AnyValue(const std::string& value) : type_(VT_STRING), valuePtr_(std::make_shared<std::string>(value)) {}
AnyValue::AnyValue(float value) : type_(VT_FLOAT), valuePtr_(std::make_shared<float>(value)) {}
AnyValue::AnyValue(bool value) : type_(VT_BOOL), valuePtr_(std::make_shared<bool>(value)) {}
AnyValue::AnyValue(int64_t value) : type_(VT_INT), valuePtr_(std::make_shared<int64_t>(value)) {}
AnyValue::AnyValue(const std::vector<float>& value)
    : type_(VT_LIST_FLOAT), valuePtr_(std::make_shared<std::vector<float>>(value)) {}
AnyValue::AnyValue(const std::vector<bool>& value)
    : type_(VT_LIST_BOOL), valuePtr_(std::make_shared<std::vector<bool>>(value)) {}
AnyValue::AnyValue(const std::vector<int64_t>& value)
    : type_(VT_LIST_INT), valuePtr_(std::make_shared<std::vector<int64_t>>(value)) {}
AnyValue::AnyValue(const std::vector<std::vector<int64_t>>& value)
    : type_(VT_LIST_LIST_INT), valuePtr_(std::make_shared<std::vector<std::vector<int64_t>>>(value)) {}

GivenShape::GivenShape(const gert::Shape* shape) : is_present(shape != nullptr) {
  if (is_present) value.MutableOriginShape() = value.MutableStorageShape() = *shape;
}

}  // namespace tilecalc_test

namespace gert {

using Faker = TilingContextFaker;

Tensor::Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement /*placement*/, ge::DataType type,
               const void* values, std::nullptr_t /*manager*/, const Stride& strides, int64_t offset)
    : shape_(shape), strides_(strides), offset_(offset), values_(values) {
  SetDataType(type);
  SetOriginFormat(format.GetOriginFormat());
  SetStorageFormat(format.GetStorageFormat());
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(int64_t count, ge::DataType type, size_t& total_size) {
  total_size = sizeof(Tensor) + ge::GetSizeInBytes(count, type);
  auto buffer = std::make_unique<uint8_t[]>(total_size);
  new (buffer.get()) Tensor({}, {}, kFollowing, type, buffer.get() + sizeof(Tensor));
  return buffer;
}

void* TilingContext::OutputAddress(size_t index) {
  TilecalcTiling& tiling = tilecalc_host::Runtime::Get().call->tiling;
  if (index == 0) return &tiling.key;
  return index == 1 ? &tiling.block_dim : nullptr;
}

// A test only hands this buffer to a faker, which needs no more than the capacity.

std::unique_ptr<uint8_t[]> TilingData::CreateCap(size_t capacity) {
  auto buffer = std::make_unique<uint8_t[]>(sizeof capacity);
  std::memcpy(buffer.get(), &capacity, sizeof capacity);
  return buffer;
}

Faker& Faker::TilingData(const void* data) {
  if (data != nullptr) std::memcpy(&call_->capacity, data, sizeof call_->capacity);
  return *this;
}

TilingParseContextFaker::TilingParseContextFaker() : call_(tilecalc_test::NewCall()) {}

TilingParseContextFaker& TilingParseContextFaker::Inputs(const std::vector<void*>& text_and_platform) {
  if (text_and_platform.at(0) != nullptr) call_->compile_text = static_cast<const char*>(text_and_platform[0]);
  return *this;
}

TilingParseContextFaker& TilingParseContextFaker::Outputs(std::initializer_list<tilecalc_test::Pointee> compile_info) {
  if (compile_info.size() > 0) call_->compile_info = *compile_info.begin();
  return *this;
}

Faker::TilingContextFaker() : call_(tilecalc_test::NewCall()) {}

Faker& Faker::NodeIoNum(size_t inputs, size_t outputs) {
  call_->inputs.counts.resize(inputs, 1);
  call_->outputs.counts.resize(outputs, 1);
  return *this;
}

// Many tests give too few counts, and rely on their being ignored.
Faker& Faker::IrInstanceNum(const std::vector<uint32_t>& inputs) {
  if (inputs.size() >= call_->inputs.counts.size()) call_->inputs.counts = inputs;
  return *this;
}

Faker& Faker::IrInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs) {
  call_->inputs.counts = inputs;
  call_->outputs.counts = outputs;
  return *this;
}

// The index counts the ports that have tensors, and the type goes to all the tensors of one.
Faker& Faker::NodeInputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage) {
  tilecalc_test::FakedSide& inputs = call_->inputs;
  size_t first = 0;
  int32_t port = 0;
  for (const uint32_t count : inputs.counts) {
    if (count > 0 && port++ == index) {
      for (size_t at = first; at < first + count; ++at) tilecalc_test::SetType(inputs.At(at), type, origin, storage);
    }
    first += count;
  }
  return *this;
}

Faker& Faker::NodeOutputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage) {
  tilecalc_test::SetType(call_->outputs.At(index), type, origin, storage);
  return *this;
}

Faker& Faker::SetInputShapes(const std::vector<tilecalc_test::GivenShape>& shapes) {
  tilecalc_test::SetShapes(shapes, call_->inputs);
  return *this;
}

Faker& Faker::SetOutputShapes(const std::vector<tilecalc_test::GivenShape>& shapes) {
  tilecalc_test::SetShapes(shapes, call_->outputs);
  return *this;
}

Faker& Faker::InputTensors(const std::vector<Tensor*>& tensors) {
  tilecalc_test::SetTensors(tensors, call_->inputs);
  return *this;
}

Faker& Faker::OutputTensors(const std::vector<Tensor*>& tensors) {
  tilecalc_test::SetTensors(tensors, call_->outputs);
  return *this;
}

Faker& Faker::ConstInput(const std::vector<std::pair<size_t, std::unique_ptr<uint8_t[]>>>& tensors) {
  for (const auto& [index, tensor] : tensors) {
    call_->inputs.At(index).values = reinterpret_cast<const Tensor*>(tensor.get())->GetAddr();
  }
  return *this;
}

Faker& Faker::NodeAttrs(const std::vector<std::pair<std::string, tilecalc_test::AnyValue>>& attributes) {
  call_->attributes.insert(call_->attributes.end(), attributes.begin(), attributes.end());
  return *this;
}

Faker& Faker::CompileInfo(tilecalc_test::Pointee compile_info) {
  call_->compile_info = compile_info;
  return *this;
}

Faker& Faker::DeterministicInfo(int32_t level) {
  if (level == 0 || level == 1) call_->deterministic = level;
  return *this;
}

// The tests of ops-nn cast the value itself to a pointer.
Faker& Faker::DeterministicInfo(const int32_t* level) {
  const bool is_cast = tilecalc_test::GetSettings().dialect == tilecalc_test::Dialect::kNn || level == nullptr;
  return DeterministicInfo(is_cast ? static_cast<int32_t>(reinterpret_cast<intptr_t>(level)) : *level);
}

Faker& Faker::DeterministicLevelInfo(int32_t level) {
  call_->deterministic = std::max(call_->deterministic, level);
  return *this;
}

KernelRunContextHolder Faker::Build() { return KernelRunContextHolder(std::make_shared<tilecalc_test::Call>(*call_)); }

OpImplRegistry& OpImplRegistry::GetInstance() {
  static OpImplRegistry registry;
  return registry;
}

const OpImplKernelRegistry::OpImplFunctions* OpImplRegistry::GetOpImpl(const std::string& op) const {
  auto& names = tilecalc_test::OperatorNames();
  const size_t number = std::find(names.begin(), names.end(), op) - names.begin();
  if (number == names.size()) names.push_back(op);
  return &tilecalc_test::FunctionsOf(number, std::make_index_sequence<tilecalc_test::kMostOperators>());
}

}  // namespace gert

std::vector<int64_t> ut_util::ToVector(const gert::Shape& shape) {
  return {&shape[0], &shape[0] + std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum)};
}
