#include "authoring/faults.hpp"

#include <algorithm>
#include <sstream>

#include "authoring/known_answers.hpp"
#include "authoring/quotes.hpp"
#include "base/errors.hpp"

namespace warpbook::authoring {
namespace {

namespace fs = std::filesystem;
using book::Exercise;

std::string text_of(const fs::path& path) {
    std::string text = read_file(path).value_or("");
    std::erase(text, '\r');
    return text;
}

std::string without_inline_code(const std::string& line) {
    std::string prose;
    bool in_code = false;
    for (const char letter : line) {
        if (letter == '`') in_code = !in_code;
        if (!in_code) prose += letter;
    }
    return prose;
}

// The files that a line of Markdown points at.
std::vector<std::string> local_targets(const std::string& line) {
    const std::string prose = without_inline_code(line);
    std::vector<std::string> targets;
    for (const std::string_view opening : {"](", "src=\""}) {
        for (std::size_t at = prose.find(opening); at != std::string::npos;
             at = prose.find(opening, at + 1)) {
            const std::size_t start = at + opening.size();
            std::string target = prose.substr(start, prose.find_first_of(")\"# ", start) - start);
            if (!target.empty() && target.find(':') == std::string::npos)
                targets.push_back(std::move(target));
        }
    }
    return targets;
}

class LessonReader {
public:
    LessonReader(const book::Book& book, const Exercise& first) : book_(book), first_(first) {}

    Faults read() {
        std::istringstream lines(text_of(first_.lesson()));
        for (std::string line; std::getline(lines, line);) {
            ++line_number_;
            line.erase(0, in_block_ ? 0 : line.find_first_not_of(' '));
            if (line.find_first_not_of(' ') == line.find("```") && line.find("```") != std::string::npos) {
                fence();
            } else if (in_block_) {
                block_ += line + '\n';
            } else if (!line.empty()) {
                prose(line);
            }
        }
        if (line_number_ == 0) faults_.emplace_back("there is no lesson, README.md");
        if (in_block_ || !quoted_file_.empty()) fault("a code block is missing or never ends");
        return faults_;
    }

private:
    void fault(const std::string& what) {
        faults_.push_back("README.md:" + std::to_string(line_number_) + ": " + what);
    }

    // A file whose state is the learner's business, or that a handout lacks.
    bool is_exempt(const fs::path& path) const {
        const fs::path normal = path.lexically_normal();
        const bool is_a_solution =
            std::ranges::count(normal, "solution") + std::ranges::count(normal, "solutions") > 0;
        return (is_a_solution && is_handout(first_)) ||
               std::ranges::any_of(book_.exercises, [&](const Exercise& exercise) {
                   return std::ranges::count(exercise.files(), normal) > 0 && !starter_is_untouched(exercise);
               });
    }

    void prose(const std::string& line) {
        if (!quoted_file_.empty())
            fault("no code block follows <!-- from " + std::exchange(quoted_file_, {}) + " -->");
        constexpr std::string_view opening = "<!-- from ";
        if (line.starts_with(opening))
            quoted_file_ = line.substr(opening.size(), line.find(" -->") - opening.size());
        for (const std::string& target : local_targets(line)) {
            const fs::path path = first_.folder() / target;
            if (!fs::exists(path) && !is_exempt(path)) fault(target + " does not exist");
        }
    }

    void fence() {
        in_block_ = !in_block_;
        if (in_block_) return;
        const std::string block = std::exchange(block_, {});
        const std::string file = std::exchange(quoted_file_, {});
        const fs::path path = first_.folder() / file;
        if (file.empty() || is_exempt(path)) return;
        if (text_of(path).find(block) == std::string::npos)
            fault("the block that ends here is not in " + file);
    }

    const book::Book& book_;
    const Exercise& first_;
    Faults faults_;
    int line_number_ = 0;
    bool in_block_ = false;
    std::string block_;
    std::string quoted_file_;
};

}  // namespace

Faults list_faults(const Exercise& exercise) {
    Faults faults;
    const auto need = [&](bool is_there, const std::string& what) {
        if (!is_there) faults.push_back("it needs " + what);
    };
    need(!exercise.summary.empty(), "a summary");
    need(!exercise.why.empty(), "a `why`");
    need(exercise.hints.size() == 2 || exercise.hints.size() == 3, "two or three hints");
    need(std::ranges::count(exercise.hints, "") == 0, "text in every hint");
    // The file itself is the learner's to change or delete; the fingerprint shows that there was one.
    need(exercise.fingerprint.size() + 1 == 17 * exercise.files().size() &&
             exercise.fingerprint != std::string(16, '0'),
         "a starter and its fingerprint: run `warpbook fingerprint " + exercise.name + "`");
    need(fs::exists(exercise.root / "checks" / exercise.chapter / (exercise.name + ".cpp")), "a check");
    need(text_of(exercise.lesson()).find(exercise.name) != std::string::npos, "a mention in the lesson");
    if (is_handout(exercise)) return faults;

    need(fs::exists(exercise.folder() / "solution" / exercise.file().filename()),
         "a solution, under the link `solution`");
    try {
        const KnownAnswers answers = read_known_answers(exercise);
        need(answers.starter.finding != any_finding, "a file of known answers");
        if (!exercise.name.starts_with("bug_")) {
            need(answers.wrong.size() >= 3, "three known wrong answers");
            need(!answers.right.empty(), "a right answer unlike the solution");
        }
    } catch (const Error& error) {
        faults.emplace_back(error.what());
    }
    return faults;
}

Faults lesson_faults(const book::Book& book, const Exercise& first_of_chapter) {
    Faults faults = LessonReader(book, first_of_chapter).read();
    for (const std::string& fault : stray_quote_faults(book, first_of_chapter)) faults.push_back(fault);
    return faults;
}

}  // namespace warpbook::authoring
