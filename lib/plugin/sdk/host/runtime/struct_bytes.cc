#include "current_case.h"
#include "json.h"

namespace tilecalc_host {
namespace {

constexpr size_t kStructAlignment = 8;

size_t AlignUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

/// Records which struct the tiling data may be. A struct saved at a later offset is only a piece, and does not count.
void NoteHandedOver(const void* target, const StructEntry& entry, size_t size) {
  Runtime& runtime = Runtime::Get();
  const uintptr_t offset = reinterpret_cast<uintptr_t>(target) - reinterpret_cast<uintptr_t>(runtime.call->data);
  if (offset == 0) runtime.claims.push_back({Naming::kMacroStruct, entry.number, size});
  if (offset >= TILECALC_DATA_CAPACITY) {
    runtime.claims.push_back({Naming::kMacroStructSavedElsewhere, entry.number, size});
  }
}

}  // namespace

StructBytes::StructBytes(const char* name, const StructEntry& entry) : name_(name), entry_(&entry) {
  fields_.reserve(16);
  own_.reserve(128);
}

StructBytes::StructBytes(const StructBytes& other) = default;
StructBytes::~StructBytes() = default;

// A struct that points at an external buffer keeps pointing there, and the values are copied into that buffer.
StructBytes& StructBytes::operator=(const StructBytes& other) {
  if (this == &other) return *this;
  if (external_ == nullptr) external_ = other.external_;
  Write(0, other.At(0), Size());
  return *this;
}

size_t StructBytes::Add(Field field, size_t alignment) {
  field.offset = AlignUp(end_, alignment);
  end_ = field.offset + (field.size * field.length);
  own_.resize(AlignUp(end_, kStructAlignment));
  fields_.push_back(field);
  return field.offset;
}

size_t StructBytes::AddScalar(const char* name, char kind, size_t size) {
  return Add({name, kind, size, 0, false, 1, 0}, size);
}

size_t StructBytes::AddArray(const char* name, char kind, size_t size, size_t length) {
  return Add({name, kind, size, 0, true, length, 0}, size);
}

size_t StructBytes::AddStruct(const char* name, const StructBytes& inner) {
  const std::ptrdiff_t distance = reinterpret_cast<const char*>(&inner) - reinterpret_cast<const char*>(this);
  return Add({name, 's', inner.Size(), 0, false, 1, distance}, kStructAlignment);
}

const StructBytes& StructBytes::InnerOf(const Field& field) const {
  return *reinterpret_cast<const StructBytes*>(reinterpret_cast<const char*>(this) + field.inner);
}

size_t StructBytes::Size() const { return own_.size(); }

void* StructBytes::At(size_t offset) const {
  return (external_ != nullptr ? external_ : const_cast<unsigned char*>(own_.data())) + offset;
}

void StructBytes::Read(size_t offset, void* target, size_t size) const { std::memcpy(target, At(offset), size); }

// This needs memmove, because a source may set an array from its own getter.
void StructBytes::Write(size_t offset, const void* source, size_t size) {
  if (size > 0) std::memmove(At(offset), source, size);
}

void StructBytes::Save(void* target, size_t capacity) const {
  if (external_ != nullptr) return;
  if (Size() > capacity) {
    LogLine{TILECALC_ERROR, "", 0}("SaveToBuffer: %s has %zu bytes, and the buffer %zu", name_, Size(), capacity);
    return;
  }
  CopyTo(static_cast<unsigned char*>(target));
  NoteHandedOver(target, *entry_, Size());
}

void StructBytes::CopyTo(unsigned char* target) const {
  std::copy_n(static_cast<const unsigned char*>(At(0)), Size(), target);
  for (const Field& field : fields_) {
    if (field.kind == 's') InnerOf(field).CopyTo(target + field.offset);
  }
}

void StructBytes::MoveTo(void* target) {
  if (target == nullptr) return;
  PointAt(static_cast<unsigned char*>(target));
  NoteHandedOver(target, *entry_, Size());
}

void StructBytes::PointAt(unsigned char* target) {
  external_ = target;
  for (const Field& field : fields_) {
    if (field.kind == 's') const_cast<StructBytes&>(InnerOf(field)).PointAt(target + field.offset);
  }
}

std::string StructBytes::Describe() const {
  const auto describe = [this](const Field& field) {
    std::string type = field.kind == 's'
                           ? InnerOf(field).Describe()
                           : JsonObject({{"kind", Json(std::string(1, field.kind))}, {"size", Json(field.size)}});
    if (field.is_array) {
      type = JsonObject({{"kind", Json("a")},
                         {"size", Json(field.size * field.length)},
                         {"length", Json(field.length)},
                         {"item", type}});
    }
    return JsonObject({{"name", Json(field.name)}, {"offset", Json(field.offset)}, {"type", type}});
  };
  return JsonObject(
      {{"kind", Json("s")}, {"size", Json(Size())}, {"name", Json(name_)}, {"fields", JsonList(fields_, describe)}});
}

}  // namespace tilecalc_host
