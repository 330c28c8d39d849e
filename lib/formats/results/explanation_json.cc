#include "lib/formats/results/explanation_json.h"

namespace tilecalc {
namespace {

template <class Items, class Describe>
json::Array list_of(const Items& items, Describe describe) {
  json::Array list;
  for (const auto& item : items) list.emplace_back(describe(item));
  return list;
}

json::Object declined_json(const Declined& declined) {
  return {{"strategy", declined.strategy}, {"reason", declined.reason.text()}};
}

json::Object group_json(const CoreGroup& group) {
  return {{"first", group.first}, {"count", group.count}, {"work", group.work}, {"tiles", group.tiles}};
}

json::Object dimension_json(const Dimension& dimension) {
  return {{"name", dimension.name}, {"extent", dimension.extent}, {"tile", dimension.tile}};
}

json::Object sharing_json(const Sharing& sharing) {
  return {{"name", sharing.division.name},
          {"dimensions", list_of(sharing.division.dimensions, dimension_json)},
          {"cores", list_of(sharing.groups, group_json)}};
}

json::Object buffer_json(const Buffer& buffer) {
  return {{"name", buffer.name}, {"bytes", buffer.total()}, {"copies", buffer.copies}};
}

json::Object memory_json(const MemoryUse& use) {
  json::Object object = {
      {"memory", code_of(use.memory)}, {"stage", use.stage}, {"used", use.used}, {"capacity", use.capacity}};
  object.emplace_back("buffers", list_of(use.buffers, buffer_json));
  return object;
}

json::Object part_json(const WorkspaceSection& part) { return {{"name", part.name}, {"bytes", part.bytes}}; }

json::Object transfer_json(const Transfer& transfer) {
  return {{"name", transfer.tensor}, {"moved", transfer.moved}, {"least", transfer.least}};
}

}  // namespace

json::Value explanation_json(const Result& result, const Explanation& explanation) {
  json::Value object;
  if (const std::string problem = result.problem.text(); !problem.empty()) object.add("problem", problem);
  if (result.route) object.add("route", json::array_of(result.route->reasons()));
  object.add("declined", list_of(result.declined, declined_json));
  if (!result.rejected_by.empty()) object.add("rejected_by", result.rejected_by);
  json::Value& key = object.add("key", json::Object());
  for (const TemplateArgument& part : explanation.key) key.add(part.name, part.value);
  const auto& sharings = explanation.sharings;
  object.add("cores", sharings.empty() ? json::Array() : list_of(sharings[explanation.principal].groups, group_json));
  object.add("passes", list_of(sharings, sharing_json));
  object.add("memory", list_of(explanation.memory, memory_json));
  object.add("workspace", list_of(explanation.workspace, part_json));
  if (explanation.log) {
    object.add("log", json::array_of(*explanation.log));
  } else {
    object.add("traffic", json::Object{{"moved", explanation.total.moved},
                                       {"least", explanation.total.least},
                                       {"tensors", list_of(explanation.transfers, transfer_json)}});
  }
  object.add("remarks", json::array_of(explanation.remarks));
  return object;
}

}  // namespace tilecalc
