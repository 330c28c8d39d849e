#include "../../probe_host.h"

using Library = ProbeDef;
OP_ADD(Library);
