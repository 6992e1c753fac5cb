// Timings and counters as tables.
#pragma once

#include <vector>

#include "report/document/document.hpp"
#include "report/record/result.hpp"

namespace warpbook::report {

// Blanks the heading of each column that has nothing under it, which takes the column out of the table.
std::vector<Line> without_empty_columns(std::vector<Line> rows);

// One exercise's timings, a table for each workload, and its counters.
void write_timings(Document& document, const Result& result);

// A row for each result, with its share of the yardstick beside its target.
void write_timing_summary(Document& document, const std::vector<Result>& results);

}  // namespace warpbook::report
