#ifndef TILECALC_RUNTIME_JSON_H_
#define TILECALC_RUNTIME_JSON_H_

// This is just enough JSON to write the plugin's description, because a plugin must build without any library.

#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace tilecalc_host {

inline std::string Json(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    char escape[8];
    std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned char>(letter));
    const bool is_plain = static_cast<unsigned char>(letter) >= ' ' && letter != '"' && letter != '\\';
    quoted += is_plain ? std::string(1, letter) : escape;
  }
  return quoted + '"';
}

inline std::string Json(const char* text) { return Json(std::string(text != nullptr ? text : "")); }
inline std::string Json(bool flag) { return flag ? "true" : "false"; }

// g++ 9 has no `to_chars` for floats, and printf would use the locale's decimal point.
inline std::string Json(float number) {
  if (std::isnan(number)) return "\"nan\"";
  if (std::isinf(number)) return number > 0 ? "\"inf\"" : "\"-inf\"";
  for (int decimals = 0;; ++decimals) {
    std::stringstream text;
    text.imbue(std::locale::classic());
    text.precision(decimals);
    text << std::scientific << number;
    float read = 0;
    text >> read;
    if ((!text.fail() && read == number) || decimals + 1 == std::numeric_limits<float>::max_digits10) return text.str();
  }
}

template <class T, class = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
std::string Json(T number) {
  return std::to_string(+number);
}

template <class Items, class Write>
std::string JsonList(Items&& items, Write write) {
  std::string list;
  for (auto&& item : items) list += (list.empty() ? "" : ",") + write(item);
  return '[' + list + ']';
}

template <class T>
std::string Json(const std::vector<T>& items) {
  return JsonList(items, [](const T& item) { return Json(item); });
}

/// Joins members into an object. Each value must already be JSON text.
inline std::string JsonObject(std::initializer_list<std::pair<const char*, std::string>> members) {
  std::string object;
  for (const auto& [key, value] : members) object += (object.empty() ? "" : ",") + Json(key) + ':' + value;
  return '{' + object + '}';
}

}  // namespace tilecalc_host

#endif
