#ifndef EXPECT_H_
#define EXPECT_H_

// These sources use every name of the host API, and log an error for each that gives a wrong value or type. They are
// run on `case.json`.

#include <type_traits>

#include "log/log.h"
#include "register/op_impl_registry.h"

inline uint64_t expectations = 0;

#define EXPECT(...) (++expectations, (__VA_ARGS__) ? void() : [] { OP_LOGE("", "%s", #__VA_ARGS__); }())
#define EXPECT_TYPE(Type, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), Type>)

void CheckTypes();
void CheckShapes();
void CheckPlatform(gert::TilingContext* context);
void CheckKeys(gert::TilingContext* context);
void CheckOpsBase(gert::TilingContext* context);
void CheckInferenceHelpers(gert::InferShapeContext* context);

#endif
