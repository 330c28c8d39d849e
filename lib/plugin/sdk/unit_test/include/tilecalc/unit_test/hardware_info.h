#ifndef TILECALC_UNIT_TEST_HARDWARE_INFO_H_
#define TILECALC_UNIT_TEST_HARDWARE_INFO_H_

#include <map>
#include <string>

namespace tilecalc_test {

/// One section of a platform's description.
using Section = std::map<std::string, std::string>;

}  // namespace tilecalc_test

/// Fills the sections of a platform from the `hardware_info` of a JSON text.
void GetPlatFormInfos(const char* json, tilecalc_test::Section& chip, tilecalc_test::Section& core,
                      tilecalc_test::Section& intrinsics);
void GetPlatFormInfos(const char* json, tilecalc_test::Section& chip, tilecalc_test::Section& core,
                      tilecalc_test::Section& intrinsics, tilecalc_test::Section& version);

std::string GetExeDirPath();

#endif
