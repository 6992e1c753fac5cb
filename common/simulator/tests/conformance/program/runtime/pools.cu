// Memory pools, and allocations that belong to a graph.
#include <cstdint>

#include "../show.hpp"
#include "../topics.hpp"

namespace {

constexpr size_t mebibyte = 1 << 20;

__global__ void store(int* to, int value) {
    *to = value;
}

long long amount(cudaMemPool_t pool, cudaMemPoolAttr which) {
    uint64_t value = 99;
    cudaMemPoolGetAttribute(pool, which, &value);
    return static_cast<long long>(value);
}

int policy(cudaMemPool_t pool, cudaMemPoolAttr which) {
    int value = 99;
    cudaMemPoolGetAttribute(pool, which, &value);
    return value;
}

cudaError_t set(cudaMemPool_t pool, cudaMemPoolAttr which, uint64_t value) {
    return cudaMemPoolSetAttribute(pool, which, &value);
}

void show_amounts(const char* when, cudaMemPool_t pool) {
    std::printf("%s: %s = used %lld (at most %lld), reserved %lld (at most %lld)\n", current_section, when,
                amount(pool, cudaMemPoolAttrUsedMemCurrent), amount(pool, cudaMemPoolAttrUsedMemHigh),
                amount(pool, cudaMemPoolAttrReservedMemCurrent),
                amount(pool, cudaMemPoolAttrReservedMemHigh));
}

cudaMemPoolProps pool_on(int device) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    return properties;
}

void default_pool() {
    section("default pool");
    cudaMemPool_t pool = nullptr, current = nullptr;
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
    SHOW(cudaDeviceGetDefaultMemPool(&current, 1000));
    SHOW(cudaDeviceGetMemPool(&current, 1000));
    SHOW(cudaDeviceGetMemPool(&current, 0));
    SHOW(current == pool);
    SHOW(amount(pool, cudaMemPoolAttrReleaseThreshold));
    SHOW(policy(pool, cudaMemPoolReuseFollowEventDependencies));
    SHOW(policy(pool, cudaMemPoolReuseAllowOpportunistic));
    SHOW(policy(pool, cudaMemPoolReuseAllowInternalDependencies));
    SHOW(set(pool, cudaMemPoolReuseAllowOpportunistic, 0));
    SHOW(policy(pool, cudaMemPoolReuseAllowOpportunistic));
    SHOW(set(pool, cudaMemPoolReuseAllowOpportunistic, 1));
    SHOW(set(pool, cudaMemPoolAttrUsedMemCurrent, 0));
    SHOW(set(pool, cudaMemPoolAttrReservedMemCurrent, 0));
    SHOW(set(pool, cudaMemPoolAttrUsedMemHigh, 1));
    SHOW(set(pool, static_cast<cudaMemPoolAttr>(0), 0));
    SHOW(set(nullptr, cudaMemPoolAttrReleaseThreshold, 0));
    SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, nullptr));
    SHOW(cudaMemPoolDestroy(pool));

    section("amounts");
    char *small = nullptr, *large = nullptr;
    show_amounts("at first", pool);
    SHOW(cudaMallocAsync(&small, 1000, nullptr));
    show_amounts("1,000 bytes", pool);
    SHOW(cudaMallocAsync(&large, 40 * mebibyte, nullptr));
    show_amounts("and 40 MiB", pool);
    SHOW(cudaFreeAsync(large, nullptr));
    show_amounts("those freed", pool);
    SHOW(cudaStreamSynchronize(nullptr));
    show_amounts("waited", pool);
    SHOW(cudaFreeAsync(small, nullptr));
    SHOW(cudaDeviceSynchronize());
    show_amounts("all freed", pool);
    SHOW(set(pool, cudaMemPoolAttrUsedMemHigh, 0));
    SHOW(set(pool, cudaMemPoolAttrReservedMemHigh, 0));
    show_amounts("marks reset", pool);

    section("threshold");
    SHOW(set(pool, cudaMemPoolAttrReleaseThreshold, UINT64_MAX));
    SHOW(amount(pool, cudaMemPoolAttrReleaseThreshold));
    for (int round = 0; round < 3; ++round) {
        cudaMallocAsync(&large, 100 * mebibyte, nullptr);
        cudaFreeAsync(large, nullptr);
    }
    SHOW(cudaDeviceSynchronize());
    show_amounts("100 MiB three times", pool);
    SHOW(cudaMemPoolTrimTo(pool, 200 * mebibyte));
    show_amounts("trimmed to 200 MiB", pool);
    SHOW(cudaMemPoolTrimTo(pool, 70 * mebibyte));
    show_amounts("trimmed to 70 MiB", pool);
    SHOW(set(pool, cudaMemPoolAttrReleaseThreshold, 40 * mebibyte));
    SHOW(cudaDeviceSynchronize());
    show_amounts("a threshold of 40 MiB", pool);
    SHOW(cudaMemPoolTrimTo(pool, 0));
    show_amounts("trimmed to nothing", pool);
    SHOW(set(pool, cudaMemPoolAttrReleaseThreshold, 0));
}

