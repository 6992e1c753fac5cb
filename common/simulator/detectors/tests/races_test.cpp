// Random straight-line kernels, judged by the detector and by comparing every pair of accesses.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "simulator/tests/rig.hpp"

namespace warpbook::simulator::tests {
namespace {

constexpr unsigned blocks = 2;
constexpr unsigned threads = 48;
constexpr unsigned buffer_bytes = 1024;

enum class Action { load, store, atomic, barrier, warp_sync };

// The threads [first, last] of the grid each access `bytes` at (start + stride * its number) * bytes.
struct Step {
    Action action = Action::load;
    unsigned first = 0;
    unsigned last = 0;
    unsigned bytes = 4;
    unsigned start = 0;
    unsigned stride = 0;

    bool accesses() const { return action <= Action::atomic; }
    unsigned offset(unsigned thread) const { return (start + stride * thread) * bytes % buffer_bytes; }
};

std::vector<Step> random_steps(std::mt19937& random, std::vector<Action> actions) {
    actions.insert(actions.end(), {Action::barrier, Action::warp_sync});
    std::vector<Step> steps(2 + random() % 6);
    for (Step& step : steps) {
        step.action = actions[random() % actions.size()];
        step.first = random() % (blocks * threads);
        step.last = std::min<unsigned>(step.first + (1U << random() % 7) - 1, blocks * threads - 1);
        step.bytes = step.action == Action::atomic ? 4 : 1U << random() % 4;
        step.start = random() % 3;
        step.stride = step.action == Action::store || random() % 4 != 0 ? 1 : 0;
    }
    return steps;
}

// Every store changes every byte, since stores of the same value do not race.
std::string kernel_for(const std::vector<Step>& steps, bool shared) {
    std::string text = shared ? "mov.u32 %r9, tile; cvt.u64.u32 %rd9, %r9; cvta.shared.u64 %data, %rd9;" : "";
    std::uint64_t value = 0;
    for (const Step& step : steps) {
        if (!step.accesses()) {
            text += step.action == Action::barrier ? "bar.sync 0;" : "bar.warp.sync -1;";
            continue;
        }
        text += fmt::format(
            "sub.u32 %r0, %i, {}; setp.le.u32 %p0, %r0, {}; mad.lo.u32 %r0, %i, {}, {}; rem.u32 %r0, %r0, {};"
            "mad.wide.u32 %rd0, %r0, 1, %data; @%p0 ",
            step.first, step.last - step.first, step.stride * step.bytes, step.start * step.bytes,
            buffer_bytes);
        value += 0x1111111111111111;
        if (step.action == Action::load) text += fmt::format("ld.u{} %rd1, [%rd0];", 8 * step.bytes);
        if (step.action == Action::store) text += fmt::format("st.u{} [%rd0], {};", 8 * step.bytes, value);
        if (step.action == Action::atomic) text += "red.xor.b32 [%rd0], 0;";
    }
    return text;
}

bool has_race(const std::vector<Step>& steps, bool shared) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
        bool barrier = false;
        bool warp_sync = false;
        for (std::size_t j = i; j < steps.size(); ++j) {
            const Step& one = steps[i];
            const Step& other = steps[j];
            barrier |= other.action == Action::barrier;
            warp_sync |= other.action == Action::warp_sync;
            if (!one.accesses() || !other.accesses() ||
                (one.action == other.action && one.action != Action::store))
                continue;
            for (unsigned a = one.first; a <= one.last; ++a) {
                for (unsigned b = other.first; b <= other.last; ++b) {
                    const bool same_block = a / threads == b / threads;
                    const bool same_warp = same_block && a % threads / 32 == b % threads / 32;
                    const bool ordered =
                        a == b || (same_block ? barrier || (same_warp && warp_sync) : shared);
                    const bool overlap = one.offset(a) < other.offset(b) + other.bytes &&
                                         other.offset(b) < one.offset(a) + one.bytes;
                    if (overlap && !ordered) return true;
                }
            }
        }
    }
    return false;
}

void compare_with_all_pairs(const std::vector<Action>& actions) {
    int racy = 0;
    constexpr int kernels = 1000;
    for (unsigned seed = 0; seed < kernels; ++seed) {
        std::mt19937 random(seed);
        const bool shared = seed % 2 == 0;
        const std::vector<Step> steps = random_steps(random, actions);
        const std::string kernel = kernel_for(steps, shared);
        CAPTURE(seed);
        CAPTURE(kernel);
        Rig rig(kernel);
        const auto finding = rig.run(blocks, threads, {.track_undefined = false});
        REQUIRE(rig.outcome == machine::Outcome::finished);
        REQUIRE(finding.has_value() == has_race(steps, shared));
        racy += finding ? 1 : 0;
    }
    CHECK(racy > kernels / 20);
    CHECK(racy < kernels / 2);
}

