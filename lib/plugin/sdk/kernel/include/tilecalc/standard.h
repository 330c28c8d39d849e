#ifndef TILECALC_KERNEL_STANDARD_H_
#define TILECALC_KERNEL_STANDARD_H_

// CANN's counterparts of the standard library.

#include <tuple>

#include "language.h"

#define TILECALC_TEST_OF_TYPES(name) \
  using std::name;                   \
  using std::name##_v;

#define TILECALC_CHANGE_OF_TYPE(name) \
  using std::name;                    \
  using std::name##_t;

namespace AscendC::Std {

using ::abs;
using ::max;
using ::min;
using ::sqrt;
using std::bool_constant;
using std::declval;
using std::false_type;
using std::forward;
using std::forward_as_tuple;
using std::get;
using std::index_sequence;
using std::integer_sequence;
using std::integral_constant;
using std::make_index_sequence;
using std::make_integer_sequence;
using std::make_tuple;
using std::move;
using std::tie;
using std::true_type;
using std::tuple;

TILECALC_TEST_OF_TYPES(is_array)
TILECALC_TEST_OF_TYPES(is_base_of)
TILECALC_TEST_OF_TYPES(is_const)
TILECALC_TEST_OF_TYPES(is_convertible)
TILECALC_TEST_OF_TYPES(is_integral)
TILECALC_TEST_OF_TYPES(is_pointer)
TILECALC_TEST_OF_TYPES(is_reference)
TILECALC_TEST_OF_TYPES(is_same)
TILECALC_TEST_OF_TYPES(is_void)
TILECALC_TEST_OF_TYPES(tuple_size)
TILECALC_CHANGE_OF_TYPE(add_const)
TILECALC_CHANGE_OF_TYPE(add_cv)
TILECALC_CHANGE_OF_TYPE(add_lvalue_reference)
TILECALC_CHANGE_OF_TYPE(add_pointer)
TILECALC_CHANGE_OF_TYPE(add_rvalue_reference)
TILECALC_CHANGE_OF_TYPE(add_volatile)
TILECALC_CHANGE_OF_TYPE(conditional)
TILECALC_CHANGE_OF_TYPE(decay)
TILECALC_CHANGE_OF_TYPE(enable_if)
TILECALC_CHANGE_OF_TYPE(remove_const)
TILECALC_CHANGE_OF_TYPE(remove_cv)
TILECALC_CHANGE_OF_TYPE(remove_pointer)
TILECALC_CHANGE_OF_TYPE(remove_reference)
TILECALC_CHANGE_OF_TYPE(remove_volatile)
TILECALC_CHANGE_OF_TYPE(tuple_element)

template <class T>
using remove_cvref_t = std::remove_cv_t<std::remove_reference_t<T>>;

template <class T, class U>
using IsSame = std::is_same<T, U>;

template <class T>
inline constexpr bool is_floating_point_v = std::is_floating_point_v<T> || std::is_same_v<std::remove_cv_t<T>, half>;

template <class T>
using is_floating_point = std::bool_constant<is_floating_point_v<T>>;

template <class T>
inline constexpr bool is_tuple_v = false;

template <class... Members>
inline constexpr bool is_tuple_v<std::tuple<Members...>> = true;

template <class T>
using is_tuple = std::bool_constant<is_tuple_v<T>>;

template <class...>
inline constexpr bool always_false_v = false;

}  // namespace AscendC::Std

#endif
