// What the mutator makes of a source, and what counts as amiss with a mutant's fate.
#include "authoring/mutator.hpp"

#include <doctest/doctest.h>

#include "authoring/survivors.hpp"
#include "base/strings.hpp"

using namespace warpbook;
using namespace warpbook::authoring;

namespace {

std::string changes_of(const std::string& source) {
    std::vector<std::string> changes;
    for (const Mutant& mutant : mutants_of(source)) changes.push_back(mutant.change);
    return joined(changes, " | ");
}

}  // namespace

TEST_CASE("each operator makes its change") {
    CHECK(changes_of("__syncthreads();") == "[-__syncthreads()-];");
    CHECK(changes_of("f(cudaStreamSynchronize(s));") == "f([-cudaStreamSynchronize(s)-]{+cudaSuccess+});");
    CHECK(changes_of("if (a && b) f();") == "if ([-a-]{+true+} && b) f(); | if (a && [-b-]{+true+}) f();");
    CHECK(changes_of("if (a) return;") == "if ([-a-]{+false+}) return;");
    CHECK(changes_of("a = std::min(b, c);") == "a = [-std::min(b, c)-]{+(b)+};");
    CHECK(changes_of("a = b.x * c.y;") == "a = b.[-x-]{+y+} * c.y; | a = b.x * c.[-y-]{+x+};");
    CHECK(changes_of("a = b < c;") == "a = b [-<-]{+<=+} c;");
    CHECK(changes_of("a = b - 1;") == "a = b - [-1-]{+2+};");
    CHECK(changes_of("for (int i = 0;;) f();") == "for (int i = 0{+ + 1+};;) f();");
}

TEST_CASE("comments, strings, templates and what never runs are left alone") {
    CHECK(changes_of("// i < n\nf<int>(\"a < b\");\nstatic_assert(a < b);\n#if a < b\n") == "");
}

TEST_CASE("a sample has every dropped wait, and few of the rest") {
    const auto mutants = mutants_of(repeated("__syncthreads();\nb = i < n;\n", 5));
    CHECK(mutants.size() == 10);
    CHECK(sample_of(mutants, 2).size() == 7);
}

TEST_CASE("a mutant must fail, or pass with a reason") {
    const BookMutant plain{};
    const BookMutant excused{.excuse = "equivalent"};
    CHECK(fate_fault(plain, MutantOutcome::killed).empty());
    CHECK(fate_fault(excused, MutantOutcome::survived).empty());
    CHECK_FALSE(fate_fault(plain, MutantOutcome::survived).empty());
    CHECK_FALSE(fate_fault(excused, MutantOutcome::killed).empty());
    CHECK_FALSE(fate_fault(plain, MutantOutcome::not_compiled).empty());
    CHECK_FALSE(fate_fault(excused, MutantOutcome::not_judged).empty());
}
