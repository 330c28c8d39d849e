#include "lib/plugin/worker/debug_info.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <filesystem>

#include "lib/base/format.h"
#include "lib/plugin/worker/dwarf_types.h"

namespace tilecalc::worker {
namespace {

// This avoids `dwarf_addrdie`, which needs an index that clang leaves out.
std::optional<Dwarf_Die> unit_at(Dwarf* dwarf, Dwarf_Addr address) {
  Dwarf_CU* unit = nullptr;
  Dwarf_Die root;
  while (dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
    if (dwarf_haspc(&root, address) > 0) return root;
  }
  return std::nullopt;
}

// This avoids `dwarf_getscopes`, which does not look in the namespaces where clang puts a definition. Naming
// the namespace saves time.
std::optional<Dwarf_Die> function_at(Dwarf_Die scope, Dwarf_Addr address, std::string_view only_in = {}) {
  for (Dwarf_Die& child : children_of(scope)) {
    if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_haspc(&child, address) > 0) return child;
    if (dwarf_tag(&child) != DW_TAG_namespace || (!only_in.empty() && name_of(child) != only_in)) continue;
    if (auto function = function_at(child, address, only_in)) return function;
  }
  return std::nullopt;
}

/// A function's definition may leave its template's parameters to the declaration.
std::optional<Dwarf_Die> first_type_argument(Dwarf_Die function) {
  for (Dwarf_Die& child : children_of(function)) {
    if (dwarf_tag(&child) == DW_TAG_template_type_parameter) return referred_to(child, DW_AT_type);
  }
  const auto declaration = referred_to(function, DW_AT_specification);
  return declaration ? first_type_argument(*declaration) : std::nullopt;
}

bool is_library_source(std::string_view path) {
  return path.starts_with("/usr/include/") || path.find("/include/c++/") != std::string_view::npos ||
         path.find("tilecalc/host_api/") != std::string_view::npos ||
         path.find("tilecalc/kernel_api/") != std::string_view::npos;
}

}  // namespace

DebugInfo::DebugInfo(const char* path, const void* symbol)
    : file_(open(path, O_RDONLY), "open the plugin"), dwarf_(dwarf_begin(file_.number(), DWARF_C_READ)) {
  if (Dl_info library{}; dladdr(symbol, &library) != 0) load_address_ = reinterpret_cast<uintptr_t>(library.dli_fbase);
}

DebugInfo::~DebugInfo() { dwarf_end(dwarf_); }

json::Value DebugInfo::template_argument_at(uintptr_t address) const {
  const auto unit = unit_at(dwarf_, address - load_address_);
  const auto function = unit ? function_at(*unit, address - load_address_, "tilecalc_host") : std::nullopt;
  const auto type = function ? first_type_argument(*function) : std::nullopt;
  if (!function || !type) return {};
  // A struct that only a typedef names is known by the function's name, as in "Mark<optiling::Tiling>".
  std::string_view name = name_of(*function);
  name = name.substr(name.find_last_of("<:") + 1);
  return describe_struct(*type, name.substr(0, name.find('>')));
}

std::vector<std::string_view> DebugInfo::return_type_at(uintptr_t address) const {
  const auto unit = unit_at(dwarf_, address - load_address_);
  const auto function = unit ? function_at(*unit, address - load_address_) : std::nullopt;
  std::vector<std::string_view> names;
  for (auto type = function ? referred_to(*function, DW_AT_type) : std::nullopt; type;) {
    names.push_back(name_of(*type));
    type = dwarf_tag(&*type) == DW_TAG_typedef ? referred_to(*type, DW_AT_type) : std::nullopt;
  }
  return names;
}

std::vector<Symbol> DebugInfo::symbols() const {
  std::vector<Symbol> symbols;
  Elf* file = dwarf_getelf(dwarf_);
  for (Elf_Scn* section = elf_nextscn(file, nullptr); section != nullptr; section = elf_nextscn(file, section)) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(table, index, &symbol) != nullptr; ++index) {
      const char* name = elf_strptr(file, header.sh_link, symbol.st_name);
      if (name == nullptr || symbol.st_shndx == SHN_UNDEF || symbol.st_size == 0) continue;
      symbols.push_back({.name = name, .address = load_address_ + symbol.st_value, .size = symbol.st_size});
    }
  }
  return symbols;
}

std::optional<SourceLine> DebugInfo::line_at(uintptr_t address) const {
  auto unit = unit_at(dwarf_, address - load_address_);
  Dwarf_Line* line = unit ? dwarf_getsrc_die(&*unit, address - load_address_) : nullptr;
  const char* file = line != nullptr ? dwarf_linesrc(line, nullptr, nullptr) : nullptr;
  int number = 0;
  if (file == nullptr || is_library_source(file) || dwarf_lineno(line, &number) != 0) return std::nullopt;
  return SourceLine{.file = std::filesystem::path(file).lexically_normal(), .line = number};
}

std::string DebugInfo::place_of_crash(std::span<void* const> frames) const {
  constexpr size_t kInterruptedFrame = 2;  // after those of the handler and of the system's trampoline
  for (size_t depth = kInterruptedFrame; depth < frames.size(); ++depth) {
    // The outer frames hold return addresses, which may be on the line after the call. One byte back is in the call.
    const auto line = line_at(reinterpret_cast<uintptr_t>(frames[depth]) - (depth > kInterruptedFrame ? 1 : 0));
    if (line) return to_text(*line);
  }
  return {};
}

}  // namespace tilecalc::worker
