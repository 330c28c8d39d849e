#include "lib/model/reference.h"

#include <limits>

namespace tilecalc {

void Expected::reset(int64_t elements, bool has_golden) {
  values.resize(elements + kDoubleSlack);
  errors.resize(values.size());
  golden_errors.assign(has_golden ? values.size() : 0, std::numeric_limits<double>::infinity());
  alternatives.clear();
}

}  // namespace tilecalc
