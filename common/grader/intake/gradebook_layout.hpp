// Recognises whose gradebook a sheet is, and where its students and its grades stand.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/sheet.hpp"
#include "grader/record.hpp"

namespace warpbook::grader {

struct GradebookLayout {
    struct Column {
        std::size_t index = 0;
        std::string title{};  // Without the platform's id and points.
        std::string most{};   // Its full marks, as written; empty if the sheet does not say.
        bool takes_grades = false;
    };

    Platform platform = Platform::plain;
    std::size_t header = 0;
    std::vector<std::size_t> keys{};   // The columns that identify a student. The platform's own is first.
    std::vector<std::size_t> names{};  // The columns that make up a name.
    std::vector<Column> columns{};
    std::optional<std::size_t> points_row{};  // Canvas's "Points Possible".

    // What the row's student is known by in one of the `keys`.
    std::string key_at(const formats::Sheet& sheet, std::size_t row, std::size_t column) const;
};

// Splits the sheet at the separator with which it is a gradebook. `download` is where the submissions came
// from.
std::optional<GradebookLayout> recognise(formats::Sheet& sheet, Platform download);

// Whether the text is a number in any country's spelling.
bool is_number(std::string_view text);

}  // namespace warpbook::grader
