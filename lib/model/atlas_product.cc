#include "lib/model/atlas_product.h"

#include <algorithm>
#include <array>
#include <string>

#include "lib/base/text.h"

namespace tilecalc {
namespace {

constexpr AtlasProduct series(std::string_view name, std::string_view family) {
  return {.name = name, .family = family, .is_series = true};
}

constexpr auto kProducts = std::to_array<AtlasProduct>({
    series("Atlas A2", "Ascend910B"),
    {"Atlas 200T A2", "Ascend910B"},
    {"Atlas 300I A2", "Ascend910B"},
    {"Atlas 300T A2", "Ascend910B"},
    {"Atlas 800 A2", "Ascend910B"},
    {"Atlas 800I A2", "Ascend910B"},
    {"Atlas 800T A2", "Ascend910B"},
    {"Atlas 900 A2", "Ascend910B"},
    {"A200I A2 Box", "Ascend910B"},
    series("Atlas A3", "Ascend910_93"),
    {"Atlas 800 A3", "Ascend910_93"},
    {"Atlas 800I A3", "Ascend910_93"},
    {"Atlas 800T A3", "Ascend910_93"},
    {"Atlas 900 A3", "Ascend910_93"},
    {"Atlas 9000 A3", "Ascend910_93"},
    {"A200T A3", "Ascend910_93"},
    series("Atlas A5", "Ascend950"),
    {"Atlas 350", "Ascend950"},
    series("Atlas training series", "Ascend910"),
    {"Atlas 300T", "Ascend910"},
    {"Atlas 300T Pro", "Ascend910"},
    {"Atlas 800 training server", "Ascend910"},
    {"Atlas 800 (model 9000)", "Ascend910"},
    {"Atlas 800 (model 9010)", "Ascend910"},
    {"Atlas 900 PoD", "Ascend910"},
    {"Atlas 900T PoD Lite", "Ascend910"},
    series("Atlas inference series", "Ascend310P"),
    {"Atlas 200I SoC A1", "Ascend310P"},
    {"Atlas 300I Duo", "Ascend310P", "Ascend310P3"},
    {"Atlas 300I Pro", "Ascend310P", "Ascend310P3"},
    {"Atlas 300V", "Ascend310P", "Ascend310P3"},
    {"Atlas 300V Pro", "Ascend310P", "Ascend310P3"},
    series("Atlas 200I/500 A2", "Ascend310B"),
    {"Atlas 200I A2", "Ascend310B"},
    {"Atlas 200I DK A2", "Ascend310B"},
    {"Atlas 500 A2", "Ascend310B"},
    series("Atlas 200/300/500", "Ascend310"),
    {"Atlas 200 DK", "Ascend310"},
    {"Atlas 300I (model 3000)", "Ascend310"},
    {"Atlas 300I (model 3010)", "Ascend310"},
});

// Some names need these words, and others only describe the product with them.
constexpr auto kTellingWords =
    std::to_array<std::string_view>({"training", "inference", "superpod", "pod", "box16", "box8", "box"});
constexpr auto kEmptyWords =
    std::to_array<std::string_view>({"huawei", "ascend", "atlas", "series", "products", "product", "server", "card",
                                     "model", "accelerator", "module", "developerkit"});

void replace_all(std::string& text, std::string_view word, std::string_view with = {}) {
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + with.size())) {
    text.replace(at, word.size(), with);
  }
}

/// The form in which names are compared. Of two series that a manual names together, the first counts.
std::string key_of(std::string_view name) {
  std::string key = lower_case(name);
  key.resize(std::min(key.size(), key.find("/atlas")));
  replace_all(key, "训练", "training");
  replace_all(key, "推理", "inference");
  key = letters_and_digits(key);
  for (const std::string_view word : kEmptyWords) replace_all(key, word);
  return key;
}

/// Tells a product's name from a path, and from a bare number such as that of a chip.
bool may_name_product(std::string_view name) {
  constexpr size_t kLongestName = 200;
  const std::string folded = fold_name(name);
  if (name.size() > kLongestName || name.find('.') != std::string_view::npos) return false;
  if (folded.find("atlas") != std::string::npos) return folded.find('/') > folded.find("atlas") + 5;
  return folded.find('/') == std::string::npos && folded.size() > 3 && !folded.starts_with("ascend") &&
         folded.find_first_of("0123456789") < 2;
}

const AtlasProduct* find_by_key(std::string_view key) {
  const auto* found =
      std::ranges::find(kProducts, key, [](const AtlasProduct& product) { return key_of(product.name); });
  return found != kProducts.end() ? found : nullptr;
}

}  // namespace

const AtlasProduct* find_product(std::string_view name) {
  if (!may_name_product(name)) return nullptr;
  std::string key = key_of(name);
  for (const std::string_view word : kTellingWords) {
    if (const AtlasProduct* product = find_by_key(key)) return product;
    replace_all(key, word);
  }
  return find_by_key(key);
}

std::vector<AtlasProduct> products_like(std::string_view name) {
  std::string key = key_of(name);
  for (const std::string_view word : kTellingWords) replace_all(key, word);
  std::vector<AtlasProduct> products;
  if (!may_name_product(name) || key.empty()) return products;
  std::ranges::copy_if(kProducts, std::back_inserter(products),
                       [&](const AtlasProduct& product) { return key_of(product.name).starts_with(key); });
  return products;
}

}  // namespace tilecalc
