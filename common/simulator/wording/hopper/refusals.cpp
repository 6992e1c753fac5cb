// Bulk copies, products and addresses that the hardware refuses.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/buffer.hpp"
#include "simulator/wording/hopper_findings.hpp"

namespace warpbook::simulator::wording {

report::Finding explain_engine_mistake(const FindingContext& context, machine::Site site,
                                       machine::Thread thread, const machine::EngineMistake& mistake) {
    using enum machine::EngineMistake::Kind;
    const auto finding = [&](report::Cause cause, const char* title, const std::string& predicate) {
        return report::Finding{cause, title, context.position(site),
                               capitalized(context.thread(thread)) + " " + predicate};
    };
    const std::string array =
        mistake.region ? Buffer(context.sources, *mistake.region).name() : "shared memory";
    const std::string size =
        counted(mistake.region ? static_cast<std::int64_t>(mistake.region->bytes) : 0, "byte");
    switch (mistake.kind) {
        case no_map:
            return finding("api-misuse/tensor-map-not-encoded", "Invalid tensor map",
                           "gave the copy something that is no tensor map.\nFill the map with "
                           "cuTensorMapEncodeTiled before the launch, "
                           "and check what that returns.");
        case map_in_local_memory:
            return finding("api-misuse/tensor-map-copied", "Invalid tensor map",
                           "gave the copy its own private copy of a tensor map, which the accelerator cannot "
                           "reach.\nDeclare the kernel's "
                           "parameter as const __grid_constant__, and pass it on only by reference.");
        case wrong_rank:
            return finding(
                "api-misuse/tensor-map-rank", "Invalid tensor map",
                fmt::format("gave the copy {}, but the tensor map has {}.",
                            counted(mistake.given, "coordinate"), counted(mistake.needed, "dimension")));
        case misaligned_tile:
            return finding("misaligned/bulk-tile", "Misaligned tile",
                           fmt::format("started a copy at byte {} of {}. That address is no multiple of "
                                       "{}.\nDeclare the array with "
                                       "alignas({}), and keep the offsets in it multiples of that.",
                                       grouped(mistake.given), array, mistake.needed, mistake.needed));
        case misaligned_array:
            return finding("misaligned/bulk-copy", "Misaligned bulk copy",
                           "started a copy at a global address that is no multiple of 16.");
        case misaligned_corner:
            return finding(
                "misaligned/tile-corner", "Misaligned tile",
                fmt::format("started a copy whose first coordinate lies {} bytes into a row. That must be a "
                            "multiple of 16.\n"
                            "The first coordinate is the one that varies fastest: the column, not the row.",
                            grouped(mistake.given)));
        case negative_corner:
            return finding(
                "out-of-bounds/negative-corner", "Negative coordinate in a store",
                fmt::format("stored a tile at the coordinate {}. Only a load may start before the array.",
                            mistake.given));
        case odd_size:
            return finding(
                "api-misuse/bulk-size", "Bad size of a bulk copy",
                fmt::format("asked for {}. The size must be a multiple of 16, and fit in shared memory.",
                            counted(mistake.given, "byte")));
        case not_shared:
            return finding(
                "api-misuse/not-shared-memory", "Not an address in shared memory",
                "gave a copy a tile or a barrier that is not in shared memory. Is a __shared__ missing?");
        case tile_beyond_array:
            return finding(
                "out-of-bounds/bulk-tile", "A tile does not fit in shared memory",
                fmt::format(
                    "started a copy that needs {} from byte {} of {}, which has {}.\nA tile is always copied "
                    "in full, in "
                    "the size that its tensor map gives. For dynamic shared memory, look at the launch too.",
                    counted(mistake.needed, "byte"), grouped(mistake.given), array, size));
        case map_beyond_array:
            return finding("out-of-bounds/tensor-map", "A tensor map is larger than its array",
                           fmt::format("started a copy that reaches byte {} of {}, which has {}.\nA copy "
                                       "stops at the edges that its tensor "
                                       "map gives. Check the map's sizes, which start with the columns, and "
                                       "its strides, which are in bytes.",
                                       grouped(mistake.given), array, size));
        case factor_outside:
            return finding(
                "out-of-bounds/descriptor", "A descriptor leads outside shared memory",
                fmt::format("started a product that reads byte {} of {}, which has {}.\nCheck the "
                            "descriptor's start and strides, "
                            "the shape of the instruction, and the size of shared memory in the launch.",
                            grouped(mistake.given), array, size));
        default:
            return finding(
                "out-of-bounds/no-such-block", "The cluster has no such block",
                fmt::format(
                    "used the shared memory of a block that its cluster lacks: that has {}, with ranks from "
                    "0.\nA rank "
                    "is not a blockIdx. And without __cluster_dims__ or a launch attribute, a cluster is one "
                    "block.",
                    counted(static_cast<std::int64_t>(machine::volume(context.launch.configuration.cluster)),
                            "block")));
    }
}

}  // namespace warpbook::simulator::wording
