// The files of an upload that an answer needs beside it: the student's own headers, and a program's other
// files.
#pragma once

#include <map>

#include "grader/intake/download_layout.hpp"

namespace warpbook::grader {

// Where a file came from.
struct Origin {
    Names path{};  // In the upload.
    Timestamp attempt{};
    std::int64_t attachment = 0;
};

class Companions {
public:
    // `folder` is the upload's in the work folder.
    explicit Companions(fs::path folder) : folder_(std::move(folder)) {}

    // Which are needed is known only once the answers are chosen, so until then they wait on the disk.
    void keep(Origin origin, const std::string& text);

    // Where one of a program's other files has work in it.
    std::optional<Origin> work_on(const book::Exercise& exercise) const;

    // Puts what the answer needs beside its copy, under plain names, and changes its #include lines to those.
    void attach(const book::Exercise& exercise, const Origin& answer, ChosenFile& file);

    // Returns the headers that have the name of one of the book's, and so were not used.
    std::set<std::string> finish(const Exercises& graded);

private:
    struct Kept {
        Origin origin;
        std::string fingerprint;
        std::string placed_as{};
    };

    fs::path waiting_file(const Kept& kept) const;
    Kept* best_for(const std::string& name, const Origin& asker, std::string_view starter = {});
    std::string placed_name(Kept& kept, const book::Exercise& exercise);

    fs::path folder_;
    std::vector<Kept> kept_;
};

// Whether a file's name is `wanted`, perhaps in another case or as a numbered copy: "Util (1).h",
// "util-2.h.txt".
bool is_copy_of(const std::string& name, const std::string& wanted);

}  // namespace warpbook::grader
