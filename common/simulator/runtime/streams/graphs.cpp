#include "simulator/runtime/streams/graphs.hpp"

#include <fmt/format.h>

#include <set>

#include "simulator/runtime/launch/launching.hpp"
#include "simulator/runtime/memory/allocating.hpp"
#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::runtime {
namespace {

constexpr std::uintptr_t first_graph_handle = 0x6A00'0000'0000'0000;
constexpr std::uintptr_t first_node_handle = 0x6B00'0000'0000'0000;
constexpr int node_bits = 24;

// All that must be complete before something can start.
struct Dependencies {
    VectorClock clock{};
    std::vector<Step::Edge> edges{};

    void add(const Dependencies& other) {
        clock.join(other.clock);
        edges.insert(edges.end(), other.edges.begin(), other.edges.end());
    }
};

// One launch of a graph. Its nodes run one after another, but are judged as ordered by their edges alone.
struct Replay {
    Runtime& runtime;
    const Stream& stream;
    std::uint64_t launch;

    Dependencies run(const std::vector<Node>& nodes, const Dependencies& start) const {
        std::vector<Dependencies> done(nodes.size());
        std::vector<bool> is_last(nodes.size(), true);
        for (const std::size_t index : running_order(nodes)) {
            Dependencies before = nodes[index].after.empty() ? start : Dependencies{};
            for (const std::size_t earlier : nodes[index].after) {
                before.add(done[earlier]);
                is_last[earlier] = false;
            }
            done[index] = run(nodes[index], before);
        }
        Dependencies end = nodes.empty() ? start : Dependencies{};
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            if (is_last[index]) end.add(done[index]);
        }
        return end;
    }

    Dependencies run(const Node& node, const Dependencies& before) const {
        if (node.child) return run(*node.child, before);
        Stream& queue = runtime.streams.branch(before.clock);
        StreamSlot slot{queue, stream, before.edges, launch};
        Call call(runtime, node.call, node.added_at, node.device);
        if (node.type == cudaGraphNodeTypeEventRecord) {
            record_event(call, std::move(slot), *node.event);
        } else if (node.type == cudaGraphNodeTypeWaitEvent) {
            make_stream_wait(call, std::move(slot), *node.event);
        } else if (node.work.run && node.enabled) {
            perform(call, std::move(slot), node.work);
        } else {
            log_step(call, std::move(slot), {Step::Kind::marker, node.call});
        }
        return {queue.clock, {{queue.last(), Step::Cause::graph}}};
    }
};

cudaGraphNodeType node_type_of(const Work& work) {
    if (work.kind == Step::Kind::kernel) return cudaGraphNodeTypeKernel;
    if (work.kind == Step::Kind::host_function) return cudaGraphNodeTypeHost;
    if (work.role == wording::MemoryRole::allocation) return cudaGraphNodeTypeMemAlloc;
    if (work.role == wording::MemoryRole::release) return cudaGraphNodeTypeMemFree;
    if (work.kind == Step::Kind::marker) return cudaGraphNodeTypeEmpty;
    return work.is_fill ? cudaGraphNodeTypeMemset : cudaGraphNodeTypeMemcpy;
}

// An allocation keeps its address from launch to launch, so the last launch's must be gone.
void clear_allocations(const Call& call, const Graph& executable) {
    for (const Node& node : executable.nodes) {
        machine::Region* region = node.work.memory;
        if (node.type != cudaGraphNodeTypeMemAlloc || region->freed || region->awaits_graph) continue;
        if (!executable.frees_on_launch) {
            const wording::Buffer buffer(call.sources(), *region);
            call.refuse(cudaErrorInvalidValue,
                        wording::finding_for_call(
                            "api-misuse/graph-memory-not-freed", "The graph's memory is still allocated",
                            fmt::format("The graph allocates {}, and nothing has freed that since its last "
                                        "launch. Free it in the graph, or between the launches.",
                                        buffer.name()),
                            buffer.history()));
        }
        release_region(call, *region);
    }
}

}  // namespace

Graph& Graphs::create(const Call& call, bool executable) {
    return graphs_.emplace_back(Graph{static_cast<std::uint32_t>(graphs_.size()), executable, call.stack});
}

void Graphs::publish(const Call& call, const Graph& graph, cudaGraph_t& handle) {
    handle = handle_of(graph);
    call.handle_created(handle, {"graph", "cudaGraphDestroy"}, &handle);
}

void Graphs::publish(const Call& call, const Graph& graph, cudaGraphExec_t& handle) {
    handle = reinterpret_cast<cudaGraphExec_t>(handle_of(graph));
    call.handle_created(handle, {"executable graph", "cudaGraphExecDestroy"}, &handle);
}

void Graphs::destroy(const Call& call, Graph& graph) {
    call.handle_destroyed(handle_of(graph));
    graph.destroyed = true;
    graph.nodes = std::vector<Node>();
}

cudaGraph_t Graphs::handle_of(const Graph& graph) {
    return reinterpret_cast<cudaGraph_t>(first_graph_handle + graph.number);
}

