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
