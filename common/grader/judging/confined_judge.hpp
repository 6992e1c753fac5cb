// Judges students' answers, each apart from all the others.
#pragma once

#include <map>

#include "grader/judging/confinement.hpp"
#include "grader/judging/store.hpp"
#include "judge/judge.hpp"

namespace warpbook::grader {

// The conditions that all of a class's answers are judged under.
struct Conditions {
    judge::Request request{.compiles_ahead = false, .hidden_cases = true};
    Confinement::Options confinement{};

    bool on_gpu() const { return request.device == judge::Device::gpu; }
};

// Compiles the checks that the cache lacks. Throws Error.
void compile_checks(const std::vector<const book::Exercise*>& exercises);

// Stands for all that decides a verdict, apart from the answer.
std::string digest_of_conditions(const Conditions& conditions, const book::Exercise& exercise);

report::Result unjudged(const book::Exercise& exercise, const std::string& reason);

// Safe from several threads.
class ConfinedJudge {
public:
    // Tests itself on the exercises of these cases, so that a broken set-up is not blamed on the students,
    // and throws Error if that fails. Runs on the GPU take turns with all who hold `gpu_lock`.
    ConfinedJudge(const Conditions& conditions, const Store& store, const std::vector<PendingAnswer>& cases,
                  fs::path gpu_lock, std::size_t jobs);

    report::Result judge_answer(const PendingAnswer& answer) const;

private:
    // Compiled once, outside the sandbox.
    struct CompiledParts {
        judge::CompiledCheck check;
        judge::CompiledCheck hidden_check;
        std::vector<fs::path> readable;
        fs::path yardsticks;
    };

    report::Result judge_confined(const book::Exercise& exercise, const fs::path& file,
                                  const std::vector<fs::path>& own_headers = {}) const;
    void test_self(const book::Exercise& exercise) const;

    const Store& store_;
    Confinement confinement_;
    judge::Judge judge_;
    fs::path gpu_lock_;
    std::map<const book::Exercise*, CompiledParts> compiled_;
};

}  // namespace warpbook::grader
