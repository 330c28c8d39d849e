#ifndef TILECALC_KERNEL_KEY_SELECTIONS_H_
#define TILECALC_KERNEL_KEY_SELECTIONS_H_

// A kernel's header declares its template key for the host too, and the host's plugin has already unpacked the key.
// What is left to read there is the kernel's type. Only the cube core's side does so, since it starts first.

#include <initializer_list>

#include "engine.h"
#include "tilecalc/key_constants.h"

namespace tilecalc_kernel {

struct KeyArgument {
  const char* name;
  int64_t value;
};

/// One line of a selection: whether the key has one of its values, and the type that it names, or -1.
struct KeyChoice {
  bool holds = true;
  int64_t type = -1;
};

/// A bit for each type that a selection which holds for the key has named.
inline uint32_t selected_types = 0;

inline int64_t KeyValueOf(std::initializer_list<KeyArgument> arguments, const char* name) {
  for (const KeyArgument& argument : arguments) {
    if (__builtin_strcmp(argument.name, name) == 0) return argument.value;
  }
  return -1;
}

/// Before any single values, there may be a count of ranges, and their ends.
inline bool IsListed(int64_t value, std::initializer_list<Whole> listing) {
  const Whole* next = listing.begin() + 1;
  for (int64_t ranges = *listing.begin() == ASCENDC_TPL_UI_LIST ? 0 : int64_t{*next++};
       ranges > 0 && listing.end() - next >= 2; --ranges, next += 2) {
    if (next[0] <= value && value <= next[1]) return true;
  }
  while (next != listing.end() && *next != value) ++next;
  return value < 0 || next != listing.end();
}

inline bool NoteSelection(std::initializer_list<KeyChoice> choices) {
  uint32_t types = 0;
  for (const KeyChoice& choice : choices) {
    if (!choice.holds) return false;
    if (choice.type >= 0) types |= 1U << (choice.type % 8);
  }
  selected_types |= types;
  return true;
}

inline void DeclareSelectedType() {
  constexpr CoreMix kMixes[] = {{0, 1}, {1, 0}, {0, 1}, {0, 1}, {0, 1}, {1, 0}, {1, 1}, {1, 2}};
  if (__builtin_popcount(selected_types) > 1) Refuse("a kernel type that ASCENDC_TPL_DATATYPE_SEL decides");
  if (selected_types != 0) Issue(TypeDeclaration{kMixes[__builtin_ctz(selected_types)], true});
}

}  // namespace tilecalc_kernel

#define ASCENDC_TPL_ARGS_DECL(...)

#ifdef __DAV_CUBE__
#define TILECALC_JOINED(first, second) first##second
#define TILECALC_SELECTIONS(number) TILECALC_JOINED(tilecalc_selections_, number)
#define TILECALC_KEY_VALUE(name) ::tilecalc_kernel::KeyValueOf({TILECALC_KEY_ARGUMENTS}, name)
#define TILECALC_CHOICE(name, ...) \
  ::tilecalc_kernel::KeyChoice { ::tilecalc_kernel::IsListed(TILECALC_KEY_VALUE(name), {__VA_ARGS__}) }

#define ASCENDC_TPL_SEL(...) static const bool TILECALC_SELECTIONS(__COUNTER__)[] = {__VA_ARGS__};
#define ASCENDC_TPL_ARGS_SEL(...) ::tilecalc_kernel::NoteSelection({__VA_ARGS__})
#define ASCENDC_TPL_UINT_SEL(name, ...) TILECALC_CHOICE(#name, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) TILECALC_CHOICE(#name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL(name, ...) TILECALC_CHOICE(#name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) TILECALC_CHOICE(#name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(type) \
  ::tilecalc_kernel::KeyChoice { true, type }
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...)                                         \
  ::tilecalc_kernel::KeyChoice {                                                              \
    TILECALC_CHOICE(#name, ASCENDC_TPL_UI_LIST, __VA_ARGS__).holds, TILECALC_KEY_VALUE(#name) \
  }
#define ASCENDC_TPL_DATATYPE_SEL(...) ::tilecalc_kernel::KeyChoice()
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ::tilecalc_kernel::KeyChoice()
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ::tilecalc_kernel::KeyChoice()
#else
#define ASCENDC_TPL_SEL(...)
#endif

#endif
