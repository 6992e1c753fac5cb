#!/usr/bin/env bash
# `warpbook exec` on a Make, a CMake and a Python project, each with a right and a wrong kernel.
set -uo pipefail
# shellcheck source=common/setup/tests/tap.sh
source "$(dirname "$0")/../../setup/tests/tap.sh"
warpbook=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1
unset MAKEFLAGS MAKELEVEL

cat >square.cu <<'END'
__device__ float square(float x) { return x * x; }
END
cat >kernels.cu <<'END'
__device__ float square(float x);
__global__ void square_all(float* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n + BEYOND) values[i] = square(values[i]);
}
extern "C" void on_gpu(float* values, int n) {
    float* copy;
    cudaMalloc(&copy, n * sizeof(float));
    cudaMemcpy(copy, values, n * sizeof(float), cudaMemcpyHostToDevice);
    square_all<<<n / 32 + 1, 32>>>(copy, n);
    cudaMemcpy(values, copy, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(copy);
}
END
cat >main.cpp <<'END'
#include <cuda_runtime.h>
#include <cstdio>
extern "C" void on_gpu(float* values, int n);
int main(int argc, char**) {
    if (argc > 1) return 2;
    float values[3] = {1, 2, 3};
    on_gpu(values, 3);
    std::printf("last %g\n", values[2]);
    return cudaGetLastError();
}
END
cat >Makefile <<'END'
BEYOND = 0
test: program; ./program
program: main.o kernels.o square.o link.o; g++ $^ -L/usr/local/cuda/lib64 -lcudart -o $@
link.o: kernels.o square.o; nvcc -arch=sm_90 -dlink $^ -o $@
%.o: %.cu; nvcc -O3 -arch=sm_90 -Xcompiler -O2,-Wall -DBEYOND=$(BEYOND) -dc $<
main.o: main.cpp; g++ -O2 -I$(CUDA_HOME)/include -c $<
END
in_simulator() { "$warpbook" exec -- "$@"; }

check 'make builds, and claims no check' says 0 'No program ran in the simulator' in_simulator make program
check 'make runs a right kernel' says 0 'last 9 ✓ make -s: no mistake found' in_simulator make -s
check 'outside, the program says what it is' says 2 'never on a GPU' ./program
check 'one that declines is not told to check its logic' says 1 'code 2 Note: It ended before it launched any kernel' in_simulator ./program now
check 'a wrong kernel is named, whatever the command exits with' says 1 'kernels.cu:4' "$warpbook" exec --json found.json -- sh -c 'make -B BEYOND=1; true'
check 'also in the JSON' grep -q '"kind": "out-of-bounds"' found.json
check 'a command that fails is no mistake in CUDA' says 1 'exited with code 2 Note: No program ran' in_simulator make nothing

check 'device code is taken from an archive' says 0 'last 9' in_simulator sh -c \
    'make -s -B program && nvcc -lib square.o -o square.a && nvcc main.o kernels.o square.a -o archived && ./archived'

cat >module.cpp <<'END'
#include <cuda.h>
int main(int, char** arguments) {
    CUcontext context;
    CUmodule module;
    CUfunction fill;
    CUdeviceptr data;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuModuleLoad(&module, arguments[1]);
    cuModuleGetFunction(&fill, module, "fill");
    cuMemAlloc(&data, 4);
    void* parameters[] = {&data};
    cuLaunchKernel(fill, 1, 1, 1, 2, 1, 1, 0, nullptr, parameters, nullptr);
    return cuCtxSynchronize();
}
END
echo 'extern "C" __global__ void fill(int* data) { *data = threadIdx.x; }' >fill.cu
# shellcheck disable=SC2016
check "the driver's library is where Makefiles look" says 0 'is done' in_simulator sh -c \
    'test -f "$CUDA_PATH/lib64/stubs/libcuda.so" && nvcc module.cpp -L"$CUDA_PATH/lib64/stubs" -lcuda -o module'
for form in ptx cubin fatbin; do
    check "a $form is loaded and checked" says 1 'Race in global memory fill.cu:1' in_simulator sh -c "nvcc -arch=sm_90 -$form fill.cu && ./module fill.$form"
done

cat >unknown.cu <<'END'
#include <cuda_runtime.h>
int main() {
    cudaIpcCloseMemHandle(nullptr);
}
END
check 'what the simulator lacks is named, with its line' says 2 'unknown.cu:3' in_simulator nvcc -run unknown.cu

if type -P cmake >/dev/null; then
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(squares LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
enable_testing()
foreach(beyond 0 1)
    add_library(kernels_${beyond} SHARED kernels.cu square.cu)
    set_target_properties(kernels_${beyond} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    target_compile_definitions(kernels_${beyond} PRIVATE BEYOND=${beyond})
    add_executable(program_${beyond} main.cpp)
    target_link_libraries(program_${beyond} kernels_${beyond} CUDA::cudart)
    add_test(beyond_${beyond} program_${beyond})
endforeach()
END
    check 'CMake finds the compiler and the toolkit' says 0 'Found CUDAToolkit' in_simulator cmake -B sim -DCMAKE_BUILD_TYPE=Release
    check 'and builds' says 0 'is done' in_simulator cmake --build sim
    check 'ctest runs a right kernel' says 0 'no mistake found' in_simulator ctest --test-dir sim -R beyond_0
    check 'and says which program has the wrong one' says 1 'with sim/program_1 kernels.cu:4' in_simulator ctest --test-dir sim
else
    echo 'ok - CMake # SKIP it is not installed' && count=$((count + 1))
fi

cat >script.py <<'END'
import ctypes, subprocess, sys
import numpy

subprocess.run(f"nvcc -shared -rdc=true -Xcompiler -fPIC -DBEYOND={sys.argv[1]} kernels.cu square.cu -o squares.so", shell=True, check=True)
values = numpy.arange(1000, dtype=numpy.float32)
ctypes.CDLL("./squares.so").on_gpu(ctypes.c_void_p(values.ctypes.data), int(sys.argv[2]))
print("last", values[-1])
END
if python=$(for one in $(type -a -P python3); do "$one" -c 'import numpy' 2>/dev/null && echo "$one" && break; done) && [[ -n $python ]]; then
    check 'Python loads a right kernel' says 0 'last 998001.0' in_simulator "$python" script.py 0 1000
    check 'and a wrong one' says 1 'kernels.cu:4' in_simulator "$python" script.py 1 1000
    PATH=${python%/*}:$PATH check "the size of NumPy's array is known" says 1 'kernels.cu:9' in_simulator sh -c 'python3 script.py 0 2000'
else
    echo 'ok - Python # SKIP NumPy is not installed' && count=$((count + 1))
fi
plan
