// The work folder: each answer's copy and its verdict, so that a run can be resumed or repeated.
#pragma once

#include <optional>
#include <string>

#include "book/book.hpp"
#include "report/record/result.hpp"

namespace warpbook::grader {

// The folder of an upload that --student has added starts with this, and no other does.
inline constexpr char added_mark = '+';

// One answer to judge.
struct PendingAnswer {
    std::string upload{};  // Its folder's name.
    const book::Exercise* exercise = nullptr;
    std::string key{};  // Stands for the answer's text and all else that decides its verdict.
    std::vector<std::string> companions{};
};

// Safe from several threads and, since each verdict is a file that appears whole, from several machines.
class Store {
public:
    // Makes `out`/.work if need be. Throws Error if that is somebody else's, or a later release's.
    explicit Store(const fs::path& out);

    // Throws Error if another run has it.
    [[nodiscard]] Descriptor claim() const;

    const fs::path& folder() const { return folder_; }
    fs::path answers() const { return folder_ / "answers"; }

    // Where a download's answers wait until they replace the last one's. Those of added uploads stay.
    fs::path new_answers() const { return folder_ / "new-answers"; }
    void keep_new_answers() const;

    // Random, and the same for every run in this folder.
    std::string private_seed() const;

    // For objects and programs. It is not in the work folder, whose disk may forbid running them.
    fs::path scratch() const;

    // Nothing unless a whole verdict with this key is there.
    std::optional<report::Result> load(const PendingAnswer& answer) const;
    void save(const PendingAnswer& answer, const report::Result& result) const;
    void forget(const PendingAnswer& answer) const;

private:
    fs::path verdict_file(const PendingAnswer& answer) const;

    fs::path folder_;
};

}  // namespace warpbook::grader
