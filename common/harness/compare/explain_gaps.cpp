#include <algorithm>
#include <bit>

#include "base/words.hpp"
#include "harness/compare/explanation.hpp"
#include "harness/compare/naming.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/text.hpp"
#include "simulator/interface/probe.hpp"

namespace warpbook::harness {
namespace {

using simulator::LaunchCount;

const char* verb(const Comparison& comparison) {
    return comparison.started_as ? "changed" : "written";
}

// With several launches, there is no telling which of them fell short.
const LaunchCount* only_launch(const Mismatch& mismatch) {
    if (!mismatch.activity || mismatch.activity->launches.size() != 1) return nullptr;
    return &mismatch.activity->launches.front();
}

std::string first_elements(std::int64_t count) {
    return count == 1 ? "element" : counted(count, "element");
}

Explanation nothing_written(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    const std::string& name = comparison.name;
    Explanation explanation{{"wrong-result/nothing-written",
                             comparison.started_as ? "Nothing was changed" : "Nothing was written"},
                            comparison.started_as ? text(name, " still holds what it started with.")
                                                  : text(name, " was never written.")};
    if (comparison.got.size == 1) {
        explanation.message += text(" ", element_name(name, comparison.extent, 0), " should be ",
                                    shown_element(comparison.expected, 0), ".");
    }
    if (!mismatch.activity) return explanation;

    const simulator::Activity& activity = *mismatch.activity;
    const simulator::Step* routine = last_library_routine(activity);
    if (routine && (activity.launches.empty() || writes(*routine, name))) {
        explanation.message +=
            writes(*routine, name)
                ? text(" ", routine->what, " stores the same values that were there.")
                : text(" ", routine->what, " ran, but its result did not reach ", name, ".");
        explanation.where = routine->where;
    } else if (activity.launches.empty()) {
        const bool is_for_a_library =
            comparison.extent.leading > 0 ||
            std::ranges::any_of(activity.calls, [](const simulator::CallCount& call) {
                return is_library_function(call.function);
            });
        explanation.message +=
            is_for_a_library ? " Nothing was computed on the GPU." : " No kernel was launched.";
    } else if (line_that_wrote(&activity, name).line > 0) {
        explanation.message += " The kernel stores the same values that were there.";
    } else if (routine) {
        explanation.message += " No kernel and no library routine wrote to it.";
    } else if (total_of(activity, {.direction = simulator::Direction::store}).lanes > 0) {
        explanation.message +=
            text(" ",
                 activity.launches.size() > 1 ? "The kernels stored their"
                                              : activity.launches.back().kernel + " stored its",
                 " results somewhere else, and they ", "were not copied to ", name, ".");
    } else {
        const LaunchCount& launch = activity.launches.back();
        explanation.message += text(" ", launch.kernel, " ran, with ", shape_of(launch),
                                    ", but no thread stored anything in ", name, ".");
        explanation.where = launch.where;
    }
    return explanation;
}

const simulator::CallCount* last_call_of(const simulator::Activity& activity, std::uint64_t bytes) {
    const simulator::CallCount* last = nullptr;
    for (const simulator::CallCount& call : activity.calls) {
        if (call.bytes == bytes && call.function.starts_with("cudaMem")) last = &call;
    }
    return last;
}

// A copy or a memset was given n where it needed n * sizeof(T).
std::optional<Explanation> elements_for_bytes(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    const std::size_t count = comparison.got.size;
    const std::size_t size = comparison.got.type.bytes();
    if (size == 1 || (!comparison.started_as_poison && !comparison.started_as)) return std::nullopt;

    const auto* got = static_cast<const unsigned char*>(comparison.got.data);
    const auto* before = static_cast<const unsigned char*>(comparison.started_as);
    const auto is_untouched = [&](std::size_t byte) {
        return got[byte] == (before ? before[byte] : simulator::unwritten_byte);
    };
    if (is_untouched(count - 1)) return std::nullopt;
    // In a small in-out buffer, a value that is merely a little off looks the same.
    if (before && count < 2 * size) return std::nullopt;
    for (std::size_t byte = count; byte < count * size; ++byte) {
        if (!is_untouched(byte)) return std::nullopt;
    }

    // A kernel that wrote a quarter of the floats looks the same, so there must be more to go on: the call
    // itself, or an element that was cut in two.
    const simulator::CallCount* call = mismatch.activity ? last_call_of(*mismatch.activity, count) : nullptr;
    if (mismatch.activity ? !call : count % size == 0) return std::nullopt;

    const auto bytes = static_cast<std::int64_t>(count);
    return Explanation{
        {"wrong-result/too-few-bytes", "Too few bytes"},
        text("Only ", counted(bytes, "byte"), " of ", comparison.name, count == 1 ? " was " : " were ",
             verb(comparison), ", but it has ", count * size, ": ", counted(bytes, "element"), " of ", size,
             " bytes.\nCUDA's memory functions count bytes, not elements: multiply by sizeof."),
        call ? call->where : report::Position{}};
}

// The same mistake in a 2D or 3D call leaves the end of every row out.
std::optional<Explanation> width_in_elements(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    const auto size = static_cast<std::int64_t>(comparison.got.type.bytes());
    if (!mismatch.activity || size == 1) return std::nullopt;
    const simulator::CallCount* call = last_call_of(*mismatch.activity, comparison.got.size);
    if (!call ||
        (call->function.find("2D") == std::string::npos && call->function.find("3D") == std::string::npos))
        return std::nullopt;
    const std::int64_t width = comparison.extent.width;
    const char* line = line_noun(comparison.extent);
    return Explanation{
        {"wrong-result/too-few-bytes", text("Too few bytes in each ", line)},
        text(call->function, " covered only ", counted(width, "byte"), " of each ", line, ", but a ", line,
             " of ", comparison.name, " has ", width * size, ": ", counted(width, "element"), " of ", size,
             " bytes.\nIts width counts bytes, not elements: multiply by sizeof."),
        call->where};
}

Explanation only_the_start(const Mismatch& mismatch, std::int64_t written) {
    const Comparison& comparison = mismatch.comparison;
    const std::int64_t count = comparison.extent.elements();
    const std::string facts =
        text("Only the first ", first_elements(written), " of ", comparison.name,
             written == 1 ? " was " : " were ", verb(comparison), ", but it has ", count, ".");
    const LaunchCount* launch = only_launch(mismatch);
    if (!launch) {
        const auto is_download = [](const simulator::CallCount& call) {
            return call.transfer == simulator::CallCount::Transfer::to_host;
        };
        if (const auto chunks =
                mismatch.activity ? std::ranges::count_if(mismatch.activity->calls, is_download) : 0;
            chunks > 1) {
            return {{"wrong-result/last-chunk-missing", "The last chunk is missing"},
                    text(facts, "\nIt came back in ", chunks,
                         " chunks. When the length is no multiple of a chunk, the last one is shorter, and "
                         "must be done too.")};
        }
        const bool is_a_block = written >= 32 && written <= 1024 && count >= 2 * written &&
                                std::has_single_bit(static_cast<std::uint64_t>(written));
        if (!is_a_block) return {{"wrong-result/end-missing", "The end is missing"}, facts};
        return {{"wrong-result/first-block-only", "Only the first block's part was written"},
                text(facts, " That is the size of one block.")};
    }
    const auto block = static_cast<std::int64_t>(threads_per_block(*launch));
    const auto threads = static_cast<std::int64_t>(blocks_of(*launch)) * block;
    if (written == threads) {
        return {
            {"wrong-result/too-few-threads", "Too few threads for the elements"},
            text(facts, "\nThe launch has ", shape_of(*launch),
                 ", and each thread did one element, so none was left for ",
                 element_name(comparison.name, comparison.extent, static_cast<std::size_t>(written)), "."),
            launch->where};
    }
    if (written == block) {
        return {{"wrong-result/first-block-only", "Only the first block's part was written"},
                text(facts, "\nThat is one block's worth, from a launch of ", shape_of(*launch),
                     ". threadIdx starts from 0 again in every block, so an index needs blockIdx too.")};
    }
    if (threads >= count) {
        return {{"wrong-result/too-few-threads", "No thread reaches the end"},
                text(facts, "\nThe launch has ", shape_of(*launch),
                     ", which is enough. So look at how a thread works out its index, and at its guard.")};
    }
    return {{"wrong-result/end-missing", "The end is missing"},
            text(facts, "\nThe launch has ", shape_of(*launch), ".")};
}

// Such a launch may share out rows in any way, so its y and z say nothing.
bool is_one_dimensional(const LaunchCount& launch) {
    return launch.grid[1] == 1 && launch.grid[2] == 1 && launch.block[1] == 1 && launch.block[2] == 1;
}

Explanation only_a_corner(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    const Extent& extent = comparison.extent;
    const ElementCounts& counts = mismatch.counts;
    struct Axis {
        std::int64_t written;
        std::int64_t size;
        const char* noun;
        char letter;
    };
    const Axis axes[] = {{counts.written_width, extent.width, crosswise_noun(extent), 'x'},
                         {counts.written_height, extent.height, line_noun(extent), 'y'},
                         {counts.written_depth, extent.depth, "slice", 'z'}};

    const LaunchCount* launch = only_launch(mismatch);
    std::string parts;
    std::string shortfall;
    std::string one_block;
    for (std::size_t index = 0; index < 3; ++index) {
        const Axis& axis = axes[index];
        if (axis.written == axis.size) continue;
        parts += text(parts.empty() ? "" : " and ", "the first ", axis.written, " of its ", axis.size, " ",
                      axis.noun, "s");
        if (!launch || (index > 0 && is_one_dimensional(*launch))) continue;
        if (axis.written == std::int64_t{launch->grid[index]} * launch->block[index]) {
            shortfall += text(shortfall.empty() ? "" : " and ", counted(axis.written, "thread"), " along ",
                              std::string(1, axis.letter));
        } else if (axis.written == launch->block[index] && one_block.empty()) {
            one_block = text(" Along ", std::string(1, axis.letter),
                             ", only one block's worth was done: threadIdx starts from 0 again in every "
                             "block, so an index needs blockIdx too.");
        }
    }
    Explanation explanation{{"wrong-result/part-missing", "Part of the result is missing"},
                            text(comparison.name, " was ", verb(comparison), " only in ", parts, ".")};
    if (!launch) return explanation;
    explanation.message += text("\nThe launch has ", shape_of(*launch));
    if (shortfall.empty()) {
        explanation.message += is_one_dimensional(*launch) ? ", all along x." : ".";
    } else {
        explanation.message += text(": only ", shortfall, ".");
        explanation.where = launch->where;
    }
    explanation.message += one_block;
    return explanation;
}

}  // namespace

std::optional<Explanation> explain_gaps(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    const ElementCounts& counts = mismatch.counts;
    if (counts.unwritten == comparison.got.size || comparison.is_as_it_started())
        return nothing_written(mismatch);
    if (auto explanation = width_in_elements(mismatch)) return explanation;
    if (auto explanation = elements_for_bytes(mismatch)) return explanation;
    if (counts.wrong > 0) return std::nullopt;

    const auto written = static_cast<std::int64_t>(comparison.got.size - counts.unwritten);
    const bool is_a_box = written == counts.written_width * counts.written_height * counts.written_depth;
    if (is_a_box && comparison.extent.dimensions > 1) return only_a_corner(mismatch);
    if (written == static_cast<std::int64_t>(counts.first_bad.front()))
        return only_the_start(mismatch, written);

    std::string message = text(counts.unwritten, " of the ", comparison.got.size, " elements of ",
                               comparison.name, counts.unwritten == 1 ? " was" : " were", " never ",
                               verb(comparison), ". The others are right.");
    if (const LaunchCount* launch = only_launch(mismatch))
        message += text("\nThe launch has ", shape_of(*launch), ".");
    return Explanation{{"wrong-result/elements-skipped", "Some elements were skipped"}, message};
}

}  // namespace warpbook::harness
