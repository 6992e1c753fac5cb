// Compiles an answer's files for one purpose, ready to be linked with a check.
#pragma once

#include "judge/checks.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/linking/linker.hpp"

namespace warpbook::judge {

struct CompiledAnswer {
    std::vector<toolchain::Object> objects{};
    std::string card_problem{};  // Why they have no code for the card.
    std::vector<fs::path> python_files{};

    toolchain::Linkage linkage(const book::Exercise& exercise, toolchain::Runtime runtime,
                               CompiledCheck check) const;
    std::vector<toolchain::Diagnostic> warnings() const;
};

// `cards` are the architectures of this machine's GPUs, if it is to run on them. Throws toolchain::Mistake.
CompiledAnswer compile_answer(const toolchain::Toolchain& toolchain, const book::Exercise& exercise,
                              const std::vector<toolchain::Source>& sources, toolchain::Purpose purpose,
                              const std::vector<int>& cards, const std::stop_token& stop);

// An operator has other headers on a GPU than in the simulator, so it is compiled again.
CompiledAnswer compile_operator_for_gpu(const toolchain::Toolchain& toolchain, const book::Exercise& exercise,
                                        const std::vector<toolchain::Source>& sources,
                                        const std::vector<int>& cards);

}  // namespace warpbook::judge
