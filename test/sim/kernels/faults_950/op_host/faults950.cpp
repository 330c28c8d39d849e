#include "../../probe_host.h"

using Faults950 = ProbeDef;
OP_ADD(Faults950);
