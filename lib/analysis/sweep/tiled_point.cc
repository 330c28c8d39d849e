#include "lib/analysis/sweep/tiled_point.h"

#include <array>
#include <utility>

#include "lib/analysis/explain.h"
#include "lib/formats/results/result_json.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

struct Shortcut {
  std::string_view name;
  json::Value (*read)(const TiledPoint&);
};

template <auto kMember>
json::Value of_plan(const TiledPoint& tiled) {
  return tiled.result.plan ? static_cast<uint64_t>((*tiled.result.plan).*kMember) : json::Value();
}

constexpr auto kShortcuts = std::to_array<Shortcut>({
    {"name", [](const TiledPoint& tiled) { return tiled.request.name.empty() ? json::Value() : tiled.request.name; }},
    {"op", [](const TiledPoint& tiled) { return json::Value(tiled.request.op->name); }},
    {"platform", [](const TiledPoint& tiled) { return json::Value(tiled.request.platform.name); }},
    {"status", [](const TiledPoint& tiled) { return json::Value(tiled.result.status()); }},
    {"reason",
     [](const TiledPoint& tiled) { return tiled.result.accepted() ? json::Value() : tiled.result.reason.text(); }},
    {"strategy",
     [](const TiledPoint& tiled) { return tiled.result.accepted() ? tiled.result.strategy_name() : json::Value(); }},
    {"route.path",
     [](const TiledPoint& tiled) { return tiled.result.route ? tiled.result.route->path : json::Value(); }},
    {"tiling_key", of_plan<&Plan::key>},
    {"block_dim", of_plan<&Plan::block_dim>},
    {"workspace_size", of_plan<&Plan::workspace_size>},
});

}  // namespace

void TiledPoint::tile_case() {
  run.reset();
  if (std::exchange(was_tiled_ahead, false)) return;
  space.fill(point, request);
  result = tile(request);
}

json::Value TiledPoint::row(bool with_explanation) const {
  json::Value object = result_json(request, result, run ? &*run : nullptr);
  json::Value& coordinates = object.add("point", json::Object());
  for (size_t axis = 0; axis < point.size(); ++axis) {
    coordinates.add(space.axes()[axis].name(), space.axes()[axis].json_of(point[axis]));
  }
  if (with_explanation) add_explanation(object, request, result);
  return object;
}

Column column_at(const std::string& key, const Space& space) {
  if (const auto index = index_of(kShortcuts, key)) return {.name = key, .read = kShortcuts.at(*index).read};
  if (const auto found = space.axis_at(key)) {
    const auto read = [axis = *found](const TiledPoint& tiled) {
      return tiled.space.axes()[axis].json_of(tiled.point[axis]);
    };
    return {.name = key, .read = read};
  }
  return {.name = key, .read = [key](const TiledPoint& tiled) {
            const json::Value row = tiled.row(key.starts_with("explain"));
            const json::Value* value = row.find_path(key);
            return value != nullptr ? *value : json::Value();
          }};
}

}  // namespace tilecalc
