// Accesses that miss: out of bounds, misaligned, freed, or in the host's memory.
#include <fmt/format.h>

#include <cstring>
#include <set>

#include "base/words.hpp"
#include "simulator/detectors/inquiry.hpp"
#include "simulator/wording/order_wording.hpp"
#include "simulator/wording/pitch_wording.hpp"
#include "simulator/wording/tile_wording.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Fault;
using machine::Region;
using report::Kind;

constexpr std::uint64_t near_null = 1ULL << 32;
constexpr std::uint64_t host_addresses_end = 1ULL << 48;
constexpr std::uint64_t plausible_array_bytes = 1ULL << 30;

const char* verb(const Fault& fault) {
    return fault.direction == Direction::load    ? "read"
           : fault.direction == Direction::store ? "wrote"
                                                 : "updated";
}

const char* noun(const Fault& fault) {
    return fault.direction == Direction::load    ? "read"
           : fault.direction == Direction::store ? "write"
                                                 : "atomic";
}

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
            finding_ = &inquiry_.add(explain(fault), {fault.site});
        }
        if (fault.site != first_.site) return;
        const std::uint64_t threads = machine::volume(inquiry_.launch.configuration.block);
        threads_.insert(fault.thread.block * threads + fault.thread.number);
    }

    void conclude() override {
        if (!finding_ || first_.cause != Fault::Cause::outside || threads_.size() < 2) return;
        const machine::Launch& launch = inquiry_.launch;
        finding_->message += fmt::format("\n{}{} did the same", launch.cut_short() ? "At least " : "",
                                         counted(threads_.size() - 1, "more thread"));
        const std::uint64_t launched =
            machine::volume(launch.configuration.grid) * machine::volume(launch.configuration.block);
        if (first_.place->space == Space::global && elements_ + threads_.size() == launched) {
            finding_->message += fmt::format(": the launch has {} for {}", counted(launched, "thread"),
                                             counted(elements_, "element"));
        }
        finding_->message += ".";
    }

