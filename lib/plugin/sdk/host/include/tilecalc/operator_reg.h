#ifndef TILECALC_OPERATOR_REG_H_
#define TILECALC_OPERATOR_REG_H_

// These macros declare an operator's prototype for graph mode. tilecalc reads the OpDef instead, so they discard it.

#include "tilecalc/graph.h"

namespace tilecalc_host {

struct Prototype {
  constexpr Prototype Link() const { return {}; }
};

}  // namespace tilecalc_host

#define REG_OP(op) [[maybe_unused]] static constexpr auto TILECALC_UNIQUE_NAME = ::tilecalc_host::Prototype()
#define INPUT(...) Link()
#define OPTIONAL_INPUT(...) Link()
#define DYNAMIC_INPUT(...) Link()
#define OUTPUT(...) Link()
#define DYNAMIC_OUTPUT(...) Link()
#define ATTR(...) Link()
#define REQUIRED_ATTR(...) Link()
#define DATATYPE(...) Link()
#define OP_END_FACTORY_REG(op) Link();

#endif
