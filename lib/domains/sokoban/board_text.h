// The spellings of a board's rows: other letters for the pieces, run lengths, and '|' between rows.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace coppice::sokoban {

// Whether the line is made of board symbols alone, a wall among them.
bool is_board_line(std::string_view line);

// Whether the line starts with a wall and ends at or just after another, as a row with a stray character
// does.
bool is_walled(std::string_view line);

// Whether the line starts with a wall, and has a box or the player before another. It is then a row,
// whatever else it holds.
bool has_walled_piece(std::string_view line);

// The lines as rows of "#@+$*. ". Throws DataError where they cannot be read so.
std::string plain_rows(std::span<const std::string_view> lines);

}  // namespace coppice::sokoban
