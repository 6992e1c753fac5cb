// The class as it was last read from a download, and the uploads that --student has added since.
#pragma once

#include "grader/intake/intake.hpp"
#include "grader/judging/store.hpp"
#include "judge/request.hpp"

namespace warpbook::grader {

// How the class was graded. A run that adds a student uses these where it is told nothing else.
struct Terms {
    fs::path rubric{};
    fs::path gradebook{};
    std::string column{};
    std::vector<std::string> only{};
    judge::Device device = judge::Device::automatic;
    int cpu_seconds = 0;
    int memory_mib = 0;
};

class ClassRecord {
public:
    ClassRecord(const Store& store, Exercises graded) : store_(store), graded_(std::move(graded)) {}

    // Nothing if no class has been recorded in this output folder.
    static std::optional<Terms> terms_in(const fs::path& out);

    void save(const Intake& download, const Terms& terms) const;

    // Throws Error if it was not read for all of the exercises that are graded now.
    std::optional<Intake> load() const;

    // The upload's answers must be in the store's `new_answers`, and `download` is the class that it joins.
    void add(Upload upload, const Intake& download) const;

    // An added answer counts until the download itself has another for that student and exercise.
    void apply_additions(Intake& intake) const;

private:
    fs::path addition_file(int number) const;

    const Store& store_;
    Exercises graded_;
};

}  // namespace warpbook::grader
