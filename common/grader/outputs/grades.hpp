// The class's scores for a program, in grades.json, and for a spreadsheet, in grades.csv.
#pragma once

#include <string>

#include "grader/outputs/folder.hpp"
#include "grader/scoring/score.hpp"

namespace warpbook::grader {

class GradesJson {
public:
    GradesJson(const fs::path& file, const Rubric& rubric);

    void add(const Student& student, const Score& score);
    void close();

private:
    Stream file_;
    bool is_first_ = true;
};

class GradesCsv {
public:
    GradesCsv(const fs::path& file, const Rubric& rubric);

    void add(const Student& student, const Score& score);
    void close() { file_.close(); }

private:
    Stream file_;
    bool with_lateness_;
    bool with_overrides_;
};

// In quotes, and with an apostrophe wherever a spreadsheet would see the start of a formula.
std::string text_cell(std::string_view text);

}  // namespace warpbook::grader
