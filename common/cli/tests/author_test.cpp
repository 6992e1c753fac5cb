// `warpbook author`, from an empty folder to a proved exercise.
#include "base/strings.hpp"
#include "cli/tests/sandbox.hpp"

namespace warpbook::cli::testing {
namespace {

struct NewBook : Sandbox {
    NewBook() {
        for (const char* part : {"chapters", "solutions"}) fs::remove_all(root() / part);
        CHECK_REPLY(warpbook({"author", "new", "01-basics/twice"}), 0,
                    "chapters/01-basics/twice.cu the starter");
    }

    void edit(const fs::path& file, const std::string& old_text, const std::string& new_text) const {
        REQUIRE(contains(read(file), old_text));
        write(file, replaced(read(file), old_text, new_text));
    }

    Reply test_book(const std::string& words) const {
        return warpbook({"author", "test", "twice", "--match", words});
    }
};

TEST_SUITE_BEGIN("author");

TEST_CASE_FIXTURE(NewBook, "a new exercise works, also beside another, and in a handout") {
    CHECK_REPLY(warpbook({"author", "new", "1/again"}), 0, "01-basics/again is a small exercise");
    CHECK_REPLY(warpbook({"author", "test", "--part", "lists"}), 0, "3 passed, 0 failed.");
    CHECK(warpbook({"author", "test", "again", "--part", "lists", "--tap"}).text ==
          "ok - 01-basics/again: list\n1..1\n");
    CHECK_REPLY(warpbook({"author", "test", "again"}), 0, "6 passed, 0 failed.");

    CHECK_REPLY(warpbook({"init", "week", "--only", "again", "--no-solutions"}), 0, "without solutions");
    const auto in_handout = [&](const char* words) {
        return other_program({"sh", "-c", "cd week && unset WARPBOOK_BOOK && \"$WARPBOOK\" $0", words});
    };
    CHECK_REPLY(in_handout("check --file ../solutions/01-basics/again.cu"), 0, "passed");
    CHECK_REPLY(in_handout("author test"), 2, "0 passed, 0 failed, 2 not tried.");
}

TEST_CASE_FIXTURE(NewBook, "each thing that can be wrong with an exercise fails its test") {
    const fs::path solution = "solutions/01-basics/twice.cu";
    edit("checks/01-basics/answers/twice.toml", "\"out-of-bounds\"", "\"race\"");
    CHECK_REPLY(test_book("one thread too many"), 1, "it should draw race, but draws out-of-bounds");

    fs::remove(root() / "checks/01-basics/answers/twice.toml");
    CHECK_REPLY(test_book("starter"), 0, "1 passed");
    write("chapters/01-basics/twice.cu", read(solution));
    const Reply solved = test_book("starter");
    CHECK_REPLY(solved, 1, "it should draw a finding, but is passed");
    CHECK(solved.says("warpbook fingerprint"));

    edit(solution, "2.0f *", "3.0f *");
    CHECK_REPLY(test_book("solution"), 1, "it should pass, but is failed");

    edit("checks/01-basics/twice.cpp", "expect_equal", "expect_equil");
    const Reply broken = warpbook({"author", "test"});
    CHECK_REPLY(broken, 1, "twice.cpp:12:9: error:");
    CHECK(broken.says("0 passed, 1 failed."));
    CHECK_REPLY(warpbook({"check", "--file", solution}), 2,
                "The check checks/01-basics/twice.cpp does not compile.");
}

TEST_CASE_FIXTURE(NewBook, "author new replaces nothing, and names what will not do") {
    const std::string list = read("chapters/01-basics/exercises.toml");
    write("solutions/01-basics/mine.cu", "mine");
    for (const auto& [id, words] : {std::pair{"01/twice", "is there already"},
                                    {"01/mine", "mine.cu is there already"},
                                    {"twice", "as in 01-basics/scale"},
                                    {"01/my-sum", "cannot be a function's name"},
                                    {"01/double", "means something else"},
                                    {"07/sum", "No single chapter has the number"},
                                    {"../sum", "cannot be a chapter's name"}})
        CHECK_REPLY(warpbook({"author", "new", id}), 2, words);
    CHECK(read("chapters/01-basics/exercises.toml") == list);
    CHECK(read("solutions/01-basics/mine.cu") == "mine");
    CHECK_FALSE(fs::exists(root() / "chapters/01-basics/mine.cu"));

    fs::remove_all(root() / "checks");
    CHECK_REPLY(warpbook({"author", "new", "01/sum"}), 2, "borrows the tool's");
}

TEST_SUITE_END();

}  // namespace
}  // namespace warpbook::cli::testing