void own_pool() {
    section("own pool");
    cudaMemPool_t pool = nullptr, current = nullptr;
    cudaMemPoolProps properties = pool_on(0);
    const cudaMemPoolProps blank{}, elsewhere = pool_on(1000);
    char* memory = nullptr;
    SHOW(cudaMemPoolCreate(&pool, nullptr));
    SHOW(cudaMemPoolCreate(&pool, &blank));
    SHOW(cudaMemPoolCreate(&pool, &elsewhere));
    SHOW(cudaMemPoolCreate(&pool, &properties));
    SHOW(cudaMallocFromPoolAsync(&memory, 512, nullptr, nullptr));
    SHOW(cudaMallocFromPoolAsync(&memory, 512, pool, nullptr));
    show_amounts("512 bytes", pool);
    cudaPointerAttributes attributes{};
    SHOW(cudaPointerGetAttributes(&attributes, memory));
    SHOW(attributes.type);
    SHOW(attributes.device);
    SHOW(cudaStreamSynchronize(nullptr));
    SHOW(cudaFree(memory));
    show_amounts("after cudaFree", pool);

    section("access");
    cudaMemAccessDesc access{properties.location, cudaMemAccessFlagsProtReadWrite};
    cudaMemAccessFlags flags = cudaMemAccessFlagsProtNone;
    SHOW(cudaMemPoolGetAccess(&flags, pool, &access.location));
    SHOW(flags);
    SHOW(cudaMemPoolSetAccess(pool, &access, 1));
    access.flags = cudaMemAccessFlagsProtNone;
    SHOW(cudaMemPoolSetAccess(pool, &access, 1));

    section("current pool");
    SHOW(cudaDeviceSetMemPool(0, pool));
    SHOW(cudaMallocAsync(&memory, 1024, nullptr));
    SHOW(amount(pool, cudaMemPoolAttrUsedMemCurrent));
    SHOW(cudaMemPoolDestroy(pool));
    SHOW(cudaDeviceGetMemPool(&current, 0));
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
    SHOW(current == pool);
    SHOW(cudaMemsetAsync(memory, 0, 1024, nullptr));
    SHOW(cudaFreeAsync(memory, nullptr));
    SHOW(cudaDeviceSynchronize());

    section("limited pool");
    properties.maxSize = 64 * mebibyte;
    SHOW(cudaMemPoolCreate(&pool, &properties));
    SHOW(cudaMallocFromPoolAsync(&memory, 65 * mebibyte, pool, nullptr));
    SHOW(cudaMallocFromPoolAsync(&memory, 64 * mebibyte, pool, nullptr));
    SHOW(cudaFreeAsync(memory, nullptr));
    SHOW(cudaMemPoolDestroy(pool));
}

