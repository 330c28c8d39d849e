#include "../../probe_host.h"

using Instructions = ProbeDef;
OP_ADD(Instructions);
