// Judges students' answers, each apart from all the others.
#pragma once

#include <map>

#include "grader/judging/confinement.hpp"
#include "grader/judging/store.hpp"
#include "judge/judge.hpp"

namespace warpbook::grader {

// The conditions that all of a class's answers are judged under.
struct Terms {
    std::string seed{};
    bool on_gpu = false;
    bool needs_gpu = true;  // Otherwise an answer that the card is too old for gets the simulator's verdict.
    int cpu_seconds = 20;
    Confinement::Options confinement{};
};

// Compiles the checks that the cache lacks. Throws Error.
void compile_checks(const std::vector<const book::Exercise*>& exercises);

// Stands for all that decides a verdict, apart from the answer.
std::string digest_of_terms(const Terms& terms, const book::Exercise& exercise);

report::Result unjudged(const book::Exercise& exercise, const std::string& reason);

// Safe from several threads.
class Examiner {
public:
    // Tests itself on the exercises of these cases, so that a broken set-up is not blamed on the students,
    // and throws Error if that fails. Runs on the GPU take turns with all who hold `gpu_lock`.
    Examiner(const Terms& terms, const Store& store, const std::vector<Case>& cases, fs::path gpu_lock,
             std::size_t jobs);

    report::Result examine(const Case& answer) const;

private:
    // Compiled once, outside the sandbox.
    struct Materials {
        judge::CompiledCheck check;
        fs::path yardsticks;
    };

    report::Result judge_confined(const book::Exercise& exercise, const fs::path& file) const;
    void test_self(const book::Exercise& exercise) const;

    const Store& store_;
    Confinement confinement_;
    judge::Judge judge_;
    fs::path gpu_lock_;
    std::map<const book::Exercise*, Materials> materials_;
};

}  // namespace warpbook::grader
