#include "simulator/detectors/footprint.hpp"

#include <algorithm>

#include "simulator/detectors/byte_set.hpp"
#include "simulator/detectors/detector.hpp"

namespace warpbook::simulator::detectors {
namespace {

// Finds nothing itself: the stream-order detector compares the footprints.
class FootprintTracer final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return !facts.optimised; }

    void accessed(const machine::Access& access) override {
        if (access.region->is_shared()) return;
        Trace& trace = traces_.try_emplace(access.region, *access.region).first->second;
        trace.access_bytes = access.bytes;
        const bool plain = access.strength == machine::Strength::plain;
        mark(trace.bitmaps[static_cast<int>(plain ? access.direction : Direction::atomic)], access);
        if (access.direction != Direction::load && access.region->host_visible())
            mark(plain ? trace.unfenced : trace.flags, access);
    }

    void fenced(const machine::Warp&, machine::Mask, machine::Fence fence) override {
        if (fence.scope == machine::Scope::block || !fence.releases) return;
        has_fence_ = true;
        for (auto& [region, trace] : traces_) trace.unfenced.clear();
    }

    void conclude() override {
        for (const auto& [region, trace] : traces_) {
            Touches& touches = detection_.footprint[region];
            touches.access_bytes = trace.access_bytes;
            touches.has_fence = has_fence_;
            for (std::size_t i = 0; i < trace.bitmaps.size(); ++i)
                touches.ranges[i] = trace.bitmaps[i].ranges();
            touches.flags = trace.flags.ranges();
            touches.unfenced = trace.unfenced.ranges();
        }
    }

private:
    struct Trace {
        explicit Trace(const machine::Region& region)
            : bitmaps{ByteSet(region), ByteSet(region), ByteSet(region)}, flags(region), unfenced(region) {}

        std::array<ByteSet, 3> bitmaps;
        ByteSet flags;
        ByteSet unfenced;
        int access_bytes = 1;
    };

    static void mark(ByteSet& bytes, const machine::Access& access) {
        for_each_word(*access.region, access.offsets->data(), access.bytes, access.layout,
                      [&](std::uint64_t word, std::uint64_t bits) { bytes.add(word, bits); });
    }

    std::map<const machine::Region*, Trace> traces_;
    bool has_fence_ = false;
};

const Registration<FootprintTracer> footprint_tracer{80};

}  // namespace

void add_footprint(Footprint& to, const Footprint& more) {
    const auto add = [](Ranges& ranges, const Ranges& others) {
        for (const Ranges::Run& run : others.runs()) ranges.add(run.begin, run.end);
    };
    for (const auto& [region, touches] : more) {
        Touches& all = to[region];
        for (std::size_t i = 0; i < all.ranges.size(); ++i) add(all.ranges[i], touches.ranges[i]);
        add(all.flags, touches.flags);
        add(all.unfenced, touches.unfenced);
        all.access_bytes = touches.access_bytes;
        all.has_fence = all.has_fence || touches.has_fence;
    }
}

std::uint64_t Ranges::size() const {
    std::uint64_t total = 0;
    for (const Run& run : runs_) total += run.end - run.begin;
    return total;
}

void Ranges::add(std::uint64_t begin, std::uint64_t end) {
    if (runs_.empty() || runs_.back().end < begin) return runs_.push_back({begin, end});
    const auto first = std::ranges::lower_bound(runs_, begin, {}, &Run::end);
    auto last = first;
    for (; last != runs_.end() && last->begin <= end; ++last) {
        begin = std::min(begin, last->begin);
        end = std::max(end, last->end);
    }
    runs_.insert(runs_.erase(first, last), {begin, end});
}

std::optional<Ranges::Run> Ranges::common(const Ranges& other) const {
    if (other.runs_.size() < runs_.size()) return other.common(*this);
    for (const Run& run : runs_) {
        if (const auto shared = other.common(run)) return shared;
    }
    return std::nullopt;
}

std::optional<Ranges::Run> Ranges::common(Run run) const {
    const auto candidate = std::ranges::upper_bound(runs_, run.begin, {}, &Run::end);
    if (candidate == runs_.end() || candidate->begin >= run.end) return std::nullopt;
    return Run{std::max(run.begin, candidate->begin), std::min(run.end, candidate->end)};
}

}  // namespace warpbook::simulator::detectors
