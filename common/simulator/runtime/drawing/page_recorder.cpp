#include "simulator/runtime/drawing/page_recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "simulator/interface/drawing.hpp"

namespace warpbook::simulator::runtime {
namespace {

using report::Trace;

constexpr std::size_t launches_counted_in_any_case = 16;
constexpr std::size_t most_counted_launches = 64;
constexpr std::size_t most_traced_kernels = 3;
constexpr std::size_t most_traced_culprits = 4;
constexpr std::uint64_t instructions_for_a_replay = 4'000'000;
// The last block of a larger launch is out of reach, so it is not tried.
constexpr std::uint64_t most_threads_before_last_block = 1 << 18;

bool is_debug_build(const machine::Program& program) {
    return program.definition().unit->is_debug_build();
}

bool is_librarys(const LaunchReplay& replay, const machine::Program& program) {
    return replay.sources.position(program.lines(0)).line == 0;
}

std::optional<std::uint64_t> number_in(const machine::Extent& grid, const machine::Extent& index) {
    if (index[0] >= grid[0] || index[1] >= grid[1] || index[2] >= grid[2]) return std::nullopt;
    return index[0] + std::uint64_t{grid[0]} * (index[1] + std::uint64_t{grid[1]} * index[2]);
}

void name_block(Trace& trace, const LaunchReplay& replay, const machine::Program& program,
                std::int64_t launch, const machine::Extent& index) {
    trace.kernel = machine::source_name(program.kernel().name);
    trace.launch = launch;
    trace.grid = replay.configuration.grid;
    trace.block = replay.configuration.block;
    trace.block_index = index;
}

// Takes one replay's share out of `all`, and puts back what `use` has left of it.
void with_share_of(std::uint64_t& all, const std::function<void(std::uint64_t&)>& use) {
    std::uint64_t share = std::min(all, instructions_for_a_replay);
    all -= share;
    use(share);
    all += share;
}

}  // namespace

void PageRecorder::before_launch(const LaunchReplay& replay, machine::Program& program) {
    const std::int64_t number = ++case_.launches;
    const bool is_first_of_kernel = case_.kernels.insert(&program).second;
    const bool is_wanted =
        case_.counted < (is_first_of_kernel ? most_counted_launches : launches_counted_in_any_case);
    if (is_whole_program_ && (number == choice_.launch || (is_wanted && instructions_to_count_ > 0)))
        count(replay, program, number, false);
    trace(replay, program, number, is_first_of_kernel);
}

void PageRecorder::count(const LaunchReplay& replay, machine::Program& program, std::int64_t number,
                         bool has_finding) {
    std::uint64_t own = instructions_for_a_replay;
    with_share_of(
        has_finding || number == choice_.launch ? own : instructions_to_count_,
        [&](std::uint64_t& instructions) {
            try {
                LaunchCount count = replay.count(program, instructions);
                count.number = number;
                count.has_finding = has_finding;
                count.is_chosen = number == choice_.launch;
                log_.add_replayed(std::move(count), replay.launched_at);
            } catch (const ptx::ParseError&) {  // NOLINT(bugprone-empty-catch): the real run says so.
            }
        });
    ++case_.counted;
    has_optimised_code_ = has_optimised_code_ || !is_debug_build(program);
}

void PageRecorder::trace(const LaunchReplay& replay, machine::Program& program, std::int64_t number,
                         bool is_first_of_kernel) {
    const bool is_usual = is_first_of_kernel && case_.traced < most_traced_kernels &&
                          is_debug_build(program) && !is_librarys(replay, program);
    case_.traced += is_usual ? 1 : 0;
    const machine::Extent& grid = replay.configuration.grid;
    std::optional<std::uint64_t> chosen;
    if (choice_.launch != 0 ? number == choice_.launch : is_usual && choice_.block) {
        const machine::Extent index = choice_.block.value_or(machine::Extent{});
        chosen = number_in(grid, index);
        Trace trace;
        if (std::uint64_t unlimited = UINT64_MAX; chosen) {
            trace = traces_of(replay, program, number, {*chosen}, unlimited).front();
        } else {
            name_block(trace, replay, program, number, index);
            trace.ending = fmt::format("The launch has {} block{}, numbered from 0.",
                                       wording::dimensions(grid), machine::volume(grid) == 1 ? "" : "s");
        }
        trace.is_chosen = true;
        log_.add(std::move(trace));
    }
    if (!is_usual || instructions_to_trace_ == 0 || steps_to_trace_ <= 0) return;
    std::vector<std::uint64_t> blocks{0};
    const std::uint64_t last = machine::volume(grid) - 1;
    if (last > 0 && last <= most_threads_before_last_block / machine::volume(replay.configuration.block))
        blocks.push_back(last);
    if (chosen) std::erase(blocks, *chosen);
    if (blocks.empty()) return;
    with_share_of(instructions_to_trace_, [&](std::uint64_t& instructions) {
        for (Trace& trace : traces_of(replay, program, number, blocks, instructions)) {
            steps_to_trace_ -= std::ssize(trace.steps);
            if (!trace.steps.empty()) log_.add(std::move(trace));
        }
    });
}

std::vector<Trace> PageRecorder::traces_of(const LaunchReplay& replay, machine::Program& program,
                                           std::int64_t number, const std::vector<std::uint64_t>& blocks,
                                           std::uint64_t& instructions, const SoughtFinding* sought) {
    std::vector<Trace> traces(blocks.size(),
                              {.ending = "Its code is optimised, and has lost its variables."});
    try {
        if (is_debug_build(program)) {
            std::unique_ptr<machine::Program>& verbatim = verbatim_[&program];
            if (!verbatim) {
                verbatim = std::make_unique<machine::Program>(program.loader(), program.definition(),
                                                              machine::Program::Form::verbatim);
            }
            traces = replay.trace(*verbatim, blocks, instructions, sought);
        }
    } catch (const ptx::ParseError&) {
        for (Trace& trace : traces) trace.ending = "Its code could not be read.";
    }
    for (std::size_t at = 0; at < blocks.size(); ++at)
        name_block(traces[at], replay, program, number,
                   machine::coordinates(blocks[at], replay.configuration.grid));
    return traces;
}

void PageRecorder::after_finding(const LaunchReplay& replay, const machine::Launch& launch,
                                 std::int64_t number, LaunchHistory& history,
                                 const detectors::Detection& detection, const report::Finding& finding) {
    case_.has_finding = true;
    SoughtFinding sought{finding, {}, detection.facts};
    // The detector of races is by far the dearest.
    sought.facts.optimised = finding.kind() != report::Kind::race;
    std::vector<std::uint64_t> blocks;
    for (const auto& [site, thread, touch] : detection.culprits) {
        if (sought.suspects.size() == most_traced_culprits) break;
        if (thread.block >= machine::volume(replay.configuration.grid)) continue;
        sought.suspects.push_back(
            {static_cast<int>(sought.suspects.size()), thread, detection.context.position(site), touch});
        if (std::ranges::count(blocks, thread.block) == 0) blocks.push_back(thread.block);
    }
    if (blocks.empty()) return;
    // An endless loop has no moment, and its first rounds show the most.
    const bool has_moment = finding.kind() != report::Kind::timeout;

    std::vector<Trace> traces;
    if (launch.is_reversible()) {
        history.rewind([&] {
            if (is_whole_program_) count(replay, launch.program, number, true);
            std::uint64_t instructions = has_moment ? UINT64_MAX : 4 * instructions_for_a_replay;
            traces = traces_of(replay, launch.program, number, blocks, instructions,
                               has_moment ? &sought : nullptr);
        });
    } else {
        name_block(traces.emplace_back(), replay, launch.program, number,
                   machine::coordinates(blocks.back(), replay.configuration.grid));
        traces.back().ending =
            "The mistake is in this block, but a kernel that uses malloc or free, launches a kernel, or "
            "talks to the host cannot be replayed.";
    }
    for (Trace& trace : traces) {
        trace.finding = finding.title;
        log_.add(std::move(trace));
    }
}

report::Diagram PageRecorder::take_diagram(wording::Sources& sources, const std::string& card) {
    const bool has_more_steps = !log_.logs_steps();
    const Activity activity = log_.stop(sources);
    report::Diagram diagram{{"", case_.launches, launches_to_draw(activity)},
                            costs_to_draw(activity, "", has_optimised_code_)};
    diagram.costs.is_partial = std::ssize(activity.launches) < case_.launches ||
                               std::ranges::any_of(activity.launches, &LaunchCount::is_partial);
    diagram.stepping.traces = activity.traces;

    double first = HUGE_VAL;
    double last = 0;
    double in_a_row = 0;
    for (const Step& step : activity.steps) {
        if (!is_work(step)) continue;
        first = std::min(first, step.begin_seconds);
        last = std::max(last, step.end_seconds);
        in_a_row += step.end_seconds - step.begin_seconds;
    }
    if (last <= first) return diagram;
    std::vector<TimeSlot> slots;
    slots.reserve(activity.steps.size());
    for (const Step& step : activity.steps)
        slots.push_back({std::clamp(step.begin_seconds, first, last) - first,
                         std::clamp(step.end_seconds, first, last) - first});
    diagram.streams = {"", has_more_steps, timeline_to_draw(activity.steps, slots, last - first), card,
                       1e3 * (last - first)};
    diagram.streams.timeline.gain = in_a_row / (last - first);
    return diagram;
}

}  // namespace warpbook::simulator::runtime
