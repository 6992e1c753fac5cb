// Mistakes with the tensor cores' tiles, which belong to warps, and with the arguments of asynchronous
// copies.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/buffer.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::wording {
namespace {

std::string explain_overhang(const machine::Tile& tile, const machine::Place& place, const Buffer& buffer) {
    if (place.offset < 0) return fmt::format(", which is before the start of {}.", buffer.name());
    const char* line = tile.column_major ? "column" : "row";
    const std::int64_t end = place.offset + (tile.lines() - 1) * tile.stride_bytes() + tile.line_bytes();
    return fmt::format(
        ". With its {0}s {1} apart, it ends at {2}, but {3} has only {4}.\nA tile is always moved whole, and "
        "has no guard. Check the pointer and the leading dimension; at a ragged edge, go through a tile in "
        "shared memory that you fill and empty yourself.",
        line, counted(tile.stride, "element"), buffer.element(end - tile.element_bytes), buffer.name(),
        buffer.size());
}

report::Finding explain_backward_copy(const FindingContext& context, machine::Site site,
                                      machine::Thread thread, bool by_source) {
    return {"api-misuse/async-copy-direction", "An asynchronous copy goes the wrong way",
            context.position(site),
            fmt::format("{} started a copy whose {} memory. An asynchronous copy goes only from global to "
                        "shared memory, and its destination is the first argument.",
                        capitalized(context.thread(thread)),
                        by_source ? "source is not in global" : "destination is not in shared")};
}

}  // namespace

report::Finding explain_tile_fault(const FindingContext& context, const machine::Fault& fault) {
    const machine::Tile tile = fault.tile.value_or(machine::Tile{});
    const machine::Place place = fault.place.value_or(machine::Place{});
    const Buffer buffer(context.sources, place, tile.element_bytes);
    const bool loads = fault.direction == Direction::load;
    const report::Position where = context.position(fault.site);
    const std::string did =
        fmt::format("{} {} a {} × {} tile that starts at {}", capitalized(context.warp(fault.thread)),
                    loads ? "loaded" : "stored", tile.rows, tile.columns, buffer.element(place.offset));
    if (fault.cause == machine::Fault::Cause::stride) {
        return {"misaligned/tile-leading-dimension", "The tile's leading dimension is misaligned", where,
                fmt::format("{}, with a leading dimension of {}. That must be a multiple of {} bytes, which "
                            "is {} of these elements.\nPad a shared array's rows by that many at a time. If "
                            "a matrix's rows have another length, copy its tiles into shared memory first.",
                            did, tile.stride, tile.piece_bytes(), tile.piece_bytes() / tile.element_bytes)};
    }
    if (fault.cause == machine::Fault::Cause::misaligned) {
        return {"misaligned/tile", "Misaligned tile", where,
                fmt::format("{}. A tile's address must be a multiple of {} bytes, which is {} of these "
                            "elements, and this one is {} past that.",
                            did, tile.alignment(), tile.alignment() / tile.element_bytes,
                            counted(fault.address % tile.alignment(), "byte"))};
    }
    return {place.offset < 0 ? report::Cause("out-of-bounds/before-the-start")
                             : report::Cause("out-of-bounds/wrong-row-length"),
            out_of_bounds_title(fault.direction), where, did + explain_overhang(tile, place, buffer),
            buffer.history()};
}

report::Finding explain_wrong_space(const FindingContext& context, const machine::Fault& fault) {
    const report::Position where = context.position(fault.site);
    if (fault.via == Via::tile) {
        return {"api-misuse/tile-memory-space", "A tile in the wrong kind of memory", where,
                fmt::format(
                    "{} pointed at memory in which this tile cannot be. WMMA's tiles lie in global or shared "
                    "memory, never in a thread's own array, and those of ldmatrix in shared memory.",
                    capitalized(context.warp(fault.thread)))};
    }
    return explain_backward_copy(context, fault.site, fault.thread, fault.direction == Direction::load);
}

std::optional<report::Finding> explain_refused_copy(const FindingContext& context, machine::Site site,
                                                    machine::Thread thread, std::string_view condition) {
    const auto in_header = [](const machine::SourceLine& line) {
        return line.file.ends_with("/cuda_pipeline_primitives.h");
    };
    if (std::ranges::none_of(context.launch.program.lines(site), in_header)) return std::nullopt;
    const auto mentions = [&](std::string_view word) {
        return condition.find(word) != std::string_view::npos;
    };
    if (mentions("__isShared(dst") || mentions("__isGlobal(src"))
        return explain_backward_copy(context, site, thread, mentions("src"));
    const std::string who = capitalized(context.thread(thread));
    if (mentions("uintptr_t")) {
        return report::Finding{
            "misaligned/async-copy", "Misaligned asynchronous copy", context.position(site),
            fmt::format("{} started a copy whose {} is misaligned: an address must be a multiple of the "
                        "copy's size.\n{}",
                        who, mentions("src") ? "source" : "destination", copy_alignment_advice)};
    }
    if (!mentions("size_and_align")) return std::nullopt;
    return report::Finding{
        "api-misuse/async-copy-size", "An asynchronous copy of the wrong size", context.position(site),
        who +
            " started a copy that cannot be made. Its size is in bytes, and must be 4, 8 or 16. The argument "
            "after that says how many of those bytes are zeros, and cannot be larger."};
}

report::Finding explain_incomplete_warp(const FindingContext& context, const machine::Waiting& present,
                                        const std::optional<machine::Waiting>& elsewhere) {
    report::Finding finding{"warp-mask/partial-warp-on-tensor-cores",
                            "Only part of a warp uses the tensor cores", context.position(present.site)};
    const machine::Extent& block = context.launch.configuration.block;
    const bool short_warp = (present.first.number | (machine::warp_size - 1)) >= machine::volume(block);
    std::string others = "skipped it, or had returned";
    if (short_warp) {
        others = fmt::format("do not exist, since a block has {} threads", dimensions(block));
    } else if (elsewhere) {
        const report::Position there = context.position(elsewhere->site);
        others = "went on to wait at " + line_name(there, finding.where);
        finding.related = {{there, "the others wait here"}};
    }
    finding.message = fmt::format(
        "In {}, only {} came here. The others {}.\nA matrix is spread over the registers of all 32 lanes, so "
        "they must make this call together. {}",
        context.warp(present.first), lane_list(present.lanes), others,
        short_warp
            ? "Give the block a multiple of 32 threads."
            : "A condition around it, or a return before it, may depend on the warp but not on the lane.");
    return finding;
}

report::Finding explain_differing_tiles(const FindingContext& context, machine::Site site,
                                        machine::Thread thread, bool in_stride) {
    return {"warp-mask/tiles-differ", "The lanes of a warp name different tiles", context.position(site),
            fmt::format("In {}, lane {} passed another {} than lane 0.\nThe 32 lanes move one tile together, "
                        "and must all pass the same arguments. Work them out from the warp's number, such as "
                        "threadIdx.x / 32, and not from the thread's.",
                        context.warp(thread), thread.number % machine::warp_size,
                        in_stride ? "leading dimension" : "pointer")};
}

}  // namespace warpbook::simulator::wording
