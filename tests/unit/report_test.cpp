#include <boost/test/unit_test.hpp>

#include "report/evaluate.h"
#include "report/table.h"

namespace coppice::report {
namespace {

BOOST_AUTO_TEST_SUITE(report_test)

BOOST_AUTO_TEST_CASE(primal_integral_by_hand, *boost::unit_test::tolerance(1e-12)) {
  const std::vector<Improvement> improvements{{2, 40}, {6, 32}, {20, 30}};
  BOOST_TEST(primal_integral(improvements, 30, 10) == (2 * 1 + 4 * 0.25 + 4 * 0.0625) / 10);
  BOOST_TEST(primal_integral({}, 30, 10) == 1.0);
  BOOST_TEST(primal_integral(std::vector<Improvement>{{0, 0}}, 0, 10) == 0.0);
}

BOOST_AUTO_TEST_CASE(text_stays_text) {
  const std::vector<Row> rows{{{"name", "=A1,\"b\"\n"}, {"return", -2}, {"cost", nullptr}}};
  BOOST_TEST(format_rows(rows, "csv") == "name,return,cost\n\"'=A1,\"\"b\"\"\n\",-2,\n");
  BOOST_TEST(format_rows(rows, "table") == "name      return  cost\n=A1,\"b\"       -2     -\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace coppice::report
