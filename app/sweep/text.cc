#include "app/sweep/render.h"

#include <algorithm>
#include <cctype>

namespace tilecalc::app {
namespace {

std::string letters_for(const std::vector<Grid::ChoiceCount>& choices) {
  std::string letters;
  char next = 'a';
  for (const Grid::ChoiceCount& entry : choices) {
    if (entry.choice.is_rejected()) {
      letters += entry.choice.host_failure ? '!' : '.';
    } else {
      letters += next > 'z' ? '?' : next++;
    }
  }
  return letters;
}

/// Returns the two lines above a map: the first values of as many columns as have room, and a mark under each.
std::pair<std::string, std::string> ruler_of(const Grid& grid, size_t cell_width) {
  const Axis& axis = grid.space().axes()[grid.across().axis];
  std::string values;
  std::string marks;
  for (int64_t column = 0; column < grid.columns(); ++column) {
    const size_t place = column * cell_width;
    const bool is_round = cell_width > 2 || column % 5 == 0;
    if (column > 0 && (place <= display_width(values) || !is_round)) continue;
    values.append(place - display_width(values), ' ')
        .append(axis.text_of(axis.code_at(grid.across().pieces[column].begin)));
    marks.append(place - marks.size(), ' ').append("|");
  }
  return {values, marks};
}

/// Names a row's values on each axis that runs down, as in "float16, 1..5".
std::string row_label(const Grid& grid, int64_t row) {
  std::vector<std::string> values;
  for (const Range piece : grid.row_pieces(row)) {
    values.push_back(piece_text(grid.space().axes()[grid.down()[values.size()].axis], piece));
  }
  return join(values, ", ");
}

}  // namespace

void IntervalTable::add(Row row) {
  constexpr size_t kMostHeld = 64;
  if (rows_.empty()) rows_.push_back(header_);
  rows_.push_back(std::move(row));
  if (rows_.size() > kMostHeld) flush();
}

void IntervalTable::flush() {
  if (!rows_.empty()) console_.print(fmt::format("\n{}", table_text(rows_, "  ")));
  rows_.clear();
}

std::string map_text(const Grid& grid, const Console& console) {
  const std::string letters = letters_for(grid.choices());
  const size_t cell_width = std::min<size_t>(kTextMapLimits.columns / grid.columns(), 18);
  const auto [values, marks] = ruler_of(grid, cell_width);
  const auto name_of = [&](const Grid::Cut& cut) { return grid.space().axes()[cut.axis].name(); };
  std::vector<Row> rows = {{fmt::format("across: {}", name_of(grid.across())), values},
                           {fmt::format("down: {}", join(grid.down(), ", ", name_of)), marks}};
  for (int64_t row = 0; row < grid.rows(); ++row) {
    std::string line;
    for (int64_t column = 0; column < grid.columns(); ++column) {
      const Grid::Cell& cell = grid.cells()[(row * grid.columns()) + column];
      const char letter = cell.statistics.points > 0 ? letters[grid.shown_choice(cell)] : ' ';
      const bool is_unsound = cell.harmful > 0 || letter == '!';
      line += is_unsound
                  ? console.styled(Style::kWarning, std::string(cell_width, static_cast<char>(std::toupper(letter))))
                  : std::string(cell_width, letter);
    }
    rows.push_back({row_label(grid, row), line});
  }
  std::vector<Row> legend;
  for (const Grid::ChoiceCount& entry : grid.choices()) {
    legend.push_back({std::string(1, letters[legend.size()]), to_text(entry.choice)});
  }
  std::string text = fmt::format("\n{}\n{}", table_text(rows, "  "), table_text(legend, "  "));
  const auto any_cell_has = [&](int64_t Grid::Cell::* count) {
    return std::ranges::any_of(grid.cells(), [&](const Grid::Cell& cell) { return cell.*count > 0; });
  };
  if (any_cell_has(&Grid::Cell::harmful)) {
    const bool asserts =
        std::ranges::any_of(grid.cells(), [](const Grid::Cell& cell) { return cell.statistics.has_false_assertion; });
    text += fmt::format("  A capital marks a cell with a warning{} or a failed run.\n",
                        asserts ? ", a false assertion" : "");
  }
  if (any_cell_has(&Grid::Cell::harmless)) {
    text += fmt::format("  {} is harmless, and is not marked.\n", kHarmlessHazard);
  }
  if (grid.merges_points()) {
    text += "  A cell holds several points, and shows the strategy and key that is unsound, or else the rarest.\n";
  }
  return text;
}

std::string groups_text(const std::vector<GroupList>& lists, const Console& console) {
  std::string text;
  for (const auto& [heading, is_bad, groups] : lists) {
    text += fmt::format("\n{}\n", console.styled(is_bad ? Style::kWarning : Style::kHeading, heading));
    for (const auto& [title, message, command] : groups) {
      text += fmt::format("  {}\n", title);
      if (!message.empty()) text += fmt::format("    {}\n", message);
      text += fmt::format("    {}\n", console.styled(Style::kFaint, command));
    }
  }
  return text;
}

}  // namespace tilecalc::app
