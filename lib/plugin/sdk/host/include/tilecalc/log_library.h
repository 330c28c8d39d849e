#ifndef TILECALC_LOG_LIBRARY_H_
#define TILECALC_LOG_LIBRARY_H_

// The functions beneath CANN's log macros. Every module logs to the case, and below errors only for `explain`.

#include <cstdint>

#include "tilecalc/core.h"

#ifndef DLOG_DEBUG
#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#endif

#ifndef OP
enum { OP = 63 };
#endif

extern "C" {
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
int32_t AlogRecord(uint32_t module, uint32_t kind, int32_t level, const char* format, ...);
}

/// Unit tests call this. The level follows the command here.
inline int32_t dlog_setlevel(int32_t /*module*/, int32_t /*level*/, int32_t /*has_events*/) { return 0; }

// CANN's error reports repeat what has been logged.
#define REPORT_INNER_ERR_MSG(...) ((void)0)
#define REPORT_PREDEFINED_ERR_MSG(...) ((void)0)

#endif
