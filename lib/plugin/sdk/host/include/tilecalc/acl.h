#ifndef TILECALC_ACL_H_
#define TILECALC_ACL_H_

// Of the runtime's interface, a tiling asks only which version of the toolkit it runs under.

#include "tilecalc/core.h"

using aclError = int;

constexpr aclError ACL_SUCCESS = 0;

inline aclError aclsysGetVersionNum(const char* /*package*/, int32_t* version) {
  tilecalc_host::Assume("the source asks for the toolkit's version, and is given 9.1.0");
  *version = 90100000;
  return ACL_SUCCESS;
}

#endif