cudaGraphNode_t Graphs::handle_of(const Graph& graph, std::size_t node) {
    return reinterpret_cast<cudaGraphNode_t>(first_node_handle + (std::uintptr_t{graph.number} << node_bits) +
                                             node);
}

Graph& Graphs::find(const Call& call, const void* handle, bool executable) {
    const std::uintptr_t number = address_of(handle) - first_graph_handle;
    call.require(number < graphs_.size() && graphs_[number].executable == executable,
                 "api-misuse/handle-never-created",
                 executable ? "needs an executable graph, from a cudaGraphInstantiate that succeeded"
                            : "needs a graph, from a cudaGraphCreate or cudaStreamEndCapture that succeeded");
    Graph& found = graphs_[number];
    if (found.destroyed) call.refuse_destroyed(cudaErrorInvalidValue, "graph", "a graph", found.created_at);
    return found;
}

NodePlace Graphs::node(const Call& call, cudaGraphNode_t handle) {
    const std::uintptr_t number = (address_of(handle) - first_node_handle) >> node_bits;
    const std::size_t index = address_of(handle) % (1 << node_bits);
    call.require(number < graphs_.size(), "was given a node that was never added to a graph");
    call.require(index < graphs_[number].nodes.size(), "was given a node of a graph that has been destroyed");
    return {graphs_[number], index};
}

std::size_t Graphs::index_in(const Call& call, const Graph& graph, cudaGraphNode_t handle) {
    const NodePlace place = node(call, handle);
    call.require(&place.graph == &graph, "was given a node of another graph");
    return place.index;
}

Node node_for(const Call& call, Work work) {
    const cudaGraphNodeType type = node_type_of(work);
    return {.type = type,
            .call = call.name,
            .added_at = call.stack,
            .work = std::move(work),
            .device = call.device};
}

Node kernel_node(Call& call, const LaunchRequest& request) {
    Node node = node_for(call, prepare_launch(call, request));
    KernelParameters& kept = *(node.kernel = std::make_shared<KernelParameters>());
    for (const ptx::Variable& parameter : call.kernel(request.host_symbol).program->kernel().parameters) {
        const auto* bytes = static_cast<const std::uint8_t*>(request.arguments[kept.values.size()]);
        kept.addresses.push_back(kept.values.emplace_back(bytes, bytes + parameter.bytes).data());
    }
    kept.launch = {const_cast<void*>(request.host_symbol),
                   request.grid,
                   request.block,
                   static_cast<unsigned>(request.dynamic_shared_bytes),
                   kept.addresses.data(),
                   nullptr};
    return node;
}

Node event_node(const Call& call, cudaGraphNodeType type, Event& event) {
    return {.type = type, .call = call.name, .added_at = call.stack, .event = &event};
}

Node child_node(const Call& call, const Graph& child) {
    call.require(running_order(child.nodes).size() == child.nodes.size(), "api-misuse/graph-cycle",
                 "was given a graph whose edges form a cycle");
    return {.type = cudaGraphNodeTypeGraph,
            .call = call.name,
            .added_at = call.stack,
            .child = std::make_shared<const std::vector<Node>>(child.nodes)};
}

// As near to the order in which they were added as the edges allow.
std::vector<std::size_t> running_order(const std::vector<Node>& nodes) {
    std::vector<std::vector<std::size_t>> dependents(nodes.size());
    std::vector<std::size_t> awaited(nodes.size());
    std::set<std::size_t> ready;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const std::size_t earlier : nodes[index].after) dependents[earlier].push_back(index);
        awaited[index] = nodes[index].after.size();
        if (awaited[index] == 0) ready.insert(index);
    }
    std::vector<std::size_t> order;
    while (!ready.empty()) {
        order.push_back(ready.extract(ready.begin()).value());
        for (const std::size_t dependent : dependents[order.back()]) {
            if (--awaited[dependent] == 0) ready.insert(dependent);
        }
    }
    return order;
}

void launch_graph(Call& call, Graph& executable, Stream& stream) {
    Runtime& runtime = call.runtime;
    clear_allocations(call, executable);
    StreamSlot first = runtime.streams.advance(stream);
    stream.clock.join(executable.last_launch);
    first.after.push_back({executable.last_launch_end, Step::Cause::graph});
    log_step(call, std::move(first), {Step::Kind::graph_launch, call.name});

    const Dependencies end = Replay{runtime, stream, runtime.host_detectors.stream_order.next_sequence()}.run(
        executable.nodes, {stream.clock, {{stream.last(), Step::Cause::graph}}});

    StreamSlot last = runtime.streams.advance(stream);
    stream.clock.join(end.clock);
    last.after.insert(last.after.end(), end.edges.begin(), end.edges.end());
    log_step(call, std::move(last), {Step::Kind::marker, call.name});
    runtime.estimator.host_spends(&report::CardConstants::call_us);
    executable.last_launch = stream.clock;
    executable.last_launch_end = stream.last();
}

}  // namespace warpbook::simulator::runtime
