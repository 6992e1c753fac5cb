// `warpbook init`: what a fresh copy holds, and what it must not.
#include "cli/tests/sandbox.hpp"

namespace warpbook::cli::testing {
namespace {

TEST_SUITE_BEGIN("quick");

TEST_CASE_FIXTURE(Sandbox, "a handout has the starters, and nothing that gives an answer away") {
    warpbook({"list"});
    const std::string solved = answer("ragged_tail");
    for (const char* file :
         {second_file, "chapters/03-bounds-checks/second_try.cu", "chapters/03-bounds-checks/ragged_tail.cu~",
          "chapters/03-bounds-checks/.ragged_tail.cu.swp", "checks/03-bounds-checks/answers/ragged_tail.toml",
          "checks/grader/example/a/ragged_tail.cu", "graded/ragged_tail.cu"})
        write(file, solved);
    fs::create_directory_symlink("../../solutions/03-bounds-checks",
                                 root() / "chapters/03-bounds-checks/solution");
    write("checks/03-bounds-checks/ragged_tail.cpp", "the check");
    write("chapters/03-bounds-checks/drivers/second_try.cu", solved);
    const auto parts = {"drivers/tail_main.cu", "captures/memcheck.txt", "captures/capture.sh"};
    for (const char* file : parts) write(fs::path("chapters/03-bounds-checks") / file, file);

    CHECK_REPLY(warpbook({"init", "hand out/", "--no-solutions"}), 0, "without solutions");
    for (const char* file : parts) CHECK(read(fs::path("hand out/chapters/03-bounds-checks") / file) == file);
    CHECK(read(fs::path("hand out") / second_file) == starter("ragged_tail"));
    CHECK(read("hand out/checks/03-bounds-checks/ragged_tail.cpp") == "the check");
    for (const auto& entry : fs::recursive_directory_iterator(root() / "hand out")) {
        INFO(entry.path());
        CHECK_FALSE(entry.is_symlink());
        CHECK(read(entry.path()) != solved);
    }
    CHECK(read(second_file) == solved);

    fs::create_directory(root() / "whole");
    CHECK_REPLY(warpbook({"init", "whole"}), 0, "Run `make` there");
    CHECK(read("whole/chapters/03-bounds-checks/solution/ragged_tail.cu") == solved);
    CHECK(read(fs::path("whole") / second_file) == starter("ragged_tail"));
    CHECK_FALSE(fs::exists(root() / "whole/graded"));
}

TEST_CASE_FIXTURE(Sandbox, "a handout's pages link to nothing that it lacks") {
    const std::string kept = "a[i](x) [the header](exercises.hpp) [up](../../docs/a.md#solution) ";
    const std::string lesson = kept + "[solution/](solution), [`a.cu`](solution/a.cu#L3).\n";
    write("chapters/02-indexing/README.md", lesson);
    write("docs/a.md", "[A class](../checks/grader/example/) and [one\nanswer](../solutions/02/a.cu)");

    CHECK_REPLY(warpbook({"init", "handout", "--no-solutions"}), 0, "without solutions");
    CHECK(read("handout/chapters/02-indexing/README.md") ==
          kept + "solution/ (not in this handout), `a.cu` (not in this handout).\n");
    CHECK(read("handout/docs/a.md") == "A class (not in this handout) and one\nanswer (not in this handout)");
    CHECK_REPLY(warpbook({"init", "whole"}), 0, "fresh copy");
    CHECK(read("whole/chapters/02-indexing/README.md") == lesson);
}

TEST_CASE_FIXTURE(Sandbox, "a handout has what its exercises include or link to, and no more") {
    const fs::path checks = "checks/03-bounds-checks";
    write(checks / "ragged_tail.cpp", "#include \"02-indexing/shared.hpp\"\n#include \"yardsticks.hpp\"\n");
    write(checks / "yardsticks.cu", "public\n// Handouts end here.\nprivate\n");
    write("chapters/03-bounds-checks/README.md",
          "Use `mine.cuh`. ![](figures/a.svg) [Next](../02-indexing/README.md)\n");
    const std::vector<fs::path> needed{
        checks / "yardsticks.hpp", checks / "data/ragged_tail/in.txt", "chapters/02-indexing/shared.hpp",
        "chapters/03-bounds-checks/mine.cuh", "chapters/03-bounds-checks/figures/a.svg"};
    const std::vector<fs::path> others{checks / "hidden/ragged_tail.cpp",
                                       checks / "hidden/data/ragged_tail/in.txt",
                                       checks / "old.cpp",
                                       checks / "seed",
                                       "chapters/02-indexing/README.md",
                                       "chapters/03-bounds-checks/answer.cuh",
                                       "chapters/03-bounds-checks/rubric.toml",
                                       "docs/marks.md"};
    for (const auto* files : {&needed, &others}) {
        for (const fs::path& file : *files) write(file, "text");
    }

    CHECK_REPLY(warpbook({"init", "week", "--no-solutions", "--only", "ragged_tail"}), 0,
                "without solutions");
    for (const fs::path& file : needed) CHECK_MESSAGE(fs::exists(root() / "week" / file), file);
    for (const fs::path& file : others) CHECK_FALSE_MESSAGE(fs::exists(root() / "week" / file), file);
    CHECK(read("week" / checks / "yardsticks.cu") == "public\n");
    CHECK_REPLY(warpbook({"init", "book", "--only", "ragged_tail"}), 0, "fresh copy");
    CHECK(fs::exists(root() / "book" / checks / "hidden/ragged_tail.cpp"));
    CHECK(fs::exists(root() / "book/chapters/02-indexing/shared.hpp"));
}

TEST_CASE_FIXTURE(Sandbox, "what was compiled beside the sources stays behind") {
    write("common/a.o", "an object");
    write("common/program", "\177ELF");
    write("common/setup/make.sh", "so that the book has a tool of its own");
    write("common/script", "#!/bin/sh");
    for (const char* file : {"common/program", "common/script"})
        fs::permissions(root() / file, fs::perms::owner_all);

    CHECK_REPLY(warpbook({"init", "copy"}), 0, "fresh copy");
    CHECK_FALSE(fs::exists(root() / "copy/common/a.o"));
    CHECK_FALSE(fs::exists(root() / "copy/common/program"));
    CHECK(fs::status(root() / "copy/common/script").permissions() == fs::perms::owner_all);
}

TEST_CASE_FIXTURE(Sandbox, "--only leaves out the other exercises, and all that speaks of them") {
    const fs::path list = "chapters/03-bounds-checks/exercises.toml";
    const std::string entry = read(list);
    write(list, entry + "[[exercise]]\nname = \"other\"\nwhy = \"\"\"\n[[exercise]]\n\"\"\"\n");
    write("solutions/03-bounds-checks/other.cu", "");
    write("README.md", "[02](chapters/02-indexing/README.md) [03](chapters/03-bounds-checks)\n");
    write("chapters/03-bounds-checks/README.md",
          "<!-- verdict of other: starter -->\n[it](other.cu)\n<!-- from ragged_tail.cu -->\n");

    CHECK_REPLY(warpbook({"init", "week", "--only", "ragged_tail"}), 0, "a fresh copy of those exercises");
    CHECK(read("week" / list) == entry);
    CHECK(read("week/README.md") == "02 (not in this copy) [03](chapters/03-bounds-checks)\n");
    CHECK(read("week/chapters/03-bounds-checks/README.md") ==
          "it (not in this copy)\n<!-- from ragged_tail.cu -->\n");
    for (const char* gone : {"chapters/02-indexing", "checks/02-indexing", "checks/07-reductions",
                             "solutions/02-indexing", "solutions/03-bounds-checks/other.cu"})
        CHECK_FALSE_MESSAGE(fs::exists(root() / "week" / gone), gone);
    for (const char* there : {"Makefile", "common/cli/main.cpp", "checks/03-bounds-checks/ragged_tail.cpp",
                              "solutions/03-bounds-checks/ragged_tail.cu"})
        CHECK_MESSAGE(fs::exists(root() / "week" / there), there);
    CHECK_REPLY(warpbook({"init", "none", "--only", "nonesuch"}), 2, "No exercise or chapter");
}

TEST_CASE_FIXTURE(Sandbox, "init overwrites nothing, and leaves nothing half made") {
    write("taken/notes.txt", "mine");
    CHECK_REPLY(warpbook({"init", "taken"}), 2, "is there already");
    CHECK_REPLY(warpbook({"init", "taken/notes.txt"}), 2, "is there already");
    CHECK(read("taken/notes.txt") == "mine");
    CHECK_REPLY(warpbook({"init", "chapters/copy"}), 2, "a part of the book");

    write(second_file, answer("ragged_tail"));
    CHECK_REPLY(warpbook({"init", "out/copy"}), 2, "warpbook fingerprint ragged_tail");
    CHECK(fs::is_empty(root() / "out"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace warpbook::cli::testing
