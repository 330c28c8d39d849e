#ifndef TILECALC_UNIT_TEST_ANY_VALUE_H_
#define TILECALC_UNIT_TEST_ANY_VALUE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace tilecalc_test {

/// An attribute's value. Some tests read the two members.
class AnyValue {
 public:
  enum ValueType {
    VT_STRING,
    VT_FLOAT,
    VT_BOOL,
    VT_INT,
    VT_LIST_FLOAT,
    VT_LIST_BOOL,
    VT_LIST_INT,
    VT_LIST_LIST_INT,
  };

  template <class T>
  static AnyValue CreateFrom(const T& value) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      return AnyValue(static_cast<int64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      return AnyValue(static_cast<float>(value));
    } else if constexpr (std::is_convertible_v<T, std::string>) {
      return AnyValue(std::string(value));
    } else {
      return AnyValue(value);
    }
  }

  AnyValue(const std::string& value);

  ValueType type_;
  std::shared_ptr<void> valuePtr_;

 private:
  explicit AnyValue(float value);
  explicit AnyValue(bool value);
  explicit AnyValue(int64_t value);
  explicit AnyValue(const std::vector<float>& value);
  explicit AnyValue(const std::vector<bool>& value);
  explicit AnyValue(const std::vector<int64_t>& value);
  explicit AnyValue(const std::vector<std::vector<int64_t>>& value);
};

}  // namespace tilecalc_test

// Each repository has the class in a namespace of its own.
namespace Ops {
namespace NN {
using tilecalc_test::AnyValue;
}
namespace Math {
using tilecalc_test::AnyValue;
}
namespace Cv {
using tilecalc_test::AnyValue;
}
namespace Transformer {
using tilecalc_test::AnyValue;
}
}  // namespace Ops

#endif
