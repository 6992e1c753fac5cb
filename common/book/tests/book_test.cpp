#include "book/book.hpp"

#include <doctest/doctest.h>

#include <ostream>

#include "base/errors.hpp"
#include "base/strings.hpp"

using namespace warpbook;
using namespace book;

namespace {

Book small_book() {
    const ScratchFolder root;
    write_file(root.path() / "chapters/02-indexing/exercises.toml",
               "[[exercise]]\nname = \"volume\"\n[[exercise]]\nname = \"volume_3d\"\n");
    write_file(root.path() / "chapters/01-first-kernel/exercises.toml",
               "title = \"First\"\n[[exercise]]\nname = \"add\"\nspeed = 4\nhints = [\"a\", \"b\"]\n");
    write_file(root.path() / "chapters/03-unfinished/README.md", "");
    return read_book(root.path());
}

std::string meant_by(const std::string& wanted) {
    const Book book = small_book();
    std::vector<std::string> names;
    for (const Exercise* exercise : book.find(wanted)) names.push_back(exercise->name);
    return joined(names, " ");
}

}  // namespace

TEST_CASE("the list is read in the order of the chapters") {
    const Book book = small_book();
    REQUIRE(book.exercises.size() == 3);
    CHECK(book.exercises[0].id() == "01-first-kernel/add");
    CHECK(book.exercises[0].chapter_title == "First");
    CHECK(book.exercises[0].speed == 4.0);
    CHECK(book.exercises[0].hints.size() == 2);
    CHECK(book.exercises[1].opens_chapter);
    CHECK_FALSE(book.exercises[2].opens_chapter);
}

TEST_CASE("an exercise or a chapter can be named in any unambiguous way") {
    for (const char* wanted :
         {"02", "2", "02-indexing", "02-ind", "indexing", "02-indexing/", "chapters/02-indexing/"}) {
        CHECK(meant_by(wanted) == "volume volume_3d");
    }
    for (const char* wanted :
         {"volume", "02/volume", "02-indexing/volume", "chapters/02-indexing/volume.cu", "volume.cu"}) {
        CHECK(meant_by(wanted) == "volume");
    }
    CHECK(meant_by("volume_") == "volume_3d");
    for (const char* wanted : {"vol", "0", "01/volume", "03", "", "nothing"})
        CHECK_THROWS_AS(meant_by(wanted), Error);
}

TEST_CASE("a broken list is named with its line") {
    const ScratchFolder root;
    write_file(root.path() / "chapters/01-a/exercises.toml", "title = \"A\"\nname = \n");
    std::string message;
    try {
        read_book(root.path());
    } catch (const Error& error) {
        message = error.what();
    }
    CHECK(contains(message, "01-a/exercises.toml:2: "));
}

TEST_CASE("a list says what bench needs to know, and a ceiling that does not exist is refused") {
    const ScratchFolder root;
    const auto exercise_with = [&](const std::string& keys) {
        write_file(root.path() / "chapters/01-a/exercises.toml", "[[exercise]]\nname = \"a\"\n" + keys);
        return read_book(root.path()).exercises.at(0);
    };
    CHECK_FALSE(exercise_with("").slow_starter);
    CHECK(exercise_with("slow_starter = true").slow_starter);
    CHECK(exercise_with("ceiling = \"link\"").ceiling == "link");
    CHECK_THROWS_AS(exercise_with("ceiling = \"fast\""), Error);
}

TEST_CASE("a key that is misspelt or of another type is named, with its line") {
    const auto error_for = [](const std::string& lines) -> std::string {
        const ScratchFolder root;
        write_file(root.path() / "chapters/01-a/exercises.toml", "[[exercise]]\nname = \"add\"\n" + lines);
        try {
            return read_book(root.path()).exercises.at(0).name;
        } catch (const Error& error) {
            return error.what();
        }
    };
    CHECK(contains(error_for("hint = []"), "exercises.toml:3: unknown key `hint`"));
    CHECK(contains(error_for("\n[[exercises]]"), "exercises.toml:4: unknown key `exercises`"));
    CHECK(contains(error_for("speed = \"0.9\""), ":3: `speed` takes a number"));
    CHECK(contains(error_for("slow_starter = 1"), ":3: `slow_starter` takes true or false"));
    CHECK(contains(error_for("hints = \"one\""), ":3: `hints` must be a list"));
    CHECK(contains(error_for("hints = [\n\"one\",\n2]"), ":5: `hints` takes text in quotes"));
    CHECK(contains(error_for("clues = [{ finding = \"race\", advise = \"\" }]"), ":3: unknown key `advise`"));
    CHECK(contains(error_for("clues = [{ finding = \"races\", advice = \"\" }]"), "no kind of finding"));
    CHECK(contains(error_for("clues = [{ cause = \"race\", advice = \"\" }]"), "is no cause"));
    CHECK(error_for("clues = [{ cause = \"race/missing-barrier\", advice = \"\" }]") == "add");
}
