#ifndef TILECALC_LOG_MODULES_H_
#define TILECALC_LOG_MODULES_H_

// These names are short and global, so only a source that includes the log library's own headers gets them.

#include "tilecalc/log_library.h"

#define LOG_TYPES_H_  // sources test for it, to see whether `OP` is declared
#define DLOG_NULL 4
#define DLOG_EVENT 0x10
#define DEBUG_LOG_MASK 0x00010000U
#define RUN_LOG_MASK 0x01000000U
#define MSG_LENGTH 1024

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
enum { HCCL = 3, RUNTIME = 7, APP = 33, AICPU = 36, FE = 39, GE = 45, TBE = 57, ASCENDCKERNEL = 69 };

#define Dlog(module, level, ...) (CheckLogLevel(module, level) == 1 ? DlogRecord(module, level, __VA_ARGS__) : void())
#define DlogSub(module, part, level, ...) Dlog(module, level, __VA_ARGS__)
#define dlog_debug(module, ...) Dlog(module, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) Dlog(module, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) Dlog(module, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) Dlog(module, DLOG_ERROR, __VA_ARGS__)

#define REPORT_INNER_ERROR(...) ((void)0)
#define REPORT_CALL_ERROR(...) ((void)0)
#define REPORT_INPUT_ERROR(...) ((void)0)

#endif
