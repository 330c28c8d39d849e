#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/common/console.h"
#include "lib/analysis/explain.h"

namespace tilecalc::app {

std::string explanation_text(const Case& request, const Result& result, const Explanation& explanation,
                             const Console& console);

/// The content of one case's section of the page. It needs no script.
std::string explanation_html(const Case& request, const Result& result, const Explanation& explanation);

// Pictures in SVG. Each shows the two dimensions that are cut most, and its size does not grow with the tensor.

/// The tensor with each core's share in a colour. If cores divide a third dimension, each slice of it has a panel.
std::string division_picture(const Division& division, int64_t cores);

/// The share of one core that is not idle, magnified to show its tiles.
std::string share_picture(const Division& division, int64_t core, std::string_view caption, bool fills_page);

}  // namespace tilecalc::app
