// Checks on wording that show the whole text when they fail.
#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>

#include "base/strings.hpp"

// Wherever the lines were wrapped.
#define CHECK_SAYS(text, words)                                                 \
    do {                                                                        \
        const std::string whole_text = ::warpbook::replaced((text), "\n", " "); \
        CHECK_MESSAGE(::warpbook::contains(whole_text, (words)), whole_text);   \
    } while (false)

namespace warpbook::grader::testing {

// The message of what `work` throws.
template <class Work>
std::string refusal_of(Work work) {
    try {
        work();
    } catch (const std::exception& error) {
        return error.what();
    }
    return "Nothing was thrown.";
}

}  // namespace warpbook::grader::testing
