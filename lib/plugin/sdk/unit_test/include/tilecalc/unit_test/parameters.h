#ifndef TILECALC_UNIT_TEST_PARAMETERS_H_
#define TILECALC_UNIT_TEST_PARAMETERS_H_

#include "tilecalc/unit_test/fakers.h"

namespace gert {

/// Describes a whole call in one expression. The constructors are those of all the repositories together.
class TilingContextPara {
 public:
  struct TensorDescription {
    /// The repositories differ on what `other_format` means.
    TensorDescription(const StorageShape& shape, ge::DataType dtype, ge::Format format, bool is_constant = false,
                      const void* values = nullptr, ge::Format other_format = ge::FORMAT_END)
        : shape_(shape),
          dtype_(dtype),
          format_(format),
          isConst_(is_constant),
          constValue_(values),
          otherFormat_(other_format) {}

    StorageShape shape_;
    ge::DataType dtype_;
    ge::Format format_;
    bool isConst_;
    const void* constValue_;
    ge::Format otherFormat_;
  };

  struct OpAttr {
    OpAttr(std::string name, tilecalc_test::AnyValue value) : attrName_(std::move(name)), attr_(std::move(value)) {}

    std::string attrName_;
    tilecalc_test::AnyValue attr_;
  };

  using Tensors = std::vector<TensorDescription>;
  using Attributes = std::vector<OpAttr>;
  using Counts = std::vector<uint32_t>;

  /// A compile info, which `{}` does not stand for: that is an empty list of attributes.
  struct Info : tilecalc_test::Pointee {
    template <class T>
    Info(T pointer, std::enable_if_t<std::is_pointer_v<T> || std::is_null_pointer_v<T>, int> /*unused*/ = 0)
        : Pointee(pointer) {}
  };

  // In each of these, `chip` is: [the soc's name,] the core count, UB's size, and the capacity for tiling data.

  template <class... Chip>
  TilingContextPara(std::string op, Tensors inputs, Tensors outputs, Attributes attributes, Counts input_counts,
                    Counts output_counts, Info info = nullptr, const Chip&... chip)
      : opName_(std::move(op)),
        inputTensorDesc_(std::move(inputs)),
        outputTensorDesc_(std::move(outputs)),
        attrs_(std::move(attributes)),
        inputInstanceNum_(std::move(input_counts)),
        outputInstanceNum_(std::move(output_counts)),
        compileInfo_(static_cast<const tilecalc_test::Pointee&>(info)) {
    SetChip(chip...);
  }

  template <class... Chip>
  TilingContextPara(const std::string& op, const Tensors& inputs, const Tensors& outputs, const Attributes& attributes,
                    Info info = nullptr, const Chip&... chip)
      : TilingContextPara(op, inputs, outputs, attributes, Counts(), Counts(), info, chip...) {}

  template <class... Chip>
  TilingContextPara(const std::string& op, const Tensors& inputs, const Tensors& outputs, const Counts& input_counts,
                    const Counts& output_counts, Info info = nullptr, const Chip&... chip)
      : TilingContextPara(op, inputs, outputs, Attributes(), input_counts, output_counts, info, chip...) {}

  template <class... Chip>
  TilingContextPara(const std::string& op, const Tensors& inputs, const Tensors& outputs, Info info = nullptr,
                    const Chip&... chip)
      : TilingContextPara(op, inputs, outputs, Attributes(), Counts(), Counts(), info, chip...) {}

  std::string opName_;
  Tensors inputTensorDesc_;
  Tensors outputTensorDesc_;
  Attributes attrs_;
  Counts inputInstanceNum_;
  Counts outputInstanceNum_;
  tilecalc_test::Pointee compileInfo_;
  std::string socVersion_;
  uint64_t coreNum_ = 0;
  uint64_t ubSize_ = 0;
  uint64_t tilingDataSize_ = 0;

 private:
  void SetChip(uint64_t cores = 64, uint64_t ub_size = 262144, uint64_t capacity = 4096) {
    coreNum_ = cores;
    ubSize_ = ub_size;
    tilingDataSize_ = capacity;
  }

  template <class... Figures>
  void SetChip(const std::string& soc, const Figures&... figures) {
    socVersion_ = soc;
    SetChip(figures...);
  }
};

}  // namespace gert

#endif
