#include "lib/tiling/edit.h"

#include <algorithm>
#include <utility>

#include "lib/model/fields.h"

namespace tilecalc {
namespace {

using Bytes = std::vector<std::byte>;

void assume(Result& result, std::string sentence) { result.assumed.push_back(Message::of_text(std::move(sentence))); }

/// A key selects a kernel, which reads the data as its own struct.
TilingStruct struct_of_key(const Case& request, const Plan& own) {
  const TilingEdits& edits = request.edits;
  const TilingStruct unchanged{.strategy = own.strategy, .layout = &own.data.layout()};
  if (edits.key.value_or(own.key) == own.key) return unchanged;
  std::vector<std::string> guesses;
  const TilingStruct found =
      request.op->struct_for(edits.key, edits.bytes ? edits.bytes->size() : own.data.bytes().size(), &own, guesses);
  return found.strategy != nullptr && found.layout != nullptr ? found : unchanged;
}

Bytes bytes_for(const Case& request, const Plan& own, const TilingStruct& target, Result& result) {
  const bool is_own_struct = target.layout == &own.data.layout();
  Bytes bytes(own.data.bytes().begin(), own.data.bytes().end());
  const std::optional<Bytes>& given = request.edits.bytes;
  if (!is_own_struct && (!given || given->size() < target.layout->size)) {
    if (given) fail("the tiling data has {} of the {} bytes of its struct", given->size(), target.layout->size);
    assume(result, fmt::format("the key is one of {}, whose kernel reads the data of {} as its own struct",
                               target.strategy->name, own.strategy->name));
  }
  if (!is_own_struct && !target.layout->is_raw) bytes.resize(target.layout->size);
  if (!given) return bytes;
  if (given->size() < bytes.size()) {
    assume(result, fmt::format("the given data ends after {} of {} bytes, and the rest is the case's own",
                               given->size(), bytes.size()));
  }
  // A user's struct may have a table after it.
  if (request.op->runs_source) bytes.resize(std::max(bytes.size(), given->size()));
  const size_t taken = std::min(bytes.size(), given->size());
  std::ranges::copy(std::span(*given).first(taken), bytes.begin());
  if (std::ranges::any_of(std::span(*given).subspan(taken), [](std::byte each) { return each != std::byte{}; })) {
    assume(result, fmt::format("the given data runs on after the struct's {} bytes, and the rest is left out", taken));
  }
  return bytes;
}

/// Data whose struct is not known has the one field `words`, as in a result.
StructLayout layout_of_words(size_t bytes) {
  const Field word{.name = {}, .type = FieldType::kSigned, .offset = 0, .size = sizeof(int32_t)};
  return {.size = bytes,
          .fields = {{.name = "words",
                      .type = FieldType::kArray,
                      .offset = 0,
                      .size = bytes,
                      .members = {word},
                      .length = bytes / word.size}}};
}

/// The names of the enclosing structs may be left out if only one field has the name.
FieldPlace place_of(const std::string& path, const StructLayout& layout, std::string_view strategy) {
  const Names keys = split(path, ".");
  if (const auto place = find_field(layout, std::vector<std::string>(keys.begin(), keys.end()))) return *place;
  const std::vector<Leaf> all = leaves_of(layout);
  std::vector<Leaf> leaves;
  std::ranges::copy_if(all, std::back_inserter(leaves),
                       [&](const Leaf& leaf) { return leaf.name.ends_with('.' + path); });
  if (leaves.size() > 1) fail("it may be {}", join(names_of(leaves), " or "));
  if (leaves.size() == 1) return {.field = leaves.front().field};
  Names known = names_of(all);
  known.insert(known.end(), {"block_dim", "tiling_key", "workspace_size"});
  fail("{} has no such field; the nearest is '{}'", strategy, nearest_name(path, known));
}

void set_fields(const json::Object& fields, Plan& plan) {
  const StructLayout words = plan.data.layout().is_raw ? layout_of_words(plan.data.bytes().size()) : StructLayout();
  for (const auto& [path, value] : fields) {
    try {
      const FieldPlace place =
          place_of(path, plan.data.layout().is_raw ? words : plan.data.layout(), plan.strategy->name);
      set_field(place, value, plan.data.bytes());
    } catch (const Error& error) {
      fail("the tiling's {}: {}", in_quotes(path), error.what());
    }
  }
}

/// The system's section comes first and keeps its size.
void set_workspace(uint64_t size, uint64_t system_size, Plan& plan) {
  const int64_t own_size = std::exchange(plan.workspace_size, static_cast<int64_t>(size));
  if (plan.workspace_size == own_size) return;
  plan.kernel_workspace = static_cast<int64_t>(std::min<uint64_t>(size - std::min(size, system_size), INT64_MAX));
}

}  // namespace

void edit_plan(const Case& request, Result& result) {
  const TilingEdits& edits = request.edits;
  if (edits.empty() || !result.accepted()) return;
  if (!result.plan) fail("the case has no tiling that could be edited");
  Plan& plan = *result.plan;
  const auto own = std::make_shared<const Plan>(plan);
  const TilingStruct target = struct_of_key(request, *own);
  plan.unedited = own;
  plan.key = edits.key.value_or(own->key);
  plan.block_dim = edits.block_dim.value_or(own->block_dim);
  if (edits.workspace_size) set_workspace(*edits.workspace_size, request.platform.system_workspace(), plan);
  plan.strategy = target.strategy;
  plan.data = TilingData(*target.layout, bytes_for(request, *own, target, result));
  if (plan.data.bytes().size() != own->data.bytes().size()) plan.stated_data_size = plan.data.bytes().size();
  set_fields(edits.fields, plan);
}

}  // namespace tilecalc
