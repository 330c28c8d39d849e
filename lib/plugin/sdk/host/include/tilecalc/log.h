#ifndef TILECALC_LOG_H_
#define TILECALC_LOG_H_

// The log macros never evaluate `who`. Below the error level, they evaluate the other arguments only for `explain`.

#include "tilecalc/log_library.h"

namespace Ops::Base {

inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

/// Formats a shape as in "[2, 3]".
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

inline const char* GetSafeStr(const char* text) { return text != nullptr ? text : "nil"; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

inline std::string GetOpInfo(const char* who) { return GetSafeStr(who); }
inline std::string GetOpInfo(const std::string& who) { return who; }

template <class Context>
auto GetOpInfo(const Context* who) -> decltype(std::string(who->GetNodeName())) {
  return who != nullptr ? who->GetNodeName() : "nil";
}

}  // namespace Ops::Base

namespace tilecalc_host {

template <class T>
std::string TextOf(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return std::to_string(static_cast<int64_t>(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::to_string(value);
  } else {
    return Ops::Base::GetSafeStr(value);
  }
}

/// Logs an error whose format has one %s for each value.
template <class... Values>
void LogValues(const char* file, uint32_t line, const char* format, const Values&... values) {
  LogLine{TILECALC_ERROR, file, line}(format, TextOf(values).c_str()...);
}

}  // namespace tilecalc_host

#define TILECALC_LOG(level, who_text, ...) ::tilecalc_host::LogLine{level, __FILE__, __LINE__, who_text}(__VA_ARGS__)
#define TILECALC_LOG_QUIETLY(level, who_text, ...) \
  (::tilecalc_host::LogsEveryLevel() ? TILECALC_LOG(level, who_text, __VA_ARGS__) : void())

// The parentheses stop the commas inside the braces from splitting the arguments of an enclosing macro.
#define OP_LOGE(who, ...) (TILECALC_LOG(TILECALC_ERROR, #who, __VA_ARGS__))
#define OP_LOGW(who, ...) TILECALC_LOG_QUIETLY(TILECALC_WARNING, #who, __VA_ARGS__)
#define OP_LOGI(who, ...) TILECALC_LOG_QUIETLY(TILECALC_INFO, #who, __VA_ARGS__)
#define OP_LOGD(who, ...) TILECALC_LOG_QUIETLY(TILECALC_DEBUG, #who, __VA_ARGS__)

// A source may redefine OP_LOGE and the like in terms of these macros, so these must not expand to those.
#define D_OP_LOGE(who, ...) (TILECALC_LOG(TILECALC_ERROR, #who, __VA_ARGS__))
#define D_OP_LOGW(who, ...) TILECALC_LOG_QUIETLY(TILECALC_WARNING, #who, __VA_ARGS__)
#define D_OP_LOGI(who, ...) TILECALC_LOG_QUIETLY(TILECALC_INFO, #who, __VA_ARGS__)
#define D_OP_LOGD(who, ...) TILECALC_LOG_QUIETLY(TILECALC_DEBUG, #who, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(who, ...) (TILECALC_LOG(TILECALC_ERROR, #who, __VA_ARGS__))
#define OpLogSub(module, level, who, ...) \
  (CheckLogLevel(module, level) == 1 ? TILECALC_LOG(static_cast<TilecalcLevel>(level), #who, __VA_ARGS__) : void())
#define OpLogErrSub(module, level, who, ...) (TILECALC_LOG(TILECALC_ERROR, #who, __VA_ARGS__))

#ifndef OPBASE_API
#define OPBASE_API
#endif
#ifndef likely
#define likely(condition) (condition)
#endif
#ifndef unlikely
#define unlikely(condition) (condition)
#endif

#define OP_CHECK_IF(condition, log, ...) \
  do {                                   \
    if (condition) {                     \
      log;                               \
      __VA_ARGS__;                       \
    }                                    \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)            \
  do {                                                          \
    if ((pointer) == nullptr) {                                 \
      TILECALC_LOG(TILECALC_ERROR, "", "%s is null", #pointer); \
      return ::ge::GRAPH_FAILED;                                \
    }                                                           \
  } while (false)

#define TILECALC_INVALID(format, ...) ::tilecalc_host::LogValues(__FILE__, __LINE__, format, __VA_ARGS__)

// These macros take (who, parameter, actual, expected).
#define TILECALC_UNEXPECTED(noun, ...) TILECALC_INVALID("%s has the " noun " %s; expected: %s", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(who, ...) TILECALC_UNEXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(who, ...) TILECALC_UNEXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(who, ...) TILECALC_UNEXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(who, ...) TILECALC_UNEXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(who, ...) TILECALC_UNEXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(who, ...) TILECALC_UNEXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(who, ...) TILECALC_UNEXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(who, ...) TILECALC_UNEXPECTED("tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(who, ...) TILECALC_UNEXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(who, ...) TILECALC_UNEXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(who, ...) TILECALC_UNEXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(who, ...) TILECALC_UNEXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(who, ...) TILECALC_UNEXPECTED("size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(who, ...) TILECALC_UNEXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(who, ...) TILECALC_UNEXPECTED("type", __VA_ARGS__)

// These macros take (who, parameter, actual, reason).
#define TILECALC_UNFIT(noun, ...) TILECALC_INVALID("%s has the " noun " %s: %s", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(who, ...) TILECALC_UNFIT("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(who, ...) TILECALC_UNFIT("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(who, ...) TILECALC_UNFIT("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(who, ...) TILECALC_UNFIT("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(who, ...) TILECALC_UNFIT("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(who, ...) TILECALC_UNFIT("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(who, ...) TILECALC_UNFIT("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM_WITH_REASON(who, ...) TILECALC_UNFIT("tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE_WITH_REASON(who, ...) TILECALC_UNFIT("stride", __VA_ARGS__)

// These macros take (who, parameters, actual, reason).
#define TILECALC_AT_ODDS(nouns, ...) TILECALC_INVALID("%s have the " nouns " %s: %s", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(who, ...) TILECALC_AT_ODDS("types", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(who, ...) TILECALC_AT_ODDS("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(who, ...) TILECALC_AT_ODDS("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(who, ...) TILECALC_AT_ODDS("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(who, ...) TILECALC_AT_ODDS("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(who, ...) TILECALC_AT_ODDS("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZES_WITH_REASON(who, ...) TILECALC_AT_ODDS("lengths", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(who, ...) TILECALC_AT_ODDS("tensor counts", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDES_WITH_REASON(who, ...) TILECALC_AT_ODDS("strides", __VA_ARGS__)

#define OP_LOGE_WITH_INVALID_INPUT(who, ...) TILECALC_INVALID("%s is missing or invalid", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(who, ...) TILECALC_INVALID("%s is invalid: %s", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(who, ...) \
  TILECALC_INVALID("invalid configuration (%s, %s, %s): %s", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(...) OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(__VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG(who, ...) \
  TILECALC_INVALID("invalid configuration (%s, %s, %s); expected: %s", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(who, ...) TILECALC_INVALID("the node is invalid: %s", __VA_ARGS__)
#define OP_LOGE_FOR_FILE_PATH(who, ...) TILECALC_INVALID("cannot find %s: %s", __VA_ARGS__)
#define OP_LOGE_FOR_FILE_OPEN(who, ...) TILECALC_INVALID("cannot open %s: %s", __VA_ARGS__)
#define OP_LOGE_FOR_FILE_PARSE(who, ...) TILECALC_INVALID("cannot read %s: %s", __VA_ARGS__)

#endif
