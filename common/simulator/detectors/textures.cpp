// Textures and surfaces that are used in a way that they were not made for.
#include <utility>

#include "simulator/detectors/detector.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

class TextureMistakes final : public Detector {
public:
    using Detector::Detector;

    void misused_texture(machine::Site site, machine::Thread thread,
                         const machine::TextureMistake& mistake) override {
        if (!std::exchange(found_, true))
            detection_.add(wording::explain_texture_mistake(context_, site, thread, mistake),
                           {{site, thread}});
    }

private:
    bool found_ = false;
};

const Registration<TextureMistakes> texture_mistakes{14};

}  // namespace
}  // namespace warpbook::simulator::detectors
