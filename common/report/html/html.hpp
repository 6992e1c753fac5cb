// A document as HTML, which leaves wrapping to the browser.
#pragma once

#include <string>
#include <string_view>

#include "report/document/document.hpp"

namespace warpbook::report {

// Text for an element or for an attribute in quotes.
std::string escaped(std::string_view text);

// Sentences become paragraphs; code, pictures and tables keep their columns. Each Style but the plain one is
// a class of its name, such as "faint", for the document's style sheet.
std::string html_of(const Document& document);

}  // namespace warpbook::report
