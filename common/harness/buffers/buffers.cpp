#include "harness/buffers.hpp"

#include "harness/buffers/storage.hpp"
#include "harness/session/device.hpp"
#include "harness/session/session.hpp"
#include "harness/sparse_buffer.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

std::byte* element_address(const Storage& storage, std::int64_t index) {
    if (index < 0 || index >= storage.extent().elements()) {
        Session::current().blame_check(text(storage.name(), " has no element ", index, "."));
    }
    return storage.address() + static_cast<std::size_t>(index) * storage.type().bytes();
}

}  // namespace

Buffer::Buffer(std::string_view name, Role role, Extent extent, Values initial, Placement placement)
    : storage_(std::make_unique<Storage>(name, role, extent, initial, placement)) {}

Buffer::Buffer(Buffer&&) noexcept = default;
Buffer::~Buffer() = default;

std::int64_t Buffer::size() const {
    return storage_->extent().elements();
}

std::size_t Buffer::pitch() const {
    return storage_->pitch();
}

void* Buffer::device_address() const {
    if (storage_->memory() == Memory::host) {
        Session::current().blame_check(text(storage_->name(), " is in host memory, so it has no device()."));
    }
    return storage_->address();
}

void* Buffer::host_address() const {
    if (storage_->memory() == Memory::device) {
        Session::current().blame_check(
            text(storage_->name(), " is in device memory, so it has no host_pointer()."));
    }
    return storage_->address();
}

void Buffer::read_result(void* to) const {
    const Session::Pause pause;
    settle();
    storage_->read(to);
}

void detail::write_element(const Buffer& buffer, std::int64_t index, const void* from) {
    const Session::Pause pause;
    const Storage& storage = buffer.storage();
    require(
        cudaMemcpy(element_address(storage, index), from, storage.type().bytes(), cudaMemcpyHostToDevice));
    require(cudaDeviceSynchronize());
}

void detail::read_element(const Buffer& buffer, std::int64_t index, void* to) {
    const Session::Pause pause;
    const Storage& storage = buffer.storage();
    wait_for_device();
    require(cudaMemcpy(to, element_address(storage, index), storage.type().bytes(), cudaMemcpyDeviceToHost));
}

}  // namespace warpbook::harness
