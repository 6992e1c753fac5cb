#include "simulator/runtime/launching.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/words.hpp"
#include "simulator/counters/counters.hpp"
#include "simulator/counters/touch_maps.hpp"
#include "simulator/detectors/other_device.hpp"
#include "simulator/runtime/peers.hpp"

namespace warpbook::simulator::runtime {
namespace {

namespace limits = machine::limits;
using detectors::dimensions;
using machine::Configuration;

// A check's cases are small, so a hang there can be called much sooner.
constexpr std::uint64_t budget_in_a_check = 40'000'000;

constexpr std::size_t most_mapped_launches = 16;

constexpr cudaError_t bad_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

std::optional<std::string> complaint_about_shape(const Configuration& configuration, const Kernel& kernel) {
    const auto& [grid, block] = std::tie(configuration.grid, configuration.block);
    const auto has_zero = [](const machine::Extent& extent) {
        return extent[0] == 0 || extent[1] == 0 || extent[2] == 0;
    };
    if (has_zero(grid) && kernel.occupancy_was_zero) {
        return "The grid has 0 blocks, and a launch needs at least one. An occupancy call had answered 0 for "
               "this kernel, which means that not even one block fits. If you set its shared memory with "
               "cudaFuncSetAttribute, do that before you ask.";
    }
    if (has_zero(grid)) {
        return fmt::format(
            "The grid has {} blocks, and a launch needs at least one. Integer division rounds down: round up "
            "instead, "
            "and skip the launch when there is nothing to do.",
            dimensions(grid));
    }
    if (has_zero(block))
        return fmt::format("A block has {} threads, and it needs at least one.", dimensions(block));
    for (int axis = 0; axis < 3; ++axis) {
        if (grid[axis] > limits::grid[axis]) {
            return fmt::format("The grid has {} blocks, but at most {} fit along {}.", dimensions(grid),
                               grouped(limits::grid[axis]), "xyz"[axis]);
        }
    }
    if (block[0] > limits::block[0] || block[1] > limits::block[1] ||
        machine::volume(block) > limits::threads_per_block) {
        return fmt::format(
            "A block has {} threads, but the limit is {} in all. Use more blocks of fewer threads. In "
            "<<<blocks, threads>>>, the blocks come first.",
            dimensions(block), grouped(limits::threads_per_block));
    }
    if (block[2] > limits::block[2])
        return fmt::format("A block has {} threads, but at most {} fit along z.", dimensions(block),
                           limits::block[2]);
    if (std::cmp_greater(machine::volume(block), most_threads(kernel))) {
        return fmt::format("A block has {} threads, but the kernel's __launch_bounds__ allow {}.",
                           dimensions(block), most_threads(kernel));
    }
    return std::nullopt;
}

void check_configuration(const Call& call, const Configuration& configuration, const Kernel& kernel) {
    const auto refuse = [&](cudaError_t error, std::string message) {
        call.refuse(error,
                    {report::Kind::launch_config, "The kernel cannot be launched", {}, std::move(message)});
    };
    if (auto complaint = complaint_about_shape(configuration, kernel))
        refuse(bad_shape, std::move(*complaint));
    const std::uint64_t fixed = kernel.program->static_shared_bytes();
    if (fixed > limits::shared_bytes_per_block) {
        refuse(cudaErrorInvalidValue,
               fmt::format("The kernel's __shared__ arrays take {} bytes, but the limit is {}.",
                           grouped(fixed), grouped(limits::shared_bytes_per_block)));
    }
    if (std::cmp_greater(configuration.dynamic_shared_bytes, most_dynamic_shared_bytes(kernel))) {
        refuse(cudaErrorInvalidValue,
               fmt::format("The launch asks for {} bytes of dynamic shared memory for each block, but this "
                           "kernel may have {}. cudaFuncSetAttribute can raise that, up to the GPU's limit.",
                           grouped(configuration.dynamic_shared_bytes),
                           grouped(most_dynamic_shared_bytes(kernel))));
    }
    const std::uint64_t room = call.model().multiprocessors * call.model().resident_blocks_per_multiprocessor(
                                                                  machine::volume(configuration.block),
                                                                  fixed + configuration.dynamic_shared_bytes);
    if (configuration.cooperative && machine::volume(configuration.grid) > room) {
        refuse(cudaErrorCooperativeLaunchTooLarge,
               fmt::format("A cooperative launch needs all its {} blocks on the GPU at once, but this one "
                           "has room for {}. Take the grid's size from "
                           "cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number of multiprocessors.",
                           dimensions(configuration.grid), room));
    }
}

cudaError_t error_for(machine::Outcome outcome) {
    switch (outcome) {
        case machine::Outcome::finished: return cudaSuccess;
        case machine::Outcome::illegal_address: return cudaErrorIllegalAddress;
        case machine::Outcome::misaligned_address: return cudaErrorMisalignedAddress;
        case machine::Outcome::assertion: return cudaErrorAssert;
        case machine::Outcome::timeout: return cudaErrorLaunchTimeout;
        default: return cudaErrorLaunchFailure;
    }
}

Effect execute(Call& call, machine::Program& program, const Configuration& configuration) {
    Runtime& runtime = call.runtime;
    Counting* counting = runtime.counting();
    const bool optimised = runtime.settings.mode == Settings::Mode::count;
    machine::Options options{.track_undefined = !optimised, .details = counting != nullptr};
    if (runtime.settings.mode != Settings::Mode::run) options.budget = budget_in_a_check;
    runtime.device.heap_limit = call.device_settings().limits[cudaLimitMallocHeapSize];

    Effect effect;
    LaunchCount count;
    machine::Launch launch(runtime.device, program, configuration, options);
    detectors::Inquiry inquiry(runtime.sources, launch, call.stack);
    inquiry.is_symbol = [&](std::uint64_t address) {
        return runtime.registry.is_variable(reinterpret_cast<const void*>(address));
    };
    auto listeners = detectors::all_detectors(inquiry, !optimised);
    if (call.device != 0 || runtime.device.memory.bytes_in_use(1) > 0) {
        const auto barred = [&](const machine::Region& region) { return barred_from(call, region); };
        listeners.push_back(detectors::detect_other_device(inquiry, barred));
    }
    if (!optimised) listeners.push_back(detectors::trace_footprint(inquiry, effect.footprint));
    if (counting) listeners.push_back(detectors::count_activity(inquiry, count));
    if (counting && runtime.maps_touches) listeners.push_back(detectors::map_touches(inquiry, count));
    for (const auto& listener : listeners) launch.listen(*listener);

    runtime.running_launch = &launch;
    const machine::Outcome outcome = launch.run();
    runtime.running_launch = nullptr;

    for (const auto& listener : listeners) listener->conclude();
    effect.finding = inquiry.root_cause();
    if (inquiry.not_judged && !effect.finding) runtime.reporter.give_up(*inquiry.not_judged);
    runtime.kernel_failed(error_for(outcome));
    if (counting) {
        count.device = call.device;
        count.has_finding = effect.finding.has_value();
        count.cut_short = launch.cut_short();
        count.mapped = runtime.maps_touches &&
                       (count.has_finding || counting->activity.launches.size() < most_mapped_launches);
        if (!count.mapped) count.maps.clear();
        counting->activity.launches.push_back(std::move(count));
        counting->launch_stacks.push_back(call.stack);
    }
    return effect;
}

}  // namespace

Work prepare_launch(Call& call, const LaunchRequest& request) {
    const Kernel& kernel = call.kernel(request.stand_in);
    machine::Program& program = *kernel.program;
    Configuration configuration{{request.grid.x, request.grid.y, request.grid.z},
                                {request.block.x, request.block.y, request.block.z},
                                request.dynamic_shared_bytes,
                                request.cooperative};
    check_configuration(call, configuration, kernel);
    for (const ptx::Variable& parameter : program.kernel().parameters) {
        const std::size_t position = configuration.arguments.size();
        call.require(request.arguments && request.arguments[position],
                     "needs the address of each of the kernel's arguments");
        const auto* bytes = static_cast<const std::uint8_t*>(request.arguments[position]);
        configuration.arguments.emplace_back(bytes, bytes + parameter.bytes);
    }
    return {"the kernel " + machine::source_name(kernel.symbol),
            [&program, configuration = std::move(configuration)](Call& running) {
                return execute(running, program, configuration);
            }};
}

int most_threads(const Kernel& kernel) {
    const std::uint64_t bound = kernel.program->kernel().max_threads;
    return bound == 0 || bound > limits::threads_per_block ? limits::threads_per_block
                                                           : static_cast<int>(bound);
}

int most_dynamic_shared_bytes(const Kernel& kernel) {
    return kernel.most_dynamic_shared_bytes.value_or(limits::shared_bytes_per_block -
                                                     static_cast<int>(kernel.program->static_shared_bytes()));
}

}  // namespace warpbook::simulator::runtime
