// Which of a student's files is graded, and what becomes of an upload that is broken or too large.
#include "grader/tests/intake_rig.hpp"
#include "grader/tests/says.hpp"

using namespace warpbook;
using namespace grader;
using namespace testing;

namespace {

struct UploadRig : IntakeRig {
    // The answer to ragged_tail, or the problem.
    std::string take_upload(const Files& upload) {
        Files files{{"bob/ragged_tail.cu", "B"}};
        for (const auto& [path, content] : upload) files["ada/" + path] = content;
        const Rows rows = take_every_way(files);
        CHECK(rows.at("bob") == "B");
        return rows.at("ada");
    }
};

const std::string definition = "void ragged_tail(int n) {}";

}  // namespace

TEST_CASE_FIXTURE(UploadRig, "a file is matched by its name, however it was saved") {
    for (const std::string name :
         {"ragged_tail.cu.txt", "RAGGED_TAIL.CU", "ragged_tail (1).cu", "ragged_tail-2.cu", "RaggedTail.cu",
          "03 ragged-tail final.cu", "ragged_tail.cu.cu", "ragged_tail.cu-1.txt", "a$b `ragged_tail`.cu"}) {
        CHECK(take_upload({{name, "A"}}) == "A");
        CHECK(notes_for("ada") == name + " was graded as ragged_tail.cu.");
    }
    for (const std::string name : {"sparse_ragged_tail.cu", "tail.cu", "ragged_tail.cu~", "ragged_tail.cu.o",
                                   "ragged_tail.txt", "._ragged_tail.cu"}) {
        CHECK_MESSAGE(take_upload({{name, "A"}}) != "A", name);
    }
}

TEST_CASE_FIXTURE(UploadRig, "or by the function that it defines, or as the only one") {
    const std::string both = definition + "\nvoid neighbours()\n{}";
    CHECK(take_upload({{"a$b.cu", both}, {"main.cu", "int main() { ragged_tail(1); if (1) {} }"}}) == both);
    CHECK(text_of(upload_of("ada"), 1) == both);
    CHECK_SAYS(notes_for("ada"), "Not matched to a graded exercise: main.cu.");
    CHECK(take_upload({{"hw.cpp", definition}}) == definition);

    CHECK(take_upload({{"hw.cu", "A"}}) != "A");
    exercises = 1;
    CHECK(take_upload({{"hw.cu", "A"}}) == "A");
}

TEST_CASE_FIXTURE(UploadRig, "text is stored as UTF-8, and the student is told") {
    CHECK(take_upload({{"ragged_tail.cu",
                        "\xEF\xBB\xBF"
                        "a\r\nb\r\n"}}) == "a\nb\n");
    CHECK(notes_for("ada").empty());
    CHECK(take_upload({{"ragged_tail.cu", as_utf16("a\r\n")}}) == "a\n");
    CHECK_SAYS(notes_for("ada"), "read as UTF-16");
    const std::string stored = take_upload({{"ragged_tail.cu", "// \xA6\xA8\xA5\x5C\nint a;\n"}});
    CHECK(stored.ends_with("\nint a;\n"));
    CHECK_FALSE(contains(stored, "\\"));

    take_upload({{"ragged_tail.cu.docx", packed({{"word/document.xml", ""}})}});
    CHECK_FALSE(upload_of("ada").answers.at(0).is_text);
}

TEST_CASE_FIXTURE(UploadRig, "from a clone only the answers are taken") {
    Files clone{{"wb/solutions/03-bounds/ragged_tail.cu", definition},
                {"wb/checks/03-bounds/ragged_tail.cpp", definition},
                {"wb/chapters/03-bounds/solution/ragged_tail.cu", definition},
                {"wb/chapters/03-bounds/example.cu", definition},
                {"wb/common/simulator/x.cu", definition},
                {"wb/build/ragged_tail.cu", definition},
                {"wb/.git/ragged_tail.cu", definition},
                {"wb/chapters/03-bounds/ragged_tail.cu", starter},
                {"wb/chapters/03-bounds/exercises.hpp", header}};
    CHECK(take_upload(clone) == starter);
    CHECK(upload_of("ada").answers.at(0).is_starter);
    CHECK(notes_for("ada") == "Not searched for answers: .git, build, checks, common, solution, and more.");

    clone["wb/chapters/03-bounds/exercises.hpp"] = "edited";
    clone["wb/mine.cu"] = definition + " // Mine.";
    CHECK(take_upload(clone) == definition + " // Mine.");
    CHECK_SAYS(notes_for("ada"), "in place of these: wb/chapters/03-bounds/exercises.hpp.");

    CHECK(take_upload({{"solutions/ragged_tail.cu", "A"}}) == "A");
}

TEST_CASE_FIXTURE(UploadRig, "of several candidates one is chosen, and the others are named") {
    CHECK(take_upload({{"ragged_tail.cu", "0"},
                       {"ragged_tail (2).cu", "2"},
                       {"ragged_tail_old.cu", "old"},
                       {"same/ragged_tail (2).cu", "2"}}) == "2");
    CHECK_SAYS(notes_for("ada"),
               "ragged_tail (2).cu was graded, and not ragged_tail.cu, ragged_tail_old.cu.");
    CHECK(take_upload({{"ragged_tail.cu", "A"}, {"copy/ragged_tail.cu", "A"}}) == "A");
    CHECK(notes_for("ada").empty());
}

