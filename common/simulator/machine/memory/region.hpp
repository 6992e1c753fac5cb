// One allocation or variable that a kernel can address.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simulator/interface/activity.hpp"
#include "simulator/interface/declared_array.hpp"
#include "simulator/machine/memory/marks.hpp"
#include "simulator/machine/memory/pages.hpp"

namespace warpbook::simulator::machine {

class Block;

// Return addresses of a call on the host, innermost first.
using HostStack = std::vector<void*>;

// The name and layout that the source gives to some memory. Any of it may be unknown: empty or 0.
struct Shape {
    std::string name{};
    std::uint64_t element_bytes = 0;
    std::uint64_t row_elements = 0;
    bool is_array = true;
    bool indexed_by_row = false;  // Declared as tile[rows][columns].
    // For a matrix with a leading dimension, which is then `row_elements`: how many of those are not padding.
    std::uint64_t used_elements = 0;
    bool column_major = false;
};

// The bytes of a region that one copy or fill set.
struct BulkWrite {
    std::string function{};
    HostStack called_at{};
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
};

struct Region {
    enum class Kind : std::uint8_t {
        device,      // cudaMalloc
        managed,     // cudaMallocManaged, __managed__
        pinned,      // cudaMallocHost
        registered,  // cudaHostRegister
        variable,    // __device__
        constant,    // __constant__
        heap,        // malloc in a kernel
        shared,      // __shared__
        dynamic_shared,
    };

    Kind kind = Kind::device;
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    std::uint8_t* data = nullptr;
    Mark* marks = nullptr;
    // Dense among the regions of the device, or among the shared arrays of a block.
    std::uint32_t index = 0;
    Block* block = nullptr;  // Whose shared memory it is.
    bool freed = false;
    bool assumed_written = false;  // Whatever the marks say.

    // What was allocated. A label can narrow `address` and `bytes` to a part of it.
    std::uint64_t allocation = 0;
    std::uint64_t allocation_bytes = 0;
    bool labelled = false;
    Shape shape{};
    // For a pitched allocation: the bytes from one row to the next, and those that were asked for in each.
    std::uint64_t pitch = 0;
    std::uint64_t row_bytes = 0;
    HostStack allocated_at{};
    HostStack freed_at{};
    const char* freed_by = nullptr;  // The call that it needs, if that is not the runtime's usual one.

    // The bytes [begin, end) count as unwritten again, since a library's routine used them as scratch space.
    struct ScratchUse {
        const char* routine = nullptr;
        HostStack called_at{};
        std::uint64_t begin = 0;
        std::uint64_t end = 0;

        bool covers(std::uint64_t offset) const { return offset >= begin && offset < end; }
    };
    ScratchUse scratch_use{};

    // The bytes [begin, end) are an interpreter's array, or a copy of one that has not been written to since.
    struct Contents {
        std::shared_ptr<const DeclaredArray> array{};  // Null if nothing is known.
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
        std::optional<HostStack> copied_at{};

        bool is_lent() const { return array && !copied_at; }
        bool is_read_only() const { return is_lent() && array->is_read_only; }
        bool covers(std::uint64_t offset) const { return array && offset >= begin && offset < end; }
        void forget_copy() {
            if (copied_at) *this = {};
        }
    };
    mutable Contents contents{};
    int device = 0;                // The one that was current when it was allocated.
    bool freed_in_stream = false;  // By cudaFreeAsync.
    bool awaits_graph = false;     // A graph allocates it, and has not run yet.

    // Only to explain a finding: the last copy or fill, and the last copy that brought unwritten host memory.
    mutable BulkWrite last_bulk_write{};
    mutable BulkWrite unwritten_upload{};
    // Of a host-visible allocation that was too large to poison at once: the pages that nothing here has
    // used.
    mutable std::vector<std::uint8_t> fresh_pages{};

    Pages owned_data{};
    Pages owned_marks{};

    bool is_shared() const { return kind == Kind::shared || kind == Kind::dynamic_shared; }
    bool host_visible() const {
        return kind == Kind::managed || kind == Kind::pinned || kind == Kind::registered;
    }

    Space space() const {
        if (is_shared()) return Space::shared;
        return kind == Kind::constant ? Space::constant : Space::global;
    }

    bool holds(std::uint64_t start, std::uint64_t length) const {
        return !freed && length <= bytes && start - address <= bytes - length;
    }

    // The simulator does not see all of the host's writes, so unwritten host-visible bytes hold a pattern.
    // `poison` writes it, and `detect_host_writes` marks as defined the bytes that no longer hold it.
    void poison(std::uint64_t offset, std::uint64_t length) const;
    void detect_host_writes(std::uint64_t offset, std::uint64_t length) const;
    // Call it before any use of the bytes. A page that was used without it counts as written.
    void poison_fresh_pages(std::uint64_t offset, std::uint64_t length) const;
};

}  // namespace warpbook::simulator::machine
