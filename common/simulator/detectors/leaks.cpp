#include "simulator/detectors/leaks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/words.hpp"

namespace warpbook::simulator::detectors {

std::optional<report::Finding> find_leak(Sources& sources, machine::Memory& memory,
                                         const std::function<bool(const machine::Region&)>& is_pooled) {
    using machine::Region;
    struct Leak {
        report::Position where;
        const Region* first;
        std::int64_t times;
        std::int64_t bytes;
    };
    const auto is_left = [](const Region& region) {
        return !region.freed && !region.labelled && !region.promised && !region.allocated_at.empty() &&
               region.kind != Region::Kind::registered;
    };
    std::vector<machine::HostStack> stacks;
    for (const Region& region : memory.regions()) {
        if (is_left(region)) stacks.push_back(region.allocated_at);
    }
    sources.prepare(stacks);

    std::vector<Leak> leaks;
    for (const Region& region : memory.regions()) {
        if (!is_left(region)) continue;
        const report::Position where = sources.position(region.allocated_at);
        auto leak = std::ranges::find(leaks, where, &Leak::where);
        if (leak == leaks.end()) leak = leaks.insert(leak, {where, &region, 0, 0});
        ++leak->times;
        leak->bytes += static_cast<std::int64_t>(region.bytes);
    }
    if (leaks.empty()) return std::nullopt;

    const Leak& worst = *std::ranges::max_element(leaks, {}, &Leak::times);
    const bool pinned = worst.first->kind == Region::Kind::pinned;
    const std::string name = Buffer(sources, *worst.first).name();
    const std::string bytes = counted(worst.bytes, "byte");
    report::Finding finding{report::Kind::leak,
                            pinned ? "Pinned memory is never freed" : "Device memory is never freed",
                            worst.where};
    finding.message = worst.times == 1
                          ? fmt::format("This line allocates {} for {}, and nothing frees them.", bytes, name)
                          : fmt::format("This line allocates {} {} times without a free, {} in all.", name,
                                        worst.times, bytes);
    finding.message += pinned                    ? " Every cudaMallocHost needs its cudaFreeHost."
                       : is_pooled(*worst.first) ? " Every cudaMallocAsync needs its cudaFreeAsync."
                                                 : " Every allocation needs its cudaFree.";
    for (const Leak& other : leaks) {
        if (&other != &worst && finding.related.size() < 3)
            finding.related.push_back({other.where, "not freed either"});
    }
    return finding;
}

}  // namespace warpbook::simulator::detectors