TEST_CASE("property: among loads and stores, exactly the races are found") {
    compare_with_all_pairs({Action::load, Action::load, Action::store, Action::store});
}

TEST_CASE("property: among atomics and stores, exactly the races are found") {
    compare_with_all_pairs({Action::atomic, Action::atomic, Action::store, Action::store});
}

TEST_CASE("property: with all three, exactly the races are found") {
    compare_with_all_pairs({Action::load, Action::atomic, Action::store});
}

TEST_CASE("a flag orders two blocks only after a fence that reaches the other block") {
    const auto races_with = [](const std::string& fence, const char* read = "membar.gl; ld",
                               const std::string& before = "") {
        Rig rig("setp.eq.u32 %p0, %i, 1; @%p0 bra poll;" + before + "st.u32 [%data+4], 7;" + fence +
                "atom.exch.b32 %r0, [%data], 1; ret;"
                "poll: atom.add.u32 %r0, [%data], 0; setp.eq.u32 %p1, %r0, 0; @%p1 bra poll;" +
                read + ".u32 %r1, [%data+4];");
        rig.clear();
        return rig.run(2, 1).has_value();
    };
    CHECK(races_with(""));
    CHECK(races_with("membar.cta;"));
    CHECK(!races_with("membar.gl;"));

    // The reader needs one too, if a cache may hold the old value and the read does not pass it by.
    CHECK(races_with("membar.gl;", "ld", "ld.u32 %r1, [%data+4];"));
    CHECK(!races_with("membar.gl;", "ld.volatile", "ld.u32 %r1, [%data+4];"));
    CHECK(!races_with("membar.gl;", "ld"));
}

TEST_CASE("a fence of block scope passes on nothing to another block, even in a chain") {
    const auto races_with = [](const std::string& fence) {
        const auto wait = [](int flag) {
            return fmt::format(
                "w{0}: atom.add.u32 %r0, [%data+{0}], 0; setp.eq.u32 %p1, %r0, 0; @%p1 bra w{0};", flag);
        };
        Rig rig(
            "setp.eq.u32 %p0, %i, 1; @%p0 bra w4; setp.eq.u32 %p0, %i, 2; @%p0 bra w8;"
            "st.u32 [%data], 7; membar.gl; atom.exch.b32 %r1, [%data+4], 1; ret;" +
            wait(4) + fence + "atom.exch.b32 %r2, [%data+8], 1; ret;" + wait(8) +
            "membar.gl; ld.u32 %r3, [%data];");
        rig.clear();
        return rig.run(3, 1).has_value();
    };
    CHECK(races_with("membar.cta;"));
    CHECK(!races_with("membar.gl;"));
}

TEST_CASE("the first block's write is still known after 36 million accesses" * doctest::test_suite("long")) {
    Rig rig(
        "setp.eq.u32 %p0, %i, 1; @%p0 st.u32 [%data], 7; mov.u32 %r0, 0; mov.u32 %r9, tile;"
        "again: st.shared.u32 [%r9], 0; bar.warp.sync 1; add.u32 %r0, %r0, 1;"
        "setp.lt.u32 %p1, %r0, 1000000; @%p1 bra again;"
        "setp.eq.u32 %p2, %i, 35; @%p2 ld.u32 %r1, [%data];");
    const std::string message = rig.run(36, 1).value().message;
    CHECK(message.find("block 35 reads") != std::string::npos);
    CHECK(message.find("block 1 writes") != std::string::npos);
}

TEST_CASE("a race is found at any offset of a buffer that starts at an odd address") {
    Rig rig(
        "setp.eq.u32 %p0, %t, 0; @%p0 st.v4.u32 [%data+4092], {1, 2, 3, 4}; @!%p0 st.u32 [%data+4100], 9;",
        2048);
    rig.data.address += 4;
    CHECK(rig.run(1, 2).value().kind() == report::Kind::race);
}

TEST_CASE("a __syncwarp orders only the lanes that it names") {
    const auto races_with = [](int reader) {
        return Rig(fmt::format("setp.eq.u32 %p0, %t, 0; @%p0 st.u32 [%data], 1; setp.lt.u32 %p1, %t, 16;"
                               "selp.b32 %r0, 0xFFFF, 0xFFFF0000, %p1; bar.warp.sync %r0;"
                               "setp.eq.u32 %p2, %t, {}; @%p2 ld.u32 %r1, [%data];",
                               reader))
            .run(1, 32)
            .has_value();
    };
    CHECK(!races_with(15));
    CHECK(races_with(16));
}

}  // namespace
}  // namespace warpbook::simulator::tests
