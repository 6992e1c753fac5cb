// Stream capture with its usual mistakes, and graphs built node by node.
#include "../show.hpp"
#include "../topics.hpp"

namespace {

__global__ void append_digit(int* number, int digit) {
    *number = *number * 10 + digit;
}

void add_thousand(void* number) {
    *static_cast<int*>(number) += 1000;
}

cudaStreamCaptureStatus status_of(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaStreamIsCapturing(stream, &status);
    return status;
}

size_t nodes_in(cudaGraph_t graph) {
    size_t count = 99;
    cudaGraphGetNodes(graph, nullptr, &count);
    return count;
}

size_t roots_in(cudaGraph_t graph) {
    size_t count = 99;
    cudaGraphGetRootNodes(graph, nullptr, &count);
    return count;
}

cudaGraphNodeType type_of(cudaGraphNode_t node) {
    cudaGraphNodeType type = cudaGraphNodeTypeCount;
    cudaGraphNodeGetType(node, &type);
    return type;
}

cudaError_t add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
    return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
    return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

// Fresh streams, an event and buffers for one case, so that no case inherits another's broken capture.
struct Case {
    cudaStream_t stream = nullptr, other = nullptr;
    cudaEvent_t event = nullptr;
    int *device = nullptr, *pinned = nullptr;

    explicit Case(const char* name, unsigned flags = cudaStreamDefault) {
        section(name);
        cudaStreamCreateWithFlags(&stream, flags);
        cudaStreamCreate(&other);
        cudaEventCreate(&event);
        cudaMalloc(&device, sizeof(int));
        cudaMemset(device, 0, sizeof(int));
        cudaMallocHost(&pinned, sizeof(int));
        cudaDeviceSynchronize();
        *pinned = 0;
    }
    Case(const Case&) = delete;
    Case& operator=(const Case&) = delete;

    ~Case() {
        cudaStreamDestroy(stream);
        cudaStreamDestroy(other);
        cudaEventDestroy(event);
        cudaFree(device);
        cudaFreeHost(pinned);
    }

    cudaError_t launch(cudaStream_t in, int digit) const {
        append_digit<<<1, 1, 0, in>>>(device, digit);
        return cudaPeekAtLastError();
    }

    void begin(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) const {
        cudaStreamBeginCapture(stream, mode);
        launch(stream, 1);
    }

