// Runs hand-written PTX on a device of its own, with every detector listening.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "simulator/counters/counters.hpp"
#include "simulator/detectors/detector.hpp"

namespace warpbook::simulator::tests {

class Rig {
public:
    // `body` is a kernel's. It finds the buffer's address in %data, its thread's number within the block in
    // %t and within the grid in %i, and may use %r0-%r9, %rd0-%rd9, %p0-%p9 and 256 words of `tile`.
    explicit Rig(const std::string& body, std::size_t words = 256)
        : text_(R"(.file 1 "kernel.cu"
                   .entry kernel(.param .u64 data) {
                   .reg .b32 %r<10>, %t, %i; .reg .b64 %rd<10>, %data; .reg .pred %p<10>;
                   .shared .align 4 .b8 tile[1024];
                   ld.param.u64 %data, [data]; mov.u32 %t, %tid.x; mad.lo.u32 %i, %ctaid.x, %ntid.x, %t;
                )" +
                body + "}"),
          data(device.memory.allocate(machine::Region::Kind::device, 4 * words)) {
        data.shape = {"data", 4};
    }

    void clear() const { std::memset(data.marks, machine::defined, data.bytes); }

    std::optional<report::Finding> run(unsigned blocks, unsigned threads, machine::Options options = {}) {
        machine::Unit& unit = device.loader.load(text_);
        machine::Program program(device.loader, {&unit, unit.function("kernel")});
        const auto* address = reinterpret_cast<const std::uint8_t*>(&data.address);
        options.details = true;
        machine::Launch launch(
            device, program, {{blocks, 1, 1}, {threads, 1, 1}, 0, false, {{address, address + 8}}}, options);
        const wording::FindingContext context{sources_, launch};
        detectors::Detection detection(launch, context);
        const auto counter = counters::count_activity(context, count);
        launch.listen(*counter);
        outcome = launch.run();
        counter->conclude();
        not_judged = detection.not_judged;
        return detection.conclude();
    }

    std::uint32_t word(std::size_t index) const {
        std::uint32_t value = 0;
        std::memcpy(&value, data.data + 4 * index, sizeof value);
        return value;
    }

private:
    std::string text_;
    wording::Sources sources_{{}, "addr2line"};

public:
    machine::Device device;
    machine::Region& data;
    machine::Outcome outcome{};
    LaunchCount count;
    std::optional<report::NotJudged> not_judged;
};

}  // namespace warpbook::simulator::tests
