#include "simulator/detectors/footprint.hpp"

#include <algorithm>

#include "simulator/detectors/detector.hpp"

namespace warpbook::simulator::detectors {
namespace {

// A bit for each byte of a region, in pages that exist once they are touched.
class Bitmap {
public:
    // An access is aligned to its size, so it lies within one word of the map.
    void set(std::uint64_t address, int bytes) {
        const std::uint64_t word = address / 64;
        if (word / page_words >= pages_.size()) pages_.resize(word / page_words + 1);
        auto& page = pages_[word / page_words];
        if (!page) page = std::make_unique<Page>();
        (*page)[word % page_words] |= ((1ULL << bytes) - 1) << address % 64;
    }

    void list(Ranges& ranges, std::uint64_t skew) const {
        for (std::uint64_t word = 0; word < pages_.size() * page_words; ++word) {
            const auto& page = pages_[word / page_words];
            if (!page) word += page_words - 1;
            for (std::uint64_t bits = page ? (*page)[word % page_words] : 0; bits != 0;) {
                const int first = std::countr_zero(bits);
                const int end = first + std::countr_one(bits >> first);
                ranges.add(word * 64 + first - skew, word * 64 + end - skew);
                bits = end == 64 ? 0 : bits >> end << end;
            }
        }
    }

private:
    static constexpr std::uint64_t page_words = 256;
    using Page = std::array<std::uint64_t, page_words>;

    std::vector<std::unique_ptr<Page>> pages_;
};

// Finds nothing itself: the stream-order detector compares the footprints.
class FootprintTracer final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return !facts.optimised; }

    void accessed(const machine::Access& access) override {
        if (access.region->is_shared()) return;
        Trace& trace = traces_[access.region];
        trace.access_bytes = access.bytes;
        const bool plain = access.strength == machine::Strength::plain;
        mark(trace.bitmaps[static_cast<int>(plain ? access.direction : Direction::atomic)], access);
        if (access.direction != Direction::load && access.region->host_visible())
            mark(plain ? trace.unfenced : trace.flags, access);
    }

    void fenced(const machine::Warp&, machine::Mask, machine::Fence fence) override {
        if (fence.scope == machine::Scope::block || !fence.releases) return;
        has_fence_ = true;
        for (auto& [region, trace] : traces_) trace.unfenced = {};
    }

    void conclude() override {
        for (const auto& [region, trace] : traces_) {
            Touches& touches = detection_.footprint[region];
            touches.access_bytes = trace.access_bytes;
            touches.has_fence = has_fence_;
            const std::uint64_t skew = region->address % 64;
            for (std::size_t i = 0; i < trace.bitmaps.size(); ++i)
                trace.bitmaps[i].list(touches.ranges[i], skew);
            trace.flags.list(touches.flags, skew);
            trace.unfenced.list(touches.unfenced, skew);
        }
    }

private:
    struct Trace {
        std::array<Bitmap, 3> bitmaps{};
        Bitmap flags{};
        Bitmap unfenced{};
        int access_bytes = 1;
    };

    static void mark(Bitmap& bitmap, const machine::Access& access) {
        const std::uint64_t skew = access.region->address % 64;
        for (const int lane : machine::Lanes(access.lanes))
            bitmap.set((*access.offsets)[lane] + skew, access.bytes);
    }

    std::map<const machine::Region*, Trace> traces_;
    bool has_fence_ = false;
};

const Registration<FootprintTracer> footprint_tracer{80};

}  // namespace

std::uint64_t Ranges::size() const {
    std::uint64_t total = 0;
    for (const Run& run : runs_) total += run.end - run.begin;
    return total;
}

void Ranges::add(std::uint64_t begin, std::uint64_t end) {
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
