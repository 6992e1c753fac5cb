#include "simulator/runtime/sampling/instruction_limit.hpp"

#include <unistd.h>

#include <algorithm>

namespace warpbook::simulator::runtime {
namespace {

class InstructionMeter final : public machine::Observer {
public:
    InstructionMeter(const machine::Launch& launch, std::uint64_t& left) : launch_(launch), left_(left) {}
    ~InstructionMeter() override { left_ -= std::min(left_, launch_.instructions()); }

    void block_finished(const machine::Block&) override {
        const double share = 1.0 * ++finished_ / machine::volume(launch_.configuration.grid);
        if (finished_ >= 16 && launch_.instructions() > share * left_) end_inconclusively();
    }

    void warp_resumed(const machine::Warp&) override {
        if (launch_.instructions() > left_) end_inconclusively();
    }

private:
    const machine::Launch& launch_;
    std::uint64_t& left_;
    std::uint64_t finished_ = 0;
};

}  // namespace

void end_inconclusively() {
    _exit(0);
}

std::unique_ptr<machine::Observer> meter_instructions(const machine::Launch& launch, std::uint64_t& left) {
    return std::make_unique<InstructionMeter>(launch, left);
}

}  // namespace warpbook::simulator::runtime
