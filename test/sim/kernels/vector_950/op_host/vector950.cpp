#include "../../probe_host.h"

using Vector950 = ProbeDef;
OP_ADD(Vector950);
