// Accesses that are out of bounds, misaligned, freed, or in the host's memory.
#include <cstring>
#include <set>

#include "simulator/detectors/detector.hpp"
#include "simulator/machine/memory/addresses.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Fault;

constexpr std::uint64_t near_null = 1ULL << 32;
constexpr std::uint64_t host_addresses_end = 1ULL << 48;
constexpr std::uint64_t plausible_array_bytes = 1ULL << 30;
constexpr std::int64_t index_range = 1LL << 32;
constexpr std::int64_t plausible_step_back = 1 << 20;  // In elements.

// A pointer that is not to shared memory is cut down to 32 bits all the same, and then points nowhere.
bool is_in_wrong_space(const Fault& fault) {
    if (fault.via == Via::registers) return false;
    return fault.cause == Fault::Cause::wrong_space ||
           (fault.via == Via::async_copy && fault.direction == Direction::store && !fault.place);
}

class BadAddresses final : public Detector {
public:
    using Detector::Detector;

    void faulted(const Fault& fault) override {
        if (!finding_) {
            first_ = fault;
            wrapped_ = wrapped_index(fault);
            finding_ = &detection_.add(explain(fault), {{fault.site, fault.thread}});
        }
        if (fault.site != first_.site) return;
        const std::uint64_t threads = machine::volume(context_.launch.configuration.block);
        threads_.insert(fault.thread.block * threads + fault.thread.number);
    }

    void conclude() override {
        if (finding_ && !wrapped_ && first_.cause == Fault::Cause::outside && threads_.size() > 1)
            finding_->message += wording::explain_other_threads(context_, first_, threads_.size());
    }

private:
    report::Finding explain(const Fault& fault) const {
        if (fault.tile) return wording::explain_tile_fault(context_, fault);
        if (is_in_wrong_space(fault)) return wording::explain_wrong_space(context_, fault);
        if (wrapped_) return wording::explain_wrapped_index(context_, fault, *wrapped_);
        if (fault.place) return wording::explain_bad_access(context_, fault);
        if (fault.address < near_null && context_.launch.device.refused_by_heap)
            return wording::explain_full_heap(context_, fault);
        if (fault.address < near_null || fault.address >= host_addresses_end)
            return wording::explain_wild_pointer(context_, fault, fault.address < near_null);
        return wording::explain_host_pointer(context_, fault, argument_near(fault.address));
    }

    // Whether the access would be in or just before some memory, had its index not wrapped round in 32 bits.
    std::optional<wording::WrappedIndex> wrapped_index(const Fault& fault) const {
        if (fault.cause != Fault::Cause::outside && fault.cause != Fault::Cause::unmapped)
            return std::nullopt;
        // An index counts values of the access's own size, or else bytes, or the elements of a vector or a
        // struct.
        std::vector<std::int64_t> scales{fault.bytes};
        for (std::int64_t scale = 1; scale <= 32; ++scale) scales.push_back(scale);
        for (const std::int64_t scale : scales) {
            const std::int64_t lost = scale * index_range;
            if (auto place = place_near(fault.address + lost);
                place && place->offset >= lost / 2 &&
                static_cast<std::uint64_t>(place->offset) < place->bytes) {
                place->offset -= lost;
                return wording::WrappedIndex{*place, scale};
            }
            if (auto place = place_near(fault.address - lost);
                place && place->offset < 0 && place->offset >= -plausible_step_back * scale) {
                place->offset += lost;
                return wording::WrappedIndex{*place, scale};
            }
        }
        return std::nullopt;
    }

    std::optional<machine::Place> place_near(std::uint64_t address) const {
        namespace addresses = machine::addresses;
        const machine::Launch& launch = context_.launch;
        if (const machine::Region* region = launch.device.memory.near(address)) {
            return machine::Place{region->space(), region, region->shape, region->bytes,
                                  static_cast<std::int64_t>(address - region->address)};
        }
        const std::uint32_t slot = addresses::shared_slot(address);
        if (!addresses::is_shared(address) || slot >= launch.program.shared_arrays().size())
            return std::nullopt;
        const machine::SharedArray& array = launch.program.shared_arrays()[slot];
        const std::uint64_t start = addresses::shared_window + addresses::of_shared_slot(slot) + array.skew;
        return machine::Place{Space::shared, nullptr, array.shape, array.bytes,
                              static_cast<std::int64_t>(address - start)};
    }

    // The argument that holds the closest pointer at or below the address.
    std::optional<wording::PointerArgument> argument_near(std::uint64_t address) const {
        std::optional<wording::PointerArgument> found;
        std::uint64_t closest = plausible_array_bytes;
        std::size_t number = 0;
        for (const auto& bytes : context_.launch.configuration.arguments) {
            ++number;
            for (std::size_t at = 0; at + sizeof address <= bytes.size(); at += sizeof address) {
                std::uint64_t pointer = 0;
                std::memcpy(&pointer, &bytes[at], sizeof pointer);
                if (address - pointer >= closest) continue;
                closest = address - pointer;
                found = {number, bytes.size() > sizeof pointer, detection_.facts.is_symbol(pointer)};
            }
        }
        return found;
    }

    Fault first_;
    std::optional<wording::WrappedIndex> wrapped_;
    report::Finding* finding_ = nullptr;
    std::set<std::uint64_t> threads_;
};

const Registration<BadAddresses> bad_addresses{10};

}  // namespace
}  // namespace warpbook::simulator::detectors
