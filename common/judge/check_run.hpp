// One run of a check that has been linked with an answer, and what follows from it.
#pragma once

#include "book/book.hpp"
#include "judge/request.hpp"
#include "toolchain/execution.hpp"
#include "toolchain/source.hpp"

namespace warpbook::judge {

// The first two are the simulator's, on unoptimised and on optimised code. The last stands in for a GPU's.
enum class Run { detect, count, measure, estimate };

struct CheckRunner {
    const Request& request;
    const toolchain::Toolchain& toolchain;
    const book::Exercise& exercise;
    const toolchain::Source& source;
    bool gpu_follows = false;
    fs::path yardsticks{};
    std::stop_token stop{};

    // The transcript's findings include the way in which the run ended, and what lacks its proof is dropped.
    // With neither findings nor `not_judged`, it has `finished`. `only_test` is 0 for all. Throws Error.
    toolchain::Transcript run(Run run, const toolchain::Executable& executable, int only_test = 0) const;
};

}  // namespace warpbook::judge
