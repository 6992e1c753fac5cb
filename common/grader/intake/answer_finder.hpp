// Goes through one upload's files, archives within it too, and keeps the best candidate for each exercise.
#pragma once

#include <set>
#include <tuple>

#include "grader/intake/download_layout.hpp"

namespace warpbook::grader {

struct IntakeLimits {
    std::int64_t source_bytes = std::int64_t{1} << 20;
    std::int64_t unpacked_bytes = std::int64_t{1} << 30;  // For each upload.
    std::size_t files = 100'000;                          // For each upload.
    int nesting = 3;                                      // Archives in archives, within an upload.
};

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
    // Is an attempt at all, attempt's time, likeness, lies in its chapter's folder, attachment, copy, -depth.
    using Rank = std::tuple<bool, Timestamp, MatchStrength, bool, std::int64_t, int, int>;

    struct Choice {
        Rank rank{};
        ChosenFile file{};
        std::map<std::string, std::string> rivals{};  // A path for each different text.
    };

    bool consider(const formats::FileEntry& entry, const Names& path, const Label& label, int nesting);
    void open_archive(const formats::FileEntry& entry, const Names& path, const Label& label, int nesting);
    void take_header(const formats::FileEntry& entry, const Names& path);
    void take_code(const formats::FileEntry& entry, const Names& path, const Label& label);
    void offer(std::size_t exercise, const Rank& rank, ChosenFile file, const std::string& content);
    std::optional<std::string> read_source(const formats::FileEntry& entry);
    void charge(std::int64_t bytes);
    std::string problem() const;

    const Settings& settings_;
    Upload upload_;
    std::map<std::size_t, Choice> choices_;
    std::set<Timestamp> attempts_;
    std::set<std::string> troubles_;  // Sentences.
    std::set<std::string> opened_;
    std::set<std::string> left_aside_;
    std::set<std::string> headers_;
    std::set<std::string> unmatched_code_;
    std::set<std::string> other_files_;
    std::int64_t unpacked_bytes_ = 0;
    std::size_t files_ = 0;
    bool is_over_limit_ = false;
};

}  // namespace warpbook::grader
