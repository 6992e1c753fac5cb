// Global memory that is used while a bulk copy may still be writing or reading it. To the race detector, the
// copy is over as soon as it starts, so that one has already found whatever comes before the start.
#include <unordered_map>

#include "simulator/detectors/hopper/ordered_detector.hpp"
#include "simulator/wording/hopper_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::chunk_bytes;
using UseKind = wording::MemoryUse::Kind;

class GlobalCopies final : public OrderedDetector {
public:
    using OrderedDetector::OrderedDetector;

    void block_started(const machine::Block& block) override {
        if (block.rank() == 0) unannounced_[block.cluster().resident_index()].clear();
    }

    void accessed(const machine::Access& access) override {
        if (access.region->is_shared() || detection_.has_findings()) return;
        if (const auto found = arrays_.find(access.region); found != arrays_.end())
            check(found->second, access);
        if (access.via == Via::bulk_copy) return remember(access);
        if (access.strength != machine::Strength::plain && access.direction != Direction::load)
            announce(access);
    }

    // A copy's side in shared memory comes first for a store, and last for a load.
    void engine_accessed(const machine::EngineAccess& access) override {
        if (access.engine != machine::Engine::copier) return;
        if (latest_ && latest_->use.kind == UseKind::copy_in && access.site == latest_->use.site)
            latest_->ends.push_back(order_of(*access.warp).end_of(access));
        starts_another_ = true;
    }

private:
    struct Copy {
        wording::MemoryUse use{};
        std::vector<Epoch> ends{};  // Any of them will do.
        bool is_announced = false;  // A thread that knew of its end has written what may be a flag.
    };
    // The last copies of one chunk.
    struct Chunk {
        std::shared_ptr<const Copy> store{};
        std::shared_ptr<const Copy> load{};
    };
    struct Array {
        static constexpr std::uint64_t page_chunks = 64;
        std::unordered_map<std::uint64_t, std::array<Chunk, page_chunks>> pages{};

        Chunk& at(std::uint64_t address) {
            return pages[address / chunk_bytes / page_chunks][address / chunk_bytes % page_chunks];
        }
        const Chunk* find(std::uint64_t address) const {
            const auto page = pages.find(address / chunk_bytes / page_chunks);
            return page == pages.end() ? nullptr : &page->second[address / chunk_bytes % page_chunks];
        }
    };

    void check(const Array& array, const machine::Access& access) {
        for (const int lane : machine::Lanes(access.lanes)) {
            const bool changes = machine::has_lane(access.changed, lane);
            const Chunk* const chunk = array.find(access.region->address + (*access.offsets)[lane]);
            if (!chunk || (access.direction == Direction::store && !changes)) continue;
            for (const Copy* copy : {chunk->store.get(), changes ? chunk->load.get() : nullptr}) {
                if (!copy || is_over(*copy, *access.warp, access.lane_behind(lane))) continue;
                const wording::MemoryUse use = wording::MemoryUse::of(access, lane);
                detection_.add(
                    wording::explain_use_during_copy(context_, copy->use, use, access.place_of(lane)),
                    {{copy->use.site, copy->use.thread}, {use.site, use.thread}});
                return;
            }
        }
    }

    bool is_over(const Copy& copy, const machine::Warp& warp, int lane) {
        const machine::Configuration& configuration = context_.launch.configuration;
        if (configuration.cluster_of(copy.use.thread.block) != configuration.cluster_of(warp.block.number()))
            return copy.is_announced || copy.use.kind == UseKind::copy_in;
        return std::ranges::any_of(
            copy.ends, [&](Epoch end) { return order_of(warp).knows(warp, machine::lane_bit(lane), end); });
    }

    void remember(const machine::Access& access) {
        const bool stores = access.direction == Direction::store;
        const bool goes_on = !std::exchange(starts_another_, false) && latest_->use.site == access.site;
        if (!goes_on) {
            latest_ = std::make_shared<Copy>(Copy{wording::MemoryUse::of(access, 0)});
            if (stores) {
                const Epoch end = order_of(*access.warp).end_of_store(*access.warp, access.issuer);
                latest_->ends = {end};
                unannounced_[access.warp->block.cluster().resident_index()][end.agent].push_back(latest_);
            }
        }
        if (access.bytes < chunk_bytes) return;  // At the end of a row, where the rest of the chunk is free.
        Array& array = arrays_[access.region];
        for (const int piece : machine::Lanes(access.lanes)) {
            Chunk& chunk = array.at(access.region->address + (*access.offsets)[piece]);
            (stores ? chunk.store : chunk.load) = latest_;
        }
    }

    void announce(const machine::Access& access) {
        const ClusterOrder& order = order_of(*access.warp);
        for (auto& [agent, stores] : unannounced_[access.warp->block.cluster().resident_index()]) {
            for (; !stores.empty() && order.is_known_in(*access.warp, stores.front()->ends.front());
                 stores.pop_front())
                stores.front()->is_announced = true;
        }
    }

    std::map<const machine::Region*, Array> arrays_;
    // For each resident cluster and each agent, in order.
    std::map<std::uint32_t, std::map<std::uint32_t, std::deque<std::shared_ptr<Copy>>>> unannounced_;
    std::shared_ptr<Copy> latest_;
    bool starts_another_ = true;
};

const Registration<GlobalCopies> global_copies{65};

}  // namespace
}  // namespace warpbook::simulator::detectors
