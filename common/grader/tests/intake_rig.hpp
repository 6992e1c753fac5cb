// Intake of a download that a test describes, for a small book of its own.
#pragma once

#include <doctest/doctest.h>

#include <ostream>

#include "base/strings.hpp"
#include "grader/intake/intake.hpp"
#include "grader/tests/fixtures.hpp"
#include "toolchain/source.hpp"

namespace warpbook::grader::testing {

inline constexpr const char* starter = "// TODO\n";
inline constexpr const char* header = "void ragged_tail(int n);\n";

// Each student's id, with their answer to the first exercise or else their problem.
using Rows = std::map<std::string, std::string>;

// ragged_tail and neighbours are graded; tail and sparse_ragged_tail are not.
class IntakeRig {
public:
    IntakeRig() : book_{root() / "book"} {
        lay_out(book_.root, {{"chapters/03-bounds/exercises.hpp", header}, {"common/simulator/", ""}});
        for (const char* name : {"ragged_tail", "neighbours", "tail", "sparse_ragged_tail"}) {
            book_.exercises.push_back({.root = book_.root,
                                       .chapter = "03-bounds",
                                       .name = name,
                                       .opens_chapter = book_.exercises.empty(),
                                       .fingerprint = book::fingerprint_of(starter)});
        }
    }

    const fs::path& root() const { return scratch_.path(); }

    Rows take(const Download& download) {
        Exercises graded;
        for (std::size_t index = 0; index < exercises; ++index) graded.push_back(&book_.exercises[index]);
        fs::remove_all(root() / "answers");
        intake = take_in(download, {Matcher(book_, graded), root() / "answers", limits});
        Rows rows;
        for (const Upload& upload : intake.uploads) {
            for (const Person& person : upload.people)
                rows[person.id] = upload.answers.contains(0) ? text_of(upload, 0) : upload.problem;
        }
        return rows;
    }

    Rows take_archive(const std::string& bytes) {
        write_file(root() / "class.zip", bytes);
        return take({root() / "class.zip"});
    }

    Rows take_folder(const Files& files) {
        fs::remove_all(root() / "class");
        lay_out(root() / "class", files);
        return take({root() / "class"});
    }

    // As a folder and as each kind of archive, which must all agree.
    Rows take_every_way(const Files& files) {
        Rows rows = take_folder(files);
        for (const Format format : {Format::tar_gz, Format::zip})
            CHECK(take_archive(packed(files, format)) == rows);
        return rows;
    }

    std::string text_of(const Upload& upload, std::size_t exercise) const {
        return read_file(answer_path(root() / "answers", upload.folder, book_.exercises[exercise]))
            .value_or("");
    }

    const Upload& upload_of(const std::string& id) const {
        for (const Upload& upload : intake.uploads) {
            if (upload.people.at(0).id == id) return upload;
        }
        throw std::out_of_range("no student " + id);
    }

    // All that the student is told about their upload.
    std::string notes_for(const std::string& id) const {
        std::string notes = joined(upload_of(id).notes, " ");
        for (const auto& [exercise, file] : upload_of(id).answers) notes += joined(file.notes, " ");
        return notes;
    }

    std::size_t exercises = 2;
    IntakeLimits limits{};
    Intake intake{};

private:
    ScratchFolder scratch_;
    book::Book book_;
};

}  // namespace warpbook::grader::testing

namespace doctest {
template <>
struct StringMaker<warpbook::grader::testing::Rows> {
    static String convert(const warpbook::grader::testing::Rows& rows) {
        std::string text;
        for (const auto& [id, content] : rows) text.append("\n    ").append(id).append(": ").append(content);
        return text.c_str();
    }
};
}  // namespace doctest
