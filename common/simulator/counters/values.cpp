// Lists the words that a launch loaded, and those that it stored without having loaded them.
#include <cstring>
#include <unordered_set>

#include "simulator/counters/counters.hpp"

namespace warpbook::simulator::counters {
namespace {

class ValueList final : public LaunchCounter {
public:
    using LaunchCounter::LaunchCounter;

    void accessed(const machine::Access& access) override {
        constexpr int most_requests = 20'000;
        if (access.region->is_shared()) return;
        count_.lists_all_words = ++requests_ <= most_requests;
        if (!count_.lists_all_words) return;
        auto& words =
            access.direction == Direction::load ? count_.words_loaded_first : count_.words_stored_first;
        for (const int lane : machine::Lanes(access.lanes)) {
            for (int byte = 0; byte + 4 <= access.bytes; byte += 4) {
                std::uint32_t word = 0;
                std::memcpy(&word, access.region->data + (*access.offsets)[lane] + byte, sizeof word);
                if (seen_.insert(word).second) words.push_back(word);
            }
        }
    }

    void conclude() override {}

private:
    std::unordered_set<std::uint32_t> seen_;
    std::uint64_t requests_ = 0;
};

}  // namespace

std::unique_ptr<LaunchCounter> list_values(const wording::FindingContext& context, LaunchCount& count) {
    return std::make_unique<ValueList>(context, count);
}

}  // namespace warpbook::simulator::counters
