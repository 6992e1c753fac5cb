// Calls that only tune the caches or the scheduler, and what they give back.
#include "../show.hpp"
#include "../topics.hpp"

void topic::hints() {
    section("persisting L2");
    cudaStream_t stream = nullptr, other = nullptr;
    cudaStreamCreate(&stream);
    cudaStreamCreate(&other);
    char* memory = nullptr;
    cudaMalloc(&memory, 4096);
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, 0);
    SHOW(properties.persistingL2CacheMaxSize > 0 && properties.accessPolicyMaxWindowSize > 0);
    SHOW(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1 << 20));
    SHOW(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, size_t{1} << 32));
    cudaStreamAttrValue window{}, back{};
    window.accessPolicyWindow = {memory, 4096, 0.5f, cudaAccessPropertyPersisting,
                                 cudaAccessPropertyStreaming};
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
    SHOW(cudaStreamCopyAttributes(other, stream));
    SHOW(cudaStreamGetAttribute(other, cudaStreamAttributeAccessPolicyWindow, &back));
    SHOW(back.accessPolicyWindow.num_bytes);
    window.accessPolicyWindow.hitRatio = 2;
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
    window.accessPolicyWindow = {memory, size_t{1} << 32, 1, cudaAccessPropertyPersisting,
                                 cudaAccessPropertyStreaming};
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
    window.accessPolicyWindow = {memory, 4096, 1, cudaAccessPropertyNormal, cudaAccessPropertyPersisting};
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
    SHOW(cudaCtxResetPersistingL2Cache());
    section("others");
    back = {};
    back.syncPolicy = cudaSyncPolicyYield;
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &back));
    SHOW(cudaStreamSetAttribute(stream, static_cast<cudaStreamAttrID>(999), &back));
    SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 32));
}
