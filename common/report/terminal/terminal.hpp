// A document as text for a terminal or a file.
#pragma once

#include "report/document/document.hpp"

namespace warpbook::report {

struct Terminal {
    int width = 80;
    bool colour = false;

    // What the file descriptor leads to, after NO_COLOR, TERM and COLUMNS have had their say.
    static Terminal of(int descriptor);
};

// Wrapped and cut to the document's width.
std::string text_of(const Document& document, bool colour = false);

}  // namespace warpbook::report
