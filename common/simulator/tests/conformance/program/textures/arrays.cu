// CUDA arrays and the objects over them, with right and wrong arguments; and surfaces.
#include "../topics.hpp"
#include "textures.hpp"

namespace {

constexpr cudaMemcpyKind to_device = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind to_host = cudaMemcpyDeviceToHost;

cudaError_t allocate(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
    cudaArray_t array = nullptr;
    return cudaMalloc3DArray(&array, &format, extent, flags);
}

void allocations() {
    section("allocation");
    const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>();
    SHOW(allocate(real, {0, 0, 0}));
    SHOW(allocate(real, {4, 0, 4}));
    SHOW(allocate(real, {131072, 0, 0}));
    SHOW(allocate(real, {131073, 0, 0}));
    SHOW(allocate(real, {4, 65537, 0}));
    SHOW(allocate(real, {4, 4, 16385}));
    SHOW(allocate(real, {4, 4, 0}, cudaArrayLayered));
    SHOW(allocate(real, {4, 5, 6}, cudaArrayCubemap));
    SHOW(allocate(real, {4, 4, 7}, cudaArrayCubemap));
    SHOW(allocate({32, 32, 32, 0, cudaChannelFormatKindFloat}, {4, 0, 0}));
    SHOW(allocate({8, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 0, 0}));
    SHOW(allocate({64, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 0, 0}));
    SHOW(allocate({8, 16, 0, 0, cudaChannelFormatKindSigned}, {4, 0, 0}));
    SHOW(allocate(cudaCreateChannelDesc<double>(), {4, 0, 0}));
    cudaArray_t array = nullptr;
    SHOW(cudaMallocArray(&array, &real, 5, 3, cudaArraySurfaceLoadStore));
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    unsigned flags = 0;
    SHOW(cudaArrayGetInfo(&format, &extent, &flags, array));
    SHOW(format.x * 1000 + format.f * 100 + flags);
    SHOW(extent.width * 100 + extent.height * 10 + extent.depth);
    SHOW(cudaFreeArray(array));
    SHOW(cudaFreeArray(nullptr));
}

void array_copies() {
    section("copies");
    char host[64] = {}, back[64] = {};
    count_up(host, sizeof host);
    const cudaArray_t array = array_of(std::vector<int>(12), {4, 3, 0});
    const cudaArray_t other = array_of(std::vector<int>(12), {4, 3, 0});
    SHOW(cudaMemcpy2DToArray(array, 4, 1, host, 16, 8, 2, to_device));
    SHOW(cudaMemcpy2DArrayToArray(other, 0, 0, array, 4, 1, 12, 2));
    SHOW(cudaMemcpy2DFromArray(back, 16, other, 0, 0, 16, 3, to_host));
    SHOW_BYTES(back, 48);
    SHOW(cudaMemcpyToArray(array, 8, 0, host, 28, to_device));
    SHOW(cudaMemcpyFromArray(back, array, 0, 0, 48, to_host));
    SHOW_BYTES(back, 48);
    section("wrong copies");
    SHOW(cudaMemcpy2DToArray(array, 4, 0, host, 16, 16, 1, to_device));
    SHOW(cudaMemcpy2DToArray(array, 0, 1, host, 16, 16, 3, to_device));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 8, 16, 3, to_device));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 3, 3, to_device));
    SHOW(cudaMemcpy2DToArray(array, 1, 0, host, 16, 4, 3, to_device));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 0, to_device));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 3, to_host));
    SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 16, 16, 3, to_device));
    SHOW(cudaMemcpyToArray(array, 0, 0, host, 52, to_device));
    cudaMemcpy3DParms volume{};
    volume.srcPtr = {host, 16, 4, 3};
    volume.dstArray = array;
    volume.kind = to_device;
    SHOW((volume.extent = {16, 3, 1}, cudaMemcpy3D(&volume)));
    SHOW((volume.extent = {4, 3, 2}, cudaMemcpy3D(&volume)));
    SHOW((volume.extent = {4, 3, 1}, cudaMemcpy3D(&volume)));
}

cudaError_t create(const cudaResourceDesc& resource, const cudaTextureDesc& description = reading()) {
    cudaTextureObject_t texture = 0;
    return cudaCreateTextureObject(&texture, &resource, &description, nullptr);
}

