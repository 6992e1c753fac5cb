#include <doctest/doctest.h>

#include <ostream>

#include "base/strings.hpp"
#include "report/record/result.hpp"

using namespace warpbook;
using namespace warpbook::report;

namespace {

// As release 0.1 wrote it. Every later release must read it.
constexpr std::string_view stored =
    R"({"excerpts":[{"file":"a.cu","line":6,"text":"x[i] = 0;"}],"exercise":"03/a","exit_code":3,"file":"a.cu",)"
    R"("messages":6,"output":"hi\n","output_bytes":70000,"speed_target":0.9,"status":"failed"})"
    "\n"
    R"({"file":"a.cu","input":"n = 1","kind":"race","line":6,"message":"Two wrote.","pictures":[],)"
    R"("related":[{"file":"a.cu","label":"here too","line":7}],"title":"Race","type":"finding"})"
    "\n"
    R"({"file":"","line":0,"reason":"No GPU.","type":"not-judged"})"
    "\n"
    R"({"file":"a.cu","line":1,"text":"Note.","type":"remark"})"
    "\n"
    R"({"bytes":8.0,"flops":0.0,"hardware":"card","label":"kernel","median_ms":1.5,"role":"kernel",)"
    R"("spread":0.25,"type":"timing","workload":"n = 2"})"
    "\n"
    R"({"label":"sectors","type":"counter","value":4.0})"
    "\n"
    R"({"picture":{"rows":[["a"]],"type":"table"},"type":"illustration"})"
    "\n";

}  // namespace

TEST_CASE("a stored result is read back whole") {
    const Result result = read_stored(stored).value_or(Result{});
    CHECK(result.status == Status::failed);
    CHECK(result.findings.at(0).related.at(0).where.line == 7);
    CHECK(result.output.total_bytes == 70000);
    CHECK(result.findings.at(0).cause.id() == "race/other");
    CHECK(replaced(stored_text(result), R"("cause":"race/other",)", "") == stored);
}

TEST_CASE("a stored result that was cut short anywhere is refused") {
    for (std::size_t length = 0; length + 1 < stored.size(); ++length) {
        CHECK_FALSE(read_stored(stored.substr(0, length)));
    }
}
