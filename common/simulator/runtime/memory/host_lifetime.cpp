#include "simulator/runtime/memory/host_lifetime.hpp"

#include "simulator/runtime/host/heap.hpp"
#include "simulator/runtime/host/variables.hpp"

namespace warpbook::simulator::runtime {

HostLifetime::HostLifetime(const Call& call, std::uint64_t address, Direction direction)
    : address_(address), direction_(direction) {
    if (call.region_near(address)) return;
    block_ = heap::block_number_at(address);
    if (!block_) variable_ = host_variable_at(address);
}

void HostLifetime::require_alive(const Call& call) const {
    const char* const current = this_thread().current_call;
    if (!current || !std::string_view(current).starts_with("cudaGraphLaunch")) return;
    bool gone = block_ && heap::block_number_at(address_) != block_;
    // Only a thread's own stack can be searched.
    if (variable_ && variable_->on_stack && thread_ == std::this_thread::get_id()) {
        const auto now = host_variable_at(address_);
        gone = !now || now->buffer.address != variable_->buffer.address ||
               now->buffer.name != variable_->buffer.name;
    }
    if (!gone) return;
    report::Finding finding = wording::explain_vanished_memory(direction_, variable_);
    finding.related = {
        {call.sources().position(wording::current_host_stack()), "the graph is launched here"}};
    call.report(finding);
    call.fail(cudaErrorInvalidValue);
}

}  // namespace warpbook::simulator::runtime
