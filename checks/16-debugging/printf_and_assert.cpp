// print_bad_indices lists the indices outside the table, and look_up stops at one with an assertion.
#include <algorithm>
#include <cctype>
#include <sstream>
#include <string>
#include <vector>

#include "exercises.hpp"
#include "harness/harness.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/stream_rules.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

constexpr int table_size = 50;

// The first and the last element of the table are among them, if there is room.
std::vector<int> good_indices(int n) {
    std::vector<int> indices = random_values<int>(n, 0, table_size - 1);
    indices[n / 3] = 0;
    indices[n / 2] = table_size - 1;
    return indices;
}

std::string line_for(const std::vector<int>& indices, int i) {
    return "indices[" + std::to_string(i) + "] = " + std::to_string(indices[i]);
}

std::string without_blanks(std::string line) {
    std::erase_if(line, [](unsigned char letter) { return std::isspace(letter) != 0; });
    return line;
}

// The "indices[17]=-4" of a line that may also say other things, such as which thread is speaking.
std::string entry_in(const std::string& line) {
    const std::string letters = without_blanks(line);
    const std::size_t start = letters.find("indices[");
    if (start == std::string::npos || start != letters.rfind("indices[")) return {};
    const std::size_t equals = letters.find('=', start);
    if (equals == std::string::npos) return {};
    return letters.substr(0, letters.find_first_not_of("-0123456789", equals + 1)).substr(start);
}

void expect_lines(const std::string& output, const std::vector<int>& indices) {
    const int n = static_cast<int>(indices.size());
    const auto is_bad = [&](int i) { return indices[i] < 0 || indices[i] >= table_size; };
    std::vector<std::string> wanted;
    wanted.reserve(indices.size());
    for (int i = 0; i < n; ++i) wanted.push_back(without_blanks(line_for(indices, i)));

    std::vector<int> times(indices.size());
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (without_blanks(line).empty()) continue;
        const auto i = static_cast<int>(std::ranges::find(wanted, entry_in(line)) - wanted.begin());
        expect(i < n,
               text("It printed \"", line.substr(0, 60), "\". Each line should have a position and the ",
                    "index that is there, as in \"indices[17] = -4\", and end with \\n."));
        expect(is_bad(i), text("It printed \"", line, "\", but that index is good: the table's elements are ",
                               "0 to ", table_size - 1, "."));
        expect(++times[i] == 1, text("It printed \"", line, "\" more than once."));
    }
    for (int i = 0; i < n; ++i) {
        expect(!is_bad(i) || times[i] == 1,
               text("The line \"", line_for(indices, i), "\" is missing. That index is bad: the table's ",
                    "elements are 0 to ", table_size - 1, "."));
    }
}

}  // namespace

TEST_CASE("prints a line for each bad index, and no other") {
    for (const int n : each("n", {1, 7, 257, 1000})) {
        std::vector<int> values = good_indices(n);
        if (n > 1) {
            values[1] = -4;
            values[n - 3] = table_size;
            values[n - 1] = 4000;
        }
        const auto indices = input("indices", values);
        Observation run;
        expect_lines(
            printed([&] { run = observe([&] { print_bad_indices(indices.device(), n, table_size); }); }),
            values);
        rule::finished_on_return(run, "A kernel's lines reach the host only when the host waits for it.");
        if (run.optimised && total_of(*run.optimised, {.buffer = "indices"}).lanes == 0) {
            rule::broken({"rule/not-on-gpu", "No kernel looks at the indices"},
                         "The lines are right, but this exercise is about printf in a kernel.");
        }
    }
}

TEST_CASE("looks good indices up") {
    for (const int n : each("n", {1, 7, 257, 1000})) {
        const auto table = input<float>("table", table_size);
        const auto indices = input("indices", good_indices(n));
        const auto out = output<float>("out", n);
        const cudaError_t error = look_up(table.device(), table_size, indices.device(), out.device(), n);
        expect_equal(out, reference::looked_up(table.host(), indices.host()));
        expect(error == cudaSuccess,
               text("All went well, but look_up returned ", cudaGetErrorName(error), "."));
    }
}

TEST_CASE("stops at a bad index") {
    for (const int bad : each("one index", {table_size, -1})) {
        in_own_process([&] {
            constexpr int n = 300;
            std::vector<int> values = good_indices(n);
            values[n - 20] = bad;
            const auto table = input<float>("table", table_size);
            const auto indices = input("indices", values);
            const auto out = workspace<float>("out", n);
            cudaError_t error = cudaSuccess;
            bool asserted = false;
            printed_to_stderr([&] {
                asserted = provoke(Kind::assertion, [&] {
                    error = look_up(table.device(), table_size, indices.device(), out.device(), n);
                });
            });
            expect(asserted,
                   "No assertion failed. A bad index must stop the kernel, and not pass in silence.");
            expect(error == cudaErrorAssert,
                   text("The assertion failed, as it should, but look_up returned ", cudaGetErrorName(error),
                        " and not cudaErrorAssert. Only a call that waits can say how a kernel ended."));
        });
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto indices = huge_input<int>("indices", n);
        print_bad_indices(indices.device(), n, table_size);
    }
    for (const int n : huge_lengths()) {
        const auto table = input<float>("table", table_size);
        const auto indices = huge_buffer<const int>("indices", n);
        const auto out = huge_output<float>("out", n);
        look_up(table.device(), table_size, indices.device(), out.device(), n);
    }
}
