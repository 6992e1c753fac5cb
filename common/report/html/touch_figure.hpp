// One drawing of which thread touched which element.
#pragma once

#include <string>
#include <vector>

#include "report/record/result.hpp"

namespace warpbook::report::web {

// `alike` are maps of the launch that differ in nothing but their buffers, verbs and lines.
std::string touch_figure(const std::vector<const TouchMap*>& alike, const LaunchDiagram& launch,
                         const Result& result);

}  // namespace warpbook::report::web
