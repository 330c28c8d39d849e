#include "lib/plugin/client/plugin.h"

#include <deque>
#include <utility>

#include "lib/plugin/client/plugin_operator.h"

namespace tilecalc {

struct Plugin::Parts {
  Parts(const std::string& path, Seconds timeout) : host(path, timeout) {}

  plugin::Host host;
  std::deque<plugin::HostedOperator> operators;
};

Plugin::Plugin(const std::string& path, Seconds timeout) : parts_(std::make_unique<Parts>(path, timeout)) {
  for (const plugin::OperatorDescription& description : parts_->host.description.operators) {
    operators_.push_back(&parts_->operators.emplace_back(parts_->host, description).declared());
  }
}

Plugin::~Plugin() = default;

std::set<Hazard> Plugin::take_failures() { return std::exchange(parts_->host.failures, {}); }

}  // namespace tilecalc
