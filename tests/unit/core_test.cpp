#include <boost/test/unit_test.hpp>
#include <future>
#include <numeric>

#include "core/errors.h"
#include "core/parallel.h"
#include "core/text.h"
#include "core/units.h"

namespace coppice {
namespace {

BOOST_AUTO_TEST_SUITE(core_test)

BOOST_AUTO_TEST_CASE(quantities) {
  BOOST_TEST(parse_seconds("250ms") == 0.25);
  BOOST_TEST(parse_seconds("1.5m") == 90);
  BOOST_TEST(parse_seconds("1h") == 3600);
  BOOST_TEST(parse_seconds("7") == 7);
  BOOST_TEST(parse_bytes("512M") == uint64_t{512} << 20);
  BOOST_TEST(to_text(parse_range("0-20")) == "0-20");
  for (const char* bad : {"", "-1s", "nan", "inf", "2 m", "1d"})
    BOOST_CHECK_THROW(parse_seconds(bad), UsageError);
  for (const char* bad : {"", "4-2", "-3", "1-", "1.5"}) BOOST_CHECK_THROW(parse_range(bad), UsageError);
  for (const char* bad : {"3/3", "1/0", "1", "-1/2"}) BOOST_CHECK_THROW(parse_shard(bad), UsageError);
}

BOOST_AUTO_TEST_CASE(text_follows_its_byte_order_mark) {
  using namespace std::string_literals;
  BOOST_TEST(decode_text("\xFF\xFE#\0\xEB\0"s) == "#\xC3\xAB");
  BOOST_TEST(decode_text("\xFE\xFF\0#\0\xEB"s) == "#\xC3\xAB");
  BOOST_TEST(decode_text("\xEF\xBB\xBF#") == "#");
  BOOST_CHECK_THROW(decode_text("\xFF\xFE#"), DataError);
}

// The first item cannot finish until the hundredth has, so this ends only if no thread waits for it.
BOOST_AUTO_TEST_CASE(a_slow_item_neither_stalls_nor_reorders_the_rest) {
  std::promise<void> hundredth;
  const std::future<void> done = hundredth.get_future();
  std::future_status waited{};
  int next = 0;
  std::vector<int> written;
  Threads(2).map_in_order([&] { return next < 200 ? std::optional(next++) : std::nullopt; },
                          [&](int item) {
                            if (item == 100) hundredth.set_value();
                            if (item == 0) waited = done.wait_for(std::chrono::minutes(1));
                            return item;
                          },
                          [&](int item) { written.push_back(item); });
  std::vector<int> expected(200);
  std::ranges::iota(expected, 0);
  BOOST_TEST((waited == std::future_status::ready));
  BOOST_TEST(written == expected);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice
