// bug_three_at_once counts the prices that are followed by a higher one. The simulator sees to the rest.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

TEST_CASE("counts the rises in lists of every length") {
    for (const int n : awkward_lengths({.least = 1})) {
        // Few different prices, so that some neighbours are equal.
        const auto prices = input("prices", random_values<int>(n, -5, 5), {.memory = Memory::host});
        int count = 0;
        const auto run = observe([&] { count = bug_three_at_once(prices.host_pointer(), n); });
        expect_equal("the count", count, reference::rises(prices.host()));
        if (n < 5000) continue;
        rule::uses_shared_memory_or_shuffles(run, "Mend the block's sum, and keep it.");
        rule::work_is_shared(run, prices);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto prices = huge_buffer<const int>("prices", n, Memory::host);
        // Only pairs count, so the first or the last price need not be read for itself.
        require_reach(Reach::reads_all, "prices", prices.host_pointer(), n - 1, sizeof(int), sizeof(int));
        bug_three_at_once(prices.host_pointer(), n);
    }
}
