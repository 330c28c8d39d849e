#pragma once

#include <optional>
#include <string>

#include "lib/formats/import/collection.h"
#include "lib/plugin/client/plugin.h"

namespace tilecalc {

/// Compiles a unit test against the stand-ins of `sdk/unit_test`, runs it in a child process, and adds its cases.
///
/// The names of tensors come from a plugin among the `operators`, or else from the operator's folder above the test.
/// `soc` is the family of the calls that name none. The options' timeout bounds each step of a test.
void import_unit_test(const std::string& path, std::optional<Soc> soc, const PluginOptions& options,
                      const Catalogue& operators, Collection& collection);

}  // namespace tilecalc
