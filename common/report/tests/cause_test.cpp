#include "report/record/cause.hpp"

#include <doctest/doctest.h>

#include <ostream>

#include "report/document/verdict.hpp"
#include "report/terminal/terminal.hpp"

namespace warpbook::report {

TEST_CASE("a cause is a kind and a few words") {
    constexpr Cause cause = "race/missing-barrier";
    CHECK(cause.kind() == Kind::race);
    CHECK((cause.is("race") && cause.is("race/missing-barrier") && !cause.is("race/missing")));
    for (const char* id : {"race", "race/", "racing/a", "race/Two words", "race/a/b", ""})
        CHECK_FALSE(Cause::parse(id));
    CHECK_FALSE(Cause::parse("race/" + std::string(100, 'a')));
}

TEST_CASE("the manual's pointer follows the cause, whatever the verdict says") {
    const auto ends_in = [](Cause cause, const char* message, const std::string& anchor) {
        Document document;
        write_verdict(document,
                      {.status = Status::failed, .findings = {{.cause = cause, .message = message}}},
                      {.mistakes_page = "page"});
        return text_of(document).ends_with("page#" + anchor + "\n\n");
    };
    CHECK(ends_in("out-of-bounds/wrong-row-length", "Any words.", "wrong-row-length"));
    CHECK(
        ends_in("out-of-bounds/past-end", "The leading dimension is multiplied by sizeof.", "out-of-bounds"));
}

}  // namespace warpbook::report
