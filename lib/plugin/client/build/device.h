#pragma once

#include "lib/plugin/client/build/objects.h"
#include "lib/sim/launch.h"

// What the builds of an operator's kernel and of a program with kernels share.
namespace tilecalc {

/// A source is compiled once for each kind of core.
struct DeviceTarget {
  sim::Architecture architecture;
  bool is_cube = false;
  bool has_exceptions = false;  // only a program's host code may need them
};

Compiler device_compiler(DeviceTarget target, Compiler::Side side = Compiler::Side::kDevice);

/// A kernel or a program as it is loaded. A side that it does not use is empty.
struct DeviceLibraries {
  Path vector{};
  Path cube{};
  sim::CoreMix mix{};  // of a kernel that does not declare its type
};

/// Returns true if the code may have instructions of the cube unit that a build for vector cores does not show.
bool may_use_cube(std::string_view code);

bool uses_cube(const Object& object);

/// Returns whether the type that the kernel declares has cube cores, if it declares one.
std::optional<bool> declares_cube(const Object& object);

/// Throws a `BuildFailure` that names the first error, and what tilecalc lacks. `what` is such as "the kernel add.cpp".
[[noreturn]] void report_device_failure(std::string_view what, const Object& object, const Path& log);

}  // namespace tilecalc