private:
    report::Finding explain(const Fault& fault) {
        report::Finding finding{.where = inquiry_.position(fault.site)};
        const std::string did = fmt::format("{} {}", capitalized(inquiry_.thread(fault.thread)), verb(fault));
        if (fault.tile) return explain_tile_fault(inquiry_, fault);
        if (is_in_wrong_space(fault)) return explain_wrong_space(inquiry_, fault);
        if (!fault.place) {
            explain_unmapped(fault, did, finding);
            return finding;
        }
        const Buffer buffer(inquiry_.sources, *fault.place, fault.bytes);
        const std::string access = did + " " + buffer.element(fault.place->offset);
        const auto say = [&](Kind kind, std::string title, std::string message) {
            finding.cause = kind;
            finding.title = std::move(title);
            finding.message = std::move(message);
        };
        switch (fault.cause) {
            case Fault::Cause::freed:
                say(Kind::use_after_free, "Use after free",
                    fmt::format("{}, but {} had already been freed.{}", access, buffer.name(),
                                explain_free(*fault.place->region)));
                finding.related = buffer.history();
                break;
            case Fault::Cause::misaligned:
                say(Kind::misaligned, fmt::format("Misaligned {}", noun(fault)),
                    fmt::format("{0} as one value of {1} bytes. Its address must be a multiple of {1}, and "
                                "this one is {2} past that.",
                                access, fault.bytes, counted(fault.address % fault.bytes, "byte")));
                if (fault.via == Via::async_copy)
                    finding.message += fmt::format("\n{}", copy_alignment_advice);
                break;
            case Fault::Cause::read_only:
                say(Kind::api_misuse, "Write to constant memory",
                    access +
                        ", but kernels can only read constant memory. The host sets it with "
                        "cudaMemcpyToSymbol.");
                break;
            case Fault::Cause::wrong_space:
                say(Kind::api_misuse, "Atomic on a local variable",
                    access +
                        ", which is that thread's own local variable. Atomics work only on global and shared "
                        "memory.");
                break;
            default:
                say(Kind::out_of_bounds, fmt::format("Out-of-bounds {}", noun(fault)),
                    access + explain_outside(fault, buffer, finding));
        }
        return finding;
    }

    std::string explain_outside(const Fault& fault, const Buffer& buffer, report::Finding& finding) {
        const Region* region = fault.place->region;
        elements_ = buffer.elements();
        finding.related = buffer.history();
        if (fault.place->offset < 0) return fmt::format(", which is before the start of {}.", buffer.name());
        if (region && region->kind == Region::Kind::dynamic_shared) {
            finding.related = {{inquiry_.launch_position(), "launched here"}};
            return fmt::format(
                ", but the launch gives each block {} of dynamic shared memory. The third value between <<< "
                "and >>> is that size, in bytes.",
                counted(region->bytes, "byte"));
        }
        if (fault.place->bytes == 0) return fmt::format(", but {} is empty.", buffer.name());
        const bool lacks_sizeof = region && region->kind == Region::Kind::device && region->pitch == 0 &&
                                  region->shape.element_bytes == 0 &&
                                  splits_an_element(region->bytes, fault.bytes);
        return fmt::format(", but {} has only {}.", buffer.name(), buffer.size()) +
               (lacks_sizeof ? " An allocation's size is in bytes: was it multiplied by sizeof?"
                             : explain_past_the_rows(region, fault.place->offset, fault.bytes));
    }

    void explain_unmapped(const Fault& fault, const std::string& did, report::Finding& finding) const {
        const auto [argument, pointer] = argument_near(fault.address);
        finding.related = {{inquiry_.launch_position(), "launched here"}};
        if (fault.address < near_null || fault.address >= host_addresses_end) {
            const bool null = fault.address < near_null;
            finding.cause = Kind::out_of_bounds;
            finding.title =
                fmt::format("{} through a {} pointer", capitalized(noun(fault)), null ? "null" : "stray");
            finding.message = null ? did +
                                         " through a null pointer. Was it ever given memory by cudaMalloc, "
                                         "and did that call succeed?"
                                   : did +
                                         " through a pointer that is nowhere near any allocation. Was it "
                                         "ever set, and is the index sensible?";
            return;
        }
        finding.cause = Kind::host_pointer;
        finding.title = "Host pointer in a kernel";
        finding.message = did + " through a pointer to the host's memory, which a kernel cannot reach. ";
        if (argument.empty()) {
            finding.message +=
                "The kernel found that pointer in memory: copying a struct or an array of pointers does not "
                "copy what they point to.";
            return;
        }
        finding.message += "The pointer came in as " + argument + ". ";
        finding.message +=
            inquiry_.is_symbol(pointer)
                ? "On the host, the name of a __device__ or __constant__ variable is not its address. Leave "
                  "that argument out, and let the kernel use the variable by its name."
                : "Allocate with cudaMalloc, copy with cudaMemcpy, and pass the device pointer.";
    }

    // The argument that holds the closest pointer at or below the address, and that pointer.
    std::pair<std::string, std::uint64_t> argument_near(std::uint64_t address) const {
        const auto& arguments = inquiry_.launch.configuration.arguments;
        std::uint64_t closest = plausible_array_bytes;
        std::string name;
        for (std::size_t position = 0; position < arguments.size(); ++position) {
            for (std::size_t at = 0; at + sizeof address <= arguments[position].size();
                 at += sizeof address) {
                std::uint64_t pointer = 0;
                std::memcpy(&pointer, &arguments[position][at], sizeof pointer);
                if (address - pointer >= closest) continue;
                closest = address - pointer;
                name =
                    fmt::format("{}argument {} of the launch",
                                arguments[position].size() > sizeof pointer ? "part of " : "", position + 1);
            }
        }
        return {name, address - closest};
    }

    Fault first_;
    report::Finding* finding_ = nullptr;
    std::uint64_t elements_ = 0;
    std::set<std::uint64_t> threads_;
};

}  // namespace

std::unique_ptr<Detector> detect_bad_addresses(Inquiry& inquiry) {
    return std::make_unique<BadAddresses>(inquiry);
}

}  // namespace warpbook::simulator::detectors
