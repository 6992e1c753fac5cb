#include <map>

#include "fixture.hpp"
#include "harness/rules/schedule.hpp"

namespace {

using StepKind = Step::Kind;
using Cause = Step::Cause;

constexpr int default_stream = 0;

// Issues steps as the simulator would. Streams other than the default one are blocking, and each call takes
// the number of its line.
class Program {
public:
    Step& issue(StepKind kind, int stream, int line, std::string what = "the kernel k") {
        Step step = describe(kind, stream, line, std::move(what));
        step.id = {static_cast<std::uint32_t>(stream), ++turns_[stream]};
        step.bytes = 1000;
        return steps_.emplace_back(step);
    }
    Step& upload(int stream, int line = 1) {
        return issue(StepKind::upload, stream, line, "cudaMemcpyAsync");
    }
    Step& kernel(int stream, int line = 2) { return issue(StepKind::kernel, stream, line); }
    Step& download(int stream, int line = 3) {
        return issue(StepKind::download, stream, line, "cudaMemcpyAsync");
    }
    Step::Id record(int stream, int line = 4) { return issue(StepKind::event_record, stream, line).id; }
    void wait(int stream, Step::Id event, int line) {
        issue(StepKind::event_wait, stream, line, "cudaStreamWaitEvent")
            .after.push_back({event, Cause::event});
    }
    void synchronize(int stream, int line) {
        steps_.push_back(describe(StepKind::host_wait, stream, line, "cudaStreamSynchronize"));
    }
    void elapsed(Step::Id start, Step::Id stop) {
        steps_.push_back(
            {.kind = StepKind::elapsed_time, .after = {{start, Cause::event}, {stop, Cause::event}}});
    }
    void chunk(int stream) {
        upload(stream);
        kernel(stream);
        download(stream);
    }

    Observation run() const { return {.unoptimised = simulator::Activity{.steps = steps_}}; }
    double gain() const { return schedule_of(StepOrder(steps_)).gain; }

private:
    Step describe(StepKind kind, int stream, int line, std::string what) {
        Step step{kind, std::move(what), {"a.cu", line}};
        step.stream_kind = stream == default_stream ? Step::StreamKind::legacy : Step::StreamKind::blocking;
        step.stream_handle = 0x100 + stream;
        step.stream = text("s", stream);
        for (const auto& [other, turn] : turns_) {
            if (other != stream && other != default_stream && stream != default_stream) continue;
            step.after.push_back({{static_cast<std::uint32_t>(other), turn},
                                  other == stream ? Cause::same_stream : Cause::default_stream});
        }
        return step;
    }

    std::vector<Step> steps_;
    std::map<int, std::uint32_t> turns_;
};

// "passed", or "LINE: " and the verdict.
template <typename Rule>
std::string verdict_of(const Rule& rule) {
    Fixture fixture;
    const std::string verdict = fixture.verdict(rule);
    return verdict == "passed" ? verdict : text(fixture.finding.where.line, ": ", verdict);
}

std::string overlap_of(const Program& program) {
    return verdict_of([&] { rule::overlaps(program.run()); });
}

// A stream for each stage. With `chained`, each upload also waits for the download before it.
Program staged_pipeline(bool chained) {
    Program program;
    for (int chunk = 0; chunk < 4; ++chunk) {
        if (chained) program.wait(1, program.record(3), 10);
        program.upload(1);
        program.wait(2, program.record(1), 11);
        program.kernel(2);
        program.wait(3, program.record(2), 12);
        program.download(3);
    }
    return program;
}

}  // namespace

TEST_CASE("depth-first, breadth-first and event-chained pipelines overlap") {
    Program depth_first;
    Program breadth_first;
    for (int stream = 1; stream <= 4; ++stream) depth_first.chunk(stream);
    for (const StepKind kind : {StepKind::upload, StepKind::kernel, StepKind::download}) {
        for (int stream = 1; stream <= 4; ++stream) breadth_first.issue(kind, stream, 1);
    }
    for (const Program& program : {depth_first, breadth_first, staged_pipeline(false)}) {
        CHECK(program.gain() == doctest::Approx(2));
        CHECK(overlap_of(program) == "passed");
    }
}

