// bug_two_more counts, for each hour, the days on which the price rose.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

TEST_CASE("counts the rises of any number of days") {
    for (const int days : each("days", {1, 2, 7, 8, 9, 203})) {
        const auto prices = input("prices", random_values<int>(std::int64_t{days} * hours, -5, 5));
        const auto rises = output<int>("rises", hours);
        const auto run = observe([&] { bug_two_more(prices.device(), days, rises.device()); });
        expect_equal(rises, reference::rises_by_hour(prices.host()));
        if (days < 200) continue;
        rule::written_by_kernel(run, rises);
        rule::work_is_shared(run, prices);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int days : huge_lengths({.most = most_elements / hours})) {
        const auto prices = huge_input<int>("prices", days * hours);
        const auto rises = output<int>("rises", hours);
        bug_two_more(prices.device(), days, rises.device());
    }
}
