// One step of GPT-2, as a graph. The lesson lists the step's parts, and exercises.hpp says what you are
// given.
#include "exercises.hpp"

cudaGraphExec_t gpt2(const Model& model, const State& state) {
    // TODO
    return nullptr;
}
