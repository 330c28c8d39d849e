#include "app/explain/render.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "app/common/html.h"
#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/tiling/split.h"

namespace tilecalc::app {
namespace {

constexpr double kPageWidth = 960;
constexpr double kNarrowestPage = 320;  // a drawing shrinks across to fit it, but its text does not
constexpr double kMargin = 18;          // for the names of the axes
constexpr double kStripHeight = 48;
constexpr double kLeastTile = 4;  // pixels
constexpr size_t kMostPanels = 12;

struct Piece {
  int64_t core;
  Box box;
};

struct Projection {
  size_t across;
  std::optional<size_t> down;

  bool shows(size_t axis) const { return axis == across || axis == down; }
};

/// Picks the two dimensions with the highest scores, and puts the higher across. A score of 0 means a single element.
Projection project(const std::vector<int64_t>& scores) {
  std::vector<size_t> axes(scores.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::sort(axes, std::greater(), [&](size_t axis) { return std::pair(scores[axis], axis); });
  const bool is_flat = axes.size() == 1 || scores[axes[1]] == 0;
  return {.across = axes[0], .down = is_flat ? std::nullopt : std::optional(axes[1])};
}

std::string range_text(std::string_view name, Range range) {
  return range.size == 1 ? fmt::format("{} {}", name, range.begin)
                         : fmt::format("{} {}..{}", name, range.begin, range.end() - 1);
}

/// Maps a range of a dimension to the pixels along one side of a drawing.
struct Ruler {
  Range window;
  double pixels;
  double grain;  // edges snap to this many pixels, so a thinner box may vanish

  double at(int64_t position) const {
    return std::round(pixels * share_of(position - window.begin, window.size) / grain) * grain;
  }

  /// Returns how many tiles must lie between two grid lines for the eye to tell the lines apart.
  int64_t tiles_per_line(int64_t tile) const {
    return tile > 0 ? static_cast<int64_t>(std::ceil(kLeastTile / pixels / share_of(tile, window.size))) : 1;
  }
};

class SvgDrawing {
 public:
  SvgDrawing(const Division& division, Projection projection, const Box& window, double width, double height,
             double grain)
      : division_(division),
        projection_(projection),
        across_{window[projection.across], width - kMargin, grain},
        down_{projection.down ? window[*projection.down] : Range{.size = 1}, projection.down ? height : kStripHeight,
              grain} {}

  /// Draws a core's box with lines between its tiles. Very fine tiles get no lines or, if `thinned`, every n-th line.
  void draw(const Piece& piece, bool thinned) {
    const Range columns = piece.box[projection_.across];
    const Range rows = projection_.down ? piece.box[*projection_.down] : down_.window;
    const double left = across_.at(columns.begin);
    const double top = down_.at(rows.begin);
    const double width = across_.at(columns.end()) - left;
    const double height = down_.at(rows.end()) - top;
    if (width <= 0 || height <= 0) {
      if (columns.size > 0 && rows.size > 0) ++too_thin_;
      return;
    }
    shapes_ += fmt::format(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}"><title>{}</title></rect>)",
                           colour_class(piece.core), left, top, width, height, html_text(description(piece)));
    std::string lines;
    const auto draw_lines = [&](size_t axis, const Ruler& ruler, Range range, const auto& line_at) {
      const auto [name, extent, tile] = division_.dimensions[axis];
      const int64_t every = ruler.tiles_per_line(tile);
      if (tile == 0 || tile >= range.size || (every > 1 && !thinned)) return;
      if (every > 1) notes_ += fmt::format("; a line every {} tiles of {}", every, name);
      for (const Range band : pieces_of(range, saturating_multiply(every, tile))) {
        if (band.begin > range.begin) lines += line_at(ruler.at(band.begin));
      }
    };
    if (std::min(width, height) < 2) return;
    draw_lines(projection_.across, across_, columns,
               [&](double x) { return fmt::format("M{} {}v{}", x, top, height); });
    if (projection_.down) {
      draw_lines(*projection_.down, down_, rows, [&](double y) { return fmt::format("M{} {}h{}", left, y, width); });
    }
    shapes_ += fmt::format(R"(<path d="{}"/>)", lines);
    if (!thinned && height >= 11) add_number(piece.core, left + (width / 2), top + (height / 2), width);
  }

  /// The shapes are in an inner <svg> that stretches to the figure's width. The text is outside it, and keeps its size.
  std::string html(std::string_view caption) const {
    const auto name = [&](size_t axis, const Ruler& ruler) {
      return html_text(range_text(division_.dimensions[axis].name, ruler.window));
    };
    std::string names =
        fmt::format(R"(<text x="50%" y="{}">{}</text>)", -kMargin / 2, name(projection_.across, across_));
    if (projection_.down) {
      names += fmt::format(R"svg(<text transform="rotate(-90)" x="{}" y="{}">{}</text>)svg", -down_.pixels / 2,
                           -kMargin / 2, name(*projection_.down, down_));
    }
    const std::string hidden = too_thin_ > 0 ? fmt::format("; {} too thin to draw", count_of(too_thin_, "part")) : "";
    return fmt::format(R"(<figure style="width:{0}px"><svg role="img" height="{2}">)"
                       R"(<svg viewBox="0 0 {1} {2}" preserveAspectRatio="none">{3}</svg>{4}{5}</svg>)"
                       "<figcaption>{6}{7}{8}</figcaption></figure>",
                       across_.pixels + kMargin, across_.pixels, down_.pixels, shapes_, names, numbers_,
                       html_text(caption), html_text(notes_), hidden);
  }

 private:
  /// Numbers a box if there is room. The style sheet hides a "tight" number on a page that is not at its full width.
  void add_number(int64_t core, double x, double y, double width) {
    const double needed = 6.0 * static_cast<double>(std::to_string(core).size());
    if (width < needed) return;
    const bool is_tight = width * std::min(1.0, kNarrowestPage / across_.pixels) < needed;
    numbers_ += fmt::format(R"(<text class="core{}" x="{:.2f}%" y="{}">{}</text>)", is_tight ? " tight" : "",
                            100 * x / across_.pixels, y, core);
  }

  std::string description(const Piece& piece) const {
    std::vector<std::string> texts;
    for (size_t axis = 0; axis < piece.box.size(); ++axis) {
      const Dimension& dimension = division_.dimensions[axis];
      if (dimension.extent > 1) texts.push_back(range_text(dimension.name, piece.box[axis]));
    }
    texts.push_back(count_of(division_.tiles_in(piece.box), "tile"));
    return fmt::format("core {}: {}", piece.core, join(texts, ", "));
  }

  const Division& division_;
  Projection projection_;
  Ruler across_;
  Ruler down_;
  std::string shapes_;
  std::string numbers_;
  std::string notes_;
  int64_t too_thin_ = 0;
};

/// Scores a dimension for `project`: 0 if it has a single element, and otherwise its number of tiles.
int64_t tiles_score(const Dimension& dimension, int64_t size) {
  if (size <= 1) return 0;
  return dimension.tile > 0 ? ceil_div(size, dimension.tile) : 1;
}

/// Chooses the dimensions to draw. One that is split among cores outranks any that is only split into tiles.
Projection overview_projection(const Division& division, const std::vector<Piece>& pieces) {
  std::vector<int64_t> scores;
  for (size_t axis = 0; axis < division.dimensions.size(); ++axis) {
    std::set<int64_t> starts;
    for (const Piece& piece : pieces) starts.insert(piece.box[axis].begin);
    const Dimension& dimension = division.dimensions[axis];
    scores.push_back(starts.size() > 1 ? 1 + std::ssize(starts)
                                       : std::min<int64_t>(2, tiles_score(dimension, dimension.extent)));
  }
  return project(scores);
}

/// A position along each dimension that a drawing hides. It is 0 along the dimensions that are shown.
using Slice = std::vector<int64_t>;

bool crosses(const Box& box, const Slice& slice, Projection projection) {
  for (size_t axis = 0; axis < box.size(); ++axis) {
    if (!projection.shows(axis) && box[axis].within({.begin = slice[axis], .size = 1}).size == 0) return false;
  }
  return true;
}

/// Names a slice by the dimensions in which the slices differ, as in ", at n = 4".
std::string slice_text(const Division& division, const Slice& slice, const std::set<Slice>& all) {
  std::string text;
  for (size_t axis = 0; axis < slice.size(); ++axis) {
    if (std::ranges::any_of(all, [&](const Slice& other) { return other[axis] != slice[axis]; })) {
      text += fmt::format(", at {} = {}", division.dimensions[axis].name, slice[axis]);
    }
  }
  return text;
}

}  // namespace

std::string division_picture(const Division& division, int64_t cores) {
  constexpr size_t kMostFinePieces = 2048;
  std::vector<Piece> pieces;
  for (int64_t core = 0; core < cores; ++core) {
    for (Box& box : division.share_of(core)) pieces.push_back({.core = core, .box = std::move(box)});
  }
  if (pieces.empty()) return "<p>No core has any work.</p>";
  const Projection projection = overview_projection(division, pieces);
  std::set<Slice> slices;
  for (const Piece& piece : pieces) {
    Slice slice;
    for (const Range& range : piece.box) slice.push_back(projection.shows(slice.size()) ? 0 : range.begin);
    slices.insert(slice);
  }
  const double side_by_side = std::min<double>(3, static_cast<double>(slices.size()));
  std::string panels;
  size_t count = 0;
  for (const Slice& slice : slices) {
    if (count++ == kMostPanels) break;
    SvgDrawing drawing(division, projection, division.whole(), (kPageWidth / side_by_side) - 16,
                       slices.size() > 1 ? 150 : 144, pieces.size() > kMostFinePieces ? 6 : 0.25);
    for (const Piece& piece : pieces) {
      if (crosses(piece.box, slice, projection)) drawing.draw(piece, /*thinned=*/false);
    }
    panels += drawing.html(fmt::format("the cores' shares{}", slice_text(division, slice, slices)));
  }
  const std::string more =
      slices.size() > kMostPanels ? fmt::format("<p>These are {} of {} slices.</p>", kMostPanels, slices.size()) : "";
  return fmt::format(R"(<div class="panels">{}</div>{})", panels, more);
}

std::string share_picture(const Division& division, int64_t core, std::string_view caption, bool fills_page) {
  const std::vector<Box> share = division.share_of(core);
  const Box box = std::ranges::max(share, {}, Division::elements_in);
  std::vector<int64_t> scores;
  for (const Range& range : box) scores.push_back(tiles_score(division.dimensions[scores.size()], range.size));
  SvgDrawing drawing(division, project(scores), box, (kPageWidth / (fills_page ? 1 : 3)) - 16, fills_page ? 180 : 96,
                     0.25);
  drawing.draw({.core = core, .box = box}, /*thinned=*/true);
  return drawing.html(fmt::format("{}{}", caption, share.size() > 1 ? "; the largest part is shown" : ""));
}

}  // namespace tilecalc::app
