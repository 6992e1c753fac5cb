// Whole graphs: capturing, creating, instantiating, launching, updating and destroying them.
#include <algorithm>
#include <utility>

#include "simulator/runtime/streams/capture.hpp"

namespace warpbook::simulator::runtime {
namespace {

cudaStreamCaptureStatus capture_status(const Stream& stream) {
    const auto& capture = stream.captured.capture;
    if (!capture) return cudaStreamCaptureStatusNone;
    return capture->invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
}

Graph& copy_of(const Call& call, const Graph& original, bool executable) {
    Graph& copy = call.runtime.graphs.create(call, executable);
    copy.nodes = original.nodes;
    copy.original = &original;
    return copy;
}

cudaGraphExecUpdateResult compare_shapes(const std::vector<Node>& old, const std::vector<Node>& fresh) {
    if (!std::ranges::equal(old, fresh, {}, &Node::after, &Node::after))
        return cudaGraphExecUpdateErrorTopologyChanged;
    return std::ranges::equal(old, fresh, {}, &Node::type, &Node::type)
               ? cudaGraphExecUpdateSuccess
               : cudaGraphExecUpdateErrorNodeTypeChanged;
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return enter(__func__, [&](Call& call) { begin_capture(call, call.stream(stream), mode); });
}

WARPBOOK_ENTRY cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    return enter(__func__, [&](Call& call) {
        cudaGraph_t& result = call.out(graph) = nullptr;
        call.runtime.graphs.publish(call, end_capture(call, call.stream(stream)), result);
    });
}

WARPBOOK_ENTRY cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return enter(__func__, [&](Call& call) { call.out(status) = capture_status(call.stream(stream)); });
}

// Dependencies CUDA 13 the header renames this to cudaStreamGetCaptureInfo_v2.
WARPBOOK_ENTRY cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                                    unsigned long long* id, cudaGraph_t* graph,
                                                    const cudaGraphNode_t** dependencies,
#if CUDART_VERSION >= 13000
                                                    const cudaGraphEdgeData**,
#endif
                                                    std::size_t* count) {
    return enter("cudaStreamGetCaptureInfo", [&](Call& call) {
        const Stream& stream = call.stream(handle);
        call.out(status) = capture_status(stream);
        if (*status != cudaStreamCaptureStatusActive) return;
        if (dependencies) call.unsupported("asking for the dependencies of a capture");
        if (id) *id = stream.captured.capture->graph.number + 1;
        if (graph) *graph = Graphs::handle_of(stream.captured.capture->graph);
        if (count) *count = stream.captured.nodes.size();
    });
}

WARPBOOK_ENTRY cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    return enter(__func__, [&](Call& call) { std::swap(call.out(mode), this_thread().capture_mode); });
}

WARPBOOK_ENTRY cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        call.require(flags == 0, "needs 0 for its flags");
        call.runtime.graphs.publish(call, call.runtime.graphs.create(call, false), call.out(graph));
    });
}

WARPBOOK_ENTRY cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
    return enter(__func__, [&](Call& call) {
        Graphs& graphs = call.runtime.graphs;
        graphs.publish(call, copy_of(call, graphs.graph(call, original), false), call.out(clone));
    });
}

WARPBOOK_ENTRY cudaError_t cudaGraphDestroy(cudaGraph_t handle) {
    return enter(__func__, [&](Call& call) {
        Graph& graph = call.runtime.graphs.graph(call, handle);
        for (const auto& capture : call.runtime.graphs.captures())
            call.require(&capture->graph != &graph, "api-misuse/capture-still-active",
                         "was given a graph that is still being captured", cudaErrorIllegalState);
        call.runtime.graphs.destroy(call, graph);
    });
}

WARPBOOK_ENTRY cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t handle,
                                                unsigned long long flags) {
    return enter(__func__, [&](Call& call) {
        const Graph& graph = call.runtime.graphs.graph(call, handle);
        call.require(running_order(graph.nodes).size() == graph.nodes.size(), "api-misuse/graph-cycle",
                     "was given a graph whose edges form a cycle");
        Graph& copy = copy_of(call, graph, true);
        copy.frees_on_launch = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
        call.runtime.graphs.publish(call, copy, call.out(executable));
    });
}

WARPBOOK_ENTRY cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                         unsigned long long flags) {
    return cudaGraphInstantiate(executable, graph, flags);
}

WARPBOOK_ENTRY cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                          cudaGraphInstantiateParams* parameters) {
    const cudaError_t error = cudaGraphInstantiate(executable, graph, parameters ? parameters->flags : 0);
    if (!parameters) return error;
    parameters->errNode_out = nullptr;
    parameters->result_out = error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
    return error;
}

WARPBOOK_ENTRY cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    return enter(__func__, [&](Call& call) {
        call.runtime.graphs.executable(call, executable);
        call.stream(stream);
    });
}

WARPBOOK_ENTRY cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream_handle) {
    return enter(__func__, [&](Call& call) {
        Graph& executable = call.runtime.graphs.executable(call, handle);
        Stream& stream = call.stream(stream_handle);
        if (is_captured(call, stream)) call.unsupported("cudaGraphLaunch during a capture");
        launch_graph(call, executable, stream);
    });
}

WARPBOOK_ENTRY cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                               cudaGraphExecUpdateResultInfo* info) {
    return enter(__func__, [&](Call& call) {
        Graph& executable = call.runtime.graphs.executable(call, handle);
        const std::vector<Node>& fresh = call.runtime.graphs.graph(call, graph).nodes;
        call.out(info) = {compare_shapes(executable.nodes, fresh), nullptr, nullptr};
        if (info->result != cudaGraphExecUpdateSuccess) call.fail(cudaErrorGraphExecUpdateFailure);
        for (std::size_t index = 0; index < fresh.size(); ++index) {
            const bool enabled = executable.nodes[index].enabled;
            (executable.nodes[index] = fresh[index]).enabled = enabled;
        }
    });
}

WARPBOOK_ENTRY cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle) {
    return enter(__func__, [&](Call& call) {
        call.runtime.graphs.destroy(call, call.runtime.graphs.executable(call, handle));
    });
}

}  // namespace warpbook::simulator::runtime
