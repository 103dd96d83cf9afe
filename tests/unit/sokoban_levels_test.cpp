#include <boost/test/unit_test.hpp>

#include "core/errors.h"
#include "core/text.h"
#include "domains/sokoban/collection.h"
#include "domains/sokoban/generator.h"
#include "domains/sokoban/sokoban.h"

namespace coppice::sokoban {
namespace {

constexpr std::string_view kRoom = " #####\n##   #\n#@$ .#\n######\n";

std::vector<Entry> read_collection(const std::string& text) {
  std::vector<Entry> entries = split_collection(plain_spaces(text));
  for (Entry& entry : entries) entry.text = domain().canonical(entry.text);
  return entries;
}

std::string error_of(const std::string& text) {
  try {
    read_collection(text);
  } catch (const DataError& error) {
    return error.what();
  }
  return "no error";
}

// The names of the levels in a collection where each '%' stands for a board.
std::string names_in(std::string_view layout) {
  std::string text;
  for (const char c : layout) text += c == '%' ? kRoom : std::string_view(&c, 1);
  std::string names;
  for (const Entry& instance : read_collection(text)) names += '[' + instance.name + ']';
  return names;
}

BOOST_AUTO_TEST_SUITE(sokoban_levels_test)

BOOST_AUTO_TEST_CASE(every_spelling_gives_the_same_level) {
  for (const char* text :
       {"    #####  \r\n   ##   #\r\n   #@$ .#\r\n   ######", "-#####\n##___#\n#pb-.#\n######\n",
        "-5#|2#3-#|#@$-.#|2(3#)", "\t #####\r\t##   #\r\t#@$ .#\r\t######\t\r",
        "\xC2\xA0#####\n##   #\n#@$ .#\n######\n",
        "##########\n\n#12\n #####\n##   #\n#@$ .#\n######\n# a note\n"}) {
    const auto instances = read_collection(text);
    BOOST_REQUIRE(instances.size() == 1U);
    BOOST_TEST(instances[0].text == kRoom);
  }
}

BOOST_AUTO_TEST_CASE(titles_go_to_the_right_boards) {
  BOOST_TEST(names_in("; about\n; 1\n\n%\n; 2\n'Nickname'\n\n%") == "[1][2]");
  BOOST_TEST(names_in("First\n%\nSecond\n\n%a note\n\n%") == "[First][Second][]");
  BOOST_TEST(names_in("Title: Set\n\n%Title: Room #1\nAuthor: A\n\nSolution\nuu3r\n\n%Title: B\n") ==
             "[Room #1][B]");
  BOOST_TEST(names_in("Title: A\n%\nTitle: B\nAuthor: C\n%") == "[A][B]");
  BOOST_TEST(names_in("Title: Set\n\n%Title: A\n\n%") == "[A][]");
  BOOST_TEST(names_in("%; one\n\n%; two\n") == "[one][two]");
  BOOST_TEST(names_in("; Level 1\n; by me\n%\n; Level 2\n; hard\n%") == "[Level 1][Level 2]");
  BOOST_TEST(names_in("; My set\n; Oak\n; easy\n%\n; Ash\n; hard\n%") == "[Oak][Ash]");
  BOOST_TEST(names_in("; Title: Oak\n; Author: A\n%\n; Title: Ash\n%") == "[Oak][Ash]");
  BOOST_TEST(names_in("Author: A\n\n%\nPart 2: The end\n%Date: today\n") == "[][Part 2: The end]");
  BOOST_TEST(names_in("%\nSolution\nrR\n\n%\nTitle: B\n%") == "[][][B]");
  BOOST_TEST(names_in("%-----\n%12\n%*****\n") == "[][][12]");
  BOOST_TEST(names_in("Level 1: Easy\n-------\n%") == "[Level 1: Easy]");
  BOOST_TEST(names_in("#########\n# Set B #\n#########\n\n%Comment:\n#$ #\n####\nComment-End:\n\n%\x1A") ==
             "[# Set B #][]");
}

BOOST_AUTO_TEST_CASE(titles_above_or_below) {
  BOOST_TEST(names_in("; Set\n; by me\n\n%; 1\n\n%; 2\n") == "[1][2]");
  BOOST_TEST(names_in("%\n; One\n\n%\n; Two\n") == "[One][Two]");
  BOOST_TEST(names_in("; 1\n\n%; a note\n\n; 2\n\n%; a note\n") == "[1][2]");
  BOOST_TEST(names_in("; 1\n%; 2\n%; the end\n") == "[1][2]");
  BOOST_TEST(names_in("%\nTitle: One\n\n%\nTitle : Two\n\n%") == "[One][Two][]");
  BOOST_TEST(names_in("Title: One\n%\nTitle: Two\n%\nTitle: to do\n") == "[One][Two]");
  BOOST_TEST(names_in("Title: One\n\nAuthor: x\n\n%") == "[One]");
  BOOST_TEST(names_in("Title: Set\nAuthor: Me\n; 1\n%") == "[1]");
}

BOOST_AUTO_TEST_CASE(titles_that_look_like_something_else) {
  for (const std::string title : {"By the Sea", "Solution Space", "Settlers: part 2", "#2 (1999)", "#1.",
                                  "#2b", "# Level 3 #", "Dull"}) {
    BOOST_TEST(names_in(title + "\n%") == '[' + title + ']');
    BOOST_TEST(read_collection(title + "\n* * *\n" + std::string(kRoom))[0].text == kRoom);
  }
  BOOST_TEST(names_in("Level 44\n'Duh!'\n%Title:\n") == "[Level 44]");
  BOOST_TEST(names_in("%Comment:\nTitle: Old\nComment-End:\nTitle: New\n") == "[New]");
  BOOST_TEST(names_in("%\nSaved game\nr\n\n%\nSolution\n\nrR\n\n%\nSpeed: 3\nWho: me\n\n%") == "[][][][]");
  BOOST_TEST(names_in("%Comment:\n\n%Comments: hi\nComment-End:\n5#|#@$.#|5#\n5#|#.$@#|5#\n") == "[][][][]");
}

BOOST_AUTO_TEST_CASE(rows_without_walls_stay_in_their_level) {
  const std::string text = "***\n#####\n#@$.#\n#####\n\n **\n###\n * *\n";
  const std::string written = write_level({"Title: 1", text, "R", true});
  const auto entries = read_collection(written + written);
  BOOST_REQUIRE(entries.size() == 2U);
  BOOST_TEST((entries[1].text == text && entries[1].name == "Title: 1" && entries[1].line == 14U));
}

BOOST_AUTO_TEST_CASE(hundreds_of_boxes) {
  const Level level = Level::parse(domain().canonical("104#|3(#100*2-#|)#100-2-#|#@$.99-#|104#"));
  BOOST_TEST(domain().solve(level.text(), {}, {}, {}).plan == "R");
}

BOOST_AUTO_TEST_CASE(malformed_levels_name_the_cause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"; x\n#####\n#@@ #\n#####", "the level has 2 players"},
      {"#####\n#@$ #\n#####", "boxes (1) and goals (0)"},
      {"#####\n#@$. \n#####", "do not enclose"},
      {"######\n#@.#$#\n######", "walled off"},
      {"######\n#@$x.#\n######", "row 2, column 4 holds 'x'"},
      {"######\n#@$\t.#\n######", "tab"},
      {"5#|#@$.#|2(5#", "bracket"},
      {"99999999999999999999#|#@$.#", "limit"},
      {"300#|#@$.295-#|300#", "limit"},
      {"5#|#@$.#|5#\n\n6#|#pbx.#|6#", "holds 'x'"},
      {"5#|#@$.#|5#\n\n6#|#@-x.#|6#", "holds 'x'"},
      {"#####\n#@$.#x\n#####", "holds 'x'"},
      {"##### top\n#@$.# middle\n##### end", "holds 'm'"},
      {"5#|#@$.#|5#\n\nLevel 2: 5#|#@$.#|5#", "holds 'L'"},
      {"5#|#@$.#|5#\n\n> #####\n> #@$.#\n> #####", "holds '>'"},
      {"only words", "no Sokoban board"}};
  for (const auto& [text, cause] : cases)
    BOOST_TEST(error_of(text).find(cause) != std::string::npos, error_of(text));
}

