#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/plugin/client/build/paths.h"

// The conventions by which an operator's files are laid out.
namespace tilecalc {

inline constexpr size_t kMostFilesSearched = 1'000'000;

bool is_host_source(std::string_view file_name);

/// Returns true for a folder of kernels, of aclnn calls, or of code for graphs and frameworks. Host code may include
/// its headers.
bool holds_other_code(std::string_view folder_name);

/// Returns true for a folder of tests, examples, documents or built files.
bool holds_no_product(std::string_view folder_name);

/// Returns the folder above the `op_host`, `op_kernel` or the like that holds a file, unless that is a shared one.
std::optional<Path> operator_folder_of(const Path& file);

/// Guesses an operator's name from its folder's, for when a macro of the repository's hides the name.
std::string operator_named_after(const Path& folder);

/// Returns false if nothing in the code looks like a registration, which would act without being called.
bool registers_something(std::string_view code);

/// Returns the host sources below a folder, in order.
Paths sources_under(const Path& folder);

struct Sources {
  Paths files;  // without duplicates
  Paths folders;
};

/// Expands each folder among the `arguments` to its host sources. It throws an error if it finds no source.
Sources find_sources(const std::vector<std::string>& arguments);

/// Returns the operators whose sources ask for the number of cube cores, and either not for that of vector cores or
/// for a mixed kernel's block dim. Of several operators, each is judged by the files that register it.
std::set<std::string> cube_operators_in(const Paths& files);

}  // namespace tilecalc
