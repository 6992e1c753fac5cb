// Follows NaNs and infinities from the operation that made them to the host. Their bits cannot carry a tag,
// since they must be a GPU's, so they are followed by thread, block and buffer.
#pragma once

#include <memory>
#include <unordered_map>

#include "simulator/detectors/footprint.hpp"
#include "simulator/wording/non_finite.hpp"

namespace warpbook::simulator::detectors {

using wording::NonFiniteFate;
using SharedOrigin = std::shared_ptr<const wording::NonFiniteOrigin>;

// Those that kernels and libraries have stored in global memory.
class NonFiniteValues {
public:
    explicit NonFiniteValues(wording::Sources& sources) : sources_(sources) {}

    bool any() const { return latest_ != nullptr; }
    SharedOrigin origin_in(const machine::Region& region) const;
    void stored(const machine::Region& region, SharedOrigin origin, bool as_halves);
    void printed(const wording::NonFiniteOrigin& origin, double value) {
        tell(origin, value, {NonFiniteFate::Kind::printed});
    }
    void returned(const wording::NonFiniteOrigin& origin) {
        tell(origin, origin.operation.result, {NonFiniteFate::Kind::returned});
    }
    void met_assertion(const wording::NonFiniteOrigin& origin) {
        tell(origin, origin.operation.result, {NonFiniteFate::Kind::met_assertion});
    }
    void reached_host(const machine::Region& region, Ranges::Run bytes);
    // Each line has one, once.
    std::vector<report::Remark> take_remarks() { return std::exchange(remarks_, {}); }

private:
    struct Stored {
        SharedOrigin origin{};
        bool as_halves = false;
    };

    void tell(const wording::NonFiniteOrigin& origin, double value, NonFiniteFate fate);
    bool is_told(const wording::NonFiniteOrigin& origin) const;

    wording::Sources& sources_;
    std::unordered_map<const machine::Region*, Stored> regions_;
    const Stored* latest_ = nullptr;
    std::vector<report::Position> told_;
    std::vector<report::Remark> remarks_;
};

// It listens to the launch's accesses only once there is such a value.
class NonFiniteTracer final : public machine::Observer, public machine::NonFiniteObserver {
public:
    NonFiniteTracer(machine::Launch& launch, const wording::FindingContext& context, NonFiniteValues& values);

    void made(const machine::RealOperation& operation) override;
    void absorbed(machine::Thread thread, double value) override;
    void printed(machine::Thread thread, double value) override;
    void accessed(const machine::Access& access) override;
    void assertion_failed(machine::Site site, machine::Thread thread, std::string_view condition) override;
    void block_finished(const machine::Block& block) override;

private:
    struct BlockOrigins {
        std::map<std::uint32_t, SharedOrigin> by_thread{};  // From finite values, and not absorbed since.
        SharedOrigin first{};                               // From finite values.
        SharedOrigin from_infinities{};
        SharedOrigin loaded{};
    };

    void listen();
    // Null for a value that the program wrote or uploaded itself.
    SharedOrigin blamed(machine::Thread thread) const;

    machine::Launch& launch_;
    const wording::FindingContext& context_;
    NonFiniteValues& values_;
    bool listens_ = false;
    bool has_halves_ = false;
    std::unordered_map<machine::Site, SharedOrigin> by_site_;
    std::unordered_map<std::uint64_t, BlockOrigins> blocks_;
    std::vector<const machine::Region*> stored_in_;
};

}  // namespace warpbook::simulator::detectors
