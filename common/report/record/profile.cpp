#include "report/record/profile.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/words.hpp"
#include "report/record/json.hpp"

namespace warpbook::report {
namespace {

struct TopicName {
    const char* id;
    const char* chapter;
    const char* section;
};

// In the order of Advice::Topic.
constexpr std::array<TopicName, 21> advice_topics{{
    {"uncoalesced", "05-memory-spaces", "global-memory-comes-in-sectors"},
    {"array-of-structs", "05-memory-spaces", "global-memory-comes-in-sectors"},
    {"transposed", "06-shared-memory", "turning-a-tile"},
    {"scattered", "05-memory-spaces", "global-memory-comes-in-sectors"},
    {"local-memory", "05-memory-spaces", "registers-and-local-memory"},
    {"constant-memory", "05-memory-spaces", "constant-memory"},
    {"page-faults", "05-memory-spaces", "unified-memory"},
    {"bank-conflicts", "06-shared-memory", "turning-a-tile"},
    {"repeated-loads", "06-shared-memory", "halos"},
    {"register-tiles", "12-matrix-multiply", "tiles-in-registers"},
    {"atomics", "07-reductions", "private-copies"},
    {"shared-atomics", "07-reductions", "warp-shuffles"},
    {"divergence", "07-reductions", "divergence"},
    {"narrow-loads", "04-grid-stride-loops", "sixteen-bytes-at-a-time"},
    {"double-precision", "16-debugging", "when-arithmetic-is-the-limit"},
    {"slow-arithmetic", "16-debugging", "when-arithmetic-is-the-limit"},
    {"few-blocks", "14-know-your-gpu", "occupancy"},
    {"small-blocks", "14-know-your-gpu", "occupancy"},
    {"occupancy", "14-know-your-gpu", "occupancy"},
    {"short-launches", "09-streams-and-events", "graphs"},
    {"repeated-copies", "14-know-your-gpu", "when-a-gpu-pays"},
}};

template <class Names>
std::size_t place_of_id(const Names& names, const Json& id) {
    const auto found = std::ranges::find_if(names, [&](const auto& name) { return id == name.id; });
    if (found == names.end()) throw std::invalid_argument("unknown name");
    return found - names.begin();
}

double amount_at(const Json& object, const char* key) {
    const double amount = object.at(key).get<double>();
    if (amount < 0 || amount > 1e30) throw std::out_of_range("not a plausible amount");
    return amount;
}

Json json_of(const Advice& advice) {
    return {{"file", advice.where.file},
            {"line", advice.where.line},
            {"topic", advice_topics.at(static_cast<std::size_t>(advice.topic)).id},
            {"what", advice.text},
            {"gain", advice.gain},
            {"lesson", lesson_for(advice.topic)},
            {"text", advice.text + " " + gain_text(advice) + " See " + lesson_for(advice.topic)}};
}

Json json_of(const KernelProfile& kernel) {
    Json advice = Json::array();
    for (const Advice& one : kernel.advice) advice.push_back(json_of(one));
    Json limits;
    for (std::size_t at = 0; at < all_bounds.size(); ++at)
        limits[all_bounds.at(at).id] = kernel.limit_shares.at(at);
    return {{"name", kernel.name},
            {"file", kernel.where.file},
            {"line", kernel.where.line},
            {"launches", kernel.launches},
            {"estimated_ms", kernel.estimated_ms},
            {"longest_ms", kernel.longest_ms},
            {"bound", name_of(kernel.bound).id},
            {"limits", limits},
            {"grid", kernel.grid},
            {"block", kernel.block},
            {"registers", kernel.registers},
            {"occupancy", kernel.occupancy},
            {"waves", kernel.waves},
            {"flops", kernel.flops},
            {"dram_bytes", kernel.dram_bytes},
            {"peak_flops", kernel.peak_flops},
            {"advice", advice}};
}

KernelProfile kernel_profile_in(const Json& object) {
    KernelProfile kernel{.name = object.at("name"),
                         .where = position_in(object),
                         .launches = count_in(object.at("launches")),
                         .estimated_ms = amount_at(object, "estimated_ms"),
                         .longest_ms = amount_at(object, "longest_ms"),
                         .bound = static_cast<Bound>(place_of_id(all_bounds, object.at("bound"))),
                         .grid = object.at("grid").get<std::array<unsigned, 3>>(),
                         .block = object.at("block").get<std::array<unsigned, 3>>(),
                         .registers = small_count_in(object.at("registers")),
                         .occupancy = amount_at(object, "occupancy"),
                         .waves = amount_at(object, "waves"),
                         .flops = amount_at(object, "flops"),
                         .dram_bytes = amount_at(object, "dram_bytes"),
                         .peak_flops = amount_at(object, "peak_flops")};
    for (std::size_t at = 0; at < all_bounds.size(); ++at)
        kernel.limit_shares.at(at) = amount_at(object.at("limits"), all_bounds.at(at).id);
    for (const Json& one : object.at("advice")) {
        kernel.advice.push_back({static_cast<Advice::Topic>(place_of_id(advice_topics, one.at("topic"))),
                                 position_in(one), one.at("what"), amount_at(one, "gain")});
    }
    return kernel;
}

}  // namespace

std::string lesson_for(Advice::Topic topic) {
    const TopicName& name = advice_topics.at(static_cast<std::size_t>(topic));
    return std::string("chapters/") + name.chapter + "/README.md#" + name.section;
}

std::string gain_text(const Advice& advice) {
    const std::int64_t tenths = std::llround(std::min(advice.gain, 1e12) * 10);
    const std::string times =
        tenths >= 100 ? grouped((tenths + 5) / 10) : grouped(tenths / 10) + "." + grouped(tenths % 10);
    const bool is_programs = advice.topic == Advice::Topic::repeated_copies;
    return std::string("That would make ") + (is_programs ? "all the GPU's work" : "the kernel") + " about " +
           times + " times as fast.";
}

Json json_of(const Profile& profile) {
    Json kernels = Json::array();
    for (const KernelProfile& kernel : profile.kernels) kernels.push_back(json_of(kernel));
    return {{"card", profile.card},
            {"peak_bandwidth", profile.peak_bandwidth},
            {"kernels", kernels},
            {"transfers_ms", profile.transfers_ms},
            {"other_work_ms", profile.other_work_ms}};
}

Profile profile_in(const Json& object) {
    Profile profile{.card = object.at("card"),
                    .peak_bandwidth = amount_at(object, "peak_bandwidth"),
                    .transfers_ms = amount_at(object, "transfers_ms"),
                    .other_work_ms = amount_at(object, "other_work_ms")};
    for (const Json& kernel : object.at("kernels")) profile.kernels.push_back(kernel_profile_in(kernel));
    return profile;
}

}  // namespace warpbook::report
