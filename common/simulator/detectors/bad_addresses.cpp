// Accesses that are out of bounds, misaligned, freed, or in the host's memory.
#include <cstring>
#include <set>

#include "simulator/detectors/detector.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Fault;

constexpr std::uint64_t near_null = 1ULL << 32;
constexpr std::uint64_t host_addresses_end = 1ULL << 48;
constexpr std::uint64_t plausible_array_bytes = 1ULL << 30;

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
            finding_ = &detection_.add(explain(fault), {fault.site});
        }
        if (fault.site != first_.site) return;
        const std::uint64_t threads = machine::volume(context_.launch.configuration.block);
        threads_.insert(fault.thread.block * threads + fault.thread.number);
    }

    void conclude() override {
        if (finding_ && first_.cause == Fault::Cause::outside && threads_.size() > 1)
            finding_->message += wording::explain_other_threads(context_, first_, threads_.size());
    }

private:
    report::Finding explain(const Fault& fault) const {
        if (fault.tile) return wording::explain_tile_fault(context_, fault);
        if (is_in_wrong_space(fault)) return wording::explain_wrong_space(context_, fault);
        if (fault.place) return wording::explain_bad_access(context_, fault);
        if (fault.address < near_null || fault.address >= host_addresses_end)
            return wording::explain_wild_pointer(context_, fault, fault.address < near_null);
        return wording::explain_host_pointer(context_, fault, argument_near(fault.address));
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
    report::Finding* finding_ = nullptr;
    std::set<std::uint64_t> threads_;
};

const Registration<BadAddresses> bad_addresses{10};

}  // namespace
}  // namespace warpbook::simulator::detectors
