#ifndef TILECALC_TILING_DEF_H_
#define TILECALC_TILING_DEF_H_

// BEGIN_TILING_DATA_DEF does not define the tiling struct itself, but a class that holds a copy of its bytes.

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "tilecalc/support.h"

namespace tilecalc_host {

/// Holds a tiling struct's bytes, and the list of fields that the macros have added.
class StructBytes {
 public:
  StructBytes(const char* name, const StructEntry& entry);
  StructBytes(const StructBytes& other);
  StructBytes& operator=(const StructBytes& other);
  ~StructBytes();

  // Each returns the field's offset.
  size_t AddScalar(const char* name, char kind, size_t size);
  size_t AddArray(const char* name, char kind, size_t size, size_t length);
  size_t AddStruct(const char* name, const StructBytes& inner);

  size_t Size() const;
  void* At(size_t offset) const;
  void Read(size_t offset, void* target, size_t size) const;
  void Write(size_t offset, const void* source, size_t size);

  void Save(void* target, size_t capacity) const;
  void MoveTo(void* target);
  std::string Describe() const;

 private:
  struct Field {
    const char* name;
    char kind;  // 's' for a struct, or else as `KindOf` gives it
    size_t size;
    size_t offset;
    bool is_array;
    size_t length;
    std::ptrdiff_t inner;  // the distance from this object to a nested struct's, which is the same in a copy
  };

  size_t Add(Field field, size_t alignment);
  const StructBytes& InnerOf(const Field& field) const;
  void CopyTo(unsigned char* target) const;
  void PointAt(unsigned char* target);

  const char* name_;
  const StructEntry* entry_;
  std::vector<Field> fields_;
  size_t end_ = 0;
  std::vector<unsigned char> own_;
  unsigned char* external_ = nullptr;  // replaces `own_` after `MoveTo`
};

/// A field's offset. Some tilings subtract the `sizeof` of their class from UB, so that must be what it is in CANN: 216
/// bytes, 32 more for each field, and for a nested class its own size and 24.
template <size_t kBytes>
struct FieldOffset {
  FieldOffset(size_t given) : offset(given) {}
  operator size_t() const { return offset; }

  size_t offset;
  char padding[kBytes - sizeof(size_t)] = {};
};

template <class T>
constexpr char KindOf() {
  if (std::is_same_v<T, bool>) return 'b';
  if (std::is_floating_point_v<T>) return 'f';
  return std::is_signed_v<T> ? 'i' : 'u';
}

template <class Class>
std::string DescribeClass() {
  return Class().tilecalc_bytes.Describe();
}

template <class Class>
inline const StructEntry kMacroStruct{&DescribeClass<Class>, nullptr};

/// Registers an operator's tiling struct. `label` is the operator's name, or NAME_KEY for one tiling key.
bool AddClassOfOperator(const char* label, const StructEntry& entry);

}  // namespace tilecalc_host

namespace optiling {

class TilingDef {
 public:
  size_t GetDataSize() const { return tilecalc_bytes.Size(); }
  void SaveToBuffer(void* target, size_t capacity) const { tilecalc_bytes.Save(target, capacity); }

  /// Makes the setters write to `target`. Earlier values are not copied there, and `SaveToBuffer` then does nothing.
  void SetDataPtr(void* target) { tilecalc_bytes.MoveTo(target); }

  tilecalc_host::StructBytes tilecalc_bytes;
  char tilecalc_padding[136] = {};  // see `FieldOffset`

 protected:
  TilingDef(const char* name, const tilecalc_host::StructEntry& entry) : tilecalc_bytes(name, entry) {}
};

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(Class)                                                    \
  class Class : public ::optiling::TilingDef {                                          \
   public:                                                                              \
    Class() : TilingDef(TILECALC_QUOTE(Class), ::tilecalc_host::kMacroStruct<Class>) {} \
    explicit Class(void* tilecalc_target) : Class() { SetDataPtr(tilecalc_target); }

#define TILING_DATA_FIELD_DEF(Type, field)                                                                            \
  ::tilecalc_host::FieldOffset<32> tilecalc_at_##field =                                                              \
      tilecalc_bytes.AddScalar(#field, ::tilecalc_host::KindOf<Type>(), sizeof(Type));                                \
  void set_##field(Type tilecalc_value) { tilecalc_bytes.Write(tilecalc_at_##field, &tilecalc_value, sizeof(Type)); } \
  Type get_##field() const {                                                                                          \
    Type tilecalc_value;                                                                                              \
    tilecalc_bytes.Read(tilecalc_at_##field, &tilecalc_value, sizeof(Type));                                          \
    return tilecalc_value;                                                                                            \
  }

#define TILING_DATA_FIELD_DEF_ARR(Type, length, field)                                          \
  ::tilecalc_host::FieldOffset<32> tilecalc_at_##field =                                        \
      tilecalc_bytes.AddArray(#field, ::tilecalc_host::KindOf<Type>(), sizeof(Type), (length)); \
  void set_##field(const Type* tilecalc_items) {                                                \
    tilecalc_bytes.Write(tilecalc_at_##field, tilecalc_items, sizeof(Type) * (length));         \
  }                                                                                             \
  Type* get_##field() const { return static_cast<Type*>(tilecalc_bytes.At(tilecalc_at_##field)); }

#define TILING_DATA_FIELD_DEF_STRUCT(Class, field) \
  Class field;                                     \
  ::tilecalc_host::FieldOffset<24> tilecalc_at_##field = tilecalc_bytes.AddStruct(#field, this->field.tilecalc_bytes);

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(label, Class)            \
  [[maybe_unused]] static const bool TILECALC_UNIQUE_NAME = \
      ::tilecalc_host::AddClassOfOperator(TILECALC_QUOTE(label), ::tilecalc_host::kMacroStruct<Class>);

#endif
