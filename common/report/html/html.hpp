// Verdicts as HTML. They are laid out as for a terminal, so that the two never differ in what they say.
#pragma once

#include <string>
#include <string_view>

#include "report/document/page.hpp"

namespace warpbook::report {

// Text for an element or for an attribute in quotes.
std::string escaped(std::string_view text);

// A page that wraps and cuts nothing, and leaves that to the browser.
Page page_for_html();

// Sentences become paragraphs; code, pictures and tables keep their columns. Each Ink but the plain one is
// a class of its name, such as "faint", for the document's style sheet.
std::string html_of(const Page& page);

}  // namespace warpbook::report
