// The book's measured figures, and the ways to find one among them.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "book/book.hpp"
#include "report/record/bench_run.hpp"

namespace warpbook::figures {

// A figure is asked for that the data does not hold. That is no mistake: it may not have been measured yet.
struct NotMeasured : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline constexpr const char* not_yet_measured = "Not yet measured on a GPU.";

class Measurements {
public:
    // The targets are the book's as they stand, whatever they were at the time of the run.
    Measurements(book::Book book, report::BenchRun run);

    const book::Book& book() const { return book_; }

    // These throw Missing.
    const report::BenchRun& run() const;
    const report::Version& version(const std::string& name) const;
    double ceiling(report::Resource resource) const;

    // In the book's order. Empty for a chapter or an exercise that has no timings.
    std::vector<const report::Version*> versions_of(const book::Exercise& exercise) const;
    std::vector<const report::Version*> solutions_in(const std::string& chapter) const;

    std::string speed_of(const report::Timing& timing, const report::Version& version) const;

private:
    book::Book book_;
    report::BenchRun run_;
};

bool is_starter(const report::Version& version);

// Each once, in the order in which they were timed.
std::vector<std::string> workloads_of(const report::Version& version);
std::vector<std::string> labels_of(const report::Version& version);

// The first row of this workload that has the role, or the label; null if there is none.
const report::Timing* row_of(const report::Version& version, const std::string& workload,
                             report::Timing::Role role);
const report::Timing* row_of(const report::Version& version, const std::string& workload,
                             const std::string& label);

// The first workload from which the GPU, with its transfers, is quicker than the CPU at every size; or empty.
std::string break_even(const report::Version& version);

// Puts a later run's exercises in place of an earlier one's, less what did not pass. Throws Error
// if the later run is not of the solutions, is from another machine, or has a figure above the hardware's
// limit.
void merge(report::BenchRun& earlier, report::BenchRun later);

}  // namespace warpbook::figures
