#include "harness/rules/provenance.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>
#include <unordered_set>

#include "harness/rules/activity_facts.hpp"
#include "harness/session/device.hpp"
#include "harness/session/session.hpp"

namespace warpbook::harness {
namespace {

std::vector<std::uint32_t> words_in(const void* bytes, std::size_t count) {
    std::vector<std::uint32_t> words(count / sizeof(std::uint32_t));
    if (!words.empty()) std::memcpy(words.data(), bytes, words.size() * sizeof(std::uint32_t));
    return words;
}

bool has_values(const Storage* buffer) {
    return buffer->role() == Buffer::Role::input || buffer->role() == Buffer::Role::in_out;
}

}  // namespace

bool went_through_host(const simulator::Activity& activity, const Storage& result) {
    using Transfer = simulator::CallCount::Transfer;
    std::uint64_t to_host = bytes_transferred(activity, Transfer::to_host);
    std::uint64_t from_host = bytes_transferred(activity, Transfer::to_device);
    std::uint64_t rewritten = 0;
    for (const simulator::Step& step : activity.steps) rewritten += step.bytes_rewritten_by_host;
    from_host += rewritten;
    for (const simulator::CallCount& call : activity.calls) {
        if (call.function == "cudaMallocManaged" && from_host > 0) to_host += call.bytes;
    }

    // A few numbers, such as a sum, may honestly be finished on the CPU, but not from all of the input.
    constexpr std::uint64_t few_bytes = 256;
    std::uint64_t needed = result.packed_bytes();
    for (const Storage* buffer : Session::current().buffers) {
        if (result.packed_bytes() <= few_bytes && has_values(buffer))
            needed = std::max<std::uint64_t>(needed, buffer->packed_bytes());
    }
    return needed > few_bytes && to_host >= needed && from_host >= result.packed_bytes();
}

bool was_computed_on_host(const simulator::Activity& activity, const Storage& result) {
    constexpr std::size_t fewest_telling_words = 16;
    if (result.type().number_bytes < sizeof(std::uint32_t) || last_library_routine(activity)) return false;
    const Session::Pause pause;
    wait_for_device();
    const Bytes bytes = uninitialised_bytes(result.packed_bytes());
    result.read(bytes.get());
    const std::vector<std::uint32_t> all = words_in(bytes.get(), result.packed_bytes());
    std::unordered_set<std::uint32_t> new_words(all.begin(), all.end());
    for (const Storage* buffer : Session::current().buffers) {
        if (!has_values(buffer)) continue;
        for (const std::uint32_t word : words_in(buffer->initial().data, buffer->packed_bytes()))
            new_words.erase(word);
    }

    std::unordered_map<std::uint32_t, bool> is_computed;
    for (const simulator::LaunchCount& launch : activity.launches) {
        if (!launch.lists_all_words) return false;
        for (const std::uint32_t word : launch.words_loaded_first) is_computed.try_emplace(word, false);
        for (const std::uint32_t word : launch.words_stored_first) is_computed.try_emplace(word, true);
    }
    const std::size_t computed =
        std::ranges::count_if(new_words, [&](std::uint32_t word) { return is_computed[word]; });
    return new_words.size() >= fewest_telling_words && 4 * computed < new_words.size();
}

}  // namespace warpbook::harness
