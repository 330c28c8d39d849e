#ifndef TILECALC_SECURE_C_H_
#define TILECALC_SECURE_C_H_

#include <cstdarg>
#include <cstddef>

#define EOK 0

using errno_t = int;

// Each function fails if a pointer is null or `capacity` is too small.
errno_t memset_s(void* target, size_t capacity, int byte, size_t count);
errno_t memcpy_s(void* target, size_t capacity, const void* source, size_t count);
errno_t memmove_s(void* target, size_t capacity, const void* source, size_t count);
errno_t strcpy_s(char* target, size_t capacity, const char* source);
errno_t strncpy_s(char* target, size_t capacity, const char* source, size_t count);
errno_t strcat_s(char* target, size_t capacity, const char* source);

/// Writes at most `count` characters and a NUL. It returns their number, or -1 if the text was cut.
int vsnprintf_s(char* target, size_t capacity, size_t count, const char* format, va_list arguments);
int snprintf_s(char* target, size_t capacity, size_t count, const char* format, ...);

/// These leave an empty text and return -1 if the whole does not fit.
int vsprintf_s(char* target, size_t capacity, const char* format, va_list arguments);
int sprintf_s(char* target, size_t capacity, const char* format, ...);

#endif
