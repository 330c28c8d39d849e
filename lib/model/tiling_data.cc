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
      std::copy_n(source + field.offset, field.size, target + field.offset);
    }
  }
}

}  // namespace

std::vector<std::string_view> detail::field_names(std::string_view list) {
  Names names = split(list, ",");
  std::ranges::transform(names, names.begin(), trim);
  return names;
}

// This copies field by field, because the padding of a C++ struct may hold anything.
TilingData::TilingData(const StructLayout& layout, const std::byte* source) : layout_(&layout), bytes_(layout.size) {
  copy_fields(layout.fields, source, bytes_.data());
}

}  // namespace tilecalc
