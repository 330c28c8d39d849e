#include "lib/formats/tensors/npy.h"

#include <algorithm>
#include <array>

#include "lib/base/error.h"
#include "lib/base/message.h"
#include "lib/base/numbers.h"
#include "lib/base/range.h"
#include "lib/formats/tensors/foreign_formats.h"

namespace tilecalc {
namespace {

constexpr int64_t kLongestHeader = 64 * kKiB;

struct NpyType {
  std::string_view name;
  Dtype dtype;
};

constexpr auto kNpyTypes = std::to_array<NpyType>({
    {"f2", Dtype::kFloat16},
    {"f4", Dtype::kFloat32},
    {"f8", Dtype::kFloat64},
    {"V2", Dtype::kBfloat16},
    {"i1", Dtype::kInt8},
    {"i2", Dtype::kInt16},
    {"i4", Dtype::kInt32},
    {"i8", Dtype::kInt64},
    {"u1", Dtype::kUint8},
    {"u2", Dtype::kUint16},
    {"u4", Dtype::kUint32},
    {"u8", Dtype::kUint64},
    {"b1", Dtype::kBool},
});

std::string read_text(InputFile& file, size_t size) {
  std::string text(size, '\0');
  file.read_exactly(std::as_writable_bytes(std::span(text)));
  return text;
}

/// Returns the text after a key's colon in the header, which is a Python dict.
std::string_view after_key(std::string_view dict, std::string_view key, const InputFile& file) {
  const size_t found = dict.find(fmt::format("'{}'", key));
  std::string_view rest = found == std::string_view::npos ? "" : trim(dict.substr(found + key.size() + 2));
  if (!drop_prefix(rest, ":")) fail("{}: the .npy header has no '{}'", file.name(), key);
  return trim(rest);
}

void read_descriptor(std::string_view text, const InputFile& file, NpyHeader& header) {
  if (!drop_prefix(text, "'")) fail("{}: the .npy file holds records, not numbers", file.name());
  const std::string_view descriptor = text.substr(0, text.find('\''));
  const auto known = descriptor.find_first_of("<>|=") == 0 ? index_of(kNpyTypes, descriptor.substr(1)) : std::nullopt;
  if (!known) fail("{}: the .npy type {} is not a type of tensor", file.name(), in_quotes(descriptor));
  header.dtype = kNpyTypes[*known].dtype;
  header.big_endian = descriptor.starts_with('>');
}

Shape read_shape(std::string_view text, const InputFile& file) {
  const size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos) fail("{}: the .npy shape is not a tuple", file.name());
  Names extents = split(text.substr(1, close - 1), ",");
  if (trim(extents.back()).empty()) extents.pop_back();
  if (extents.size() > Shape::kMaxRank) {
    fail("{}: rank {} is above the limit of {}", file.name(), extents.size(), Shape::kMaxRank);
  }
  Shape shape;
  for (std::string_view extent : extents) {
    if (extent.ends_with('L')) extent.remove_suffix(1);  // from Python 2
    const int64_t value = parse_integer(trim(extent)).value_or(-1);
    if (value < 0) fail("{}: the .npy shape has the extent {}", file.name(), in_quotes(trim(extent)));
    shape.push_back(value);
  }
  return shape;
}

}  // namespace

NpyHeader read_npy_header(InputFile& file) {
  const int64_t file_size = file.size().value_or(0);
  if (!file.head().starts_with(kNpyMagic)) {
    refuse_foreign_format(file);
    fail("{}: not a .npy file: it does not start as NumPy's format does", file.name());
  }
  const int version = static_cast<unsigned char>(read_text(file, kNpyMagic.size() + 2)[kNpyMagic.size()]);
  if (version < 1 || version > 3) fail("{}: version {} of the .npy format is not known", file.name(), version);
  const size_t length_size = version == 1 ? 2 : 4;
  uint32_t length = 0;
  file.read_exactly(std::as_writable_bytes(std::span(&length, 1)).first(length_size));
  if (length > kLongestHeader) {
    fail("{}: the .npy header claims {} bytes, which no tensor's needs", file.name(), length);
  }
  std::string dict = read_text(file, length);
  std::ranges::replace(dict, '"', '\'');

  NpyHeader header;
  read_descriptor(after_key(dict, "descr", file), file, header);
  header.shape = read_shape(after_key(dict, "shape", file), file);
  const std::string_view order = after_key(dict, "fortran_order", file);
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) {
    fail("{}: the .npy header's fortran_order is neither True nor False", file.name());
  }

  const int64_t held = file_size - static_cast<int64_t>(kNpyMagic.size() + 2 + length_size + length);
  const int64_t needed = TensorType{.shape = header.shape, .dtype = header.dtype}.bytes();
  if (held != needed) {
    fail("{}: the header says {} {}, which is {} bytes, and {} follow", file.name(), header.dtype, header.shape, needed,
         held);
  }
  return header;
}

std::string npy_header_for(const TensorType& type) {
  constexpr int64_t kAlignment = 64;
  constexpr int64_t kPreamble = kNpyMagic.size() + 4;
  const auto* descriptor = std::ranges::find(kNpyTypes, type.dtype, &NpyType::dtype);
  if (descriptor == kNpyTypes.end()) fail("NumPy has no type for {}", type.dtype);
  std::string extents;
  for (const int64_t extent : type.shape) extents += fmt::format("{}, ", extent);
  std::string dict =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}), }}", descriptor->name, extents);
  const int64_t length = align_up(kPreamble + std::ssize(dict) + 1, kAlignment) - kPreamble;
  dict.resize(length - 1, ' ');
  const std::string version_and_length = {1, 0, static_cast<char>(length % 256), static_cast<char>(length / 256)};
  return std::string(kNpyMagic) + version_and_length + dict + "\n";
}

}  // namespace tilecalc
