// What kernels read from textures: addressing, filtering, formats, layers, cubes and levels of detail.
#include <cmath>

#include "../topics.hpp"
#include "textures.hpp"

namespace {

enum Fetch {
    by_index,
    row,
    plane,
    volume,
    row_layer,
    plane_layer,
    cube,
    cube_layer,
    gather,
    level,
    as_integers
};

__global__ void sample(cudaTextureObject_t texture, Fetch fetch, const float4* places, float4* results) {
    const float4 at = places[threadIdx.x];
    float4& result = results[threadIdx.x];
    switch (fetch) {
        case by_index: result = tex1Dfetch<float4>(texture, static_cast<int>(at.x)); break;
        case row: result = tex1D<float4>(texture, at.x); break;
        case plane: result = tex2D<float4>(texture, at.x, at.y); break;
        case volume: result = tex3D<float4>(texture, at.x, at.y, at.z); break;
        case row_layer: result = tex1DLayered<float4>(texture, at.x, static_cast<int>(at.w)); break;
        case plane_layer: result = tex2DLayered<float4>(texture, at.x, at.y, static_cast<int>(at.w)); break;
        case cube: result = texCubemap<float4>(texture, at.x, at.y, at.z); break;
        case cube_layer:
            result = texCubemapLayered<float4>(texture, at.x, at.y, at.z, static_cast<int>(at.w));
            break;
        case gather: result = tex2Dgather<float4>(texture, at.x, at.y, 0); break;
        case level: result = tex2DLod<float4>(texture, at.x, at.y, at.w); break;
        default:
            const int4 whole = tex1D<int4>(texture, at.x);
            result = make_float4(whole.x, whole.y, whole.z, whole.w);
    }
}

using Places = std::vector<float4>;

void show_samples(const char* key, cudaTextureObject_t texture, Fetch fetch, const Places& places,
                  int channels = 1) {
    float4* both = nullptr;
    cudaMallocManaged(&both, 2 * places.size() * sizeof(float4));
    for (size_t i = 0; i < places.size(); ++i) both[i] = places[i];
    sample<<<1, places.size()>>>(texture, fetch, both, both + places.size());
    show_key(key);
    if (const cudaError_t error = cudaDeviceSynchronize()) return show_result(error);
    for (size_t i = 0; i < places.size(); ++i) {
        const float* result = &both[places.size() + i].x;
        for (int channel = 0; channel < channels; ++channel)
            std::printf(channel == 0 ? " %.9g" : ",%.9g", result[channel]);
    }
    std::printf("\n");
    cudaFree(both);
}

Places along(const std::vector<float>& xs, float scale = 1) {
    Places places;
    for (const float x : xs) places.push_back({x * scale, 0, 0, 0});
    return places;
}

// The same scattered places for every run, each coordinate between `low` and `high`.
Places scattered(int count, float low, float high) {
    unsigned state = 12345;
    const auto next = [&] {
        return low +
               (high - low) * static_cast<float>((state = state * 1664525 + 1013904223) >> 12) / (1 << 20);
    };
    Places places(count);
    for (float4& place : places) place = {next(), next(), next(), 0};
    return places;
}

std::vector<float> counting(int count) {
    std::vector<float> values(count);
    for (int i = 0; i < count; ++i) values[i] = static_cast<float>(i + 1);
    return values;
}

constexpr cudaTextureFilterMode point = cudaFilterModePoint, linear = cudaFilterModeLinear;
constexpr cudaTextureAddressMode clamp = cudaAddressModeClamp;

void addressing() {
    const cudaResourceDesc five = resource_of(array_of<float>({256, 512, 1024, 2048, 4096}, {5, 0, 0}));
    const std::vector<float> xs{-7.3f, -2.3f,  -1,   -0.5f, -0.2f, -1e-9f, 0,        0.3f,
                                0.5f,  0.999f, 1,    1.25f, 2,     2.499f, 3,        4.5f,
                                4.99f, 5,      5.7f, 11.2f, 1e10f, NAN,    INFINITY, -INFINITY};
    const char* const names[] = {"wrap", "clamp", "mirror", "border"};
    for (const bool normalized : {false, true}) {
        for (const auto filter : {point, linear}) {
            section(filter == point ? (normalized ? "point, normalised" : "point")
                                    : (normalized ? "linear, normalised" : "linear"));
            for (int mode = 0; mode < 4; ++mode) {
                cudaTextureDesc description =
                    reading(filter, static_cast<cudaTextureAddressMode>(mode), normalized);
                description.borderColor[0] = 8192;
                show_samples(names[mode], texture_of(five, description), row,
                             along(xs, normalized ? 0.2f : 1));
            }
        }
    }
    section("normalised");
    const cudaResourceDesc hundred = resource_of(array_of(counting(100), {100, 0, 0}));
    Places edges;
    for (int i = 0; i < 100; ++i) edges.push_back({static_cast<float>(i) / 100, 0, 0, 0});
    show_samples("at the texels' edges", texture_of(hundred, reading(point, clamp, true)), row, edges);
    show_samples("filtered", texture_of(hundred, reading(linear, cudaAddressModeWrap, true)), row,
                 scattered(64, -2, 3));
}

void weights() {
    section("weights");
    std::vector<float> fine;
    for (int step = 0; step < 20; ++step) fine.push_back(0.5f + static_cast<float>(step) / 2048);
    for (int step = -10; step < 2; ++step) fine.push_back(1.5f + static_cast<float>(step) / 2048);
    show_samples("in a row", texture_of(resource_of(array_of<float>({0, 256}, {2, 0, 0})), reading(linear)),
                 row, along(fine));
    const std::vector<float4> corners{{256, 0, 0, 0}, {0, 256, 0, 0}, {0, 0, 256, 0}, {0, 0, 0, 256}};
    const Places inside = scattered(96, 0.5f, 1.5f);
    show_samples("in a plane", texture_of(resource_of(array_of(corners, {2, 2, 0})), reading(linear)), plane,
                 inside, 4);
    for (const bool is_far : {false, true}) {
        std::vector<float4> eight(4);
        eight.insert(is_far ? eight.end() : eight.begin(), corners.begin(), corners.end());
        show_samples("in a volume", texture_of(resource_of(array_of(eight, {2, 2, 2})), reading(linear)),
                     volume, inside, 4);
    }
}

template <class T>
void show_format(const char* key, const std::vector<T>& texels,
                 cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) {
    const cudaResourceDesc resource = resource_of(array_of(texels, {texels.size(), 0, 0}, 0, format));
    const bool is_whole = format.f != cudaChannelFormatKindFloat;
    const cudaTextureReadMode mode = is_whole ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    const Places each = along({0, 1, 2, 3});
    if (is_whole) show_samples(key, texture_of(resource, reading()), as_integers, each, 4);
    show_samples(key, texture_of(resource, reading(point, clamp, false, mode)), row, each, 4);
    show_samples(key, texture_of(resource, reading(linear, clamp, false, mode)), row,
                 scattered(24, 0.5f, 3.5f));
}

void formats() {
    section("formats");
    show_format<unsigned char>("unsigned char", {0, 77, 255, 130});
    show_format<signed char>("signed char ~ 0.0001", {-128, -127, 127, 50});
    show_format<unsigned short>("unsigned short", {0, 777, 65535, 40001});
    show_format<short>("short", {-32768, -32767, 32767, 1234});
    show_format<uchar2>("uchar2", {{1, 2}, {3, 4}, {250, 6}, {7, 8}});
    show_format<unsigned short>("half ~ 0.001", {0x3C00, 0xC123, 0x0001, 0x5555},
                                cudaCreateChannelDescHalf());
    show_format<float>("float ~ 0.000001", {0.1f, 1234.567f, 3.3333333f, 7.7777777f});
    show_format<float>("odd floats", {1e-40f, 1, INFINITY, 2});
}

void shapes() {
    const Places around = scattered(32, -1, 5);
    section("shapes");
    const cudaResourceDesc flat = resource_of(array_of(counting(12), {4, 3, 0}, cudaArrayTextureGather));
    show_samples("plane", texture_of(flat, reading()), plane, around);
    show_samples("plane", texture_of(flat, reading(linear, cudaAddressModeBorder)), plane, around);
    show_samples("gather", texture_of(flat, reading()), gather, around, 4);
    show_samples("a plane as a row", texture_of(flat, reading(linear)), row, around);
    const cudaResourceDesc block = resource_of(array_of(counting(24), {4, 3, 2}));
    show_samples("volume", texture_of(block, reading()), volume, around);
    show_samples("volume ~ 0.001", texture_of(block, reading(linear)), volume, around);
    const Places layered{{1, 1, 0, 0}, {1.25f, 2, 0, 1}, {3, 0, 0, 2}, {3, 0, 0, -1}, {3, 0, 0, 70000}};
    show_samples("layers of rows",
                 texture_of(resource_of(array_of(counting(8), {4, 0, 2}, cudaArrayLayered)), reading(linear)),
                 row_layer, layered);
    show_samples(
        "layers of planes",
        texture_of(resource_of(array_of(counting(24), {4, 3, 2}, cudaArrayLayered)), reading(linear)),
        plane_layer, layered);
    Places directions = scattered(32, -1, 1);
    directions.insert(directions.end(),
                      {{1, 1, 1, 0}, {1, -1, 0, 0}, {-1, 0, 1, 0}, {0, 1, -1, 0}, {1, 0, 0, 0}});
    const cudaResourceDesc six = resource_of(array_of(counting(96), {4, 4, 6}, cudaArrayCubemap));
    show_samples("cube", texture_of(six, reading(point, clamp, true)), cube, directions);
    show_samples("cube", texture_of(six, reading(linear, clamp, true)), cube, directions);
    show_samples("cube", texture_of(six, reading(linear, cudaAddressModeWrap, true)), cube, directions);
    show_samples(
        "layers of cubes",
        texture_of(resource_of(array_of(counting(48), {2, 2, 12}, cudaArrayCubemap | cudaArrayLayered)),
                   reading(point, clamp, true)),
        cube_layer, {{1, 0.5f, 0.2f, 0}, {0.1f, -1, 0.2f, 1}});
}

void plain_memory() {
    section("plain memory");
    float* values = nullptr;
    const std::vector<float> host = counting(256);
    cudaMalloc(&values, 1024);
    cudaMemcpy(values, host.data(), 1024, cudaMemcpyHostToDevice);
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    const Places indices = along({-1, 0, 3, 9, 10, 300});
    show_samples("by index", texture_of(resource_of(values, format, 40), reading()), by_index, indices, 4);
    show_samples("by index", texture_of(resource_of(values, format, 40), reading(linear, clamp, true)),
                 by_index, indices);
    show_samples("pitched", texture_of(resource_of(values, format, 5, 3, 128), reading(linear)), plane,
                 scattered(16, -1, 6));
}

void levels() {
    section("levels");
    cudaMipmappedArray_t pyramid = nullptr;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    SHOW(cudaMallocMipmappedArray(&pyramid, &format, {4, 4, 0}, 3));
    cudaArray_t one = nullptr;
    for (unsigned number = 0; number < 3; ++number) {
        cudaGetMipmappedArrayLevel(&one, pyramid, number);
        std::vector<float> texels = counting(16 >> (2 * number));
        for (float& texel : texels) texel += 256.0f * number;
        fill_array(one, texels, {4U >> number, 4U >> number, 0});
    }
    SHOW(cudaGetMipmappedArrayLevel(&one, pyramid, 3));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = pyramid;
    Places places;
    for (const float lod : {-1.0f, 0.0f, 0.3f, 0.499f, 0.5f, 0.75f, 1.0f, 1.5f, 1.6f, 2.0f, 5.0f})
        places.push_back({0.375f, 0.625f, 0, lod});
    for (const float most : {0.0f, 1.25f, 2.0f}) {
        for (const auto filter : {point, linear}) {
            cudaTextureDesc description = reading(point, clamp, true);
            description.mipmapFilterMode = filter;
            description.maxMipmapLevelClamp = most;
            show_samples(filter == point ? "nearest" : "blended", texture_of(resource, description), level,
                         places);
        }
    }
    SHOW(cudaFreeMipmappedArray(pyramid));
}

}  // namespace

void topic::textures() {
    addressing();
    weights();
    formats();
    shapes();
    plain_memory();
    levels();
}
