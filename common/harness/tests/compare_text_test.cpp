#include "harness/compare/compare_text.hpp"

#include <doctest/doctest.h>

#include <ostream>

namespace warpbook::harness {
namespace {

std::string cause_for(std::string_view got, std::string_view expected, Closeness closeness = {}) {
    const auto finding = compare_text("the output", got, expected, closeness);
    return finding ? std::string(finding->cause.id()) : "right";
}

TEST_CASE("a program's output may differ in spaces, blank lines and the spelling of numbers") {
    CHECK(cause_for("sum=1.50,  n= +3 \r\n\n-0 1e2", "sum = 1.5, n = 3\n0 100\n") == "right");
    CHECK(cause_for("took 12.5 ms on H100", "took * ms on H*") == "right");
    CHECK(cause_for("1.001 2002", "1 2000", {.absolute = 0.0005, .relative = 0.001}) == "right");
}

TEST_CASE("and in nothing else") {
    CHECK(cause_for("1.002", "1", {.absolute = 0.001}) == "wrong-result/output-number");
    CHECK(cause_for("9007199254740993", "9007199254740992") == "wrong-result/output-number");
    CHECK(cause_for("-1", "1") == "wrong-result/output-number");
    for (const char* got : {"nan", "-nan", "inf", "1 1", "one"})
        CHECK(cause_for(got, "1", {.absolute = 1e30}) == "wrong-result/output-text");
    CHECK(cause_for("took", "took *") == "wrong-result/output-text");
    CHECK(cause_for("1", "1\n2") == "wrong-result/output-length");
    CHECK(cause_for("1\n2", "1") == "wrong-result/output-length");
    CHECK(cause_for(" \n", "1") == "wrong-result/nothing-written");
}

}  // namespace
}  // namespace warpbook::harness
