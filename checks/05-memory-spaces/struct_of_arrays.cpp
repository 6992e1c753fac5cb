#include <cstdint>

#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

constexpr float seconds = 0.25f;
// Heights and speeds start below 100, and two steps cannot double them.
const Tolerance tolerance = roundings(8, 200.0);

// Whole particles, moved 16 bytes at a time, are coalesced too; but half of those bytes are not needed.
void moves_only_two_fields(const Observation& run, int n) {
    if (!run.optimised) return;
    std::uint64_t sectors = 0;
    warpbook::report::Position where;
    for (const auto& launch : run.optimised->launches) {
        for (const auto& access : launch.accesses) {
            if (access.space != warpbook::simulator::Space::global) continue;
            if (sectors == 0) where = access.where;
            sectors += access.transactions;
        }
    }
    const double bytes_per_particle = 32.0 * sectors / n;
    if (sectors == 0) {
        rule::broken({"rule/not-on-gpu", "No kernel did the step"},
                     "The particles are to fall on the GPU, where they are stored.");
    } else if (bytes_per_particle > 26) {
        rule::broken({"rule/unused-fields-moved-too", "Unused fields are moved too"},
                     text("The result is right, but a step moved ", bytes_per_particle,
                          " bytes for each particle. Loading and storing a height and a speed takes 16. Keep "
                          "the masses and the charges in sectors of their own, and leave them there."),
                     where);
    }
    show_counter("bytes moved per particle", bytes_per_particle);
}

}  // namespace

TEST_CASE("gives back the particles that were stored, after any number of steps") {
    for (const int steps : each("steps", {0, 2})) {
        for (const int n : awkward_lengths()) {
            const auto particles = input<Particle>("particles", n);
            const auto storage = workspace<float>("storage", 4 * n);
            const auto loaded = output<Particle>("loaded particles", n);
            auto expected = particles.host();
            store_particles(particles.device(), storage.device(), n);
            for (int step = 0; step < steps; ++step) {
                struct_of_arrays(storage.device(), n, seconds);
                expected = reference::fall(expected, seconds);
            }
            load_particles(storage.device(), loaded.device(), n);
            expect_close(loaded, expected, tolerance);
        }
    }
}

TEST_CASE("a step moves only heights and speeds") {
    for (const int n : each("n", {4096})) {
        const auto particles = input<Particle>("particles", n);
        const auto storage = workspace<float>("storage", 4 * n);
        store_particles(particles.device(), storage.device(), n);
        const auto run = observe([&] { struct_of_arrays(storage.device(), n, seconds); });
        rule::coalesced(run, 1.75, "Store all the heights side by side, then all the speeds, and so on.");
        moves_only_two_fields(run, n);
        rule::work_is_shared(run, storage, 16);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto particles = huge_input<Particle>("particles", n);
        const auto storage = huge_buffer<float>("storage", std::int64_t{4} * n);
        const auto loaded = huge_output<Particle>("loaded", n);
        store_particles(particles.device(), storage.device(), n);
        load_particles(storage.device(), loaded.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(3 * sizeof(Particle), 1 << 25)) {
        const auto particles = input<Particle>("particles", n);
        const auto storage = workspace<float>("storage", 4 * n);
        const auto loaded = output<Particle>("loaded particles", n);
        const Benchmark bench({.bytes = 4.0 * sizeof(float) * n});
        const auto expected = bench.cpu([&] { return reference::fall(particles.host(), seconds); });
        const auto store = [&] { store_particles(particles.device(), storage.device(), n); };
        const auto step = [&] { struct_of_arrays(storage.device(), n, seconds); };
        if (bench.on_gpu()) store();
        // The timed steps pile up, so the result is checked on one step from the start.
        bench.kernel(step, [&] {
            store();
            step();
            load_particles(storage.device(), loaded.device(), n);
            expect_close(loaded, expected, tolerance);
        });
        bench.device_copy();
    }
}
