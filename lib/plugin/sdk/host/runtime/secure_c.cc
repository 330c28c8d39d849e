#include "tilecalc/secure_c.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

errno_t memset_s(void* target, size_t capacity, int byte, size_t count) {
  if (target == nullptr) return EINVAL;
  if (count > capacity) return ERANGE;
  std::memset(target, byte, count);
  return EOK;
}

errno_t memcpy_s(void* target, size_t capacity, const void* source, size_t count) {
  if (target == nullptr || source == nullptr) return EINVAL;
  if (count > capacity) return ERANGE;
  std::memmove(target, source, count);
  return EOK;
}

errno_t memmove_s(void* target, size_t capacity, const void* source, size_t count) {
  return memcpy_s(target, capacity, source, count);
}

errno_t strcpy_s(char* target, size_t capacity, const char* source) {
  return strncpy_s(target, capacity, source, capacity);
}

errno_t strncpy_s(char* target, size_t capacity, const char* source, size_t count) {
  if (target == nullptr || source == nullptr || capacity == 0) return EINVAL;
  const size_t length = strnlen(source, count);
  const bool fits = length < capacity;
  if (fits) std::memmove(target, source, length);
  target[fits ? length : 0] = '\0';
  return fits ? EOK : ERANGE;
}

errno_t strcat_s(char* target, size_t capacity, const char* source) {
  if (target == nullptr || source == nullptr) return EINVAL;
  const size_t used = strnlen(target, capacity);
  return memcpy_s(target + used, capacity - used, source, std::strlen(source) + 1);
}

int vsnprintf_s(char* target, size_t capacity, size_t count, const char* format, va_list arguments) {
  if (target == nullptr || format == nullptr || capacity == 0) return -1;
  const size_t most = std::min(capacity - 1, count);
  const int length = std::vsnprintf(target, most + 1, format, arguments);
  return length >= 0 && static_cast<size_t>(length) <= most ? length : -1;
}

int snprintf_s(char* target, size_t capacity, size_t count, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(target, capacity, count, format, arguments);
  va_end(arguments);
  return length;
}

int vsprintf_s(char* target, size_t capacity, const char* format, va_list arguments) {
  const int length = vsnprintf_s(target, capacity, capacity, format, arguments);
  if (length < 0 && target != nullptr && capacity > 0) target[0] = '\0';
  return length;
}

int sprintf_s(char* target, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsprintf_s(target, capacity, format, arguments);
  va_end(arguments);
  return length;
}
