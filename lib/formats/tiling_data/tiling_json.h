#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "lib/base/json/value.h"
#include "lib/model/tiling_data.h"

namespace tilecalc {

/// Decodes the struct's fields by name, in order. A field that `bytes` does not fully cover is null.
json::Value tiling_json(const Layout& layout, std::span<const std::byte> bytes);

std::string to_hex(std::span<const std::byte> bytes);

}  // namespace tilecalc
