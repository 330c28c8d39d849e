#include "lib/model/tiling_data.h"

#include <algorithm>
#include <bit>

#include "lib/base/text.h"

namespace tilecalc {
namespace {

static_assert(std::endian::native == std::endian::little, "tiling structs and tensor files are copied as they lie");

void copy_fields(const std::vector<Field>& fields, const std::byte* source, std::byte* target) {
  for (const Field& field : fields) {
    if (field.type == FieldType::kStruct) {
      copy_fields(field.members, source, target);
    } else {
      const size_t size = size_of(field.type) * std::max<size_t>(field.array_length, 1);
      std::copy_n(source + field.offset, size, target + field.offset);
    }
  }
}

}  // namespace

size_t size_of(FieldType scalar) {
  if (scalar == FieldType::kUint8) return 1;
  return scalar == FieldType::kInt32 || scalar == FieldType::kFloat32 ? 4 : 8;
}

std::vector<std::string_view> detail::field_names(std::string_view list) {
  Names names = split(list, ",");
  std::ranges::transform(names, names.begin(), trim);
  return names;
}

// Field by field, because the padding of a C++ struct holds anything.
TilingData::TilingData(const Layout& layout, const std::byte* source) : layout_(&layout), bytes_(layout.size) {
  copy_fields(layout.fields, source, bytes_.data());
}

}  // namespace tilecalc
