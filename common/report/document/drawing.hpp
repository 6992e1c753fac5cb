// Pictures, drawn with characters.
#pragma once

#include "report/document/document.hpp"
#include "report/record/picture.hpp"

namespace warpbook::report {

void draw(Document& document, const CellMap& map);
void draw(Document& document, const Table& table);
void draw(Document& document, const AccessPattern& pattern);
void draw(Document& document, const Timeline& timeline);

}  // namespace warpbook::report
