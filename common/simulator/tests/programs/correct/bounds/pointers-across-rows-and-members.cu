// expect: none
// Pointers that go on into the next row or member, addresses that are never used, and vectors taken apart.
#include <cstdint>

#define CELL(i) (reinterpret_cast<float*>(tile)[i])

struct Body {
    float position[3];
    float mass;
};

struct Packet {
    int length;
    int words[1];  // As many as were allocated.
};

struct Quad {
    float a, b, c, d;
};

__device__ Quad quad(float x) {
    return {x, x, x, x};
}

__device__ float sum_of(const float* first, const float* last) {
    return first == last ? 0.0f : *first + sum_of(first + 1, last);
}

__global__ void rows(float* out) {
    __shared__ float tile[4][8];
    const int t = threadIdx.x, y = t / 8, x = t % 8, first = 0;
    (&tile[0][0])[t] = t;
    __syncthreads();
    float* row = tile[first];
    float sum = row[t] + tile[y][x];
    sum += (&tile[first][0])[t] + tile[y][x];
    sum += *(&tile[first][first] + t) + tile[y][x];
    sum += reinterpret_cast<float*>(tile[first])[t] + tile[y][x];
    sum += CELL(t) + tile[y][x];
    sum += *(tile[first] + t);
    const float* next = &tile[y][x + 1];
    sum += next[-1];
    if (x < 7) sum += *next;
    for (const float* cell = &tile[y][0]; cell != &tile[y][8]; ++cell) sum += *cell;
    sum += x < 7 ? tile[y][x + 1] : 0.0f;
    sum += sum_of(&tile[y][x], &tile[y][x + 1]) + sum_of(tile[y], tile[y] + 8) +
           sum_of(tile[y] + x, tile[y] + x + 1);
    out[t] = sum;
}

__global__ void members(Body* bodies, Packet* packet) {
    const int t = threadIdx.x, first = 0;
    reinterpret_cast<float*>(bodies)[t] = t;
    reinterpret_cast<float*>(&bodies[first])[t] += 1;
    (&bodies[first].position[0])[t] += 1;
    packet->words[t] = t;
}

__global__ void scalars(float* out) {
    const float4 v = make_float4(1, 2, 3, 4);
    const float a = v.x, b = v.y, c = v.z, d = v.w;
    // clang-format off
    out[0] = a; out[1] = b; out[2] = c; out[3] = d;
    out[7] = v.w; out[6] = v.z; out[5] = v.y; out[4] = v.x;
    // clang-format on
    const float4 w = make_float4(out[0], out[1], out[2], out[3]);
    *reinterpret_cast<Quad*>(out + 8) = quad(w.x);
    *reinterpret_cast<float3*>(out + 12) = make_float3(1, 2, 3);
}

// The bytes may start anywhere, so the kernel finds an aligned place among them.
__global__ void aligned_by_hand(float* out) {
    __shared__ char flags[33];
    __shared__ char pool[32 * sizeof(double) + 7];
    auto* values = reinterpret_cast<double*>(pool + -reinterpret_cast<std::uintptr_t>(pool) % 8);
    flags[threadIdx.x] = 1;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = values[31 - threadIdx.x] + flags[0];
}

int main() {
    float* data;
    cudaMalloc(&data, 256 * sizeof(float));
    rows<<<1, 32>>>(data);
    members<<<1, 32>>>(reinterpret_cast<Body*>(data), reinterpret_cast<Packet*>(data + 64));
    scalars<<<1, 1>>>(data + 1);
    aligned_by_hand<<<1, 32>>>(data);
    return cudaFree(data);
}