TEST_CASE("a pipeline that cannot overlap is told which call prevents it") {
    Program program;
    SUBCASE("one stream") {
        for (int chunk = 0; chunk < 4; ++chunk) program.chunk(1);
        CHECK_SAYS(overlap_of(program), "one stream, `s1`");
    }
    SUBCASE("a kernel in the default stream") {
        for (int stream = 1; stream <= 4; ++stream) {
            program.upload(stream);
            program.kernel(default_stream, 7);
            program.download(stream);
        }
        CHECK(overlap_of(program).starts_with("7: "));
        CHECK_SAYS(overlap_of(program), "is in the default stream");
    }
    SUBCASE("pageable memory") {
        for (int stream = 1; stream <= 4; ++stream) {
            program.upload(stream);
            program.kernel(stream);
            program.download(stream, 8).pageable = true;
        }
        CHECK(overlap_of(program).starts_with("8: "));
        CHECK_SAYS(overlap_of(program), "pageable");
    }
    SUBCASE("a wait for each chunk") {
        for (int stream = 1; stream <= 4; ++stream) {
            program.chunk(stream);
            program.synchronize(stream, 9);
        }
        CHECK(overlap_of(program).starts_with("9: "));
        CHECK_SAYS(overlap_of(program), "cudaStreamSynchronize makes the host wait");
    }
    SUBCASE("a chain of events") {
        CHECK(overlap_of(staged_pipeline(true)).starts_with("10: "));
    }
    SUBCASE("kernels that overlap only each other") {
        program.upload(default_stream);
        for (int stream = 1; stream <= 4; ++stream) program.kernel(stream);
        program.download(default_stream);
        CHECK(program.gain() == doctest::Approx(1));
    }
}

TEST_CASE("a fork runs side by side, within the caller's stream") {
    const void* const caller = reinterpret_cast<const void*>(0x101);
    const auto forked = [&](bool forks_first, bool joins) {
        Program program;
        if (forks_first) program.wait(2, program.record(1), 5);
        program.issue(StepKind::kernel, 1, 6, "the kernel left");
        if (!forks_first) program.wait(2, program.record(1), 5);
        program.issue(StepKind::kernel, 2, 7, "the kernel right");
        if (joins) program.wait(1, program.record(2), 8);
        return verdict_of([&] {
            rule::side_by_side(program.run(), kernel_named("left"), kernel_named("right"));
            rule::ordered_in_stream(program.run(), caller);
            rule::no_host_wait(program.run());
        });
    };
    CHECK(forked(true, true) == "passed");
    CHECK(forked(false, true).starts_with("5: "));
    CHECK_SAYS(forked(true, false), "would not wait for the kernel right");
}

TEST_CASE("the host's waits") {
    Program program;
    program.chunk(1);
    CHECK_SAYS(verdict_of([&] { rule::finished_on_return(program.run()); }), "3: ");
    program.synchronize(1, 4);
    CHECK(verdict_of([&] {
              rule::finished_on_return(program.run());
              rule::host_waits_only_at_end(program.run());
              rule::no_device_wide_wait(program.run());
              rule::asynchronous_pinned_transfers(program.run());
          }) == "passed");
    CHECK_SAYS(verdict_of([&] { rule::no_host_wait(program.run()); }), "4: ");
    program.upload(2, 5).synchronous = true;
    program.synchronize(default_stream, 6);
    CHECK_SAYS(verdict_of([&] { rule::host_waits_only_at_end(program.run()); }), "4: ");
    CHECK_SAYS(verdict_of([&] { rule::asynchronous_pinned_transfers(program.run()); }), "5: ");
    CHECK_SAYS(verdict_of([&] { rule::no_device_wide_wait(program.run()); }), "6: ");
}

TEST_CASE("events bracket a kernel only in its own stream, with no copy between them") {
    const auto timed = [](int stream, bool copies) {
        Program program;
        const Step::Id start = program.record(stream);
        if (copies) program.upload(1);
        program.kernel(1);
        program.elapsed(start, program.record(stream));
        return verdict_of([&] { rule::events_bracket_kernels(program.run()); });
    };
    CHECK(timed(1, false) == "passed");
    CHECK_SAYS(timed(2, false), "does not come after the start event");
    CHECK_SAYS(timed(1, true), "is timed too");
}

TEST_CASE("a graph must be launched, and not too often") {
    Program program;
    program.kernel(1);
    const auto replayed = [&](int launches) {
        return verdict_of([&] { rule::replayed_as_graph(program.run(), launches); });
    };
    CHECK_SAYS(replayed(2), "No graph was launched");
    program.issue(StepKind::graph_launch, 1, 5);
    for (int node = 0; node < 5; ++node) program.kernel(9).stream_kind = Step::StreamKind::graph_branch;
    CHECK(replayed(2) == "passed");
    CHECK_SAYS(replayed(1), "2 times, where 1 would do");
}

TEST_CASE("the timeline has a row for each stream, and survives the channel") {
    Program program;
    program.chunk(1);
    program.chunk(2);
    Fixture fixture;
    show_timeline(program.run());
    const auto decoded = report::decode(report::encode(fixture.messages.back()));
    const auto timeline = std::get<report::Timeline>(
        std::get<report::Illustration>(decoded.value_or(report::Finished{})).picture);
    REQUIRE(timeline.rows.size() == 2);
    CHECK(timeline.gain == doctest::Approx(1.5));
    CHECK(timeline.rows[1].name == "s2");
    CHECK(timeline.rows[1].bars.at(1).operation == report::Timeline::Operation::kernel);
    CHECK(timeline.rows[1].bars.at(1).begin == doctest::Approx(0.5));
}
