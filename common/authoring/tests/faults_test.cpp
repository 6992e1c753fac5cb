// The book's tests can fail: each is shown a small book with one thing wrong.
#include "authoring/faults.hpp"

#include <doctest/doctest.h>

#include "authoring/quotes.hpp"
#include "authoring/trial.hpp"
#include "toolchain/source.hpp"

using namespace warpbook;
using namespace warpbook::authoring;
namespace fs = std::filesystem;

namespace {

const std::string wrong_answer = R"(
[[wrong]]
name = "off by one"
finding = "out-of-bounds"
edits = [{ old = "i < n", new = "i <= n" }]
)";
const std::string right_answer = "[[right]]\nname = \"other\"\nsource = \"other\"\n";
const std::string starter = "starter = \"wrong-result\"\n";

struct SmallBook {
    SmallBook() {
        write("chapters/01-a/add.cu", "int starter;\n");
        write("chapters/01-a/example.cu", "int main() {\n    return 0;\n}\n");
        write("chapters/01-a/README.md", "Now solve add.\n");
        write("solutions/01-a/add.cu", "if (i < n) sum[i] = 1;\n");
        write("checks/01-a/add.cpp", "");
        answers(starter + wrong_answer + wrong_answer + wrong_answer + right_answer);
        fs::create_directory_symlink("../../solutions/01-a", exercise.folder() / "solution");
        exercise.fingerprint = book::fingerprint_of(toolchain::read_source(exercise.file(), "add.cu").text);
    }

    void write(const char* path, const std::string& text) const { write_file(folder.path() / path, text); }
    void answers(const std::string& text) const { write("checks/01-a/answers/add.toml", text); }

    Faults lesson(const std::string& text) const {
        write("chapters/01-a/README.md", text);
        return lesson_faults({folder.path(), {exercise}}, exercise);
    }

    ScratchFolder folder;
    book::Exercise exercise{.root = folder.path(),
                            .chapter = "01-a",
                            .name = "add",
                            .summary = "Add.",
                            .hints = {"One.", "Two."},
                            .why = "Because."};
};

bool only_says(const Faults& faults, const char* words) {
    return faults.size() == 1 && faults[0].find(words) != std::string::npos;
}

}  // namespace

TEST_CASE_FIXTURE(SmallBook, "a complete exercise has no faults, whatever becomes of its starter") {
    CHECK(list_faults(exercise).empty());
    CHECK(starter_is_untouched(exercise));
    CHECK(read_known_answers(exercise).wrong[0].source == "if (i <= n) sum[i] = 1;\n");
    fs::remove(exercise.file());
    CHECK(list_faults(exercise).empty());
    CHECK_FALSE(starter_is_untouched(exercise));
}

TEST_CASE_FIXTURE(SmallBook, "what a list entry lacks is named") {
    SUBCASE("hints") {
        exercise.hints.pop_back();
        CHECK(only_says(list_faults(exercise), "two or three hints"));
    }
    SUBCASE("fingerprint") {
        exercise.fingerprint.clear();
        CHECK(only_says(list_faults(exercise), "fingerprint"));
    }
    SUBCASE("check") {
        fs::remove(folder.path() / "checks/01-a/add.cpp");
        CHECK(only_says(list_faults(exercise), "a check"));
    }
    SUBCASE("wrong answers") {
        answers(starter + wrong_answer + right_answer);
        CHECK(only_says(list_faults(exercise), "three known wrong answers"));
    }
    SUBCASE("a right answer") {
        answers(starter + wrong_answer + wrong_answer + wrong_answer);
        CHECK(only_says(list_faults(exercise), "a right answer"));
    }
}

