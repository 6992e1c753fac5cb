#include "base/unicode.hpp"

#include <doctest/doctest.h>

#include <ostream>

namespace warpbook {

TEST_CASE("names are compared whatever their case, width or composition") {
    CHECK(folded("ÉMILE") == folded("e\u0301mile"));
    CHECK(folded("Homework（2）") == "homework(2)");
    CHECK(folded("Emile") != folded("Émile"));
}

}  // namespace warpbook
