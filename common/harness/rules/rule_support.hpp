// What the files of rules share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/record/finding.hpp"

namespace warpbook::harness {

struct Breach {
    report::Title title{};
    report::Position where{};
    std::string message{};  // Goes on from "The result is right, but ".
    std::vector<report::Picture> pictures{};
};

void report_breach(Breach breach, std::string_view advice);

// part / whole, to one decimal place.
double ratio(double part, double whole);

}  // namespace warpbook::harness
