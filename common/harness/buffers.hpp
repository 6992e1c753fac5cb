// The memory that a check hands to an answer. Every buffer has a name for the verdict and exact bounds; an
// input must come back unchanged, and an output starts out poisoned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/buffers/element.hpp"
#include "harness/extent.hpp"
#include "harness/values.hpp"

namespace warpbook::harness {

enum class Memory : std::uint8_t { device, managed, host, pinned };

struct Placement {
    Memory memory = Memory::device;
    int offset = 0;  // Elements between an address aligned to 512 bytes and the first element.
    std::size_t pitch =
        0;  // Bytes from one row to the next, or 0 for no padding. Padding must stay as it is.
};

// The pitch that cudaMallocPitch gives to rows of this many elements.
template <typename T>
constexpr std::size_t pitch_for(int width) {
    return (static_cast<std::size_t>(width) * sizeof(T) + 511) / 512 * 512;
}

class Storage;

// What all buffers share, whatever they hold.
class Buffer {
public:
    enum class Role : std::uint8_t { input, output, in_out, workspace, sparse };

    Buffer(Buffer&&) noexcept;
    ~Buffer();

    std::int64_t size() const;  // In elements, without padding.
    std::size_t pitch() const;  // In bytes.
    const Storage& storage() const { return *storage_; }

protected:
    // `initial` is borrowed for the buffer's lifetime.
    Buffer(std::string_view name, Role role, Extent extent, Values initial, Placement placement);

    void* device_address() const;
    void* host_address() const;
    void read_result(void* to) const;

private:
    std::unique_ptr<Storage> storage_;
};

// `Element` is const for an input.
template <typename Element>
class BufferOf : public Buffer {
public:
    using Value = std::remove_const_t<Element>;

    BufferOf(std::string_view name, Role role, Extent extent, std::vector<Value> initial, Placement placement)
        : Buffer(name, role, extent, initial, placement), initial_(std::move(initial)) {}

    // The pointer for the answer: device() for device and managed memory, host_pointer() for all but device.
    Element* device() const { return static_cast<Element*>(device_address()); }
    Element* host_pointer() const { return static_cast<Element*>(host_address()); }

    // The values that it started with, without padding, for the reference. An output has none.
    const std::vector<Value>& host() const { return initial_; }

    // What it holds once the device has finished, without padding.
    std::vector<Value> result() const {
        std::vector<Value> values(static_cast<std::size_t>(size()));
        read_result(values.data());
        return values;
    }

private:
    std::vector<Value> initial_;
};

// The answer may only read it. Without `values`, it holds distinct_values(). (Deducing the allocator keeps a
// braced Placement from being taken for a vector.)
template <typename T, typename Allocator>
BufferOf<const T> input(std::string_view name, Extent extent, std::vector<T, Allocator> values,
                        Placement placement = {}) {
    return {name, Buffer::Role::input, extent, std::move(values), placement};
}

template <typename T, typename Allocator>
BufferOf<const T> input(std::string_view name, std::vector<T, Allocator> values, Placement placement = {}) {
    const Extent length = static_cast<std::int64_t>(values.size());
    return input(name, length, std::move(values), placement);
}

template <typename T>
BufferOf<const T> input(std::string_view name, Extent extent, Placement placement = {}) {
    return input(name, extent, distinct_values<T>(extent.elements()), placement);
}

// The answer reads and changes it.
template <typename T, typename Allocator>
BufferOf<T> in_out(std::string_view name, Extent extent, std::vector<T, Allocator> values,
                   Placement placement = {}) {
    return {name, Buffer::Role::in_out, extent, std::move(values), placement};
}

template <typename T, typename Allocator>
BufferOf<T> in_out(std::string_view name, std::vector<T, Allocator> values, Placement placement = {}) {
    const Extent length = static_cast<std::int64_t>(values.size());
    return in_out(name, length, std::move(values), placement);
}

template <typename T>
BufferOf<T> in_out(std::string_view name, Extent extent, Placement placement = {}) {
    return in_out(name, extent, distinct_values<T>(extent.elements()), placement);
}

// The answer must write all of it, and may not read what it has not written.
template <typename T>
BufferOf<T> output(std::string_view name, Extent extent, Placement placement = {}) {
    return {name, Buffer::Role::output, extent, {}, placement};
}

// Uninitialised scratch memory, which the answer may use as it likes.
template <typename T = std::byte>
BufferOf<T> workspace(std::string_view name, Extent extent, Placement placement = {}) {
    return {name, Buffer::Role::workspace, extent, {}, placement};
}

}  // namespace warpbook::harness
