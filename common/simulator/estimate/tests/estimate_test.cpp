#include <doctest/doctest.h>

#include "simulator/estimate/instruction_costs.hpp"
#include "simulator/estimate/l2_cache.hpp"
#include "simulator/estimate/requests.hpp"
#include "simulator/estimate/sampling.hpp"

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;
using report::Bound;

constexpr double mebibyte = 1 << 20;

// `body` finds two buffers of 64 MiB in %in and %out, and its thread's number within the grid in %i.
class SampledKernel {
public:
    explicit SampledKernel(const std::string& body)
        : text_(R"(.entry kernel(.param .u64 in, .param .u64 out) {
                   .reg .b32 %r<10>, %i; .reg .f32 %f<10>; .reg .b64 %rd<10>, %in, %out; .reg .pred %p<10>;
                   .shared .align 16 .b8 tile[8192];
                   ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; mad.lo.u32 %i, %ctaid.x, %ntid.x, %tid.x;
                )" +
                body + "}") {}

    Sample sample(unsigned blocks, unsigned threads = 256) {
        const auto bytes_of = [](const machine::Region& region) {
            const auto* address = reinterpret_cast<const std::uint8_t*>(&region.address);
            return std::vector(address, address + 8);
        };
        return sample_launch(device_, program_,
                             {{blocks, 1, 1}, {threads, 1, 1}, 0, false, {bytes_of(in), bytes_of(out)}}, 32,
                             card, 1'000'000);
    }
    Load cold_load(unsigned blocks, unsigned threads = 256) {
        return L2Cache(card.l2_usable_bytes).run(sample(blocks, threads).workload).load;
    }

    const report::CardConstants card =
        report::read_card_constants(report::built_in_card("h100").value_or(""));

private:
    std::string text_;
    machine::Device device_;
    machine::Unit& unit_ = device_.loader.load(text_);
    machine::Program program_{device_.loader, {&unit_, unit_.function("kernel")}};

public:
    machine::Region& in = device_.memory.allocate(machine::Region::Kind::device, 64 << 20);
    machine::Region& out = device_.memory.allocate(machine::Region::Kind::device, 64 << 20);
};

std::string copy_with_stride(int bytes) {
    return "mad.wide.u32 %rd1, %i, " + std::to_string(bytes) +
           R"(, %in; ld.global.u32 %r1, [%rd1]; add.u32 %r1, %r1, 1;
            mad.wide.u32 %rd2, %i, 4, %out; st.global.u32 [%rd2], %r1;)";
}

int passes_with(int bytes, int stride, int lanes_alike, bool pairs_share = true) {
    machine::PerLane<std::uint64_t> offsets{};
    for (int lane = 0; lane < machine::warp_size; ++lane)
        offsets[lane] = std::uint64_t{1} * (lane / lanes_alike) * stride * bytes;
    return LaneAddresses{offsets, machine::all_lanes, bytes}.passes(pairs_share).taken;
}

// An H100 takes as many cycles.
TEST_CASE("a request takes a wavefront for each word of the busiest bank, and pairs of wide ones share") {
    CHECK(passes_with(4, 1, 1) == 1);
    CHECK(passes_with(4, 32, 1) == 32);
    CHECK(passes_with(4, 33, 1) == 1);
    CHECK(passes_with(8, 1, 1) == 2);
    CHECK(passes_with(8, 1, 2) == 1);
    CHECK(passes_with(16, 2, 1) == 8);
    CHECK(passes_with(16, 1, 32) == 2);
    CHECK(passes_with(16, 1, 32, false) == 4);
}

TEST_CASE("each instruction goes to its pipe, and one that is not listed still costs") {
    CHECK(cost_of_instruction("fma.rn.f32").fp32 == 1);
    CHECK(cost_of_instruction("fma.rn.f64").fp64 == 1);
    CHECK(cost_of_instruction("ex2.approx.ftz.f32").special == 1);
    CHECK(cost_of_instruction("rem.u32").is_division);
    CHECK_FALSE(cost_of_instruction("div.rn.f32").is_division);
    CHECK(cost_of_instruction("ld.param.u64").instructions == 0);
    CHECK(cost_of_instruction("prmt.b32").instructions == 1);
}

TEST_CASE("a sample gives the whole grid's traffic, and leaves memory as it was") {
    SampledKernel copy(copy_with_stride(4));
    const Demand demand = copy.cold_load(1 << 16).demand;
    CHECK(demand[dram_read_bytes] == doctest::Approx(64 * mebibyte));
    CHECK(demand[dram_write_bytes] == doctest::Approx(64 * mebibyte));
    CHECK(demand[l2_reads] == doctest::Approx(1 << 19));
    CHECK(std::all_of(copy.out.data, copy.out.data + copy.out.bytes,
                      [](std::uint8_t byte) { return byte == 0; }));
    CHECK(std::all_of(copy.out.marks, copy.out.marks + copy.out.bytes,
                      [](machine::Mark mark) { return mark == machine::unwritten; }));
}

