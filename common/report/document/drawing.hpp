// Pictures, drawn with characters.
#pragma once

#include "report/document/page.hpp"
#include "report/record/picture.hpp"

namespace warpbook::report {

void draw(Page& page, const CellMap& map);
void draw(Page& page, const Table& table);
void draw(Page& page, const AccessPattern& pattern);
void draw(Page& page, const Timeline& timeline);

}  // namespace warpbook::report
