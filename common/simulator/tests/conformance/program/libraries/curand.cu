// cuRAND's host API: its sequences, and its statuses.
#include <curand.h>

#include "../topics.hpp"
#include "libraries.hpp"

namespace {

void show_result(curandStatus_t status) {
    ::show_result(static_cast<long long>(status));
}
using ::show_result;

constexpr size_t count = 100000;

// The first few, some from further on, and the last.
template <class T>
void show_some(const char* key, const T* device, const char* format) {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
    show_key(key);
    for (const size_t at : {size_t{0}, size_t{1}, size_t{2}, size_t{4097}, size_t{70001}, count - 1})
        std::printf(format, values[at]);
    std::printf("\n");
}

void sequences(const char* name, curandRngType_t type, void* memory) {
    section(name);
    curandGenerator_t generator = nullptr;
    SHOW(curandCreateGenerator(&generator, type));
    SHOW(curandSetPseudoRandomGeneratorSeed(generator, 1234));
    SHOW(curandSetQuasiRandomGeneratorDimensions(generator, 2));
    auto* const words = static_cast<unsigned*>(memory);
    auto* const reals = static_cast<float*>(memory);
    auto* const doubles = static_cast<double*>(memory);
    cudaMemset(memory, 0, count * sizeof(double));
    SHOW(curandGenerate(generator, words, count));
    show_some("words", words, " %x");
    SHOW(curandGenerateUniform(generator, reals, count));
    show_some("uniform", reals, " %.6g");
    SHOW(curandGenerateUniformDouble(generator, doubles, count));
    show_some("uniform doubles", doubles, " %.14g");
    SHOW(curandGenerateNormal(generator, reals, count, 10, 2));
    show_some("normal", reals, " %.4g");
    SHOW(curandGenerateLogNormalDouble(generator, doubles, count, 1, 0.5));
    show_some("log-normal doubles", doubles, " %.6g");
    SHOW(curandGeneratePoisson(generator, words, count, 7));
    show_some("Poisson", words, " %u");
    SHOW(curandSetGeneratorOffset(generator, 5));
    SHOW(curandGenerateUniform(generator, reals, count));
    show_some("uniform from an offset", reals, " %.6g");
    SHOW(curandGenerateUniform(generator, reals, 3));
    SHOW(curandGenerateNormal(generator, reals, 3, 0, 1));
    SHOW(curandGenerateLongLong(generator, static_cast<unsigned long long*>(memory), 4));
    SHOW(curandDestroyGenerator(generator));
}

}  // namespace

void topic::curand() {
    void* memory = nullptr;
    cudaMalloc(&memory, count * sizeof(double));
    sequences("XORWOW", CURAND_RNG_PSEUDO_DEFAULT, memory);
    sequences("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A, memory);
    sequences("Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10, memory);
    sequences("MTGP32", CURAND_RNG_PSEUDO_MTGP32, memory);
    sequences("MT19937", CURAND_RNG_PSEUDO_MT19937, memory);
    sequences("Sobol", CURAND_RNG_QUASI_SOBOL32, memory);
    sequences("scrambled Sobol", CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, memory);
    section("wrong");
    curandGenerator_t generator = nullptr;
    SHOW(curandCreateGenerator(&generator, static_cast<curandRngType_t>(7)));
    SHOW(curandGenerateUniform(nullptr, static_cast<float*>(memory), 4));
    SHOW(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
    SHOW(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
    SHOW(curandGeneratePoisson(generator, static_cast<unsigned*>(memory), 4, -1));
    SHOW(curandGenerateUniform(generator, static_cast<float*>(memory), 0));
}
