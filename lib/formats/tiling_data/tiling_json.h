#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "lib/base/json/value.h"
#include "lib/model/tiling_data.h"

namespace tilecalc {

/// The struct's fields by name, in order. One that `bytes` does not hold whole is null.
json::Value tiling_json(const Layout& layout, std::span<const std::byte> bytes);

std::string to_hex(std::span<const std::byte> bytes);

}  // namespace tilecalc