TEST_CASE_FIXTURE(SmallBook, "a known answer must be usable") {
    const auto fault_is = [&](const std::string& lines, const char* words) {
        answers(starter + "[[wrong]]\nname = \"x\"\n" + lines);
        return only_says(list_faults(exercise), words);
    };
    CHECK(fault_is("finding = 'race'\nedits = [{ old = 'j', new = '' }]", "does not occur"));
    CHECK(fault_is("finding = 'race'\nedits = [{ old = 'i', new = '' }]", "more than once"));
    CHECK(fault_is("finding = 'race'", "the solution itself"));
    CHECK(fault_is("finding = 'racing'\nsource = ''", "no kind of finding"));
    CHECK(fault_is("finding = 'race'\nsource = ''\nsay = 'x'", "unknown key `say`"));
    CHECK(fault_is("finding = ", "add.toml:4"));
}

TEST_CASE_FIXTURE(SmallBook, "a lesson's links must lead somewhere") {
    CHECK(lesson("[a](example.cu#L1) [b](https://example.com/x) [c](#top) `f[i](x)`\n```\ng[i](y)\n```\n")
              .empty());
    CHECK(only_says(lesson("\n![a](figures/a.svg)\n"), "README.md:2: figures/a.svg"));
    CHECK(only_says(lesson("<img src=\"b.svg\">\n"), "b.svg"));
    fs::remove(exercise.file());
    CHECK(lesson("[add](add.cu)\n").empty());
}

TEST_CASE_FIXTURE(SmallBook, "quoted code must be in its file") {
    CHECK(
        lesson("<!-- from example.cu -->\n```cpp\n    return 0;\n}\n```\n```cpp\nfree text\n```\n").empty());
    CHECK(only_says(lesson("<!-- from example.cu -->\n```cpp\n    return 1;\n```\n"), "not in example.cu"));
    CHECK(only_says(lesson("<!-- from example.cu -->\nProse.\n"), "no code block follows"));

    const std::string quotes_the_starter = "<!-- from add.cu -->\n```cpp\nint other;\n```\n";
    CHECK(only_says(lesson(quotes_the_starter), "not in add.cu"));
    write("chapters/01-a/add.cu", "int solved;\n");
    CHECK(lesson(quotes_the_starter).empty());
}

TEST_CASE("a verdict is held to its kind, its line and its words") {
    const std::string failed = R"({"results": [{"status": "failed", "findings":
        [{"kind": "race", "line": 2, "title": "Race", "message": "Two threads."}]}]})";
    const std::string passed = R"({"results": [{"status": "passed", "findings": []}]})";
    const std::string source = "first\nsecond\n";
    CHECK(verdict_faults(failed, source, {"race", "second", "Two"}).empty());
    CHECK(verdict_faults(passed, source, {}).empty());
    CHECK(only_says(verdict_faults(failed, source, {"leak"}), "draws race"));
    CHECK(only_says(verdict_faults(failed, source, {"race", "first"}), "blamed line"));
    CHECK(only_says(verdict_faults(failed, source, {"race", "", "Three"}), "should say"));
    CHECK(only_says(verdict_faults(failed, source, {}), "should pass"));
    CHECK(only_says(verdict_faults(passed, source, {"race"}), "is passed"));
    CHECK(only_says(verdict_faults("", source, {}), "no result"));
}

TEST_CASE_FIXTURE(SmallBook, "a quoted verdict is held to the words of a known answer's") {
    const std::string block = "```text\nOut of bounds, with n = 1\n\nThread 1 read\na[1].\n```\n";
    CHECK(only_says(lesson("<!-- verdict of add: off by two -->\n" + block), "no known wrong answer"));
    CHECK(only_says(lesson("<!-- verdict of add: starter -->\nProse.\n"), "no code block"));
    CHECK(lesson("<!-- verdict of add: off by one -->\n" + block).empty());

    const Quote quote = read_quotes(exercise.lesson()).at(0);
    CHECK(quote_faults(quote, "  Out of bounds, with n = 1\n  add.cu:6\n  Thread 1 read a[1].\n").empty());
    CHECK(only_says(quote_faults(quote, "Out of bounds, with n = 10\nThread 1 read a[1]."), "with n = 1"));
    CHECK(only_says(quote_faults(quote, "Thread 1 read a[1].\nOut of bounds, with n = 1"), "Thread 1 read"));
}
