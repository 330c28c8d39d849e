#ifndef TILECALC_TEMPLATE_KEY_H_
#define TILECALC_TEMPLATE_KEY_H_

#include "tilecalc/core.h"
#include "tilecalc/key_constants.h"

constexpr uint64_t INVALID_TILING_KEY = 0xFFFFFFFFFFFFFFFF;

namespace tilecalc_host {

/// Accepts any integer or enumerator inside braces, where a plain uint64_t would be a narrowing error.
struct KeyValue {
  template <class T>
  KeyValue(T given) : value(static_cast<uint64_t>(given)) {}

  uint64_t value;
};

struct KeyParameter {
  /// Declares a parameter whose value is stored in the key as it is.
  KeyParameter(const char* parameter_name, uint64_t width, bool names_type = false);

  /// Declares a parameter that is stored as its value's position in `listing`, after an ASCENDC_TPL_UI_ constant.
  KeyParameter(const char* parameter_name, uint64_t width, std::initializer_list<KeyValue> listing);

  const char* name;
  uint64_t bits;
  bool is_type = false;  // the kernel takes it as a type
  bool is_listed = false;
  std::vector<std::pair<uint64_t, uint64_t>> ranges;  // inclusive; a single value is a range of one
};

class KeyList {
 public:
  KeyList(const char* op, std::initializer_list<KeyParameter> parameters);

  /// Packs the values into a tiling key. The first value takes the lowest bits.
  uint64_t Pack(const char* file, uint32_t line, std::initializer_list<KeyValue> values) const;

 private:
  std::vector<KeyParameter> parameters_;
  uint32_t number_;
};

}  // namespace tilecalc_host

#define ASCENDC_TPL_ARGS_DECL(op, ...) static const ::tilecalc_host::KeyList tilecalc_key_list(#op, {__VA_ARGS__})
#define GET_TPL_TILING_KEY(...) tilecalc_key_list.Pack(__FILE__, __LINE__, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
#define ASCENDC_TPL_SEL(...)

#define ASCENDC_TPL_DTYPE_DECL(name, ...) ::tilecalc_host::KeyParameter(#name, 8)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ::tilecalc_host::KeyParameter(#name, 8, true)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ::tilecalc_host::KeyParameter(#name, 8)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ::tilecalc_host::KeyParameter(#name, 8)
#define ASCENDC_TPL_BOOL_DECL(name, ...) ::tilecalc_host::KeyParameter(#name, 1)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ::tilecalc_host::KeyParameter(#name, (bits), {__VA_ARGS__})

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

#endif
