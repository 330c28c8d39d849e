#include "lib/sweep/visit.h"

#include <array>
#include <utility>

#include "lib/results/explanation_json.h"
#include "lib/results/result_json.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

struct Shortcut {
  std::string_view name;
  json::Value (*read)(const Visit&);
};

template <auto kMember>
json::Value of_plan(const Visit& visit) {
  return visit.result.plan ? static_cast<uint64_t>((*visit.result.plan).*kMember) : json::Value();
}

constexpr auto kShortcuts = std::to_array<Shortcut>({
    {"name", [](const Visit& visit) { return visit.request.name.empty() ? json::Value() : visit.request.name; }},
    {"op", [](const Visit& visit) { return json::Value(visit.request.op->name); }},
    {"platform", [](const Visit& visit) { return json::Value(visit.request.platform.name); }},
    {"status", [](const Visit& visit) { return json::Value(visit.result.status()); }},
    {"reason", [](const Visit& visit) { return visit.result.accepted() ? json::Value() : visit.result.reason.text(); }},
    {"strategy",
     [](const Visit& visit) { return visit.result.accepted() ? visit.result.strategy_name() : json::Value(); }},
    {"route.path", [](const Visit& visit) { return visit.result.route ? visit.result.route->path : json::Value(); }},
    {"tiling_key", of_plan<&Plan::key>},
    {"block_dim", of_plan<&Plan::block_dim>},
    {"workspace_size", of_plan<&Plan::workspace_size>},
});

}  // namespace

void Visit::arrive() {
  run.reset();
  if (std::exchange(is_tiled, false)) return;
  space.fill(point, request);
  result = tile(request);
}

json::Value Visit::row(bool with_explanation) const {
  json::Value object = result_json(request, result, run ? &*run : nullptr);
  json::Value& coordinates = object.add("point", json::Object());
  for (size_t axis = 0; axis < point.size(); ++axis) {
    coordinates.add(space.axes()[axis].name(), space.axes()[axis].json_of(point[axis]));
  }
  if (with_explanation) object.add("explain", explanation_json(result, explain(request, result)));
  return object;
}

Column column_at(const std::string& key, const Space& space) {
  if (const auto index = index_of(kShortcuts, key)) return {.name = key, .read = kShortcuts.at(*index).read};
  if (const auto found = space.axis_at(key)) {
    const auto read = [axis = *found](const Visit& visit) {
      return visit.space.axes()[axis].json_of(visit.point[axis]);
    };
    return {.name = key, .read = read};
  }
  return {.name = key, .read = [key](const Visit& visit) {
            const json::Value row = visit.row(key.starts_with("explain"));
            const json::Value* value = row.find_path(key);
            return value != nullptr ? *value : json::Value();
          }};
}

}  // namespace tilecalc