TEST_CASE_FIXTURE(UploadRig, "archives are opened, to a depth") {
    std::string nested = packed({{"ragged_tail.cu", "A"}}, Format::seven_zip);
    nested = packed({{"c.7z", nested}}, Format::tar_gz);
    nested = packed({{"b.tgz", nested}});
    CHECK(take_upload({{"a.zip", nested}}) == "A");
    CHECK(upload_of("ada").answers.at(0).uploaded_as == "a.zip/b.tgz/c.7z/ragged_tail.cu");
    CHECK_SAYS(take_upload({{"0.zip", packed({{"a.zip", nested}})}}),
               "c.7z was not opened: archives may be nested 3 deep.");
}

TEST_CASE_FIXTURE(UploadRig, "a rar is opened") {
    // libarchive cannot write one: a marker, the archive's header, one stored file, and the end.
    using namespace std::string_literals;
    const std::string rar =
        "Rar!\32\7\0"
        "\317\220s\0\0\15\0\0\0\0\0\0\0"
        "\255gt\0\200.\0\1\0\0\0\1\0\0\0\3\213\236\331\323\0\0!\134\24\60\16\0\244\201\0\0ragged_tail.cuA"
        "\304\75\173\0\100\7\0"s;
    CHECK(take_upload({{"work.rar", rar}}) == "A");
}

TEST_CASE_FIXTURE(UploadRig, "a broken upload is a row with its reason") {
    const std::string whole = packed({{"ragged_tail.cu", definition}});
    CHECK(take_upload({{"work.zip", whole.substr(0, whole.size() - 30)}}) ==
          "work.zip is cut short, or is not an archive.");
    CHECK(take_upload({{"work.zip", ""}}) == "work.zip is empty.");
    std::string flipped = whole;
    flipped[whole.find("PK\x07\x08") - 5] ^= 0x55;
    CHECK_SAYS(take_upload({{"work.zip", flipped}}), "work.zip is damaged");
    CHECK(upload_of("ada").fault.empty());

    CHECK(take_upload({{"work.zip", "x"}, {"ragged_tail.cu", "A"}}) == "A");
    CHECK_SAYS(notes_for("ada"), "work.zip is cut short");
}

TEST_CASE_FIXTURE(UploadRig, "a broken download is not the students' fault") {
    std::string download = packed({{"ada/ragged_tail.cu", definition}, {"bob/ragged_tail.cu", "B"}});
    CHECK_SAYS(refusal_of([&] { take_archive(download.substr(0, download.rfind("PK\x03\x04"))); }),
               "class.zip is cut short");
    download[download.find("PK\x07\x08") - 5] ^= 0x55;
    CHECK(take_archive(download).at("bob") == "B");
    CHECK_SAYS(upload_of("ada").fault, "In the download, ragged_tail.cu is damaged");
}

TEST_CASE_FIXTURE(UploadRig, "each limit ends one upload alone") {
    limits = {.source_bytes = 1024, .unpacked_bytes = 1 << 20, .files = 10};
    CHECK(take_upload({{"ragged_tail.cu", std::string(1025, 'x')}}) ==
          "ragged_tail.cu was not read: a source file may have 1 KiB at most.");
    const Files bomb{{"a.bin", std::string(2 << 20, '\0')}, {"ragged_tail.cu", "A"}};
    CHECK_SAYS(take_upload({{"w.tgz", packed(bomb, Format::tar_gz)}}), "more than 1 MiB when unpacked");
    CHECK(take_upload({{"w.zip", packed(bomb)}}) == "A");

    Files many;
    for (int number = 0; number < 11; ++number) many[std::to_string(number)] = "";
    CHECK_SAYS(take_upload(many), "more than 10 files");
}

TEST_CASE_FIXTURE(UploadRig, "no name and no link leads out of the work folder") {
    const fs::path outside = root() / "outside";
    lay_out(outside, {{"ragged_tail.cu", "private"}});
    CHECK_SAYS(take_upload({{"ragged_tail.cu", "-> " + (outside / "ragged_tail.cu").string()},
                            {"folder", "-> " + outside.string()}}),
               "ragged_tail.cu is a link, and links are not followed.");
    CHECK_SAYS(take({.path = root() / "class/ada", .is_one_upload = true}).at("ada"), "folder is a link");
    CHECK(take_folder({{"ada", "-> " + outside.string()}, {"bob/", ""}}).at("ada") == "private");
    for (const std::string& path :
         {(outside / "ragged_tail.cu").string(), std::string("../../outside/ragged_tail.cu")}) {
        CHECK(take_upload({{"w.tgz", packed({{path, "A"}}, Format::tar_gz)}}) == "A");
        CHECK(read_file(outside / "ragged_tail.cu") == "private");
    }
}
