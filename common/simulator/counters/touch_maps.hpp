// Notes which thread touched which element, for a drawing. It judges nothing.
#pragma once

#include "simulator/detectors/inquiry.hpp"
#include "simulator/interface/activity.hpp"

namespace warpbook::simulator::detectors {

// Fills in the maps of `count` when the launch ends.
std::unique_ptr<Detector> map_touches(Inquiry& inquiry, LaunchCount& count);

}  // namespace warpbook::simulator::detectors
