// Observing an answer, and the rules on who does the work.
#include "harness/rules.hpp"

#include <algorithm>
#include <cmath>

#include "base/words.hpp"
#include "harness/buffers/storage.hpp"
#include "harness/program.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/rules/provenance.hpp"
#include "harness/rules/rule_support.hpp"
#include "harness/session/session.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

using simulator::Activity;
using simulator::CallCount;
using simulator::Direction;
using simulator::LaunchCount;
using Transfer = CallCount::Transfer;

const CallCount* first_call(const Activity& activity, std::string_view function) {
    for (const CallCount& call : activity.calls) {
        if (call.function.starts_with(function)) return &call;
    }
    return nullptr;
}

report::Position largest_transfer(const Activity& activity, Transfer transfer) {
    const CallCount* largest = nullptr;
    for (const CallCount& call : activity.calls) {
        if (call.transfer == transfer && (!largest || call.bytes >= largest->bytes)) largest = &call;
    }
    return largest ? largest->where : report::Position{};
}

// By a copy, or through memory that both sides can use.
bool reaches_the_host(const Activity& activity) {
    return bytes_transferred(activity, Transfer::to_host) > 0 || first_call(activity, "cudaMallocManaged") ||
           first_call(activity, "cudaMallocHost") || first_call(activity, "cudaHost");
}

// Whether all that is in a device or managed buffer must have come from the host.
bool is_filled_by_host(const Activity& activity, const Storage& buffer) {
    const bool may_be_copied_from_device =
        bytes_transferred(activity, Transfer::on_device) > 0 ||
        (buffer.memory() != Memory::device && bytes_transferred(activity, Transfer::to_host) > 0);
    const auto is_written = [&](Direction direction) {
        return total_of(activity, {.direction = direction, .buffer = buffer.name()}).lanes > 0;
    };
    return (buffer.memory() == Memory::device || buffer.memory() == Memory::managed) &&
           !may_be_copied_from_device && !is_written(Direction::store) && !is_written(Direction::atomic) &&
           !last_library_routine(activity);
}

bool uses_shared(const Activity& activity) {
    return total_of(activity, {.space = simulator::Space::shared}).lanes > 0;
}

bool uses_collectives(const Activity& activity) {
    return std::any_of(activity.launches.begin(), activity.launches.end(),
                       [](const LaunchCount& launch) { return launch.warp_collectives > 0; });
}

}  // namespace

Observation observe(Work answer) {
    Session& session = Session::current();
    if (!session.activity()) {
        answer();
        return {};
    }
    const Activity& all = *session.activity();
    const auto [launches, calls, steps] = [&] {
        const Session::Pause pause;
        return std::array{std::ssize(all.launches), std::ssize(all.calls), std::ssize(all.steps)};
    }();
    session.settings.probe->follow_values(session.settings.run == Run::count);
    answer();
    session.settings.probe->follow_values(false);

    const Session::Pause pause;
    if (std::ssize(all.launches) < launches || std::ssize(all.calls) < calls ||
        std::ssize(all.steps) < steps) {
        session.blame_check("a case may not start inside observe().");
    }
    Observation observation;
    auto& seen = session.settings.run == Run::count ? observation.optimised : observation.unoptimised;
    seen = Activity{{all.launches.begin() + launches, all.launches.end()},
                    {all.calls.begin() + calls, all.calls.end()},
                    {all.steps.begin() + steps, all.steps.end()}};
    if (DiagramCollector* diagram_collector = session.diagram_collector())
        diagram_collector->consider(*seen, session.case_name(), DiagramCollector::Rank::observed);
    return observation;
}

void report_breach(Breach breach, std::string_view advice) {
    Session::current().defer(
        {.cause = breach.title.cause,
         .title = std::move(breach.title.words),
         .where = std::move(breach.where),
         .message = text("The result is right, but ", breach.message, advice.empty() ? "" : "\n", advice),
         .pictures = std::move(breach.pictures)});
}

double ratio(double part, double whole) {
    return whole == 0 ? 0 : std::round(10 * part / whole) / 10;
}

