#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lib/model/outline.h"

// Figures in SVG. Each shows the two dimensions that are cut most, and its size does not grow with the tensor.
namespace tilecalc::app {

/// The tensor with each core's share in a colour. If cores divide a third dimension, each slice of it has a panel.
std::string division_picture(const Division& division, int64_t cores);

/// The share of one core that is not idle, magnified to show its tiles.
std::string share_picture(const Division& division, int64_t core, std::string_view caption, bool fills_page);

}  // namespace tilecalc::app