BOOST_AUTO_TEST_CASE(walled_off_pieces) {
  BOOST_TEST(domain().solve("#######\n#@$.#*#\n#######", {}, {}, {}).cost.value() == 1);
  BOOST_TEST((domain().solve("#######\n#@$ #.#\n#######", {}, {}, {}).status == search::Status::kUnsolvable));
  BOOST_TEST(domain().solve("###\n#@#\n###", {}, {}, {}).cost.value() == 0);
}

BOOST_AUTO_TEST_CASE(rewards_are_gym_sokobans) {
  const std::string text = "########\n#@$. . #\n#    $ #\n#      #\n########";
  BOOST_TEST(domain().replay(text, "R").total_reward == 0.9, boost::test_tools::tolerance(1e-12));
  BOOST_TEST(domain().replay(text, "RR").total_reward == -0.2, boost::test_tools::tolerance(1e-12));
  BOOST_TEST(domain().replay(text, "RddrrrU").total_reward == 11.3, boost::test_tools::tolerance(1e-12));
  BOOST_CHECK_THROW(domain().replay(text, "r"), DataError);
  BOOST_CHECK_THROW(domain().replay(text, "u"), DataError);
}

BOOST_AUTO_TEST_CASE(generated_levels_are_solvable_and_not_solved) {
  Rng rng(1);
  for (const auto& request :
       {std::array{5, 3, 1}, {3, 5, 1}, {5, 5, 3}, {6, 6, 5}, {7, 7, 2}, {20, 3, 6}, {8, 8, 10}}) {
    for (int i = 0; i < 10; ++i) {
      const Level level = Level::parse(generate(request[0], request[1], request[2], rng).text());
      BOOST_TEST((level.width == request[0] && level.height == request[1]));
      BOOST_TEST(std::ranges::count_if(
                     level.squares, [](uint8_t flags) { return (flags & Level::kBox) != 0; }) == request[2]);
      BOOST_TEST(domain().solve(level.text(), {}, {.weight = 5, .first = true}, {}).cost.value() > 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(most_boxes_start_off_their_goals_however_many_there_are) {
  Rng rng(2);
  for (const auto& request : {std::array{12, 9}, {20, 30}, {64, 100}}) {
    for (int i = 0; i < 10; ++i)
      BOOST_TEST(4 * generate(request[0], request[0], request[1], rng).boxes_off_goals() >= 3 * request[1]);
  }
}

BOOST_AUTO_TEST_CASE(impossible_requests_are_refused) {
  BOOST_CHECK_THROW(check_request(4, 4, 1), UsageError);
  BOOST_CHECK_THROW(check_request(6, 6, 16), UsageError);
  BOOST_CHECK_THROW(check_request(10, 10, 0), UsageError);
  BOOST_CHECK_THROW(check_request(256, 10, 1), UsageError);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::sokoban
