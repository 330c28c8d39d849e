#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "lib/model/plugin_operator.h"
#include "lib/plugin/client/fitting.h"
#include "lib/plugin/client/reply.h"

namespace tilecalc::plugin {

/// What the operators of one plugin share.
struct Host {
  Host(const std::string& file, Seconds limit);

  std::string path;
  Seconds timeout;
  Connection connection;
  Description description;
  Structs structs;
  ReplyReader replies;
  std::set<Hazard> failures;
};

class HostedOperator final : public PluginOperator {
 public:
  HostedOperator(Host& host, const OperatorDescription& description);
  ~HostedOperator() override;

  /// With one tensor in each list.
  const Operator& declared() const;

  const Operator& fitted_to(const json::Node& object) const override;
  size_t tile_some(std::span<const Case> requests, std::span<Result> results) const override;
  std::optional<Struct> struct_for(std::optional<uint64_t> key, std::optional<size_t> size) const override;
  std::vector<TemplateArgument> template_arguments(uint64_t key) const override;
  std::vector<std::string> loading_flags() const override;

 private:
  struct Form;
  struct Fit;

  const Fit& fit(Form& form, const PortSizes& sizes) const;
  const Slots& slots_of(const Case& request) const;
  std::vector<json::Value> result_keys() const;

  Host& host_;
  std::unique_ptr<Form> own_form_;
  std::string summary_;
  std::string example_;

  // Each is made for the first case that needs it.
  mutable std::map<std::string, std::unique_ptr<Form>> forms_of_cases_;  // without a definition
  mutable std::map<const Operator*, const Fit*> fits_;

  const Operator* declared_;  // last, because making it fills the above
};

}  // namespace tilecalc::plugin
