#include "simulator/runtime/host/unwritten.hpp"

#include <algorithm>

#include "simulator/machine/memory/poison.hpp"
#include "simulator/runtime/host/variables.hpp"

namespace warpbook::simulator::runtime {
namespace {

// A function's variables, with addresses that count from its stack pointer.
struct FrameLayout {
    std::uint64_t return_address = 0;
    std::vector<StackSlot> slots{};
};

// Every call in the program looks here, so this takes no lock. A layout is never freed.
constinit std::array<std::atomic<const FrameLayout*>, 1 << 12> recent_layouts{};
constinit std::recursive_mutex layouts_mutex;

auto& all_layouts() {
    static auto* const all = new std::map<std::uint64_t, const FrameLayout*>;
    return *all;
}

[[gnu::noinline]] const FrameLayout* layout_of(std::uint64_t return_address, std::uint64_t stack_pointer) {
    {
        const std::scoped_lock lock(layouts_mutex);
        if (const auto known = all_layouts().find(return_address); known != all_layouts().end())
            return known->second;
    }
    auto* const layout = new FrameLayout{return_address, local_variables_of(return_address)};
    std::erase_if(layout->slots, [&](const StackSlot& slot) { return slot.address < stack_pointer; });
    for (StackSlot& slot : layout->slots) slot.address -= stack_pointer;
    const std::scoped_lock lock(layouts_mutex);
    return all_layouts()[return_address] = layout;
}

}  // namespace

void poison_local_variables(std::uint64_t return_address, std::uint64_t stack_pointer) {
    auto& recent = recent_layouts[return_address / 16 % recent_layouts.size()];
    const FrameLayout* layout = recent.load(std::memory_order_acquire);
    if (!layout || layout->return_address != return_address) [[unlikely]]
        recent.store(layout = layout_of(return_address, stack_pointer), std::memory_order_release);
    for (const StackSlot& slot : layout->slots)
        machine::poison_host(reinterpret_cast<void*>(stack_pointer + slot.address), slot.bytes);
}

void forget_local_variables() {
    const std::scoped_lock lock(layouts_mutex);
    all_layouts().clear();
    for (auto& recent : recent_layouts) recent = nullptr;
}

void track_host_access(Runtime& runtime, const wording::HostAccess& access) {
    machine::Region* region = runtime.devices.memory().near(access.address);
    if (!region || !region->host_visible() || region->assumed_written ||
        !region->holds(access.address, access.bytes))
        return;
    const std::uint64_t offset = access.address - region->address;
    const std::span marks(region->marks + offset, access.bytes);
    region->poison_fresh_pages(offset, access.bytes);
    if (access.use == wording::HostUse::write) {
        std::ranges::fill(marks, machine::defined);
        return;
    }
    // Copying is legal, and so is a read that includes padding.
    const auto is_unwritten = [&] { return std::ranges::count(marks, machine::defined) == 0; };
    if (access.use == wording::HostUse::copy_from || !is_unwritten()) return;
    region->detect_host_writes(offset, access.bytes);
    if (!is_unwritten()) return;
    region->assumed_written = true;  // One finding is enough.
    runtime.reporter.report(wording::explain_unwritten_read(runtime.reporter.sources(), access, *region));
}

}  // namespace warpbook::simulator::runtime
