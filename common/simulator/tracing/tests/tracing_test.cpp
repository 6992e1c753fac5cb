// The parts of tracing that need no kernel. cli/tests/stepper_test.sh tests the whole.
#include <doctest/doctest.h>

#include "simulator/tracing/dead_stores.hpp"
#include "simulator/tracing/scalars.hpp"

namespace warpbook::simulator::tracing {
namespace {

// Lines 1 and 3 have code.
bool is_dead(const std::string& second, const std::string& third = "}") {
    const std::vector<std::string> source{"int sum = 0;", second, third};
    return has_dead_store("sum", 1, source, {1, 3});
}

TEST_CASE("an assignment without code is dead, unless the variable is used after it") {
    for (const char* line : {"sum = 2;", "sum += a[i];", "++sum;", "if (odd) sum <<= 1;"})
        CHECK(is_dead(line));
    for (const char* line :
         {"// sum = 2;", "sum == 2;", "sum <= 2;", "checksum = 2;", "sums = 2;", "total.sum = 2;"})
        CHECK_FALSE(is_dead(line));
    CHECK_FALSE(is_dead("if (size >= 64) sum += other;", "out[0] = sum;"));
}

TEST_CASE("a value is known only if all its bytes are") {
    const Scalar narrow{Scalar::Kind::signed_, 2};
    machine::Datum datum{0x12345678};
    datum.set_mark(2, machine::unwritten);
    CHECK(Value::of(datum, narrow).bits == 0x5678);
    CHECK(Value::of(datum, {}).state == Value::State::unset);
    datum.set_mark(1, machine::as_computed(machine::mark_of_origin(1)));
    CHECK(Value::of(datum, narrow).state == Value::State::undefined);
}

}  // namespace
}  // namespace warpbook::simulator::tracing
