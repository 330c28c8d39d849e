#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/common/console.h"
#include "lib/analysis/explain.h"

namespace tilecalc::app {

std::string explanation_text(const Case& request, const Result& result, const Explanation& explanation,
                             const Console& console);

/// Returns the content of one case's section of the page. That content needs no JavaScript.
std::string explanation_html(const Case& request, const Result& result, const Explanation& explanation);

/// Draws the pipes of the slowest core over time, and in a mixed kernel those of the slowest of each kind.
std::string pipes_picture(const Estimate& estimate);

// These two draw SVG. A drawing shows the two dimensions that are split most, and does not grow with the tensor.

/// Draws the tensor with each core's share in a colour. If cores divide a third dimension, each slice has a panel.
std::string division_picture(const Division& division, int64_t cores);

/// Draws the share of one core, magnified to show its tiles. That core must not be idle.
std::string share_picture(const Division& division, int64_t core, std::string_view caption, bool fills_page);

}  // namespace tilecalc::app
