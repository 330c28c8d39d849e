#include "lib/formats/tensors/foreign_formats.h"

#include <algorithm>
#include <array>

#include "lib/base/error.h"
#include "lib/base/files/line_reader.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "lib/formats/tensors/npy.h"

namespace tilecalc {
namespace {

using namespace std::string_view_literals;

bool is_zip(std::string_view head) { return head.starts_with("PK\x03\x04"); }

/// Tests the name of an archive's first member, which follows a header of 30 bytes.
bool is_zip_of(std::string_view head, std::string_view member) {
  return is_zip(head) && head.substr(0, 512).find(member) != std::string_view::npos;
}

bool is_pytorch(std::string_view head) {
  return is_zip_of(head, "data.pkl") || head.starts_with("\x80\x02\x8A\x0A\x6C\xFC\x9C\x46");  // since 1.6, and before
}

bool is_pickle(std::string_view head) {
  const std::string_view start = head.substr(0, 64);
  return head.starts_with('\x80') &&
         (start.find("numpy") != std::string_view::npos || start.find("torch") != std::string_view::npos);
}

bool is_safetensors(std::string_view head) { return head.size() > 10 && head.substr(4, 6) == "\0\0\0\0{\""sv; }

/// Raw values can all be printable by chance, as those of a constant tensor may. Text must also be mostly numbers.
bool is_text_of_numbers(std::string_view head) {
  drop_prefix(head, kByteOrderMark);
  const auto is_printable = [](char letter) {
    return (letter >= ' ' && letter <= '~') || (letter >= '\t' && letter <= '\r');
  };
  if (!std::ranges::all_of(head, is_printable)) return false;
  const Names items = split_words(head, " \t\r\n,;[]()");
  const auto numbers = std::ranges::count_if(items, [](std::string_view item) { return parse_real(item).has_value(); });
  return 2 * numbers > std::ssize(items) && (numbers >= 4 || head.ends_with('\n'));
}

struct ForeignFormat {
  std::string_view name;
  std::string_view extensions;  // with spaces between them
  bool (*starts_like)(std::string_view head);
  std::string_view advice;
};

constexpr std::string_view kSaveAsNpy = "load it in Python, and save the tensor with numpy.save";
constexpr std::string_view kUnpack = "unpack it first";

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"a NumPy .npz archive", ".npz", [](std::string_view head) { return is_zip_of(head, ".npy"); },
     "unpack it with unzip, and give the .npy file of the tensor"},
    {"a PyTorch .pt file", ".pt .pth", is_pytorch, "convert it with numpy.save('x.npy', torch.load(FILE).numpy())"},
    {"a safetensors file", ".safetensors", is_safetensors, kSaveAsNpy},
    {"a Python pickle", ".pkl .pickle", is_pickle, kSaveAsNpy},
    {"an HDF5 file", ".h5 .hdf5", [](std::string_view head) { return head.starts_with("\x89HDF\r\n"); }, kSaveAsNpy},
    {"a MATLAB file", ".mat", [](std::string_view head) { return head.starts_with("MATLAB "); }, kSaveAsNpy},
    {"a protocol buffer, as ONNX writes", ".pb .onnx", nullptr, kSaveAsNpy},
    {"a zip archive", ".zip", is_zip, kUnpack},
    {"a compressed file", ".gz .xz .bz2 .zst", nullptr, kUnpack},
    {"a text file", ".txt .csv .tsv .json", is_text_of_numbers,
     "give its numbers as the tensor's data, or save them with numpy.save"},
});

}  // namespace

void refuse_foreign_format(InputFile& file) {
  const std::string_view head = file.head();
  if (head.starts_with(kNpyMagic)) fail("{} is in NumPy's format, so its name must end in .npy", file.name());
  // The content is surer than the name, so it is tried first.
  const auto* format = std::ranges::find_if(kForeignFormats, [&](const ForeignFormat& each) {
    return each.starts_like != nullptr && each.starts_like(head);
  });
  const bool is_by_name = format == kForeignFormats.end();
  if (is_by_name) {
    format = std::ranges::find_if(kForeignFormats, [&](const ForeignFormat& each) {
      return std::ranges::count(split(each.extensions, " "), extension_of(file.name())) > 0;
    });
  }
  if (format == kForeignFormats.end()) return;
  fail("{} is {}{}, and a tensor must be .npy or raw bytes; {}", file.name(), is_by_name ? "named as " : "",
       format->name, format->advice);
}

}  // namespace tilecalc
