#include "../../probe_host.h"

using Handovers = ProbeDef;
OP_ADD(Handovers);
