#include "simulator/runtime/launch/launching.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/words.hpp"
#include "simulator/runtime/launch/execution.hpp"

namespace warpbook::simulator::runtime {
namespace {

namespace limits = machine::limits;
using machine::Configuration;
using wording::dimensions;
using wording::Explanation;

constexpr cudaError_t bad_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

int launch_bound(const Kernel& kernel) {
    const std::uint64_t bound = kernel.program->kernel().max_threads;
    return bound == 0 || bound > limits::threads_per_block ? limits::threads_per_block
                                                           : static_cast<int>(bound);
}

std::optional<Explanation> complaint_about_shape(const Configuration& configuration, const Kernel& kernel) {
    const auto& [grid, block] = std::tie(configuration.grid, configuration.block);
    const auto has_zero = [](const machine::Extent& extent) {
        return extent[0] == 0 || extent[1] == 0 || extent[2] == 0;
    };
    if (has_zero(grid) && kernel.occupancy_was_zero) {
        return Explanation{"launch-config/zero-occupancy",
                           "The grid has 0 blocks, and a launch needs at least one. An occupancy call had "
                           "answered 0 for this kernel, which means that not even one block fits. If you set "
                           "its shared memory with cudaFuncSetAttribute, do that before you ask."};
    }
    if (has_zero(grid)) {
        return Explanation{
            "launch-config/empty-grid",
            fmt::format("The grid has {} blocks, and a launch needs at least one. Integer division rounds "
                        "down: round up instead, and skip the launch when there is nothing to do.",
                        dimensions(grid))};
    }
    if (has_zero(block))
        return Explanation{
            "launch-config/empty-block",
            fmt::format("A block has {} threads, and it needs at least one.", dimensions(block))};
    for (int axis = 0; axis < 3; ++axis) {
        if (grid[axis] > limits::grid[axis]) {
            return Explanation{"launch-config/grid-too-large",
                               fmt::format("The grid has {} blocks, but at most {} fit along {}.",
                                           dimensions(grid), grouped(limits::grid[axis]), "xyz"[axis])};
        }
    }
    if (block[0] > limits::block[0] || block[1] > limits::block[1] ||
        machine::volume(block) > limits::threads_per_block) {
        return Explanation{"launch-config/block-too-large",
                           fmt::format("A block has {} threads, but the limit is {} in all. Use more blocks "
                                       "of fewer threads. In <<<blocks, threads>>>, the blocks come first.",
                                       dimensions(block), grouped(limits::threads_per_block))};
    }
    if (block[2] > limits::block[2])
        return Explanation{"launch-config/block-too-large",
                           fmt::format("A block has {} threads, but at most {} fit along z.",
                                       dimensions(block), limits::block[2])};
    if (std::cmp_greater(machine::volume(block), launch_bound(kernel))) {
        return Explanation{"launch-config/launch-bounds",
                           fmt::format("A block has {} threads, but the kernel's __launch_bounds__ allow {}.",
                                       dimensions(block), launch_bound(kernel))};
    }
    return std::nullopt;
}

std::optional<Explanation> complaint_about_cluster(const Configuration& configuration, const Kernel& kernel) {
    const machine::Extent& cluster = configuration.cluster;
    if (const auto& fixed = kernel.program->kernel().cluster; fixed && *fixed != cluster) {
        return Explanation{
            "launch-config/cluster-size",
            fmt::format(
                "The launch asks for clusters of {} blocks, but the kernel's __cluster_dims__ say {}.",
                dimensions(cluster), dimensions(*fixed))};
    }
    if (machine::volume(cluster) == 0 ||
        std::cmp_greater(machine::volume(cluster), most_blocks_in_cluster(kernel))) {
        return Explanation{"launch-config/cluster-size",
                           fmt::format("A cluster has {} blocks, but it can have from 1 to {}, or to {} with "
                                       "cudaFuncAttributeNonPortableClusterSizeAllowed.",
                                       dimensions(cluster), limits::blocks_per_cluster,
                                       limits::blocks_per_cluster_on_request)};
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (configuration.grid[axis] % cluster[axis] == 0) continue;
        return Explanation{
            "launch-config/partial-cluster",
            fmt::format(
                "The grid has {} blocks, which do not make whole clusters of {}. The grid counts blocks, not "
                "clusters: round it up.",
                dimensions(configuration.grid), dimensions(cluster))};
    }
    return std::nullopt;
}

}  // namespace

LaunchRequest request_for(const Call& call, const cudaLaunchConfig_t* configuration, const void* host_symbol,
                          void** arguments) {
    call.require(configuration != nullptr, "was given no configuration");
    LaunchRequest request{host_symbol, configuration->gridDim, configuration->blockDim,
                          configuration->dynamicSmemBytes, arguments};
    for (const cudaLaunchAttribute& attribute : std::span(configuration->attrs, configuration->numAttrs)) {
        if (attribute.id == cudaLaunchAttributeCooperative)
            request.cooperative = attribute.val.cooperative != 0;
        if (attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization)
            request.starts_early = attribute.val.programmaticStreamSerializationAllowed != 0;
        if (attribute.id != cudaLaunchAttributeClusterDimension) continue;
        if (!call.kernel(host_symbol).program->is_for_hopper())
            call.unsupported("thread block clusters in code that was not compiled with -arch=sm_90a");
        request.cluster = {attribute.val.clusterDim.x, attribute.val.clusterDim.y,
                           attribute.val.clusterDim.z};
    }
    return request;
}

machine::Extent cluster_for(const Kernel& kernel, const std::optional<machine::Extent>& asked) {
    return asked.value_or(kernel.program->kernel().cluster.value_or(machine::Extent{1, 1, 1}));
}

int most_blocks_in_cluster(const Kernel& kernel) {
    return kernel.allows_large_clusters ? limits::blocks_per_cluster_on_request : limits::blocks_per_cluster;
}

std::optional<LaunchRefusal> refusal_of(const Call& call, const Configuration& configuration,
                                        const Kernel& kernel) {
    const auto refuse = [](cudaError_t error, report::Cause cause, std::string message) {
        return LaunchRefusal{error, {cause, std::move(message)}};
    };
    if (auto complaint = complaint_about_shape(configuration, kernel))
        return refuse(bad_shape, complaint->cause, complaint->text);
    if (auto complaint = complaint_about_cluster(configuration, kernel))
        return refuse(cudaErrorInvalidClusterSize, complaint->cause, complaint->text);
    const auto threads = static_cast<std::int64_t>(machine::volume(configuration.block));
    if (threads > most_threads(kernel)) {
        return refuse(
            cudaErrorLaunchOutOfResources, "launch-config/too-many-registers",
            fmt::format("Each thread of {} needs {} registers. A block has {} in all, which is enough for {} "
                        "such threads, but this one has {}.\nUse smaller blocks, or put "
                        "__launch_bounds__({}) before the kernel's name, so that the compiler makes it fit.",
                        machine::source_name(kernel.symbol), registers_of(kernel),
                        grouped(limits::registers_per_multiprocessor), grouped(most_threads(kernel)),
                        grouped(threads), threads));
    }
    if (kernel.resources && kernel.resources->frame_bytes > limits::local_bytes_per_thread) {
        return refuse(
            cudaErrorInvalidValue, "launch-config/too-much-local-memory",
            fmt::format("Each thread's own arrays take {} bytes, but the limit is {}. Keep them in memory "
                        "from cudaMalloc.",
                        grouped(kernel.resources->frame_bytes), grouped(limits::local_bytes_per_thread)));
    }
    const std::uint64_t fixed = kernel.program->static_shared_bytes();
    if (fixed > limits::shared_bytes_per_block) {
        return refuse(cudaErrorInvalidValue, "launch-config/too-much-shared-memory",
                      fmt::format("The kernel's __shared__ arrays take {} bytes, but the limit is {}.",
                                  grouped(fixed), grouped(limits::shared_bytes_per_block)));
    }
    if (std::cmp_greater(configuration.dynamic_shared_bytes, most_dynamic_shared_bytes(kernel))) {
        return refuse(
            cudaErrorInvalidValue, "launch-config/too-much-dynamic-shared-memory",
            fmt::format("The launch asks for {} bytes of dynamic shared memory for each block, but this "
                        "kernel may have {}. cudaFuncSetAttribute can raise that, up to the GPU's limit.",
                        grouped(configuration.dynamic_shared_bytes),
                        grouped(most_dynamic_shared_bytes(kernel))));
    }
    const int blocks_each = call.model().resident_blocks_per_multiprocessor(
        threads, fixed + configuration.dynamic_shared_bytes, registers_of(kernel));
    const std::uint64_t room = call.model().multiprocessors * blocks_each;
    if (configuration.cooperative && machine::volume(configuration.grid) > room) {
        return refuse(
            cudaErrorCooperativeLaunchTooLarge, "launch-config/cooperative-grid-too-large",
            fmt::format("A cooperative launch needs all its {} blocks on the GPU at once, but this one has "
                        "room for {}. Take the grid's size from "
                        "cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number of multiprocessors.",
                        dimensions(configuration.grid), room));
    }
    return std::nullopt;
}

ArgumentLayout lay_out_arguments(const Kernel& kernel) {
    ArgumentLayout layout;
    for (const ptx::Variable& parameter : kernel.program->kernel().parameters) {
        layout.bytes += -layout.bytes % parameter.alignment;
        layout.places.emplace_back(layout.bytes, parameter.bytes);
        layout.bytes += parameter.bytes;
    }
    return layout;
}

Work prepare_launch(Call& call, const LaunchRequest& request) {
    const Kernel& kernel = call.kernel(request.host_symbol);
    machine::Program& program = *kernel.program;
    Configuration configuration{{request.grid.x, request.grid.y, request.grid.z},
                                {request.block.x, request.block.y, request.block.z},
                                request.dynamic_shared_bytes,
                                request.cooperative,
                                {},
                                cluster_for(kernel, request.cluster),
                                request.starts_early && program.is_for_hopper()};
    if (call.runtime.sampled_run) call.runtime.sampled_run->before_launch();
    if (const auto refusal = refusal_of(call, configuration, kernel))
        call.refuse(refusal->error,
                    wording::finding_for_call(refusal->why.cause, "The kernel cannot be launched",
                                              refusal->why.text));
    for (const ptx::Variable& parameter : program.kernel().parameters) {
        const std::size_t position = configuration.arguments.size();
        call.require(request.arguments && request.arguments[position],
                     "needs the address of each of the kernel's arguments");
        const auto* bytes = static_cast<const std::uint8_t*>(request.arguments[position]);
        configuration.arguments.emplace_back(bytes, bytes + parameter.bytes);
    }
    return {.what = "the kernel " + machine::source_name(kernel.symbol),
            .run = [&program, configuration = std::move(configuration)](
                       Call& running) { return run_kernel(running, program, configuration); },
            .may_be_overlapped = program.is_for_hopper()};
}

int registers_of(const Kernel& kernel) {
    return kernel.resources ? kernel.resources->registers : limits::assumed_registers;
}

int most_threads(const Kernel& kernel) {
    return std::min(launch_bound(kernel), machine::threads_with_room_for(registers_of(kernel)));
}

int most_dynamic_shared_bytes(const Kernel& kernel) {
    return kernel.most_dynamic_shared_bytes.value_or(limits::shared_bytes_per_block -
                                                     static_cast<int>(kernel.program->static_shared_bytes()));
}

}  // namespace warpbook::simulator::runtime
