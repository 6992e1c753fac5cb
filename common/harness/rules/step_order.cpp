#include "harness/rules/step_order.hpp"

#include <map>
#include <optional>

namespace warpbook::harness {

StepOrder::StepOrder(std::span<const Step> all) : steps(all), links(all.size()) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> index_of;
    std::optional<std::size_t> last_wait;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const Step& step = steps[index];
        for (const auto& [from, cause] : step.after) {
            const auto found = index_of.find({from.lane, from.turn});
            if (found != index_of.end()) links[index].push_back({found->second, cause});
        }
        if (last_wait) links[index].push_back({*last_wait, Step::Cause::host});
        if (step.kind == Step::Kind::host_wait) last_wait = index;
        if (step.id.turn != 0) index_of[{step.id.lane, step.id.turn}] = index;
    }
}

std::vector<bool> StepOrder::with_later(std::vector<bool> chosen) const {
    for (std::size_t index = 0; index < steps.size(); ++index) {
        for (const Link& link : links[index]) {
            if (chosen[link.from]) chosen[index] = true;
        }
    }
    return chosen;
}

std::vector<bool> StepOrder::with_earlier(std::vector<bool> chosen) const {
    for (std::size_t index = steps.size(); index-- > 0;) {
        if (!chosen[index]) continue;
        for (const Link& link : links[index]) chosen[link.from] = true;
    }
    return chosen;
}

std::vector<bool> StepOrder::only(std::size_t step) const {
    std::vector<bool> chosen(steps.size());
    chosen[step] = true;
    return chosen;
}

}  // namespace warpbook::harness
