#include "grader/intake/answer_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/words.hpp"
#include "toolchain/code.hpp"
#include "toolchain/source.hpp"

namespace warpbook::grader {
namespace {

constexpr std::size_t most_listed = 5;

// Says which, to follow "it has".
struct OverLimit : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct TooLarge : std::exception {};

// Keeps one more than is listed, which shows that there are others.
void remember(std::set<std::string>& few, const std::string& item) {
    few.insert(item);
    if (few.size() > most_listed + 1) few.erase(std::prev(few.end()));
}

std::string listed(const std::set<std::string>& few) {
    std::vector<std::string> items(few.begin(), few.end());
    if (items.size() > most_listed) items.back() = "and more";
    return joined(items, ", ");
}

std::string folder_for(const std::string& owner) {
    std::string name = owner.substr(0, 24);
    std::ranges::replace_if(
        name, [](unsigned char byte) { return std::isalnum(byte) == 0; }, '_');
    return name + "-" + digest_of(owner);
}

std::string why_matched(MatchStrength strength, const std::string& path, const book::Exercise& exercise) {
    const std::string reason = strength == MatchStrength::only_file ? ", since no file has that name"
                               : strength == MatchStrength::defines_function
                                   ? ", since it defines " + exercise.name
                                   : "";
    return fmt::format("{} was graded as {}.cu{}.", path, exercise.name, reason);
}

}  // namespace

fs::path answer_path(const fs::path& answers, const std::string& upload_folder,
                     const book::Exercise& exercise) {
    return answers / upload_folder / exercise.chapter / (exercise.name + ".cu");
}

AnswerFinder::AnswerFinder(const Settings& settings, const std::string& owner)
    : settings_(settings), upload_{.folder = folder_for(owner)} {}

bool AnswerFinder::take(const formats::FileEntry& entry, const Names& path, const Label& label) {
    upload_.marked_late = upload_.marked_late || label.late;
    attempts_.insert(label.attempt);
    if (is_over_limit_) return false;
    try {
        if (entry.type == formats::FileEntry::Type::unreadable && settings_.matcher.off_limits(path).empty())
            throw formats::Unreadable("cannot be read");
        return path.empty() || consider(entry, path, label, 0);
    } catch (const formats::Unreadable& error) {
        // What failed is the instructor's download or disk, not an archive that the student made.
        upload_.fault = fmt::format("In the download, {} {}.",
                                    path.empty() ? "the folder" : joined(path, "/"), error.what());
    } catch (const OverLimit& limit) {
        is_over_limit_ = true;
        remember(troubles_, fmt::format("The upload was read only in part: it has {}.", limit.what()));
    }
    return false;
}

bool AnswerFinder::consider(const formats::FileEntry& entry, const Names& path, const Label& label,
                            int nesting) {
    const IntakeLimits& limits = settings_.limits;
    if (++files_ > limits.files)
        throw OverLimit("more than " + counted(static_cast<std::int64_t>(limits.files), "file"));
    if (entry.is_unpacked_anyway) charge(entry.size);
    if (const std::string part = settings_.matcher.off_limits(path); !part.empty()) {
        const bool is_folder = entry.type == formats::FileEntry::Type::folder || part != path.back();
        if (is_folder || is_cuda_name(part)) remember(left_aside_, part);
        return false;
    }
    if (entry.type == formats::FileEntry::Type::folder) return true;

    const std::string& name = path.back();
    const std::string shown = joined(path, "/");
    const bool is_archive = formats::archive_stem(name).has_value();
    if (entry.type != formats::FileEntry::Type::file) {
        if (is_archive || is_cuda_name(name) || path.size() == 1)
            remember(troubles_, shown + " is a link, and links are not followed.");
        return false;
    }
    if (!is_archive) remember(other_files_, shown);
    if (is_archive) {
        open_archive(entry, path, label, nesting + 1);
    } else if (is_header(name)) {
        take_header(entry, path);
    } else if (may_hold_code(name)) {
        take_code(entry, path, label);
    }
    return false;
}

void AnswerFinder::open_archive(const formats::FileEntry& entry, const Names& path, const Label& label,
                                int nesting) {
    const std::string shown = joined(path, "/");
    if (nesting > settings_.limits.nesting) {
        remember(troubles_, fmt::format("{} was not opened: archives may be nested {} deep.", shown,
                                        settings_.limits.nesting));
        return;
    }
    // Zip and 7z keep their index at the end, so they must be a file.
    const ScratchFolder scratch(settings_.answers);
    const fs::path copy = scratch.path() / "archive";
    std::ofstream file(copy, std::ios::binary);
    const std::int64_t charged = entry.is_unpacked_anyway ? entry.size : 0;
    std::int64_t written = 0;
    entry.read([&](std::string_view bytes) {
        written += std::ssize(bytes);
        if (written > charged) charge(std::ssize(bytes));
        file << bytes;
    });
    if (!file.flush())
        throw Error("Cannot write in " + warpbook::shown(settings_.answers) + ". Is the disk full?");

    try {
        formats::walk_archive(copy, path.back(), [&](const formats::FileEntry& inner) {
            Names whole = path;
            whole.insert(whole.end(), inner.path.begin(), inner.path.end());
            return consider(inner, whole, label, nesting);
        });
        remember(opened_, shown);
    } catch (const formats::Unreadable& error) {
        remember(troubles_, fmt::format("{} {}.", shown, error.what()));
    }
}

void AnswerFinder::take_header(const formats::FileEntry& entry, const Names& path) {
    const std::optional<Decoded> decoded = decode_text(read_source(entry).value_or(""));
    if (!decoded || !settings_.matcher.is_books_header(decoded->text)) remember(headers_, joined(path, "/"));
}

void AnswerFinder::take_code(const formats::FileEntry& entry, const Names& path, const Label& label) {
    const Matcher& matcher = settings_.matcher;
    const std::string shown = joined(path, "/");
    const bool is_cuda = is_cuda_name(path.back());
    const std::optional<std::string> bytes = read_source(entry);
    if (!bytes) {
        if (is_cuda)
            remember(troubles_, fmt::format("{} was not read: a source file may have {} KiB at most.", shown,
                                            grouped(settings_.limits.source_bytes >> 10)));
        return;
    }
    const std::optional<Decoded> decoded = toolchain::decode_source(*bytes);
    const toolchain::Source source{.text = decoded ? decoded->text : ""};
    const std::vector<Match> matches = matcher.matches(path, source.text);
    const bool is_in_a_chapter = path.size() > 1 && matcher.is_chapter(path[path.size() - 2]);
    if (matches.empty() && is_cuda && !is_in_a_chapter) remember(unmatched_code_, shown);

    for (const auto& [index, strength, copy] : matches) {
        const book::Exercise& exercise = *matcher.graded()[index];
        ChosenFile file{.uploaded_as = shown,
                        .digest = digest_of(decoded ? source.text : *bytes),
                        .is_text = decoded.has_value(),
                        .is_starter = book::fingerprint_of(source.text) == exercise.fingerprint};
        if (path.back() != exercise.name + ".cu")
            file.notes.push_back(why_matched(strength, shown, exercise));
        if (decoded && !decoded->encoding.empty()) {
            file.notes.push_back(
                fmt::format("{} is not UTF-8, so it was read as {}.", shown, decoded->encoding));
        }
        const bool is_attempt =
            !file.is_starter && !trimmed(source.text).empty() && strength != MatchStrength::only_file;
        const Rank rank{is_attempt,
                        label.attempt,
                        strength,
                        is_in_a_chapter,
                        label.attachment,
                        copy,
                        -static_cast<int>(path.size())};
        offer(index, rank, std::move(file), decoded ? source.text : *bytes);
    }
}

void AnswerFinder::offer(std::size_t exercise, const Rank& rank, ChosenFile file,
                         const std::string& content) {
    const auto [place, is_first] = choices_.try_emplace(exercise);
    Choice& choice = place->second;
    // The path decides a tie, so that the order in an archive does not.
    const bool wins =
        is_first || std::tie(rank, choice.file.uploaded_as) > std::tie(choice.rank, file.uploaded_as);
    if (wins) {
        write_file(answer_path(settings_.answers, upload_.folder, *settings_.matcher.graded()[exercise]),
                   content);
        choice.rank = rank;
        std::swap(choice.file, file);
    }
    if (!is_first && choice.rivals.size() <= most_listed)
        choice.rivals.emplace(file.digest, file.uploaded_as);
    choice.rivals.erase(choice.file.digest);
}

std::optional<std::string> AnswerFinder::read_source(const formats::FileEntry& entry) {
    const std::int64_t most = settings_.limits.source_bytes;
    if (entry.size > most) return std::nullopt;
    std::string content;
    try {
        entry.read([&](std::string_view bytes) {
            content += bytes;
            if (!entry.is_unpacked_anyway) charge(std::ssize(bytes));
            if (std::ssize(content) > most) throw TooLarge();
        });
    } catch (const TooLarge&) {
        return std::nullopt;
    }
    return content;
}

void AnswerFinder::charge(std::int64_t bytes) {
    if (bytes > settings_.limits.unpacked_bytes - unpacked_bytes_) {
        throw OverLimit("more than " + grouped(settings_.limits.unpacked_bytes >> 20) + " MiB when unpacked");
    }
    unpacked_bytes_ += bytes;
}

std::string AnswerFinder::problem() const {
    if (!upload_.fault.empty()) return upload_.fault;
    if (!troubles_.empty()) return joined({troubles_.begin(), troubles_.end()}, " ");
    if (other_files_.empty())
        return left_aside_.empty() ? "The upload is empty." : "The upload holds no answers.";
    return fmt::format("No file answers a graded exercise, such as {}.cu. The upload has {}.",
                       settings_.matcher.graded().at(0)->name, listed(other_files_));
}

Upload AnswerFinder::finish() && {
    const auto note = [&](const char* start, const std::set<std::string>& items) {
        if (!items.empty()) upload_.notes.push_back(start + listed(items) + ".");
    };
    if (choices_.empty()) {
        upload_.problem = problem();
        if (!attempts_.empty()) upload_.submitted_at = *attempts_.rbegin();
    } else {
        upload_.notes.assign(troubles_.begin(), troubles_.end());
        if (!upload_.fault.empty()) upload_.notes.push_back(upload_.fault);
        note("Not matched to a graded exercise: ", unmatched_code_);
        note("Answers are compiled with the book's headers, so these were not used: ", headers_);
    }
    note("Unpacked: ", opened_);
    note("Not searched for answers: ", left_aside_);
    if (attempts_.size() > 1) {
        upload_.notes.push_back(fmt::format(
            "There are {} attempts. Each exercise was taken from the last that has it.", attempts_.size()));
    }

    for (auto& [exercise, choice] : choices_) {
        std::set<std::string> rivals;
        for (const auto& [digest, path] : choice.rivals)
            rivals.insert(path == choice.file.uploaded_as ? "an earlier " + path : path);
        if (!rivals.empty()) {
            choice.file.notes.push_back(
                fmt::format("Different files could be this answer. {} was graded, and not {}.",
                            choice.file.uploaded_as, listed(rivals)));
        }
        upload_.submitted_at = std::max(upload_.submitted_at, std::get<Timestamp>(choice.rank));
        upload_.answers.emplace(exercise, std::move(choice.file));
    }
    choices_.clear();
    return std::move(upload_);
}

}  // namespace warpbook::grader
