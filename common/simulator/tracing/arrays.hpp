// Follows a block's shared memory, and notes which elements of any array a step touches.
#pragma once

#include <map>

#include "simulator/tracing/step_log.hpp"

namespace warpbook::simulator::tracing {

class Arrays {
public:
    Arrays(const wording::FindingContext& context, StepLog& log);

    // Gives nothing for memory that is not shown.
    std::optional<Trace::Access> note(const machine::Access& access);
    void note(const machine::Fault& fault);

private:
    // An element has a cell for each of its parts.
    struct Array {
        int track = 0;
        std::int64_t element_bytes = 1;
        std::vector<Part> parts{};
        bool is_declared = false;  // Then its cells keep their type, whatever is stored there.

        std::int64_t cell_at(std::int64_t offset) const;
    };

    // `moved` is what the first access moves, which stands in for an element type that is not known.
    const Array& shared_array(std::uint32_t slot, Scalar moved);
    const Array& global_array(const machine::Region& region, Scalar moved);
    Array add_array(Trace::Track track, const machine::Shape& shape, std::uint64_t bytes, Array array);
    Scalar moved_at(machine::Site site, int bytes) const;
    void read_cells(const Array& array, const machine::Region& region, std::int64_t offset, int bytes,
                    Scalar moved);

    const wording::FindingContext& context_;
    StepLog& log_;
    std::map<std::uint32_t, Array> shared_;
    std::map<const machine::Region*, Array> global_;
};

}  // namespace warpbook::simulator::tracing
