// Thrown when the user's file is at fault: it cannot be read, compiled or linked.
#pragma once

#include <stdexcept>
#include <utility>

#include "report/record/finding.hpp"

namespace warpbook::toolchain {

struct Mistake : std::runtime_error {
    explicit Mistake(report::Finding found) : std::runtime_error(found.message), finding(std::move(found)) {}

    report::Finding finding;
};

}  // namespace warpbook::toolchain
