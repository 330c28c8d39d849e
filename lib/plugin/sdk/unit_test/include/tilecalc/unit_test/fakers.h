#ifndef TILECALC_UNIT_TEST_FAKERS_H_
#define TILECALC_UNIT_TEST_FAKERS_H_

// The helpers with which a test builds a context itself, and finds the functions to call with it.

#include "tilecalc/core.h"
#include "tilecalc/log.h"
#include "tilecalc/unit_test/any_value.h"

namespace tilecalc_test {

struct Call;

/// Takes the place of a `void*` to a compile info, and remembers what it points to.
struct Pointee {
  Pointee(std::nullptr_t = nullptr) {}
  Pointee(const void* pointer) : address(const_cast<void*>(pointer)) {}

  template <class T, class = std::enable_if_t<!std::is_void_v<T>>>
  Pointee(T* pointer)
      : address(const_cast<std::remove_const_t<T>*>(pointer)),
        size(std::is_empty_v<T> || std::is_same_v<std::remove_const_t<T>, char> ? 0 : sizeof(T)),
        is_known(!std::is_same_v<std::remove_const_t<T>, char>),
        is_plain(std::is_trivially_copyable_v<T>) {}

  operator void*() const { return address; }

  void* address = nullptr;
  size_t size = 0;
  bool is_known = false;
  bool is_plain = false;
};

/// Takes a pointer to a shape in any of the types that tests use for one.
struct GivenShape {
  GivenShape(std::nullptr_t) {}
  GivenShape(const gert::Shape* shape);
  GivenShape(const gert::StorageShape* shape) : is_present(shape != nullptr) {
    if (is_present) value = *shape;
  }
  GivenShape(const void* shape) : GivenShape(static_cast<const gert::StorageShape*>(shape)) {}

  bool is_present = false;
  gert::StorageShape value;
};

}  // namespace tilecalc_test

namespace gert {

class KernelContext {};

class KernelRunContextHolder {
 public:
  KernelRunContextHolder() = default;
  explicit KernelRunContextHolder(std::shared_ptr<tilecalc_test::Call> call) : call_(std::move(call)) {}

  /// No context has members, so any of them can lie at the call's address.
  template <class Context = TilingContext>
  Context* GetContext() const {
    return reinterpret_cast<Context*>(call_.get());
  }

 private:
  std::shared_ptr<tilecalc_test::Call> call_;
};

template <class Context>
using ContextHolder = KernelRunContextHolder;

class TilingParseContextFaker {
 public:
  TilingParseContextFaker();

  TilingParseContextFaker& SetOpType(const std::string& /*op*/) { return *this; }
  TilingParseContextFaker& KernelIONum(size_t /*inputs*/, size_t /*outputs*/) { return *this; }
  TilingParseContextFaker& Inputs(const std::vector<void*>& text_and_platform);
  TilingParseContextFaker& Outputs(std::initializer_list<tilecalc_test::Pointee> compile_info);
  TilingParseContextFaker& Outputs(const std::vector<void*>& compile_info) { return Outputs({compile_info.at(0)}); }
  KernelRunContextHolder Build() const { return KernelRunContextHolder(call_); }

 private:
  std::shared_ptr<tilecalc_test::Call> call_;
};

using KernelRunContextFaker = TilingParseContextFaker;

class TilingContextFaker {
 public:
  using Faker = TilingContextFaker;
  using Shapes = std::initializer_list<tilecalc_test::GivenShape>;

  TilingContextFaker();

  Faker& SetOpType(const std::string& /*op*/) { return *this; }  // what counts is whose function is called
  Faker& NodeIoNum(size_t inputs, size_t outputs);
  Faker& IrInstanceNum(const std::vector<uint32_t>& inputs);
  Faker& IrInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs);
  Faker& NodeInputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage);
  Faker& NodeOutputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage);

  Faker& InputShapes(Shapes shapes) { return SetInputShapes(shapes); }
  Faker& OutputShapes(Shapes shapes) { return SetOutputShapes(shapes); }
  template <class T>
  Faker& InputShapes(const std::vector<T*>& shapes) {
    return SetInputShapes({shapes.begin(), shapes.end()});
  }
  template <class T>
  Faker& OutputShapes(const std::vector<T*>& shapes) {
    return SetOutputShapes({shapes.begin(), shapes.end()});
  }

  Faker& InputTensors(const std::vector<Tensor*>& tensors);
  template <class View, class = std::enable_if_t<std::is_same_v<View, TensorV2>>>
  Faker& InputTensors(const std::vector<View*>& views) {
    return InputTensors(std::vector<Tensor*>(views.begin(), views.end()));
  }
  Faker& OutputTensors(const std::vector<Tensor*>& tensors);
  Faker& ConstInput(const std::vector<std::pair<size_t, std::unique_ptr<uint8_t[]>>>& tensors);

  Faker& NodeAttrs(const std::vector<std::pair<std::string, tilecalc_test::AnyValue>>& attributes);
  Faker& Attr(const std::string& name, const ge::AscendString& text) {
    return Attr(name, std::string(text.GetString()));
  }
  template <class T>
  Faker& Attr(const std::string& name, const T& value) {
    return NodeAttrs({{name, tilecalc_test::AnyValue::CreateFrom(value)}});
  }

  Faker& CompileInfo(tilecalc_test::Pointee compile_info);
  Faker& PlatformInfo(const void* /*platform*/) { return *this; }
  Faker& DeterministicInfo(int32_t level);
  Faker& DeterministicInfo(const int32_t* level);
  Faker& DeterministicLevelInfo(int32_t level);
  Faker& TilingData(const void* data);
  Faker& Workspace(const ContinuousVector* /*sizes*/) { return *this; }
  KernelRunContextHolder Build();

 private:
  Faker& SetInputShapes(const std::vector<tilecalc_test::GivenShape>& shapes);
  Faker& SetOutputShapes(const std::vector<tilecalc_test::GivenShape>& shapes);

  std::shared_ptr<tilecalc_test::Call> call_;
};

struct OpImplKernelRegistry {
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);

  /// None of these is the operator's. `tiling` records its call, and finds what the test expects of it.
  struct OpImplFunctions {
    TilingKernelFunc tiling;
    ge::graphStatus (*tiling_parse)(void*);
    ge::graphStatus (*gen_simplifiedkey)(TilingContext*, char*);
  };
  using OpImplFunctionsV2 = OpImplFunctions;
};

class OpImplRegistry {
 public:
  static OpImplRegistry& GetInstance();
  OpImplRegistry* GetSpaceRegistry() { return this; }
  const OpImplKernelRegistry::OpImplFunctions* GetOpImpl(const std::string& op) const;
};

using DefaultOpImplSpaceRegistryV2 = OpImplRegistry;

}  // namespace gert

namespace ut_util {

std::vector<int64_t> ToVector(const gert::Shape& shape);

}  // namespace ut_util

#endif
