// The instructor's own export, with one column filled in.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/intake/gradebook_layout.hpp"
#include "grader/outputs/labels.hpp"
#include "grader/scoring/rubric.hpp"
#include "grader/user_file.hpp"

namespace warpbook::grader {

class Gradebook {
public:
    struct Filled {
        std::string bytes{};
        std::string summary{};  // Which column, and how many grades.
        std::vector<Notice> notices{};
    };

    // `column` may be empty. Throws Error if the file cannot be filled in without a guess.
    Gradebook(UserSheet file, const std::string& column, const Rubric& rubric, Platform download);

    // What to call the result: "gradebook.csv", with the export's own ending.
    std::string file_name() const;

    void add(const Student& student, std::optional<double> total);
    Filled fill();

private:
    struct Claim {
        std::string student{};
        std::optional<double> total{};
    };

    [[noreturn]] void refuse(std::string_view reason) const;
    void read_sheet(Platform download);
    void choose_column(const std::string& wanted, const std::string& title);
    void add_column();
    void read_full_marks();
    void index_rows(Platform download);
    std::vector<std::size_t> rows_of(const std::string& id) const;
    std::string grade_for(double total) const;
    std::string label_at(std::size_t row) const;
    std::vector<Notice> cautions() const;

    UserSheet file_;
    double rubric_most_;
    bool scale_;
    formats::Sheet sheet_{};
    GradebookLayout layout_{};
    GradebookLayout::Column column_{};
    bool column_is_new_ = false;
    std::optional<double> most_{};
    char decimal_mark_ = '.';
    std::multimap<std::string, std::pair<std::size_t, std::string>> rows_{};  // By loose key: row, exact key.
    std::map<std::size_t, std::vector<Claim>> claims_{};                      // For each student's row.
    std::vector<std::string> unmatched_{};
    std::vector<std::string> unclear_{};
};

}  // namespace warpbook::grader
