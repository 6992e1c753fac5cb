// What the grader reads: a download's names and rosters, a gradebook and a rubric.
#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "base/tests/fuzzing/target.hpp"
#include "base/unicode.hpp"
#include "grader/intake/download_layout.hpp"
#include "grader/intake/rosters.hpp"
#include "grader/outputs/gradebook.hpp"
#include "grader/tests/samples.hpp"

namespace warpbook::fuzz {
namespace {

using namespace grader;

// A path on each line, as walk_archive would offer it.
std::vector<formats::FileEntry> entries_in(std::string_view listing) {
    std::vector<formats::FileEntry> entries;
    for (const std::string_view line : split(listing, '\n')) {
        formats::FileEntry entry{.type = line.ends_with('/') ? formats::FileEntry::Type::folder
                                                             : formats::FileEntry::Type::file};
        entry.read = [](const formats::FileEntry::Sink& sink) { sink("Name: A (a)"); };
        const std::string path = decode_text(line).value_or(Decoded{}).text;
        require(is_utf8(path), "a name becomes UTF-8");
        for (const std::string_view name : split(path, '/')) {
            if (!name.empty() && name != "." && name != "..") entry.path.emplace_back(name);
        }
        if (!entry.path.empty()) entries.push_back(entry);
    }
    return entries;
}

void read_names(std::string_view listing) try {
    static const book::Book book = samples::sample_book();
    static const Matcher matcher(book, book.find_all({}));
    const std::vector<formats::FileEntry> entries = entries_in(listing);
    const auto walk = [&](const formats::EntryVisitor& visit) {
        for (const formats::FileEntry& entry : entries) visit(entry);
    };
    const DownloadLayout layout = recognise_layout("class", true, walk, matcher);
    for (const formats::FileEntry& entry : entries) {
        layout.label_of(entry.path.front(), entry.path.size() > 1, matcher);
        formats::archive_stem(entry.path.back());
        matcher.off_limits(entry.path);
        for (const Match& match : matcher.matches(entry.path, "void add() {}"))
            require(match.exercise < book.exercises.size(), "a match is a graded exercise");
    }
} catch (const Error&) {
}

void read_roster(std::string_view bytes) try {
    const formats::FileEntry entry{.path = {"roster"},
                                   .size = std::ssize(bytes),
                                   .read = [&](const formats::FileEntry::Sink& sink) { sink(bytes); }};
    read_moment(bytes);
    read_timestamp(std::string(bytes));
    read_receipt(entry);
    read_gradescope_roster(entry);
} catch (const formats::Unreadable&) {
}

void read_csv(std::string_view bytes) {
    std::optional<formats::Sheet> sheet = formats::Sheet::from(std::string(bytes));
    if (!sheet) return;
    sheet->split_at(',');
    require(sheet->bytes() == bytes, "a sheet that is not changed keeps its bytes");
    if (sheet->rows() == 0 || sheet->unclosed()) return;
    const std::size_t row = sheet->rows() - 1;
    sheet->set(row, 1, "7,5");
    sheet->text(row, 0);
    require(sheet->bytes().size() >= 5, "the cell is written");
}

void read_gradebook(std::string_view bytes) {
    static const Rubric rubric = samples::rubric_from("[points]\nadd = 10");
    const fs::path file = as_file(bytes);
    for (const Platform platform :
         {Platform::plain, Platform::canvas, Platform::moodle, Platform::blackboard}) {
        samples::refusal_of([&] {
            Gradebook gradebook(file, "", rubric, platform);
            gradebook.add({.id = "101"}, 7.5);
            gradebook.add({.id = "102"}, std::nullopt);
            gradebook.fill();
        });
    }
}

void read_any_rubric(std::string_view bytes) try {
    require(read_rubric(as_file(bytes), samples::sample_book(), {}).max_score() >= 0,
            "full marks are a number");
} catch (const Error&) {
}

const Registration grader_targets({{"names", read_names},
                                   {"roster", read_roster},
                                   {"csv", read_csv},
                                   {"gradebook", read_gradebook},
                                   {"rubric", read_any_rubric}});

}  // namespace
}  // namespace warpbook::fuzz