    void end() const {
        cudaGraph_t graph = nullptr;
        SHOW(status_of(stream));
        SHOW(launch(stream, 2));
        SHOW(cudaStreamEndCapture(stream, &graph));
        SHOW(status_of(stream));
        SHOW(graph == nullptr ? 0 : nodes_in(graph));
        if (graph != nullptr) cudaGraphDestroy(graph);
    }
};

// Makes one call in the middle of a capture, and shows what becomes of the capture.
#define DURING_CAPTURE(name, flags, mode, ...) \
    {                                          \
        const Case c(name, flags);             \
        c.begin(cudaStreamCaptureMode##mode);  \
        SHOW(__VA_ARGS__);                     \
        c.end();                               \
    }

void forked_capture() {
    const Case c("fork and join");
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    SHOW(cudaStreamBeginCapture(c.stream, cudaStreamCaptureModeGlobal));
    SHOW(c.launch(c.stream, 1));
    SHOW(cudaEventRecord(c.event, c.stream));
    SHOW(cudaStreamWaitEvent(c.other, c.event));
    SHOW(status_of(c.other));
    SHOW(c.launch(c.other, 2));
    SHOW(cudaEventRecord(c.event, c.other));
    SHOW(cudaStreamWaitEvent(c.stream, c.event));
    SHOW(cudaMemcpyAsync(c.pinned, c.device, sizeof(int), cudaMemcpyDeviceToHost, c.stream));
    SHOW(cudaLaunchHostFunc(c.stream, add_thousand, c.pinned));
    SHOW(cudaStreamEndCapture(c.stream, &graph));
    SHOW(status_of(c.other));
    SHOW(nodes_in(graph));
    SHOW(roots_in(graph));
    SHOW(cudaDeviceSynchronize());
    SHOW(*c.pinned);
    SHOW(cudaEventQuery(c.event));
    SHOW(cudaEventSynchronize(c.event));
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    SHOW(cudaGraphDestroy(graph));
    section("launched twice");
    SHOW(cudaGraphLaunch(executable, c.stream));
    SHOW(cudaGraphLaunch(executable, nullptr));
    SHOW(cudaDeviceSynchronize());
    SHOW(*c.pinned);
    SHOW(cudaGraphExecDestroy(executable));
}

void misplaced_begin_and_end() {
    const Case c("begin and end");
    cudaGraph_t graph = nullptr;
    SHOW(cudaStreamEndCapture(c.stream, &graph));
    SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamBeginCapture(c.stream, static_cast<cudaStreamCaptureMode>(3)));
    SHOW(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    SHOW(nodes_in(graph));
    SHOW(cudaGraphDestroy(graph));
}

void forbidden_calls() {
    constexpr unsigned blocking = cudaStreamDefault, non_blocking = cudaStreamNonBlocking;
    constexpr cudaMemcpyKind to_host = cudaMemcpyDeviceToHost;
    int pageable = 0;
    void* allocated = nullptr;
    DURING_CAPTURE("begin again", blocking, Global,
                   cudaStreamBeginCapture(c.stream, cudaStreamCaptureModeGlobal));
    DURING_CAPTURE("stream wait", blocking, Global, cudaStreamSynchronize(c.stream));
    DURING_CAPTURE("stream query", blocking, Global, cudaStreamQuery(c.stream));
    DURING_CAPTURE("other stream wait", blocking, Global, cudaStreamSynchronize(c.other));
    DURING_CAPTURE("other stream launch", blocking, Global, c.launch(c.other, 3));
    DURING_CAPTURE("device wait", blocking, Global, cudaDeviceSynchronize());
    DURING_CAPTURE("device wait, relaxed", non_blocking, Relaxed, cudaDeviceSynchronize());
    DURING_CAPTURE("legacy launch", blocking, Global, c.launch(nullptr, 3));
    DURING_CAPTURE("legacy launch, non-blocking", non_blocking, Global, c.launch(nullptr, 3));
    DURING_CAPTURE("copy", blocking, Global, cudaMemcpy(&pageable, c.device, 4, to_host));
    DURING_CAPTURE("copy, non-blocking", non_blocking, Global, cudaMemcpy(&pageable, c.device, 4, to_host));
    DURING_CAPTURE("memset", blocking, Global, cudaMemset(c.device, 0, 4));
    DURING_CAPTURE("pageable copy", blocking, Global,
                   cudaMemcpyAsync(&pageable, c.device, 4, to_host, c.stream));
    DURING_CAPTURE("bad copy", blocking, Global, cudaMemcpyAsync(c.pinned, c.device, 8, to_host, c.stream));
    DURING_CAPTURE("bad launch", blocking, Global,
                   (append_digit<<<1, 1025, 0, c.stream>>>(c.device, 3), cudaPeekAtLastError()));
    DURING_CAPTURE("allocation", blocking, Global, cudaMalloc(&allocated, 4));
    DURING_CAPTURE("pinned allocation", blocking, ThreadLocal, cudaMallocHost(&allocated, 4));
    DURING_CAPTURE("allocation, relaxed", blocking, Relaxed, cudaMalloc(&allocated, 4));
    DURING_CAPTURE("free", blocking, Global, cudaFree(allocated));
    SHOW(cudaFree(allocated));
}

void misused_events() {
    {
        const Case c("event wait");
        c.begin();
        SHOW(cudaEventRecord(c.event, c.stream));
        SHOW(cudaEventSynchronize(c.event));
        c.end();
    }
    {
        const Case c("event from outside");
        SHOW(cudaEventRecord(c.event, c.other));
        c.begin();
        SHOW(cudaStreamWaitEvent(c.stream, c.event));
        c.end();
    }
    {
        const Case c("unjoined");
        c.begin();
        SHOW(cudaEventRecord(c.event, c.stream));
        SHOW(cudaStreamWaitEvent(c.other, c.event));
        SHOW(c.launch(c.other, 3));
        c.end();
        SHOW(status_of(c.other));
    }
    {
        const Case c("ended in the forked stream");
        cudaGraph_t graph = nullptr;
        c.begin();
        SHOW(cudaEventRecord(c.event, c.stream));
        SHOW(cudaStreamWaitEvent(c.other, c.event));
        SHOW(cudaStreamEndCapture(c.other, &graph));
        c.end();
    }
}

void empty_and_cyclic_graphs() {
    section("empty");
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaGraphNode_t first = nullptr, second = nullptr;
    SHOW(cudaGraphCreate(&graph, 1));
    SHOW(cudaGraphCreate(&graph, 0));
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    SHOW(cudaGraphLaunch(executable, nullptr));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGraphExecDestroy(executable));

    section("edges");
    SHOW(cudaGraphAddEmptyNode(&first, graph, nullptr, 1));
    SHOW(cudaGraphAddEmptyNode(&first, graph, nullptr, 0));
    SHOW(cudaGraphAddEmptyNode(&second, graph, &first, 1));
    SHOW(add_edge(graph, first, second));
    SHOW(add_edge(graph, first, first));
    SHOW(add_edge(graph, second, first));
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    SHOW(cudaGraphDestroy(graph));

    section("null");
    SHOW(cudaGraphInstantiate(&executable, nullptr, 0));
    SHOW(cudaGraphLaunch(nullptr, nullptr));
    SHOW(cudaGraphExecDestroy(nullptr));
    SHOW(cudaGraphDestroy(nullptr));
}

}  // namespace

