#include "harness/rules/activity_facts.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

using simulator::AccessCount;

std::uint64_t bytes_of(const AccessCount& access) {
    return access.lanes * static_cast<std::uint64_t>(access.bytes_per_lane);
}

std::int64_t waste_of(const AccessCount& access) {
    return static_cast<std::int64_t>(access.transactions - access.ideal_transactions);
}

std::uint64_t product(const std::array<unsigned, 3>& sides) {
    return std::uint64_t{sides[0]} * sides[1] * sides[2];
}

std::string spelled(const std::array<unsigned, 3>& sides, std::string_view noun) {
    if (sides[2] > 1) return text(sides[0], " × ", sides[1], " × ", sides[2], " ", noun, "s");
    if (sides[1] > 1) return text(sides[0], " × ", sides[1], " ", noun, "s");
    return counted(sides[0], noun);
}

}  // namespace

AccessTotal total_of(const simulator::Activity& activity, const AccessFilter& filter) {
    AccessTotal total;
    for (const simulator::LaunchCount& launch : activity.launches) {
        for (const AccessCount& access : launch.accesses) {
            if (access.space != filter.space ||
                access.direction != filter.direction.value_or(access.direction) ||
                (!filter.buffer.empty() && access.buffer != filter.buffer) ||
                access.bytes_per_lane < filter.least_bytes_per_lane) {
                continue;
            }
            total.requests += access.requests;
            total.lanes += access.lanes;
            total.bytes += bytes_of(access);
            total.transactions += access.transactions;
            total.ideal_transactions += access.ideal_transactions;
            if (!total.busiest || bytes_of(access) > bytes_of(*total.busiest)) total.busiest = &access;
            if (!total.most_wasteful || waste_of(access) > waste_of(*total.most_wasteful)) {
                total.most_wasteful = &access;
            }
        }
    }
    return total;
}

bool is_library_function(std::string_view name) {
    return name.starts_with("cu") && !name.starts_with("cuda");
}

bool is_library_routine(const simulator::Step& step) {
    return step.kind == simulator::Step::Kind::kernel && is_library_function(step.what);
}

const simulator::Step* last_library_routine(const simulator::Activity& activity) {
    const simulator::Step* last = nullptr;
    for (const simulator::Step& step : activity.steps) {
        if (is_library_routine(step)) last = &step;
    }
    return last;
}

bool reads(const simulator::Step& step, std::string_view buffer) {
    return std::ranges::find(step.reads, buffer) != step.reads.end();
}

bool writes(const simulator::Step& step, std::string_view buffer) {
    return std::ranges::find(step.writes, buffer) != step.writes.end();
}

report::Position line_that_wrote(const simulator::Activity* activity, std::string_view buffer) {
    if (!activity) return {};
    const AccessTotal stores =
        total_of(*activity, {.direction = simulator::Direction::store, .buffer = buffer});
    if (stores.busiest) return stores.busiest_line();
    const AccessTotal atomics =
        total_of(*activity, {.direction = simulator::Direction::atomic, .buffer = buffer});
    if (atomics.busiest) return atomics.busiest_line();
    report::Position line;
    for (const simulator::Step& step : activity->steps) {
        if (is_library_routine(step) && writes(step, buffer)) line = step.where;
    }
    return line;
}

report::Position line_of_only_download(const simulator::Activity* activity) {
    const auto is_download = [](const simulator::Step& step) {
        return step.kind == simulator::Step::Kind::download;
    };
    if (!activity || std::ranges::count_if(activity->steps, is_download) != 1) return {};
    return std::ranges::find_if(activity->steps, is_download)->where;
}

std::uint64_t bytes_transferred(const simulator::Activity& activity,
                                simulator::CallCount::Transfer transfer) {
    std::uint64_t bytes = 0;
    for (const simulator::CallCount& call : activity.calls) {
        if (call.transfer == transfer) bytes += call.bytes;
    }
    return bytes;
}

std::uint64_t over_launches(const simulator::Activity& activity,
                            std::uint64_t simulator::LaunchCount::*counter) {
    std::uint64_t total = 0;
    for (const simulator::LaunchCount& launch : activity.launches) total += launch.*counter;
    return total;
}

std::uint64_t blocks_of(const simulator::LaunchCount& launch) {
    return product(launch.grid);
}

std::uint64_t threads_per_block(const simulator::LaunchCount& launch) {
    return product(launch.block);
}

std::string shape_of(const simulator::LaunchCount& launch) {
    return text(spelled(launch.grid, "block"), " of ", spelled(launch.block, "thread"));
}

}  // namespace warpbook::harness