void objects() {
    section("texture objects");
    const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>();
    const cudaResourceDesc integers = resource_of(array_of(std::vector<int>(4), {4, 0, 0}));
    const cudaResourceDesc bytes = resource_of(array_of(std::vector<unsigned char>(4), {4, 0, 0}));
    const cudaResourceDesc reals = resource_of(array_of(std::vector<float>(4), {4, 0, 0}));
    const cudaTextureDesc scaled =
        reading(cudaFilterModePoint, cudaAddressModeClamp, false, cudaReadModeNormalizedFloat);
    SHOW(create(integers, reading(cudaFilterModeLinear)));
    SHOW(create(bytes, reading(cudaFilterModeLinear)));
    SHOW(create(integers, scaled));
    SHOW(create(reals, scaled));
    SHOW(create(resource_of(nullptr)));
    char* memory = nullptr;
    char host[64];
    cudaMalloc(&memory, 4096);
    SHOW(create(resource_of(memory, real, 4096)));
    SHOW(create(resource_of(memory, real, 8192)));
    SHOW(create(resource_of(memory + 4, real, 64)));
    SHOW(create(resource_of(memory + 256, real, 64)));
    SHOW(create(resource_of(memory + 512, real, 64)));
    SHOW(create(resource_of(host, real, 64)));
    SHOW(create(resource_of(nullptr, real, 64)));
    SHOW(create(resource_of(memory, real, 5, 3, 20)));
    SHOW(create(resource_of(memory, real, 9, 3, 32)));
    SHOW(create(resource_of(memory, real, 8, 3, 32)));
    const cudaTextureObject_t texture = texture_of(reals, reading(cudaFilterModeLinear));
    cudaTextureDesc description{};
    cudaResourceDesc resource{};
    SHOW(cudaGetTextureObjectTextureDesc(&description, texture));
    SHOW(description.filterMode);
    SHOW(cudaGetTextureObjectResourceDesc(&resource, texture));
    SHOW(resource.res.array.array == reals.res.array.array);
    SHOW(cudaDestroyTextureObject(texture));
    SHOW(cudaDestroyTextureObject(0));
    cudaSurfaceObject_t surface = 0;
    resource = resource_of(memory, real, 64);
    SHOW(cudaCreateSurfaceObject(&surface, &resource));
    SHOW(cudaCreateSurfaceObject(&surface, &reals));
    SHOW(cudaDestroySurfaceObject(surface));
}

__global__ void use_plane(cudaSurfaceObject_t plane, int* results) {
    surf2Dwrite(77, plane, 4, 1);
    surf2Dwrite(make_uchar2(1, 2), plane, 2, 0);
    surf2Dwrite(88, plane, 16, 0, cudaBoundaryModeZero);
    surf2Dwrite(99, plane, 40, 9, cudaBoundaryModeClamp);
    results[0] = surf2Dread<int>(plane, 8, 2);
    results[1] = surf2Dread<int>(plane, -4, 1, cudaBoundaryModeZero);
    results[2] = surf2Dread<int>(plane, -4, 1, cudaBoundaryModeClamp);
    results[3] = surf2Dread<int2>(plane, 8, 1).y;
    results[4] = surf2Dread<signed char>(plane, 0, 2);
}

__global__ void use_others(cudaSurfaceObject_t row, cudaSurfaceObject_t volume, cudaSurfaceObject_t layers,
                           int* results) {
    surf1Dwrite(5, row, 8);
    surf3Dwrite(6, volume, 4, 1, 1);
    surf2DLayeredwrite(7, layers, 0, 1, 1);
    results[0] = surf1Dread<int>(row, 8) * 100 + surf1Dread<int>(row, 4);
    results[1] = surf3Dread<int>(volume, 4, 1, 1) * 100 + surf3Dread<int>(volume, 0, 0, 1);
    results[2] = surf2DLayeredread<int>(layers, 0, 1, 1) * 100 + surf2DLayeredread<int>(layers, 4, 0, 1);
}

__global__ void write_at(cudaSurfaceObject_t plane, int x) {
    surf2Dwrite(1, plane, x, 0);
}

cudaSurfaceObject_t surface_of(cudaArray_t array) {
    const cudaResourceDesc resource = resource_of(array);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &resource);
    return surface;
}

cudaArray_t writable(cudaExtent extent, unsigned flags = 0) {
    return array_of<int>({1, 2, 3, 4, 5, 6, 7, 8, -9, 10, 11, 12}, extent, flags | cudaArraySurfaceLoadStore);
}

}  // namespace

void topic::arrays() {
    allocations();
    array_copies();
    objects();
}

void topic::surfaces() {
    section("surfaces");
    int* results = nullptr;
    cudaMallocManaged(&results, 5 * sizeof(int));
    const cudaArray_t plane = writable({4, 3, 0});
    SHOW_LAUNCH(use_plane<<<1, 1>>>(surface_of(plane), results));
    SHOW_BYTES(results, 20);
    char back[48] = {};
    cudaMemcpy2DFromArray(back, 16, plane, 0, 0, 16, 3, to_host);
    SHOW_BYTES(back, 48);
    SHOW_LAUNCH(use_others<<<1, 1>>>(surface_of(writable({4, 0, 0})), surface_of(writable({2, 2, 2})),
                                     surface_of(writable({2, 2, 2}, cudaArrayLayered)), results));
    SHOW_BYTES(results, 12);
    SHOW_LAUNCH(write_at<<<1, 1>>>(surface_of(plane), 16));
}

void topic::sticky_surface() {
    section("surfaces");
    SHOW_LAUNCH(write_at<<<1, 1>>>(surface_of(writable({4, 3, 0})), 1));
}
