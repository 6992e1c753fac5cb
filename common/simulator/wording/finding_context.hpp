// Names the lines and threads of one launch, for a finding about it.
#pragma once

#include "simulator/wording/phrases.hpp"

namespace warpbook::simulator::wording {

struct FindingContext {
    Sources& sources;
    const machine::Launch& launch;
    machine::HostStack launched_at{};

    // Where the kernel is a library's, this is the line of the launch.
    report::Position position(const machine::Program& program, machine::Site site) const {
        const report::Position own = sources.position(program.lines(site));
        return own.line != 0 ? own : launch_position();
    }
    report::Position position(machine::Site site) const { return position(launch.program, site); }
    report::Position launch_position() const { return sources.position(launched_at); }

    std::string thread(machine::Thread thread) const {
        return thread_name(thread, launch.configuration.grid, launch.configuration.block);
    }
    std::string warp(machine::Thread thread) const { return warp_name(thread, launch.configuration.grid); }
};

}  // namespace warpbook::simulator::wording
