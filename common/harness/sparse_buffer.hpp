// Device memory too large to fill or compare, such as more than 2^31 bytes. Only the elements that are named
// are ever touched, so in the simulator it costs next to nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "harness/buffers.hpp"

namespace warpbook::harness {

namespace detail {
void write_element(const Buffer& buffer, std::int64_t index, const void* from);
void read_element(const Buffer& buffer, std::int64_t index, void* to);
}  // namespace detail

template <typename T>
class SparseBuffer : public Buffer {
public:
    SparseBuffer(std::string_view name, Extent extent, Memory memory = Memory::device)
        : Buffer(name, Role::sparse, extent, Values(nullptr, 0, element_type<std::remove_const_t<T>>),
                 {.memory = memory}) {}

    T* device() const { return static_cast<T*>(device_address()); }
    T* host_pointer() const { return static_cast<T*>(host_address()); }

    // An element that was never set holds anything on a GPU, and is uninitialised in the simulator.
    void set(std::int64_t index, const T& value) { detail::write_element(*this, index, &value); }

    // Waits for the device first.
    T get(std::int64_t index) const {
        T value{};
        detail::read_element(*this, index, &value);
        return value;
    }
};

}  // namespace warpbook::harness