void topic::capture() {
    forked_capture();
    misplaced_begin_and_end();
    forbidden_calls();
    misused_events();
}

void topic::graphs() {
    empty_and_cyclic_graphs();

    Case c("nodes");
    int digit = 3;
    void* arguments[] = {&c.device, &digit};
    const cudaMemsetParams fill{c.device, 0, 7, sizeof(int), 1, 1};
    const cudaMemsetParams three_byte_fill{c.device, 0, 7, 3, 1, 1};
    const cudaKernelNodeParams launch{reinterpret_cast<void*>(append_digit), 1, 1, 0, arguments, nullptr};
    const cudaKernelNodeParams too_wide{
        reinterpret_cast<void*>(append_digit), 1, 1025, 0, arguments, nullptr};
    const cudaHostNodeParams call{add_thousand, c.pinned};
    constexpr cudaMemcpyKind to_host = cudaMemcpyDeviceToHost;
    cudaGraph_t graph = nullptr, clone = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaGraphNode_t filled = nullptr, launched = nullptr, copied = nullptr, called = nullptr, extra = nullptr;
    SHOW(cudaGraphCreate(&graph, 0));
    SHOW(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &three_byte_fill));
    SHOW(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill));
    SHOW(cudaGraphAddKernelNode(&launched, graph, &filled, 1, &too_wide));
    SHOW(cudaGraphAddKernelNode(&launched, graph, &filled, 1, &launch));
    SHOW(cudaGraphAddMemcpyNode1D(&copied, graph, &launched, 1, c.pinned, c.device, 8, to_host));
    SHOW(cudaGraphAddMemcpyNode1D(&copied, graph, &launched, 1, c.pinned, c.device, 4, to_host));
    SHOW(cudaGraphAddHostNode(&called, graph, &copied, 1, &call));
    SHOW(type_of(filled));
    SHOW(type_of(launched));
    SHOW(type_of(copied));
    SHOW(type_of(called));
    SHOW(nodes_in(graph));
    SHOW(roots_in(graph));

    section("arguments are copied");
    digit = 4;
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    SHOW(cudaGraphLaunch(executable, c.stream));
    SHOW(cudaStreamSynchronize(c.stream));
    SHOW(*c.pinned);

    section("node changed in the executable");
    SHOW(cudaGraphExecKernelNodeSetParams(executable, launched, &launch));
    SHOW(cudaGraphLaunch(executable, c.stream));
    SHOW(cudaStreamSynchronize(c.stream));
    SHOW(*c.pinned);

    section("updated from the graph");
    digit = 5;
    cudaGraphExecUpdateResultInfo update{};
    SHOW(cudaGraphKernelNodeSetParams(launched, &launch));
    SHOW(cudaGraphExecUpdate(executable, graph, &update));
    SHOW(cudaGraphLaunch(executable, c.stream));
    SHOW(cudaStreamSynchronize(c.stream));
    SHOW(*c.pinned);

    section("updated from another shape");
    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphAddEmptyNode(&extra, clone, &called, 1));
    SHOW(cudaGraphAddEmptyNode(&extra, clone, nullptr, 0));
    SHOW(cudaGraphExecUpdate(executable, clone, &update));
    SHOW(update.result);
    SHOW(cudaGraphExecDestroy(executable));
    SHOW(cudaGraphDestroy(clone));
    SHOW(cudaGraphDestroy(graph));
}
