#include "lib/analysis/sweep/tiled_point.h"

#include <utility>

#include "lib/analysis/explain.h"
#include "lib/tiling/tile.h"

namespace tilecalc {
namespace {

json::Value point_json(const Space& space, const ResultView& view) {
  json::Value coordinates = json::Object();
  for (size_t axis = 0; axis < space.axes().size(); ++axis) {
    coordinates.add(space.axes()[axis].name(), view.axis_value(axis));
  }
  return coordinates;
}

}  // namespace

void TiledPoint::tile_case() {
  run.reset();
  explanation.reset();
  if (std::exchange(was_tiled_ahead, false)) return;
  space.fill(point, request);
  try {
    result = tile(request);
  } catch (const Error& error) {
    fail_here(error);
  }
}

const Estimate* TiledPoint::estimate() {
  const std::optional<Estimate>& found = explanation.emplace(explain(request, result, Timing::kEstimate)).estimate;
  return found && found->microseconds ? &*found : nullptr;
}

ResultView TiledPoint::view() const {
  ResultView whole(request, result, run ? &*run : nullptr);
  if (explanation) whole.explanation = &*explanation;
  whole.axis_value = [this](size_t axis) { return space.axes()[axis].json_of(point[axis]); };
  return whole;
}

json::Value TiledPoint::row() const {
  const ResultView whole = view();
  json::Value object = std::move(whole.row());
  if (!point.empty()) object.add("point", point_json(space, whole));
  return object;
}

void TiledPoint::fail_here(const Error& error) const { space.fail_at(point, error.what()); }

Column column_at(const std::string& key, const Space& space) {
  if (const auto axis = space.axis_at(key)) return axis_column(key, *axis);
  if (split(key, ".").front() != "point") return result_column(key);
  return {.name = key, .read = [key, &space](const ResultView& view) {
            const json::Value row = json::Object{{"point", point_json(space, view)}};
            const json::Value* value = row.find_path(key);
            return value != nullptr ? *value : json::Value();
          }};
}

}  // namespace tilecalc
