// Compiles a book's checks and yardsticks into the cache. They are the author's, so nothing here is confined.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "book/book.hpp"
#include "toolchain/gpu.hpp"

namespace warpbook::judge {

// The objects of a check and of its chapter's support code.
using CompiledCheck = std::vector<fs::path>;

struct CheckSources {
    fs::path file{};  // support/ and yardsticks.cu lie beside it, if there are any.
    std::vector<fs::path> header_folders{};
    bool is_hidden = false;  // Then they lie in the folder above.
};

CheckSources check_sources(const book::Exercise& exercise);

// Throws Error, with the compiler's words, if the check is missing or does not compile.
CompiledCheck compile_check(const CheckSources& sources, const std::stop_token& stop = {});

// The same for checks/CHAPTER/hidden/NAME.cpp; empty if there is none.
CompiledCheck compile_hidden_check(const book::Exercise& exercise);

// The titles of the TEST_CASEs, hidden ones too, as the source spells them.
std::vector<std::string> case_titles(const book::Exercise& exercise);

// A library for this machine's cards, which the harness loads; empty if there are no yardsticks.
fs::path compile_yardsticks(const CheckSources& sources, const toolchain::Gpu& gpu);

// Changes with the check, the files that its chapter shares, and the release. It compiles nothing.
std::string check_edition(const book::Exercise& exercise);

}  // namespace warpbook::judge
