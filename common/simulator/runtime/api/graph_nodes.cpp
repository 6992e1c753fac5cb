// Adding nodes to a graph, and changing them there or in its executable.
#include <algorithm>

#include "simulator/runtime/launch/launching.hpp"
#include "simulator/runtime/memory/allocating.hpp"
#include "simulator/runtime/memory/copy_checks.hpp"

namespace warpbook::simulator::runtime {
namespace {

using MakeNode = std::function<Node(Call&)>;

MakeNode launch_of(const cudaKernelNodeParams* launch) {
    return [=](Call& call) {
        call.require(launch != nullptr, "was given no parameters");
        if (launch->extra) call.unsupported("kernel arguments that are packed into `extra`");
        return kernel_node(call, {launch->func, launch->gridDim, launch->blockDim, launch->sharedMemBytes,
                                  launch->kernelParams});
    };
}

Node copy_node(Call& call, const VolumeCopy& copy, cudaMemcpyKind kind) {
    call.require(!copy.box.empty(), "needs at least one byte to copy");
    Work work = prepare_copy(call, copy.to, copy.from, copy.box, kind, Issue::asynchronous).work;
    work.what = "the copy node";
    return node_for(call, std::move(work));
}

MakeNode copy_of(const cudaMemcpy3DParms* copy) {
    return [=](Call& call) {
        const VolumeCopy volume = volume_copy(call, copy);
        return copy_node(call, volume, copy->kind);
    };
}

MakeNode copy_of(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    return [=](Call& call) { return copy_node(call, {{address_of(to)}, {address_of(from)}, {bytes}}, kind); };
}

MakeNode fill_of(const cudaMemsetParams* fill) {
    return [=](Call& call) {
        call.require(fill != nullptr, "was given no parameters");
        call.require(fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4,
                     "needs an elementSize of 1, 2 or 4");
        const Placement to{address_of(fill->dst), fill->pitch};
        const Box box{fill->width * fill->elementSize, fill->height};
        call.require(!box.empty(), "needs a width and a height of at least 1");
        if (box.height > 1) require_room_in_row(call, to, box.width, "destination's", cudaErrorInvalidValue);
        Node node = node_for(
            call, prepare_fill(call, to, fill->value, box, Issue::asynchronous, fill->elementSize).work);
        node.work.what = "the memset node";
        return node;
    };
}

MakeNode call_of(const cudaHostNodeParams* host) {
    return [=](Call& call) {
        call.require(host && host->fn, "was given no function");
        return node_for(call,
                        host_function([function = host->fn, data = host->userData] { function(data); }));
    };
}

MakeNode event_of(cudaGraphNodeType type, cudaEvent_t event) {
    return [=](Call& call) { return event_node(call, type, call.event(event)); };
}

MakeNode allocation_of(cudaMemAllocNodeParams* wanted) {
    return [=](Call& call) {
        call.require(wanted && wanted->bytesize > 0, "needs parameters with a size of at least one byte");
        call.require_device(wanted->poolProps.location.id, cudaErrorInvalidValue);
        Pool& pool = call.runtime.pools.create(wanted->poolProps.location.id);
        for (const cudaMemAccessDesc& access : std::span(wanted->accessDescs, wanted->accessDescCount)) {
            call.require_device(access.location.id, cudaErrorInvalidValue);
            pool.open_to[access.location.id] = true;
        }
        return node_for(call, *prepare_allocation(call, &wanted->dptr, wanted->bytesize, pool, true));
    };
}

cudaError_t add_node(const char* name, cudaGraphNode_t* handle, cudaGraph_t graph_handle,
                     const cudaGraphNode_t* dependencies, std::size_t count, const MakeNode& make) {
    return enter(name, [&](Call& call) {
        cudaGraphNode_t& result = call.out(handle);
        Graph& graph = call.runtime.graphs.graph(call, graph_handle);
        call.require(count == 0 || dependencies, "was given a number of dependencies, but no list of them");
        Node node = make(call);
        for (cudaGraphNode_t dependency : std::span(dependencies, count)) {
            const std::size_t index = call.runtime.graphs.index_in(call, graph, dependency);
            call.require(std::ranges::count(node.after, index) == 0, "was given one dependency twice");
            node.after.push_back(index);
        }
        result = Graphs::handle_of(graph, graph.nodes.size());
        graph.nodes.push_back(std::move(node));
    });
}

void replace_node(Call& call, Node& node, const MakeNode& make) {
    Node fresh = make(call);
    call.require(fresh.type == node.type, "was given a node of another type");
    fresh.after = node.after;
    fresh.enabled = node.enabled;
    node = std::move(fresh);
}

cudaError_t set_node(const char* name, cudaGraphNode_t handle, const MakeNode& make) {
    return enter(
        name, [&](Call& call) { replace_node(call, call.runtime.graphs.node(call, handle).node(), make); });
}

Node& node_in_executable(const Call& call, cudaGraphExec_t handle, cudaGraphNode_t node) {
    Graph& executable = call.runtime.graphs.executable(call, handle);
    const std::size_t index = call.runtime.graphs.index_in(call, *executable.original, node);
    call.require(index < executable.nodes.size(), "was given a node that was added after the instantiation");
    return executable.nodes[index];
}

cudaError_t set_node(const char* name, cudaGraphExec_t executable, cudaGraphNode_t node,
                     const MakeNode& make) {
    return enter(name,
                 [&](Call& call) { replace_node(call, node_in_executable(call, executable, node), make); });
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* after, std::size_t count) {
    return add_node(__func__, node, graph, after, count,
                    [](Call& call) { return node_for(call, {.kind = Step::Kind::marker}); });
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* after, std::size_t count,
                                                  const cudaKernelNodeParams* launch) {
    return add_node(__func__, node, graph, after, count, launch_of(launch));
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* after, std::size_t count,
                                                  const cudaMemcpy3DParms* copy) {
    return add_node(__func__, node, graph, after, count, copy_of(copy));
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                                    const cudaGraphNode_t* after, std::size_t count, void* to,
                                                    const void* from, std::size_t bytes,
                                                    cudaMemcpyKind kind) {
    return add_node(__func__, node, graph, after, count, copy_of(to, from, bytes, kind));
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* after, std::size_t count,
                                                  const cudaMemsetParams* fill) {
    return add_node(__func__, node, graph, after, count, fill_of(fill));
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* after, std::size_t count,
                                                const cudaHostNodeParams* host) {
    return add_node(__func__, node, graph, after, count, call_of(host));
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                      const cudaGraphNode_t* after, std::size_t count,
                                                      cudaGraph_t child) {
    return add_node(__func__, node, graph, after, count,
                    [&](Call& call) { return child_node(call, call.runtime.graphs.graph(call, child)); });
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                       const cudaGraphNode_t* after, std::size_t count,
                                                       cudaEvent_t event) {
    return add_node(__func__, node, graph, after, count, event_of(cudaGraphNodeTypeEventRecord, event));
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                     const cudaGraphNode_t* after, std::size_t count,
                                                     cudaEvent_t event) {
    return add_node(__func__, node, graph, after, count, event_of(cudaGraphNodeTypeWaitEvent, event));
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                    const cudaGraphNode_t* after, std::size_t count,
                                                    cudaMemAllocNodeParams* wanted) {
    return add_node(__func__, node, graph, after, count, allocation_of(wanted));
}

WARPBOOK_ENTRY cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                   const cudaGraphNode_t* after, std::size_t count,
                                                   void* pointer) {
    return add_node(__func__, node, graph, after, count,
                    [=](Call& call) { return node_for(call, prepare_free(call, pointer, true)); });
}

WARPBOOK_ENTRY cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle,
                                                        cudaKernelNodeParams* launch) {
    return enter(__func__, [&](Call& call) {
        const Node& node = call.runtime.graphs.node(call, handle).node();
        call.require(node.type == cudaGraphNodeTypeKernel, "was given a node that is no kernel");
        if (!node.kernel) call.unsupported("asking for the parameters of a library's kernel");
        call.out(launch) = node.kernel->launch;
    });
}

