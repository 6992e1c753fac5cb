// The memory behind a Buffer: [guard zone][offset][rows, each with its padding][guard zone].
// The guard zones are poisoned and inspected. The simulator needs that only for pageable memory, which the
// host's code may overrun unseen: of the other kinds only the rows exist, by their label.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/buffers.hpp"
#include "harness/buffers/allocation.hpp"

namespace warpbook::harness {

// Bytes on the host that nobody spends time on clearing.
using Bytes = std::unique_ptr<std::byte[]>;
Bytes uninitialised_bytes(std::size_t count);

class Storage {
public:
    Storage(std::string_view name, Buffer::Role role, Extent extent, Values initial, Placement placement);
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    const std::string& name() const { return name_; }
    Buffer::Role role() const { return role_; }
    Memory memory() const { return placement_.memory; }
    const Extent& extent() const { return extent_; }
    const Values& initial() const { return initial_; }
    ElementType type() const { return initial_.type; }

    std::size_t row_bytes() const { return static_cast<std::size_t>(extent_.width) * type().bytes(); }
    std::size_t pitch() const { return placement_.pitch > 0 ? placement_.pitch : row_bytes(); }
    std::size_t packed_bytes() const { return row_bytes() * rows(); }
    std::size_t padded_bytes() const { return pitch() * rows(); }
    std::byte* address() const { return allocation().start() + front_; }

    // Puts back the initial values, or the poison.
    void reset() const;

    // Copy the elements, without padding, from and to the host.
    void write_initial() const { write(initial_.data); }
    void write(const void* from) const;
    void read(void* to) const;

    // For each element, whether nothing has written it; empty unless the simulator knows.
    std::vector<bool> unwritten() const;

    // Fails if an input has changed, or a guard zone or padding has been written.
    void require_intact() const;

private:
    std::size_t rows() const { return static_cast<std::size_t>(extent_.rows()); }
    const Allocation& allocation() const;
    bool has_guards() const;
    void require_guards_intact() const;
    void require_padding_intact() const;
    void require_unchanged() const;

    std::string name_;
    Buffer::Role role_;
    Extent extent_;
    Values initial_;
    Placement placement_;
    std::size_t front_;  // Bytes before the first element.
    std::optional<Allocation> allocation_;
};

}  // namespace warpbook::harness