TEST_CASE("DRAM reads 64 bytes for each scattered word") {
    SampledKernel gather(copy_with_stride(256));
    CHECK(gather.cold_load(1 << 10).demand[dram_read_bytes] == doctest::Approx(64 << 18));
}

TEST_CASE("what every block reads comes from DRAM once") {
    SampledKernel broadcast("mad.wide.u32 %rd1, %tid.x, 4, %in; ld.global.u32 %r1, [%rd1];");
    CHECK(broadcast.cold_load(1 << 16).demand[dram_read_bytes] == doctest::Approx(1024).epsilon(0.1));
}

TEST_CASE("a second launch finds small buffers in the L2 cache, and not large ones") {
    SampledKernel copy(copy_with_stride(4));
    for (const unsigned blocks : {1U << 12, 1U << 16}) {
        L2Cache cache(copy.card.l2_usable_bytes);
        const Workload workload = copy.sample(blocks).workload;
        CHECK(cache.run(workload).coldness == doctest::Approx(1));
        CHECK(cache.run(workload).coldness == doctest::Approx(blocks == 1 << 12 ? 0 : 1));
    }
}

TEST_CASE("a sample holds until what it read has changed") {
    SampledKernel copy(copy_with_stride(4));
    const std::optional<SampleInputs> inputs = copy.sample(2).inputs;
    copy.out.data[0] = 1;
    CHECK((inputs && inputs->are_unchanged()));
    copy.in.data[2047] = 1;
    CHECK((inputs && !inputs->are_unchanged()));
}

TEST_CASE("atomics queue at one address, where a warp's integers go as one") {
    constexpr double threads = 1024 * 256;
    SampledKernel reals("red.global.add.f32 [%out], 0f3F800000;");
    CHECK(reals.cold_load(1024).demand[queueing_ns] == doctest::Approx(threads * reals.card.float_atomic_ns));
    SampledKernel integers("red.global.add.u32 [%out], %i;");
    CHECK(integers.cold_load(1024).demand[queueing_ns] ==
          doctest::Approx(threads / 32 * reals.card.atomic_ns));
    SampledKernel apart("mad.wide.u32 %rd2, %i, 4, %out; red.global.add.f32 [%rd2], 0f3F800000;");
    CHECK(time_of(apart.cold_load(1024), apart.card).bound() != Bound::atomics);
}

TEST_CASE("the assembler's merging of adjacent shared loads counts") {
    const auto wavefronts_at = [](const std::string& last) {
        SampledKernel loads(
            "ld.shared.f32 %f0, [tile]; ld.shared.f32 %f1, [tile+4]; ld.shared.f32 %f2, [tile+8]; "
            "ld.shared.f32 %f3, [tile+" +
            last + "];");
        return loads.cold_load(1, 32).demand[wavefronts];
    };
    CHECK(wavefronts_at("12") == doctest::Approx(2));
    CHECK(wavefronts_at("64") == doctest::Approx(3));
}

TEST_CASE("loads that depend on each other wait in turn, and others together") {
    const auto cycles = [](const std::string& second_address) {
        SampledKernel loads("ld.global.u32 %r1, [%in]; mad.wide.u32 %rd1, %r1, 4, %in; ld.global.u32 %r2, [" +
                            second_address + "+4096]; add.u32 %r3, %r1, %r2; st.global.u32 [%out], %r3;");
        return loads.sample(1, 32).workload.mean_block.cold / loads.card.memory_latency_cycles;
    };
    CHECK(cycles("%in") == doctest::Approx(1).epsilon(0.05));
    CHECK(cycles("%rd1") == doctest::Approx(2).epsilon(0.05));
}

TEST_CASE("a block that never ends, or waits for another, does not hold the sample up") {
    CHECK_FALSE(SampledKernel("again: add.u32 %r1, %r1, 1; bra again;").sample(1).workload.is_complete);
    SampledKernel waits("again: ld.volatile.global.u32 %r1, [%in]; setp.eq.u32 %p1, %r1, 0; @%p1 bra again;");
    CHECK(waits.sample(100).instructions < 1'000'000);
}

TEST_CASE("a last wave that is nearly empty takes as long as a full one") {
    SampledKernel copy(copy_with_stride(4));
    const auto latency = [&](unsigned blocks) {
        return time_of(copy.cold_load(blocks, 1024), copy.card)[Bound::latency];
    };
    const auto wave = static_cast<unsigned>(2 * copy.card.multiprocessors);
    CHECK(latency(wave + 1) / latency(2 * wave) == doctest::Approx(1));
    CHECK(latency(wave + 1) > 1.9 * latency(wave));
}

}  // namespace
}  // namespace warpbook::simulator::estimate
