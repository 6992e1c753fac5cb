#include <doctest/doctest.h>

#include "simulator/tests/rig.hpp"

namespace warpbook::simulator::tests {
namespace {

using machine::Outcome;

// Stores %r0 at the thread's own word.
const std::string store_own = "mad.wide.u32 %rd0, %i, 4, %data; st.u32 [%rd0], %r0;";

TEST_CASE("lanes meet again after a branch, even if the join is laid out before an arm") {
    Rig rig("setp.lt.u32 %p0, %t, 5; @%p0 bra arm; join: activemask.b32 %r0;" + store_own +
            "ret; arm: bra join;");
    CHECK(!rig.run(1, 32));
    CHECK(rig.word(0) == 0xFFFFFFFF);
    CHECK(rig.count.branches.at(0).divergent == 1);
}

TEST_CASE("lanes that leave a loop early wait for the rest") {
    Rig rig("mov.u32 %r1, 0; bra test; done: activemask.b32 %r0;" + store_own +
            "ret; test: setp.ge.u32 %p0, %r1, %t; @%p0 bra done; add.u32 %r1, %r1, 1; bra test;");
    CHECK(!rig.run(1, 20));
    CHECK(rig.word(0) == 0xFFFFF);
}

TEST_CASE("a lane that polls lets the lane that it waits for run") {
    Rig rig(R"(setp.eq.u32 %p0, %t, 1; @%p0 bra set;
               poll: ld.volatile.u32 %r0, [%data]; setp.eq.u32 %p1, %r0, 0; @%p1 bra poll;
               set: st.volatile.u32 [%data], 1;)");
    rig.clear();
    CHECK(!rig.run(1, 2, {.budget = 10'000}));
    CHECK(rig.outcome == Outcome::finished);
}

TEST_CASE("a loop without end uses up the budget, and is named") {
    Rig rig(".loc 1 7 1\n again: bra again;");
    const auto finding = rig.run(3, 64, {.budget = 100'000});
    REQUIRE(finding);
    CHECK(finding->kind() == report::Kind::timeout);
    CHECK(finding->where.line == 7);
    CHECK(rig.outcome == Outcome::timeout);
}

TEST_CASE("the budget is for one block, not for the whole launch") {
    Rig rig("mov.u32 %r0, 0; again: add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 1000; @%p0 bra again;");
    CHECK(!rig.run(100, 1, {.budget = 10'000}));
}

TEST_CASE("a loop that comes closer to its end outlasts the budget, unless it is in an endless one" *
          doctest::test_suite("long")) {
    const std::string loop = "outer: mov.u32 %r0, 0; again: add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, ";
    CHECK(!Rig(loop + "3000000; @%p0 bra again;").run(1, 1, {.budget = 2'000'000}));
    CHECK(Rig(loop + "30000; @%p0 bra again; bra outer;").run(1, 1, {.budget = 2'000'000}));
}

TEST_CASE("a loop that keeps reaching new memory outlasts the budget") {
    constexpr std::size_t words = 1 << 18;
    Rig rig(R"(next: ld.global.u32 %r0, [%data]; add.u64 %data, %data, 4;
               setp.eq.u32 %p0, %r0, 0; @%p0 bra next;)",
            words);
    rig.clear();
    rig.data.data[4 * (words - 1)] = 1;
    CHECK(!rig.run(1, 1, {.budget = 200'000}));
}

TEST_CASE("a loop that keeps changing an array outlasts the budget only in a patient launch" *
          doctest::test_suite("long")) {
    const auto run = [](bool is_patient) {
        Rig rig(R"(again: mov.u64 %rd0, %data; mov.u32 %r1, 0;
                   next: ld.global.u32 %r0, [%rd0]; add.u32 %r0, %r0, 1; st.global.u32 [%rd0], %r0;
                   add.u64 %rd0, %rd0, 4; add.u32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, 300; @%p0 bra next;
                   shr.u32 %r0, %r0, 12; setp.eq.u32 %p0, %r0, 0; @%p0 bra again;)",
                300);
        rig.clear();
        return rig.run(1, 1, {.budget = 2'000'000, .is_patient = is_patient});
    };
    CHECK(run(false));
    CHECK(!run(true));
}

TEST_CASE("an unknown instruction or modifier is named if it is reached, and harmless if not") {
    for (const std::string opcode : {"frobnicate.b32", "add.sideways.u32"}) {
        const std::string body = "setp.eq.u32 %p0, %t, 9; @%p0 " + opcode + " %r0, %t, %t;";
        Rig reached(body);
        reached.run(1, 10);
        REQUIRE(reached.not_judged);
        CHECK(reached.not_judged->reason.find(opcode) != std::string::npos);
        Rig skipped(body);
        skipped.run(1, 9);
        CHECK(!skipped.not_judged);
    }
}

TEST_CASE("a fault leaves memory alone and fails the launch as a GPU would") {
    Rig past("mov.u32 %r0, 1;" + store_own, 10);
    const auto finding = past.run(1, 32);
    REQUIRE(finding);
    CHECK(finding->message ==
          "Thread 10 of block 0 wrote data[10], but data has only 10 elements.\n"
          "21 more threads did the same: the launch has 32 threads for 10 elements.");
    CHECK(past.outcome == Outcome::illegal_address);
    Rig crooked("st.u32 [%data+2], 1;");
    CHECK(crooked.run(1, 1)->kind() == report::Kind::misaligned);
    CHECK(crooked.outcome == Outcome::misaligned_address);
    CHECK(crooked.word(0) == 0);
}

TEST_CASE("a register that only some lanes have written is undefined in the others") {
    const std::string body =
        "setp.ge.u32 %p0, %t, 4; @%p0 bra join; mov.u32 %r1, 2; join: add.u32 %r0, %r1, 1;" + store_own;
    CHECK(!Rig(body).run(1, 4));
    CHECK(Rig(body).run(1, 5).value().message.starts_with("Thread 4 of block 0 used a variable"));
}

TEST_CASE("an undefined value may be copied, but not relied on") {
    const auto kind_after_load = [](const std::string& use) {
        const auto finding = Rig(".loc 1 3 1\n ld.u32 %r1, [%data+400];\n.loc 1 4 1\n" + use).run(1, 1);
        return finding ? std::pair{finding->kind(), finding->where.line} : std::pair{report::Kind::rule, 0};
    };
    const std::pair blamed{report::Kind::uninitialized, 3};
    CHECK(kind_after_load("mov.b32 %r0, %r1;" + store_own).second == 0);
    CHECK(kind_after_load("add.u32 %r0, %r1, 1; st.shared.u32 [tile], %r0;").second == 0);
    CHECK(
        kind_after_load("add.u32 %r0, %r1, 1; setp.eq.u32 %p0, %t, 0; selp.b32 %r0, 5, %r0, %p0;" + store_own)
            .second == 0);
    CHECK(kind_after_load("add.u32 %r0, %r1, 1;" + store_own) == blamed);
    CHECK(kind_after_load("add.u32 %r0, %r1, 1; st.shared.u32 [tile], %r0; ld.shared.u32 %r0, [tile];" +
                          store_own) == blamed);
    CHECK(kind_after_load("setp.eq.u32 %p0, %r1, 0; @%p0 ret;") == blamed);
    CHECK(kind_after_load("mad.wide.u32 %rd0, %r1, 4, %data; ld.u32 %r0, [%rd0];") == blamed);
    CHECK(kind_after_load("st.u32 [%data], 0; red.add.u32 [%data], %r1;") == blamed);
}

}  // namespace
}  // namespace warpbook::simulator::tests
