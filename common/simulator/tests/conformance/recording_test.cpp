// The comparison itself: what it lets pass, and what it says.
#include "recording.hpp"

#include <doctest/doctest.h>

using warpbook::simulator::conformance::differences;

namespace {

bool within(const std::string& bound, const std::string& expected, const std::string& got) {
    const std::string start = "operands one = 0\nf @ one ~ " + bound + " = ";
    return differences(start + expected, start + got).empty();
}

std::string only_difference(std::string_view recording, std::string_view output) {
    const std::vector<std::string> messages = differences(recording, output);
    REQUIRE(messages.size() == 1);
    return messages.front();
}

}  // namespace

TEST_SUITE("comparison") {
    TEST_CASE("a wrong result is shown with its operands") {
        CHECK(only_difference("operands two = 1,2 3,4\nadd @ two = 3 7\n",
                              "operands two = 1,2 3,4\nadd @ two = 3 8\n") ==
              "add @ two: 1 of 2 differ\n    row 1 (3,4): expected 7, got 8");
    }

    TEST_CASE("lines must be the same, in the same order") {
        CHECK(differences("f(a, b) = 1\nf(a, b) = 2\n", "f( a,b) = 1\r\nf(a, b) = 2").empty());
        CHECK(only_difference("a == b = 1\n", "a == b = 2\n") == "a == b:\n    expected 1\n    got      2");
        CHECK(only_difference("a = 1\nb = 1\nc = 1\n", "a = 1\n") == "b: missing (2 missing in all)");
        CHECK(only_difference("a = 1\n", "a = 1\na = 1\n") == "a: not in the recording");
        CHECK(only_difference("a = 1\nb = 1\n", "b = 1\na = 1\n") == "b: expected after 'a', got before it");
        CHECK(only_difference("operands one = 0\nf @ one = 1", "operands one = 0\nf @ one =") ==
              "f @ one: expected 1 results for 1 rows of operands, got 0 ()");
    }

    TEST_CASE("marked decimals may differ by a share of their size") {
        CHECK(differences("a ~ 0.001 = 0 1000 1,2", "a ~ 0.001 = 0 1000.9 1,2").empty());
        CHECK(differences("a ~ 0.001 = 0 1000", "a ~ 0.001 = 0 1001.1").size() == 1);
        CHECK(differences("a ~ 0.001 = 1,2", "a ~ 0.001 = 1,3").size() == 1);
        CHECK(differences("a ~ 0.001 = 1 2", "a ~ 0.001 = 1").size() == 1);
    }

    TEST_CASE("marked results may be twice the bound apart") {
        CHECK(within("f32 ulp 1", "3f800000", "3f7ffffe"));
        CHECK_FALSE(within("f32 ulp 1", "3f800000", "3f800003"));
        CHECK_FALSE(within("f64 ulp 0", "3ff0000000000000", "3ff0000000000001"));
        CHECK(within("f32 relative 2^-23", "40000000", "40000002"));
        CHECK_FALSE(within("f32 relative 2^-23", "40000000", "40000003"));
        CHECK(within("f32 absolute 2^-20", "0", "b6000000"));
        CHECK_FALSE(within("f32 absolute 2^-20", "0", "b6000001"));
        CHECK(within("f16x2 ulp 1", "3c004000", "3c014001"));
        CHECK_FALSE(within("f16x2 ulp 1", "3c004000", "3c034000"));
    }

    TEST_CASE("no bound excuses a wrong zero, infinity or sign") {
        CHECK(within("f32 ulp 0", "7fffffff", "ffc00000"));
        CHECK_FALSE(within("f32 ulp 2", "7f800001", "7f800000"));
        CHECK_FALSE(within("f32 ulp 2", "7f800000", "7f7fffff"));
        CHECK_FALSE(within("f32 absolute 2^-20", "0", "80000000"));
        CHECK_FALSE(within("f32 ulp 2", "3f800000", "bf800000"));
        CHECK_FALSE(within("f32 ulp 2", "3f800000", "13f800000"));
        CHECK_THROWS(within("f32 roughly 2", "0", "0"));
    }
}
