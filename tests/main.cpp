#define BOOST_TEST_MODULE coppice
#include <boost/test/unit_test.hpp>
