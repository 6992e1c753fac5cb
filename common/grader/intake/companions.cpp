#include "grader/intake/companions.hpp"

#include <algorithm>
#include <cctype>
#include <regex>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "book/starter.hpp"

namespace warpbook::grader {
namespace {

constexpr std::size_t most_kept_files = 1000;
constexpr std::size_t longest_include_line = 1000;

bool is_books_name(const book::Exercise& exercise, const std::string& included) {
    if (std::ranges::count(exercise.other_files, fs::path(included).filename().native()) > 0) return false;
    return std::ranges::any_of(headers_for(exercise), [&](const fs::path& header) {
        const bool is_near = header.parent_path() == exercise.folder() ||
                             header.parent_path() == exercise.folder().parent_path();
        return header.filename() == fs::path(included).filename() &&
               (is_near || contains(included, header.parent_path().filename().native()));
    });
}

// `rename` returns the new name of a file that is included in quotes, or nothing.
template <class Rename>
std::string with_includes_renamed(const std::string& text, Rename rename) {
    static const std::regex include(R"re(^\s*#\s*include\s*"([^"]+)")re");
    std::string changed;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size() - 1) + 1;
        std::string line = text.substr(start, end - start);
        if (std::smatch parts; line.size() < longest_include_line && contains(line, "include") &&
                               std::regex_search(line, parts, include)) {
            if (const std::string name = rename(replaced(parts[1], "\\", "/")); !name.empty())
                line.replace(parts.position(1), parts.length(1), name);
        }
        changed += line;
        start = end;
    }
    return changed;
}

std::string starter_text(const book::StarterFile& starter) {
    if (const std::optional<std::string> text = starter.find()) return *text;
    throw Error("A student left out " + starter.path.filename().string() +
                ", and its starter cannot take its place, because " + shown(starter.path) +
                " has been changed. Put it back, or run `warpbook fingerprint`.");
}

}  // namespace

bool is_copy_of(const std::string& name, const std::string& wanted) {
    static const std::regex copy(R"((?:-\d{1,3}| ?\(\d{1,3}\))*(\.[a-z]+)(?:\.txt)?)");
    const fs::path plain = folded(wanted);
    const std::string stem = plain.stem();
    const std::string own = folded(name);
    std::smatch parts;
    return own.starts_with(stem) &&
           std::regex_match(own.begin() + std::ssize(stem), own.end(), parts, copy) &&
           parts[1] == plain.extension().native();
}

fs::path Companions::waiting_file(const Kept& kept) const {
    return folder_ / ".waiting" / std::to_string(&kept - kept_.data());
}

void Companions::keep(Origin origin, const std::string& text) {
    if (kept_.size() == most_kept_files) return;
    write_file(waiting_file(kept_.emplace_back(Kept{std::move(origin), book::fingerprint_of(text)})), text);
}

std::optional<Origin> Companions::work_on(const book::Exercise& exercise) const {
    for (const Kept& kept : kept_) {
        const auto is_this = [&](const std::string& name) {
            return is_copy_of(kept.origin.path.back(), name);
        };
        if (std::ranges::any_of(exercise.other_files, is_this) &&
            !contains(exercise.fingerprint, kept.fingerprint))
            return kept.origin;
    }
    return std::nullopt;
}

// The newest, and then the one that the compiler would have found, or else the nearest.
Companions::Kept* Companions::best_for(const std::string& name, const Origin& asker,
                                       std::string_view starter) {
    const fs::path meant = (fs::path(joined(asker.path, "/")).parent_path() / name).lexically_normal();
    const auto rank_of = [&](const Kept& kept) {
        const std::string path = joined(kept.origin.path, "/");
        return std::tuple(kept.fingerprint != starter, kept.origin.attempt, kept.origin.attachment,
                          meant == path, ("/" + path).ends_with("/" + name),
                          std::ranges::mismatch(asker.path, kept.origin.path).in1 - asker.path.begin(), path);
    };
    Kept* best = nullptr;
    for (Kept& kept : kept_) {
        if (is_copy_of(kept.origin.path.back(), fs::path(name).filename()) &&
            (best == nullptr || rank_of(kept) > rank_of(*best)))
            best = &kept;
    }
    return best;
}

std::string Companions::placed_name(Kept& kept, const book::Exercise& exercise) {
    if (!kept.placed_as.empty()) return kept.placed_as;
    constexpr std::size_t longest = 80;
    std::string plain = kept.origin.path.back().substr(0, longest);
    std::ranges::replace_if(
        plain, [](unsigned char byte) { return std::isalnum(byte) == 0 && byte != '.' && byte != '-'; }, '_');
    std::string name = plain;
    const auto is_taken = [&] {
        return std::ranges::count(kept_, name, &Kept::placed_as) > 0 ||
               fs::exists(folder_ / exercise.chapter / name) || fs::exists(exercise.folder() / name) ||
               is_books_name(exercise, name);
    };
    for (int number = 2; is_taken(); ++number) name = std::to_string(number) + "-" + plain;
    return kept.placed_as = name;
}

void Companions::attach(const book::Exercise& exercise, const Origin& answer, ChosenFile& file) {
    struct Part {
        std::string name;
        Origin origin;
        std::string text;
    };
    const fs::path folder = folder_ / exercise.chapter;
    const std::vector<book::StarterFile> starters = book::starter_files(exercise);
    std::vector<Part> parts;
    for (const book::StarterFile& starter : starters) {
        const std::string name = starter.path.filename();
        const Kept* own = parts.empty() ? nullptr : best_for(name, answer, starter.fingerprint);
        if (parts.empty() && !file.uploaded_as.empty()) {
            parts.push_back({name, answer, read_required_file(folder / name)});
        } else if (own != nullptr) {
            parts.push_back({name, own->origin, read_required_file(waiting_file(*own))});
            file.is_starter = file.is_starter && own->fingerprint == starter.fingerprint;
            if (own->origin.path.back() != name)
                file.notes.push_back(joined(own->origin.path, "/") + " was graded as " + name + ".");
        } else {
            parts.push_back({name, answer, starter_text(starter)});
            file.notes.push_back(name + " was not handed in, so its starter was used.");
        }
    }

    std::string all;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Part part = parts[index];
        const std::string text =
            with_includes_renamed(part.text, [&](const std::string& included) -> std::string {
                for (const std::string& name : exercise.other_files) {
                    if (folded(fs::path(included).filename().native()) == folded(name)) return name;
                }
                Kept* own = best_for(included, part.origin);
                if (own == nullptr || is_books_name(exercise, included)) return "";
                const std::string name = placed_name(*own, exercise);
                if (std::ranges::count(parts, name, &Part::name) == 0)
                    parts.push_back({name, own->origin, read_required_file(waiting_file(*own))});
                return name;
            });
        if (index > 0 || text != part.text || file.uploaded_as.empty()) write_file(folder / part.name, text);
        if (index > 0) file.companions.push_back(part.name);
        if (index >= starters.size())
            file.notes.push_back("It was compiled with your " + joined(part.origin.path, "/") + ".");
        all += (index > 0 ? '\0' + part.name + '\0' : "") + text;
    }
    file.digest = digest_of(all);
    if (file.uploaded_as.empty()) file.uploaded_as = joined(answer.path, "/");
}

std::set<std::string> Companions::finish(const Exercises& graded) {
    std::set<std::string> unused;
    for (const Kept& kept : kept_) {
        const auto is_books = [&](const book::Exercise* exercise) {
            return is_books_name(*exercise, kept.origin.path.back());
        };
        if (is_header(kept.origin.path.back()) && std::ranges::any_of(graded, is_books))
            unused.insert(joined(kept.origin.path, "/"));
    }
    if (!kept_.empty()) fs::remove_all(folder_ / ".waiting");
    kept_ = {};
    return unused;
}

}  // namespace warpbook::grader
