// A kernel that touches memory which only another device can reach.
#include "simulator/wording/other_device.hpp"
#include "simulator/detectors/detector.hpp"
#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::detectors {
namespace {

class OtherDevice final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return facts.missing_access != nullptr; }

    void accessed(const machine::Access& access) override {
        const int device = context_.launch.device.memory.device();
        if (found_ || access.region->is_shared() || access.region->device == device) return;
        const auto missing = detection_.facts.missing_access(*access.region);
        if (!missing) return;
        found_ = true;
        detection_.add(wording::explain_other_device(context_, access, device, *missing),
                       {{access.site, access.warp->thread(machine::first_lane(access.lanes))}});
    }

private:
    bool found_ = false;
};

const Registration<OtherDevice> other_device{70};

}  // namespace
}  // namespace warpbook::simulator::detectors
