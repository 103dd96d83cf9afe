// The spellings of a board's rows: other letters for the pieces, run lengths, and '|' between rows.
#pragma once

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

// Whether the line is several walled rows joined by '|', whatever else it holds.
bool has_joined_rows(std::string_view line);

// Whether a note has a player between walls, as a quoted board has. Titles and comments may.
bool hides_player(std::string_view line);

// Whether the line has two letters together, as a heading between walls has.
bool has_word(std::string_view line);

// Whether the line could be a row that has no wall: floor, and perhaps pieces outside the room.
bool is_open_row(std::string_view line);

// Whether the line is boxes on goals with no wall, as decorate some levels, and not a rule of stars.
bool is_ornament(std::string_view line);

// A board as rows of "#@+$*. ". Throws DataError where it cannot be read so.
std::string plain_rows(std::string_view board);

}  // namespace coppice::sokoban