WARPBOOK_ENTRY cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                                        const cudaKernelNodeParams* launch) {
    return set_node(__func__, node, launch_of(launch));
}

WARPBOOK_ENTRY cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
    return set_node(__func__, node, copy_of(copy));
}

WARPBOOK_ENTRY cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                                          std::size_t bytes, cudaMemcpyKind kind) {
    return set_node(__func__, node, copy_of(to, from, bytes, kind));
}

WARPBOOK_ENTRY cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
    return set_node(__func__, node, fill_of(fill));
}

WARPBOOK_ENTRY cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* host) {
    return set_node(__func__, node, call_of(host));
}

WARPBOOK_ENTRY cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                            const cudaKernelNodeParams* launch) {
    return set_node(__func__, executable, node, launch_of(launch));
}

WARPBOOK_ENTRY cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                            const cudaMemcpy3DParms* copy) {
    return set_node(__func__, executable, node, copy_of(copy));
}

WARPBOOK_ENTRY cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable,
                                                              cudaGraphNode_t node, void* to,
                                                              const void* from, std::size_t bytes,
                                                              cudaMemcpyKind kind) {
    return set_node(__func__, executable, node, copy_of(to, from, bytes, kind));
}

WARPBOOK_ENTRY cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                            const cudaMemsetParams* fill) {
    return set_node(__func__, executable, node, fill_of(fill));
}

WARPBOOK_ENTRY cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                          const cudaHostNodeParams* host) {
    return set_node(__func__, executable, node, call_of(host));
}

WARPBOOK_ENTRY cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                   unsigned enabled) {
    return enter(__func__,
                 [&](Call& call) { node_in_executable(call, executable, node).enabled = enabled != 0; });
}

WARPBOOK_ENTRY cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                   unsigned* enabled) {
    return enter(__func__,
                 [&](Call& call) { call.out(enabled) = node_in_executable(call, executable, node).enabled; });
}

}  // namespace warpbook::simulator::runtime
