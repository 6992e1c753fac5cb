// expect: none
// flags: -std=c++20 -Xcompiler -fopenmp
// One thread waits for the GPU, and another then reads the result.
#include <omp.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <latch>
#include <semaphore>
#include <shared_mutex>
#include <thread>

int* cell;
int expected = 0;
int wrong = 0;

__global__ void add_one(int* value) {
    ++*value;
}
__global__ void gate(const volatile int* go) {
    while (*go == 0) {
    }
}

void produce() {
    add_one<<<1, 1, 0, cudaStreamPerThread>>>(cell);
    cudaStreamSynchronize(cudaStreamPerThread);
}

void consume() {
    wrong += *cell != ++expected;
}

template <class Signal, class Wait>
void hand_over(Signal signal, Wait wait) {
    std::thread producer([&] {
        produce();
        signal();
    });
    wait();
    consume();
    producer.join();
}

int main() {
    cudaMallocManaged(&cell, sizeof(int));
    *cell = 0;
    std::mutex mutex;
    std::condition_variable changed;
    bool ready = false;
    const auto announce = [&] {
        std::lock_guard lock(mutex);
        ready = true;
        changed.notify_one();
    };
    hand_over(announce, [&] {
        std::unique_lock lock(mutex);
        changed.wait(lock, [&] { return ready; });
    });
    std::atomic<bool> flag = false;
    hand_over([&] { flag = true; },
              [&] {
                  while (!flag) {
                  }
              });
    volatile bool old_style = false;
    hand_over([&] { old_style = true; },
              [&] {
                  while (!old_style) {
                  }
              });
    std::latch latch(1);
    hand_over([&] { latch.count_down(); }, [&] { latch.wait(); });
    std::binary_semaphore semaphore(0);
    hand_over([&] { semaphore.release(); }, [&] { semaphore.acquire(); });
    std::shared_mutex shared;
    ready = false;
    hand_over(
        [&] {
            std::lock_guard lock(shared);
            ready = true;
        },
        [&] {
            while (std::shared_lock(shared), !ready) {
            }
        });
    std::async(std::launch::async, produce).get();
    consume();

    // A host function that needs the mutex which its issuer holds, and one that starts a thread.
    ready = false;
    {
        std::unique_lock lock(mutex);
        add_one<<<1, 1>>>(cell);
        cudaLaunchHostFunc(
            0, [](void* call) { (*static_cast<decltype(&announce)>(call))(); }, (void*)&announce);
        changed.wait(lock, [&] { return ready; });
        consume();
    }
    add_one<<<1, 1>>>(cell);
    cudaLaunchHostFunc(
        0, [](void*) { std::thread(consume).join(); }, nullptr);
    cudaDeviceSynchronize();

    // Another thread opens the gate while this one waits.
    int* go;
    cudaMallocHost(&go, sizeof(int));
    *go = 0;
    gate<<<2, 32>>>(go);
    std::thread opener([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        *static_cast<volatile int*>(go) = 1;
    });
    cudaDeviceSynchronize();
    opener.join();

#pragma omp parallel num_threads(2)
    for (int turn = 0; turn < 2; ++turn) {
        if (omp_get_thread_num() == turn) produce();
#pragma omp barrier
        if (omp_get_thread_num() != turn) consume();
#pragma omp barrier
    }
    cudaFreeHost(go);
    cudaFree(cell);
    return wrong;
}
