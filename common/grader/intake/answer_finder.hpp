// Goes through one upload's files, archives within it too, and keeps the best candidate for each exercise.
#pragma once

#include <set>

#include "grader/intake/companions.hpp"

namespace warpbook::grader {

struct IntakeLimits {
    std::int64_t source_bytes = std::int64_t{1} << 20;
    std::int64_t unpacked_bytes = std::int64_t{1} << 30;  // For each upload.
    std::size_t files = 100'000;                          // For each upload.
    int nesting = 3;                                      // Archives in archives, within an upload.
};

// The name of an upload's folders in the work folder.
std::string folder_for(const std::string& owner);

// Where the copy of an upload's answer lies, under a name that no student chose.
fs::path answer_path(const fs::path& answers, const std::string& upload_folder,
                     const book::Exercise& exercise);

class AnswerFinder {
public:
    struct Settings {
        const Matcher& matcher;
        fs::path answers;  // The folder for the copies.
        IntakeLimits limits;
    };

    AnswerFinder(const Settings& settings, const std::string& owner);

    // `path` is the entry's within the upload, and empty for the upload's own folder. Returns whether a
    // folder's content is wanted.
    bool take(const formats::FileEntry& entry, const Names& path, const Label& label);

    // Without its people.
    Upload finish() &&;

private:
    // Of two files for one exercise, the greater is graded.
    struct Rank {
        bool has_work = false;
        Timestamp attempt{};
        bool is_surely_an_answer = false;
        bool is_current = true;  // Not "old" or "backup".
        std::int64_t attachment = 0;
        bool is_where_check_looks = false;
        int version = 0;
        MatchStrength strength{};
        bool is_in_a_chapter = false;
        int shallowness = 0;

        auto operator<=>(const Rank&) const = default;
    };

    struct Choice {
        Rank rank{};
        Names path{};
        ChosenFile file{};
        std::map<std::string, std::string> rivals{};  // A path for each different text.
    };

    bool consider(const formats::FileEntry& entry, const Names& path, const Label& label, int nesting);
    void open_archive(const formats::FileEntry& entry, const Names& path, const Label& label, int nesting);
    void take_companion(const formats::FileEntry& entry, const Names& path, const Label& label);
    void attach_companions();
    void take_code(const formats::FileEntry& entry, const Names& path, const Label& label);
    void offer(std::size_t exercise, const Rank& rank, const Names& path, ChosenFile file,
               const std::string& content);
    std::optional<std::string> read_source(const formats::FileEntry& entry);
    void charge(std::int64_t bytes);
    std::string problem() const;

    const Settings& settings_;
    Upload upload_;
    Companions companions_;
    std::map<std::size_t, Choice> choices_;
    std::set<Timestamp> attempts_;
    std::set<std::string> troubles_;  // Sentences.
    std::set<std::string> opened_;
    std::set<std::string> left_aside_;
    std::set<std::string> unmatched_code_;
    std::set<std::string> other_files_;
    std::int64_t unpacked_bytes_ = 0;
    std::size_t files_ = 0;
    bool is_over_limit_ = false;
};

}  // namespace warpbook::grader
