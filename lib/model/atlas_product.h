#pragma once

#include <string_view>
#include <vector>

namespace tilecalc {

/// An Atlas server, card or module, or a series of them. Huawei's manuals give its family, and not its part.
struct AtlasProduct {
  std::string_view name;
  std::string_view family;
  std::string_view usual_part{};  // if that is not the family's default
  bool is_series = false;
};

/// Ignores letter case, spaces, and words such as "server" or "推理卡" that only describe the product.
const AtlasProduct* find_product(std::string_view name);

/// Returns the products that a shortened name, such as "Atlas 800I", could mean.
std::vector<AtlasProduct> products_like(std::string_view name);

}  // namespace tilecalc
