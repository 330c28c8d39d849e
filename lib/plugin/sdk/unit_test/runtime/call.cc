#include "call.h"

#include <sys/uio.h>
#include <unistd.h>

#include "inquiry.h"
#include "probe.h"
#include "report.h"
#include "tilecalc/runtime/current_case.h"
#include "tilecalc/runtime/json.h"

namespace tilecalc_test {
namespace {

using tilecalc_host::Json;
using tilecalc_host::JsonList;
using tilecalc_host::JsonObject;

constexpr int64_t kMostValueBytes = 1 << 16;
constexpr size_t kMostCapacity = 1 << 16;
constexpr int kMostCalls = 10'000;  // of one test

std::string ShapeJson(const gert::Shape& shape) { return Json(ut_util::ToVector(shape)); }

/// Gives the bytes in hexadecimal, or "" if they are too many. A test's array may be shorter than its tensor.
std::string ValuesJson(const FakedTensor& tensor) {
  if (tensor.values == nullptr) return "null";
  const int64_t size = ge::GetSizeInBytes(tensor.shape.GetStorageShape().GetShapeSize(), tensor.dtype);
  std::vector<uint8_t> values(size > 0 && size <= kMostValueBytes ? size : 0);
  const iovec to{values.data(), values.size()};
  const iovec from{const_cast<void*>(tensor.values), values.size()};
  if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno != EFAULT) {  // a sandbox may forbid the call
    std::memcpy(values.data(), tensor.values, values.size());
  }
  std::map<size_t, uint8_t> bytes;
  for (const uint8_t byte : values) bytes.emplace_hint(bytes.end(), bytes.size(), byte);
  return Json(PatternOf(bytes, bytes.size()));
}

std::string TensorJson(const FakedTensor& tensor) {
  if (!tensor.is_present) return "null";
  return JsonObject({{"shape", ShapeJson(tensor.shape.GetStorageShape())},
                     {"origin_shape", ShapeJson(tensor.shape.GetOriginShape())},
                     {"dtype", Json(tensor.dtype)},
                     {"format", Json(tensor.format)},
                     {"origin_format", Json(tensor.origin_format)},
                     {"strides", ShapeJson(tensor.strides)},
                     {"offset", Json(tensor.offset)},
                     {"values", ValuesJson(tensor)}});
}

std::string SideJson(const FakedSide& side) {
  return JsonObject({{"counts", Json(side.counts)}, {"tensors", JsonList(side.tensors, TensorJson)}});
}

template <class T>
std::string JsonAs(const AnyValue& value) {
  return Json(*static_cast<const T*>(value.valuePtr_.get()));
}

std::string AttributeJson(const std::pair<std::string, AnyValue>& attribute) {
  const AnyValue& value = attribute.second;
  constexpr std::string (*kWriters[])(const AnyValue&) = {JsonAs<std::string>,
                                                          JsonAs<float>,
                                                          JsonAs<bool>,
                                                          JsonAs<int64_t>,
                                                          JsonAs<std::vector<float>>,
                                                          JsonAs<std::vector<bool>>,
                                                          JsonAs<std::vector<int64_t>>,
                                                          JsonAs<std::vector<std::vector<int64_t>>>};
  return JsonObject({{"name", Json(attribute.first)}, {"value", kWriters[value.type_](value)}});
}

std::string PlatformJson() {
  std::string members;
  for (const auto& [name, section] : FakedPlatform()) {
    for (const auto& [key, value] : section) {
      if (!members.empty()) members += ',';
      members += Json(std::string(name).append(".").append(key)) + ':' + Json(value);
    }
  }
  return '{' + members + '}';
}

std::string CallJson(const std::string& op, const Call& call) {
  return JsonObject({{"op", Json(op)},
                     {"inputs", SideJson(call.inputs)},
                     {"outputs", SideJson(call.outputs)},
                     {"keeps_absent", Json(call.keeps_absent)},
                     {"attributes", JsonList(call.attributes, AttributeJson)},
                     {"platform", PlatformJson()},
                     {"is_for_built_chip", Json(call.is_for_built_chip)},
                     {"compile_info", CompileInfoJson(call.compile_info)},
                     {"deterministic", Json(call.deterministic)}});
}

/// Gives the contexts a current case, which has a buffer for tiling data and no tensors.
void BeginCase() {
  static std::vector<char> data(TILECALC_DATA_CAPACITY);
  static TilecalcCall current;
  current = {};
  current.data = data.data();
  tilecalc_host::Registry::Get().Operator("UnitTest");  // so that there is a first operator
  tilecalc_host::Runtime::Get().Begin(current);
}

/// All contexts show the latest answer. While an earlier one exists, it is not known which of them the test reads.
bool HidesEarlierAnswer(const Call& call) {
  static std::weak_ptr<const Call> last;
  const auto earlier = std::exchange(last, call.weak_from_this()).lock();
  return earlier != nullptr && earlier.get() != &call && last.use_count() > 0;
}

}  // namespace

FakedTensor& FakedSide::At(size_t index) {
  if (index >= tensors.size()) tensors.resize(index + 1);
  return tensors[index];
}

ge::graphStatus Tile(const std::string& op, const Call& call, const std::optional<Expectation>& stated) {
  static int calls = 0;
  const size_t capacity = std::min(call.capacity, kMostCapacity);
  BeginCase();
  if (IsProbe()) {
    CountLaterCall();
    return FillerAnswer({}, capacity).Give();
  }
  if (++calls > kMostCalls) _exit(1);
  const std::string call_json = CallJson(op, call);
  std::optional<Answer> probe_answer;
  const Expectation expectation = stated ? *stated : Inquire(capacity, HidesEarlierAnswer(call), probe_answer);
  if (probe_answer) return probe_answer->Give();
  Report(JsonObject({{"call", call_json}, {"expect", expectation.Json()}}));
  SetAfterCall(true);
  alarm(GetSettings().seconds);
  return FillerAnswer(expectation, capacity).Give();
}

}  // namespace tilecalc_test
