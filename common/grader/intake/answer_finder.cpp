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

std::string why_matched(MatchStrength strength, const std::string& path, const book::Exercise& exercise) {
    const std::string reason = strength == MatchStrength::only_file ? ", since no file has that name"
                               : strength == MatchStrength::defines_function
                                   ? ", since it defines " + (exercise.is_program ? "main" : exercise.name)
                                   : "";
    return fmt::format("{} was graded as {}.cu{}.", path, exercise.name, reason);
}

}  // namespace

std::string folder_for(const std::string& owner) {
    std::string name = owner.substr(0, 24);
    std::ranges::replace_if(
        name, [](unsigned char byte) { return std::isalnum(byte) == 0; }, '_');
    return name + "-" + digest_of(owner);
}

fs::path answer_path(const fs::path& answers, const std::string& upload_folder,
                     const book::Exercise& exercise) {
    return answers / upload_folder / exercise.chapter / (exercise.name + ".cu");
}

AnswerFinder::AnswerFinder(const Settings& settings, const std::string& owner)
    : settings_(settings),
      upload_{.folder = folder_for(owner)},
      companions_(settings.answers / upload_.folder) {}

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
    } else if (settings_.matcher.is_only_a_companion(name)) {
        take_companion(entry, path, label);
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

void AnswerFinder::take_companion(const formats::FileEntry& entry, const Names& path, const Label& label) {
    const std::optional<std::string> bytes = read_source(entry);
    const std::optional<Decoded> decoded = bytes ? toolchain::decode_source(*bytes) : std::nullopt;
    if (!decoded) {
        remember(troubles_, fmt::format("{} was not read: it is no plain text of at most {} KiB.",
                                        joined(path, "/"), grouped(settings_.limits.source_bytes >> 10)));
    } else if (!settings_.matcher.is_books_header(path.back(), decoded->text)) {
        companions_.keep({path, label.attempt, label.attachment}, decoded->text);
    }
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

    // An answer may include it.
    if (decoded && !path.back().ends_with(".txt") && !path.back().starts_with("example") &&
        matcher.by_name(path).strength != MatchStrength::has_name)
        companions_.keep({path, label.attempt, label.attachment}, source.text);

    for (const auto& [index, strength, copy, defines_it] : matches) {
        const book::Exercise& exercise = *matcher.graded()[index];
        ChosenFile file{.uploaded_as = shown,
                        .digest = digest_of(decoded ? source.text : *bytes),
                        .is_text = decoded.has_value(),
                        .is_starter = exercise.fingerprint.starts_with(book::fingerprint_of(source.text)),
                        .folder = upload_.folder};
        if (path.back() != exercise.name + ".cu")
            file.notes.push_back(why_matched(strength, shown, exercise));
        if (decoded && !decoded->encoding.empty()) {
            file.notes.push_back(
                fmt::format("{} is not UTF-8, so it was read as {}.", shown, decoded->encoding));
        }
        const Rank rank{.has_work = !file.is_starter && !trimmed(source.text).empty() &&
                                    strength != MatchStrength::only_file,
                        .attempt = label.attempt,
                        .is_surely_an_answer = defines_it || strength == MatchStrength::has_name,
                        .is_current = !is_marked_old(path),
                        .attachment = label.attachment,
                        .is_where_check_looks = is_in_a_chapter && path.back() == exercise.name + ".cu",
                        .version = std::max(copy, version_in(path)),
                        .strength = strength,
                        .is_in_a_chapter = is_in_a_chapter,
                        .shallowness = -static_cast<int>(path.size())};
        offer(index, rank, path, std::move(file), decoded ? source.text : *bytes);
    }
}

void AnswerFinder::offer(std::size_t exercise, const Rank& rank, const Names& path, ChosenFile file,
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
        choice.path = path;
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

void AnswerFinder::attach_companions() {
    const Exercises& graded = settings_.matcher.graded();
    for (std::size_t index = 0; index < graded.size(); ++index) {
        // A student may hand in only those of a program's files that they have changed.
        if (const auto origin =
                choices_.contains(index) ? std::nullopt : companions_.work_on(*graded[index])) {
            choices_[index] = {.rank = {.attempt = origin->attempt, .attachment = origin->attachment},
                               .path = origin->path,
                               .file = {.folder = upload_.folder}};
        }
        const auto chosen = choices_.find(index);
        if (chosen == choices_.end() || !chosen->second.file.is_text) continue;
        Choice& choice = chosen->second;
        companions_.attach(*graded[index], {choice.path, choice.rank.attempt, choice.rank.attachment},
                           choice.file);
    }
}

Upload AnswerFinder::finish() && {
    attach_companions();
    std::set<std::string> unused_headers;
    for (const std::string& path : companions_.finish(settings_.matcher.graded()))
        remember(unused_headers, path);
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
        note("The book's own headers were used in place of these: ", unused_headers);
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
        upload_.submitted_at = std::max(upload_.submitted_at, choice.rank.attempt);
        upload_.answers.emplace(exercise, std::move(choice.file));
    }
    choices_.clear();
    return std::move(upload_);
}

}  // namespace warpbook::grader
