// The commands that compile nothing: list, hint, reset, fingerprint, and wrong usage.
#include "base/strings.hpp"
#include "cli/tests/sandbox.hpp"
#include "judge/checks.hpp"
#include "toolchain/source.hpp"

using namespace warpbook;
using namespace cli::testing;

TEST_SUITE_BEGIN("quick");

TEST_CASE_FIXTURE(Sandbox, "list shows what is done, begun and untouched") {
    CHECK_REPLY(warpbook({"list"}), 0, "0 of 2 done. Next: read the lesson, chapters/02-indexing/README.md");

    const std::string solved = answer("global_index");
    write(first_file, solved);
    write(".warpbook/progress", "warpbook progress 1\npassed 02-indexing/global_index " +
                                    book::fingerprint_of(solved) + "\nchecked 02-indexing/global_index " +
                                    judge::check_edition(book::read_book(root()).exercises[0]));
    write(second_file, replaced(starter("ragged_tail"), "\n", "\r\n"));
    CHECK_REPLY(warpbook({"list"}), 0,
                "✓ global_index Add two vectors. 03-bounds-checks Adding → ○ ragged_tail");
    CHECK_REPLY(warpbook({"list"}), 0, "1 of 2 done");

    write(first_file, solved + "// edited\n");
    CHECK_REPLY(warpbook({"list"}), 0, "→ ● global_index");
}

TEST_CASE_FIXTURE(Sandbox, "hint gives the next one each time, and then all of them") {
    CHECK_REPLY(warpbook({"hint"}), 0, "Hint 1 of 2 02-indexing/global_index A nudge. Ask again");
    const Reply second = warpbook({"hint"});
    CHECK(second.says("Nearly the answer. There are no more hints."));
    CHECK_FALSE(second.says("A nudge."));
    CHECK_REPLY(warpbook({"hint"}), 0, "A nudge. Hint 2 of 2");
    CHECK_REPLY(warpbook({"hint", "ragged"}), 0, "Hint 1 of 2 03-bounds-checks/ragged_tail");
}

TEST_CASE_FIXTURE(Sandbox, "progress keeps what a later release added, and leaves a later format alone") {
    write(".warpbook/progress", "warpbook progress 1\nstars 02-indexing/global_index 3 of 5\n");
    warpbook({"hint"});
    CHECK(read(".warpbook/progress") ==
          "warpbook progress 1\nhints 02-indexing/global_index 1\nstars 02-indexing/global_index 3 of 5\n");

    write(".warpbook/progress", "warpbook progress 2\n");
    CHECK_REPLY(warpbook({"hint"}), 2, "newer Warpbook");
    CHECK(read(".warpbook/progress") == "warpbook progress 2\n");
}

TEST_CASE_FIXTURE(Sandbox,
                  "reset brings back a starter that it has seen, and keeps every version that it replaces") {
    CHECK_REPLY(warpbook({"reset", "ragged_tail"}), 0, "untouched starter already");
    for (const std::string number : {"1", "2"}) {
        const std::string copy = ".warpbook/replaced/03-bounds-checks/ragged_tail-" + number + ".cu";
        write(second_file, "my work\xFF\r\n" + number);
        CHECK_REPLY(warpbook({"reset", "ragged_tail"}), 0, "kept in " + copy);
        CHECK(read(second_file) == starter("ragged_tail"));
        CHECK(read(copy) == "my work\xFF\r\n" + number);
    }
    fs::remove(root() / second_file);
    CHECK_REPLY(warpbook({"reset", "03"}), 0, "is the starter again");
    CHECK(read(second_file) == starter("ragged_tail"));
}

TEST_CASE_FIXTURE(Sandbox, "reset finds the starter under the learner's own commits") {
    const auto commit = [&] {
        REQUIRE(other_program({"git", "add", "chapters"}).exit_code == 0);
        REQUIRE(other_program({"git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c",
                               "commit.gpgsign=false", "commit", "--no-verify", "-m", "Work"})
                    .exit_code == 0);
    };
    REQUIRE(other_program({"git", "init"}).exit_code == 0);
    commit();
    write(second_file, "my work");
    commit();
    CHECK_REPLY(warpbook({"reset", "ragged_tail"}), 0, "is the starter again");
    CHECK(read(second_file) == starter("ragged_tail"));
}

TEST_CASE_FIXTURE(Sandbox, "reset changes nothing without a name, or without the starter") {
    write(second_file, "my work");
    CHECK_REPLY(warpbook({"reset"}), 2, "Name the exercise");
    CHECK_REPLY(warpbook({"reset", "ragged_tail"}), 2, "Nothing was changed.");
    CHECK(read(second_file) == "my work");
}

TEST_CASE_FIXTURE(Sandbox, "fingerprint rewrites its own lines only") {
    const std::string list = "chapters/03-bounds-checks/exercises.toml";
    write(second_file, "a");
    write("chapters/03-bounds-checks/other.cu", "a");
    write(list,
          "[[exercise]]\nname = \"other\"\n\n[[exercise]]\nfingerprint = \"0\"  # kept\nname = "
          "\"ragged_tail\"\n");
    CHECK_REPLY(warpbook({"fingerprint", "03"}), 0, "ragged_tail: af63dc4c8601ec8c");
    CHECK(read(list) ==
          "[[exercise]]\nname = \"other\"\nfingerprint = \"af63dc4c8601ec8c\"\n\n"
          "[[exercise]]\nfingerprint = \"af63dc4c8601ec8c\"  # kept\nname = \"ragged_tail\"\n");
}

TEST_CASE_FIXTURE(Sandbox, "wrong usage exits 2 and names the cause") {
    CHECK_REPLY(warpbook({"chek"}), 2, "chek");
    CHECK_REPLY(warpbook({"check", "nothing"}), 2, "No exercise or chapter is called \"nothing\"");
    CHECK_REPLY(warpbook({"check", "--meson", "nothing"}), 99, "No exercise");
    CHECK_REPLY(warpbook({"check", "--on", "cpu"}), 2, "--on");
    CHECK_REPLY(warpbook({"check", "--on", "gpu"}), 2, "sees no GPU");
    CHECK_REPLY(warpbook({"check", "03", "--file", "gone.cu"}), 2, "There is no file gone.cu");
    CHECK_REPLY(warpbook({"run"}), 2, "Name a file");
    CHECK_REPLY(warpbook({"run", "gone.cu", "--json", "out.json"}), 2, "There is no file gone.cu");
    CHECK(contains(read("out.json"), R"("status": "not-judged")"));
}

TEST_CASE_FIXTURE(Sandbox, "a report never overwrites a source file") {
    CHECK_REPLY(warpbook({"run", "--json", second_file}), 2, "would overwrite");
    CHECK_REPLY(warpbook({"check", "--json", second_file}), 2, "would overwrite");
    CHECK_REPLY(warpbook({"check", "--html", second_file}), 2, "would overwrite");
    fs::create_symlink(root() / second_file, root() / "link.html");
    CHECK_REPLY(warpbook({"check", "--html", "link.html"}), 2, "would overwrite");
    write("notes.txt", "mine");
    CHECK_REPLY(warpbook({"check", "--html", "notes.txt"}), 2, "would overwrite");
    CHECK(read(second_file) == starter("ragged_tail"));
}

TEST_SUITE_END();
