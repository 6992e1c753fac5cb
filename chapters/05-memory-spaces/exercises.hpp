// The functions that you write in chapter 05. Pointers are to device memory unless a comment says otherwise,
// and any size from 0 to 2^30 can occur.
#pragma once

#include <cuda_runtime.h>

// Sets each row of `out` to the same row of `in` times gains[row]. Both have `height` rows of `width`
// elements, and neither of the two is more than 500,000.
void coalesce(const float* in, const float* gains, float* out, int width, int height);

struct Particle {
    float height;
    float speed;
    float mass;
    float charge;
};

inline constexpr float gravity = -9.81f;

// `storage` has room for the 4 * n floats of n particles. How they are arranged in it is up to you.
void store_particles(const Particle* particles, float* storage, int n);
void load_particles(const float* storage, Particle* particles, int n);

// Lets the stored particles fall for `seconds`: first speed += gravity * seconds, then
// height += speed * seconds.
void struct_of_arrays(float* storage, int n, float seconds);

inline constexpr int max_coefficients = 32;

// Sets y[i] to c[0] + c[1] * x[i] + c[2] * x[i]^2 + ..., where c is `host_coefficients`, an array in host
// memory of `count` elements. `count` is from 1 to max_coefficients.
void constant_memory(const float* host_coefficients, int count, const float* x, float* y, int n);

inline constexpr int candidates = 6;

// In district d, voter v voted for ballots[v * districts + d], a number below `candidates`. Sets winners[d]
// to the candidate with the most votes there; of several with as many, to the lowest.
void registers(const int* ballots, int* winners, int voters, int districts);

// Returns managed memory for n floats, n being at least 1. The caller frees it with cudaFree.
float* allocate_samples(int n);

// Multiplies each of the samples by `gain` in a kernel, and returns the largest absolute value among the
// results, found by the host. `samples` came from allocate_samples(n).
float unified_memory(float* samples, int n, float gain);