namespace rule {

void written_by_kernel(const Observation& run, const Buffer& output, std::string_view advice) {
    const Storage& storage = output.storage();
    if (!run.optimised || storage.packed_bytes() == 0) return;
    const Activity& activity = *run.optimised;
    const report::Title title{"rule/not-on-gpu", "The work was not done on the GPU"};

    // A few numbers, such as a sum, may honestly be finished on the CPU.
    const bool is_large = storage.packed_bytes() > 256;
    // Half, because a memset may honestly supply a border or the zeros.
    const std::uint64_t stored = total_of(activity, {.direction = Direction::store}).bytes;
    if (2 * stored < storage.packed_bytes() &&
        total_of(activity, {.direction = Direction::atomic}).lanes == 0) {
        report_breach({title,
                       {},
                       activity.launches.empty()
                           ? text("no kernel was launched: ", storage.name(), " was computed on the CPU.")
                           : text("kernels wrote only ", stored, " of the ", storage.packed_bytes(),
                                  " bytes of ", storage.name(), ". The rest was computed on the CPU.")},
                      advice);
    } else if (storage.memory() == Memory::host && !reaches_the_host(activity)) {
        report_breach({title,
                       {},
                       text("nothing was copied back from the device, so ", storage.name(),
                            " was computed on the CPU.")},
                      advice);
    } else if (storage.memory() == Memory::device && went_through_host(activity, storage)) {
        report_breach({title, largest_transfer(activity, Transfer::to_device),
                       "the data was copied to the CPU and back. It is on the device already: let a kernel "
                       "work on it there."},
                      advice);
    } else if (is_large && is_filled_by_host(activity, storage)) {
        report_breach({title, largest_transfer(activity, Transfer::to_device),
                       text("no kernel wrote ", storage.name(), ": it was computed on the CPU.")},
                      advice);
    } else if (is_large && was_computed_on_host(activity, storage)) {
        report_breach({title,
                       {},
                       text("no kernel computed the values in ", storage.name(),
                            ". The CPU did, and the GPU at most copied them.")},
                      advice);
    }
}

void work_is_shared(const Observation& run, const Buffer& buffer, int threads, std::string_view advice) {
    if (!run.optimised) return;
    const Storage& storage = buffer.storage();
    const bool reads = storage.role() == Buffer::Role::input;
    const auto load_of = [&](const LaunchCount& launch) {
        return reads ? launch.most_bytes_read_by_a_thread : launch.most_bytes_written_by_a_thread;
    };

    // Launches run one after another, so their slowest threads add up.
    std::uint64_t longest_chain = 0;
    const LaunchCount* worst = nullptr;
    for (const LaunchCount& launch : run.optimised->launches) {
        longest_chain += load_of(launch);
        if (!worst || load_of(launch) > load_of(*worst)) worst = &launch;
    }
    // A few elements each is always fair, however short the buffer.
    const std::size_t element = storage.type().bytes();
    if (!worst ||
        longest_chain <= std::max(storage.packed_bytes() / static_cast<std::size_t>(threads), 8 * element))
        return;

    const std::size_t launches = run.optimised->launches.size();
    const std::uint64_t workers = reads ? worst->threads_that_read : worst->threads_that_wrote;
    std::string message;
    if (load_of(*worst) * 2 <= longest_chain && launches > 2) {
        message = text("it took ", launches, " launches, one after another, of ", shape_of(*worst), ".");
    } else {
        message =
            text("a single thread ", reads ? "read " : "wrote ", load_of(*worst) / element, " elements, and ",
                 storage.name(), " has ", buffer.size(), " in all. The launch has ", shape_of(*worst));
        const bool some_were_idle = workers < blocks_of(*worst) * threads_per_block(*worst);
        message += some_were_idle
                       ? text(", of which only ", workers, reads ? " read" : " wrote", " anything.")
                       : ".";
    }
    report_breach({{"rule/serial-work", "The work is not shared among threads"},
                   worst->where,
                   text(message,
                        "\nOne GPU thread is far slower than a CPU. A GPU is fast only when many threads "
                        "each do a small part.")},
                  advice);
}

void done_on_gpu(const Observation& run, std::uint64_t input_bytes, std::string_view advice) {
    if (!run.optimised || last_library_routine(*run.optimised)) return;
    const Activity& activity = *run.optimised;
    const report::Title title{"rule/not-on-gpu", "The work was not done on the GPU"};
    const std::uint64_t read = total_of(activity, {.direction = Direction::load}).bytes +
                               total_of(activity, {.direction = Direction::atomic}).bytes;
    std::uint64_t threads = 0;
    for (const LaunchCount& launch : activity.launches)
        threads = std::max(threads, launch.threads_that_read + launch.threads_that_wrote);
    const bool wrote = std::ranges::any_of(activity.launches, &LaunchCount::threads_that_wrote);

    if (activity.launches.empty()) {
        report_breach({title, {}, "no kernel was launched."}, advice);
    } else if (2 * read < input_bytes) {
        report_breach(
            {title, {}, text("kernels read only ", read, " of the input's ", input_bytes, " bytes.")},
            advice);
    } else if (!wrote || !reaches_the_host(activity)) {
        report_breach({title, {}, "no result of a kernel came back from the device."}, advice);
    } else if (threads <= 8) {
        report_breach(
            {{"rule/serial-work", "The work is not shared among threads"},
             activity.launches[0].where,
             "only a few threads did any work. A GPU is fast only when many threads each do a small part."},
            advice);
    }
}

void transfers_at_most(const Observation& run, std::uint64_t to_device, std::uint64_t to_host,
                       std::string_view advice) {
    if (!run.optimised) return;
    const auto limit = [&](Transfer transfer, std::uint64_t most, const char* way) {
        const std::uint64_t bytes = bytes_transferred(*run.optimised, transfer);
        if (bytes <= most) return;
        report_breach({{"rule/too-much-copied", "Too much was copied"},
                       largest_transfer(*run.optimised, transfer),
                       text(counted(static_cast<std::int64_t>(bytes), "byte"), " went ", way, ", where ",
                            most == 0 ? "none" : text(most),
                            " would do. The link between the two is far slower than either's memory.")},
                      advice);
    };
    limit(Transfer::to_device, to_device, "from the host to the device");
    limit(Transfer::to_host, to_host, "from the device to the host");
}

void few_divergent_branches(const Observation& run, double per_warp, std::string_view advice) {
    if (!run.unoptimised) return;
    std::uint64_t warps = 0;
    std::uint64_t splits = 0;
    const simulator::BranchCount* worst = nullptr;
    for (const LaunchCount& launch : run.unoptimised->launches) {
        warps += blocks_of(launch) * ((threads_per_block(launch) + 31) / 32);
        for (const simulator::BranchCount& branch : launch.branches) {
            splits += branch.divergent;
            if (!worst || branch.divergent > worst->divergent) worst = &branch;
        }
    }
    if (!worst || splits <= per_warp * warps) return;
    report_breach(
        {{"rule/divergence", "Warps diverge"},
         worst->where,
         text("a warp split at a branch ", ratio(splits, warps), " times on average, where ", per_warp,
              " would do. This line split a warp in ", worst->divergent, " of the ", worst->executions,
              " times that one reached it.\nThe 32 threads of a warp run together. When they take different "
              "ways, the warp runs one way after the other while the rest of its threads wait.")},
        advice);
}

void uses_shared_memory(const Observation& run, std::string_view advice) {
    if (!run.optimised || uses_shared(*run.optimised)) return;
    report_breach({{"rule/shared-memory-not-used", "Shared memory is not used"},
                   {},
                   "this exercise is about shared memory, and no kernel used any."},
                  advice);
}

void uses_shuffles(const Observation& run, std::string_view advice) {
    if (!run.optimised || uses_collectives(*run.optimised)) return;
    report_breach({{"rule/shuffles-not-used", "Shuffles are not used"},
                   {},
                   "this exercise is about warp shuffles, and no kernel made one."},
                  advice);
}

void uses_shared_memory_or_shuffles(const Observation& run, std::string_view advice) {
    if (!run.optimised || uses_shared(*run.optimised) || uses_collectives(*run.optimised)) return;
    report_breach(
        {{"rule/threads-do-not-work-together", "The threads do not work together"},
         {},
         "no kernel passed values between its threads, either in shared memory or with warp shuffles."},
        advice);
}

void calls(const Observation& run, std::string_view function, std::string_view advice) {
    if (!run.optimised || first_call(*run.optimised, function)) return;
    report_breach({{"rule/function-not-used", text(function, " is not used")},
                   {},
                   text("this exercise is about ", function, ", which was never called.")},
                  advice);
}

void never_calls(const Observation& run, std::string_view function, std::string_view advice) {
    const CallCount* call = run.optimised ? first_call(*run.optimised, function) : nullptr;
    if (!call) return;
    report_breach({{"rule/function-not-allowed", text(call->function, " is not wanted here")},
                   call->where,
                   text("this exercise is to be done without ", call->function, ".")},
                  advice);
}

void broken(const report::Title& title, std::string_view message, const report::Position& where) {
    Session::current().defer(
        {.cause = title.cause, .title = title.words, .where = where, .message = std::string(message)});
}

}  // namespace rule
}  // namespace warpbook::harness
