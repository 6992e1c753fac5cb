// The kernel that finds the card's FP32 ceiling.
#pragma once

inline constexpr int multiply_adds_per_thread = 1 << 16;

// Starts n threads that do nothing but multiply and add. Each leaves about 1 in its element of `out`.
extern "C" void multiply_add(float* out, int n);
