// `texture_mistakes NAME wrong` makes one mistake with a texture, a surface or an array, and `right` avoids
// it. The line that deserves the blame ends in a comment with the name.
#include <functional>
#include <map>
#include <string>

#include "../../tests/programs/correct/check.hpp"

// clang-format off
bool wrong;
float *ones, *out;  // 256 floats each.

// 8 × 4 texels, filled from `ones`.
template <class T>
struct Picture {
    explicit Picture(bool filled = true) {
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
        cudaMallocArray(&array, &format, 8, 4, cudaArraySurfaceLoadStore);
        if (filled) cudaMemcpy2DToArray(array, 0, 0, ones, 8 * sizeof(T), 8 * sizeof(T), 4, cudaMemcpyDeviceToDevice);
        resource.resType = cudaResourceTypeArray;
        resource.res.array.array = array;
    }
    ~Picture() { cudaDeviceSynchronize(); cudaFreeArray(array); }
    cudaArray_t array = nullptr;
    cudaResourceDesc resource{};
};

cudaResourceDesc over(float* memory) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory, cudaCreateChannelDesc<float>(), 32 * sizeof(float)};
    return resource;
}

struct Texture {
    explicit Texture(const cudaResourceDesc& resource, cudaTextureFilterMode filter = cudaFilterModePoint, cudaTextureReadMode mode = cudaReadModeElementType) {
        cudaTextureDesc description{};
        description.filterMode = filter;
        description.readMode = mode;
        cudaCreateTextureObject(&object, &resource, &description, nullptr);  // filtered-integers normalised-floats misaligned-start
    }
    ~Texture() { cudaDeviceSynchronize(); cudaDestroyTextureObject(object); }
    cudaTextureObject_t object = 0;
};

struct Surface {
    explicit Surface(const cudaResourceDesc& resource) { cudaCreateSurfaceObject(&object, &resource); }
    ~Surface() { cudaDeviceSynchronize(); cudaDestroySurfaceObject(object); }
    cudaSurfaceObject_t object = 0;
};

__global__ void sample(cudaTextureObject_t texture, float* to) {
    to[threadIdx.x] = 2 * tex2D<float>(texture, threadIdx.x + 0.5f, 0.5f);  // no-texture destroyed wrong-fetch wrong-type unfilled freed-array
}

__global__ void shift(cudaTextureObject_t texture, float* to) {
    to[threadIdx.x] = threadIdx.x + tex1Dfetch<float>(texture, (threadIdx.x + 1) % 32);  // written-while-read
}

__global__ void paint(cudaSurfaceObject_t surface, int step) {
    surf2Dwrite(1.0f * threadIdx.x, surface, threadIdx.x * step, 0);  // x-in-elements past-the-surface same-texel
}

const std::map<std::string, std::function<void()>> cases{
    {"no-texture", [] { const Picture<float> picture; const Texture texture(picture.resource); sample<<<1, 8>>>(wrong ? 0 : texture.object, out); }},
    {"destroyed", [] {
        const Picture<float> picture;
        const Texture kept(picture.resource);
        const cudaTextureObject_t gone = Texture(picture.resource).object;
        sample<<<1, 8>>>(wrong ? gone : kept.object, out);
    }},
    {"freed-array", [] {
        const Picture<float> kept;
        auto* const gone = new Picture<float>;
        const Texture texture(wrong ? gone->resource : kept.resource);
        delete gone;
        sample<<<1, 8>>>(texture.object, out);
    }},
    {"wrong-fetch", [] { const Picture<float> picture; const Texture texture(wrong ? over(ones) : picture.resource); sample<<<1, 8>>>(texture.object, out); }},
    {"wrong-type", [] {
        const Picture<unsigned char> picture;
        const Texture texture(picture.resource, cudaFilterModePoint, wrong ? cudaReadModeElementType : cudaReadModeNormalizedFloat);
        sample<<<1, 8>>>(texture.object, out);
    }},
    {"unfilled", [] { const Picture<float> picture(!wrong); const Texture texture(picture.resource); sample<<<1, 8>>>(texture.object, out); }},
    {"written-while-read", [] { const Texture texture(over(ones)); shift<<<1, 32>>>(texture.object, wrong ? ones : out); }},
    {"filtered-integers", [] { const Picture<int> picture; const Texture texture(picture.resource, wrong ? cudaFilterModeLinear : cudaFilterModePoint); }},
    {"normalised-floats", [] { const Picture<float> picture; const Texture texture(picture.resource, cudaFilterModePoint, wrong ? cudaReadModeNormalizedFloat : cudaReadModeElementType); }},
    {"misaligned-start", [] { const Texture texture(over(ones + (wrong ? 1 : 128))); }},
    {"x-in-elements", [] { const Picture<float> picture; const Surface surface(picture.resource); paint<<<1, 8>>>(surface.object, wrong ? 1 : 4); }},
    {"past-the-surface", [] { const Picture<float> picture; const Surface surface(picture.resource); paint<<<1, wrong ? 9 : 8>>>(surface.object, 4); }},
    {"same-texel", [] { const Picture<float> picture; const Surface surface(picture.resource); paint<<<1, 8>>>(surface.object, wrong ? 0 : 4); }},
    {"three-channels", [] {
        const cudaChannelFormatDesc format = cudaCreateChannelDesc(8, 8, 8, wrong ? 0 : 8, cudaChannelFormatKindUnsigned);
        cudaArray_t array = nullptr;
        cudaMallocArray(&array, &format, 8, 4);  // three-channels
        cudaFreeArray(array);
    }},
    {"copy-too-wide", [] { const Picture<float> picture; cudaMemcpy2DToArray(picture.array, 0, 0, ones, 128, wrong ? 128 : 32, 4, cudaMemcpyDeviceToDevice); }},  // copy-too-wide
    {"leaked-array", [] {
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        cudaArray_t array = nullptr;
        cudaMallocArray(&array, &format, 8, 4);  // leaked-array
        if (!wrong) cudaFreeArray(array);
    }},
};
// clang-format on

int main(int, char** arguments) {
    wrong = std::string(arguments[2]) == "wrong";
    const OnDevice<float> written(std::vector<float>(256, 1)), results(256);
    ones = written.data(), out = results.data();
    cases.at(arguments[1])();
    cudaDeviceSynchronize();
    return verdict();
}
