#include "../../probe_host.h"

using Faults = ProbeDef;
OP_ADD(Faults);