void bad_frees() {
    section("frees");
    char *memory = nullptr, host[16];
    SHOW(cudaMallocAsync(&memory, size_t{1} << 50, nullptr));
    SHOW(cudaMallocAsync(&memory, 1024, nullptr));
    SHOW(cudaFreeAsync(host, nullptr));
    SHOW(cudaFreeAsync(memory + 256, nullptr));
    SHOW(cudaFreeAsync(memory, nullptr));
    section("frees, again");
    SHOW(cudaFreeAsync(memory, nullptr));
    section("frees, managed");
    SHOW(cudaMallocManaged(&memory, 1024));
    SHOW(cudaFreeAsync(memory, nullptr));
    SHOW(cudaDeviceSynchronize());
}

// A stream that is being captured, and in the end its graph.
struct Recording {
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;

    explicit Recording(const char* name) {
        section(name);
        cudaStreamCreate(&stream);
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    ~Recording() {
        cudaStreamSynchronize(stream);
        if (executable != nullptr) cudaGraphExecDestroy(executable);
        if (graph != nullptr) cudaGraphDestroy(graph);
        cudaStreamDestroy(stream);
    }

    void end(unsigned long long flags = 0) {
        SHOW(cudaStreamEndCapture(stream, &graph));
        if (graph != nullptr) SHOW(cudaGraphInstantiate(&executable, graph, flags));
    }

    cudaError_t launch() const { return cudaGraphLaunch(executable, stream); }
};

void freed_inside(int* result) {
    Recording r("allocated and freed inside");
    int* scratch = nullptr;
    SHOW(cudaMallocAsync(&scratch, sizeof(int), r.stream));
    store<<<1, 1, 0, r.stream>>>(scratch, 7);
    SHOW(cudaMemcpyAsync(result, scratch, sizeof(int), cudaMemcpyDeviceToHost, r.stream));
    SHOW(cudaFreeAsync(scratch, r.stream));
    r.end();
    cudaGraphNode_t nodes[8];
    size_t count = 8;
    SHOW(cudaGraphGetNodes(r.graph, nodes, &count));
    for (size_t i = 0; i < count; ++i) {
        cudaGraphNodeType type{};
        cudaGraphNodeGetType(nodes[i], &type);
        SHOW(type);
    }
    SHOW(r.launch());
    SHOW(r.launch());
    SHOW(cudaStreamSynchronize(r.stream));
    SHOW(*result);
}

void freed_outside(const char* name, unsigned long long flags, int* result) {
    Recording r(name);
    int* kept = nullptr;
    SHOW(cudaMallocAsync(&kept, sizeof(int), r.stream));
    store<<<1, 1, 0, r.stream>>>(kept, 8);
    r.end(flags);
    SHOW(r.launch());
    SHOW(r.launch());
    SHOW(cudaMemcpyAsync(result, kept, sizeof(int), cudaMemcpyDeviceToHost, r.stream));
    SHOW(cudaFreeAsync(kept, r.stream));
    SHOW(r.launch());
    SHOW(cudaStreamSynchronize(r.stream));
    SHOW(*result);
    SHOW(cudaFree(kept));
}

void foreign_free() {
    int* earlier = nullptr;
    cudaMallocAsync(&earlier, sizeof(int), nullptr);
    cudaDeviceSynchronize();
    Recording r("a free of what no graph allocates");
    SHOW(cudaFreeAsync(earlier, r.stream));
    r.end();
    SHOW(cudaFree(earlier));
}

}  // namespace

void topic::pools() {
    default_pool();
    own_pool();
    bad_frees();
}

void topic::graph_memory() {
    int* result = nullptr;
    cudaMallocHost(&result, sizeof(int));
    freed_inside(result);
    freed_outside("freed outside", 0, result);
    freed_outside("freed at the next launch", cudaGraphInstantiateFlagAutoFreeOnLaunch, result);
    foreign_free();
    SHOW(cudaDeviceGraphMemTrim(0));
    cudaFreeHost(result);
}
