// Whose each file in a download is.
#include "grader/intake/rosters.hpp"
#include "grader/tests/intake_rig.hpp"
#include "grader/tests/says.hpp"

using namespace warpbook;
using namespace grader;
using namespace testing;

TEST_CASE_FIXTURE(IntakeRig, "a plain class has a folder, an archive or a file for each student") {
    Files files{{"ada/hw/deep/ragged_tail.cu", "A"},
                {"bob.tar.gz", packed({{"ragged_tail.cu", "B"}}, Format::tar_gz)},
                {"cy_ragged_tail.cu", "C"},
                {"di/", ""},
                {"eve.pdf", "%PDF"},
                {"roster.csv", "id"},
                {".DS_Store", ""},
                {"__MACOSX/ada/._ragged_tail.cu", "x"}};
    const Rows expected{
        {"ada", "A"},
        {"bob", "B"},
        {"cy", "C"},
        {"di", "The upload is empty."},
        {"eve", "No file answers a graded exercise, such as ragged_tail.cu. The upload has eve.pdf."}};
    CHECK(take_every_way(files) == expected);
    CHECK(intake.platform == Platform::plain);
    CHECK(intake.notes == std::vector<std::string>{"Not taken for submissions: roster.csv."});

    Files wrapped{{"README.txt", ""}};
    for (const auto& [path, content] : files) wrapped["week 3/all/" + path] = content;
    CHECK(take_every_way(wrapped) == expected);
    CHECK_SAYS(intake.notes.at(0), "inside week 3/all/");
}

TEST_CASE_FIXTURE(IntakeRig, "a class of one is not mistaken for a wrapper") {
    CHECK(take_every_way({{"ada/ragged_tail.cu", "A"}, {"ada/notes/", ""}, {"ada/old/", ""}}) ==
          Rows{{"ada", "A"}});
    CHECK(take_every_way(
              {{"ada/chapters/03-bounds/ragged_tail.cu", "A"}, {"ada/docs/", ""}, {"ada/common/", ""}}) ==
          Rows{{"ada", "A"}});
    CHECK(take_folder({{"ada/src/ragged_tail.cu", "A"}}) == Rows{{"ada", "A"}});
    CHECK(take_archive(packed({{"submissions/ada/ragged_tail.cu", "A"}})) == Rows{{"ada", "A"}});
    CHECK(take_every_way({{"ragged_tail.cu", "A"}, {"other.cu", ""}}) == Rows{{"class", "A"}});

    lay_out(root() / "empty", {});
    CHECK(take({.path = root() / "empty", .is_one_upload = true}) == Rows{{"empty", "The upload is empty."}});
    CHECK_SAYS(refusal_of([&] { take({root() / "empty"}); }), "empty holds no submissions.");
}

TEST_CASE_FIXTURE(IntakeRig, "the grader's own output is no student") {
    lay_out(root() / "class", {{"ada/ragged_tail.cu", "A"}, {"graded/sources/ada/ragged_tail.cu", "A"}});
    CHECK(take({root() / "class", root() / "class/graded"}) == Rows{{"ada", "A"}});
}

TEST_CASE_FIXTURE(IntakeRig, "Canvas") {
    CHECK(take_every_way(
              {{"lovelaceada_101_9001_ragged_tail-1.cu", "A"},
               {"o'neilbob_LATE_102_9002_work.tar-1.gz", packed({{"w/ragged_tail.cu", "B"}}, Format::tar_gz)},
               {"cy_103_9003_ragged_tail.cu", "old"},
               {"cy_103_9010_ragged_tail-2.cu", "C"},
               {"di_104_text.html", "<p>"},
               {"LATE_anon_x7Kq2_9005_ragged_tail.cu", "E"}}) ==
          Rows{{"101", "A"},
               {"102", "B"},
               {"103", "C"},
               {"x7Kq2", "E"},
               {"104",
                "No file answers a graded exercise, such as ragged_tail.cu. The upload has text.html."}});
    CHECK(intake.platform == Platform::canvas);
    CHECK(upload_of("102").people[0].name == "o'neilbob");
    CHECK(upload_of("102").marked_late);
    CHECK(upload_of("x7Kq2").marked_late);
    CHECK_FALSE(upload_of("101").marked_late);

    const std::string work = packed({{"ragged_tail.cu", "A"}});
    CHECK(take_folder({{"ada_2026_3_hw.zip", work}, {"bob_2026_3_hw.zip", work}}).size() == 2);
    CHECK(intake.platform == Platform::plain);
}

TEST_CASE_FIXTURE(IntakeRig, "Moodle") {
    CHECK(take_every_way({{"Ada Lovelace_11_assignsubmission_file/ragged_tail.cu", "A"},
                          {"Ada Lovelace_11_assignsubmission_onlinetext/onlinetext.html", ""},
                          {"Zoë Ñ_12_assignsubmission_file_/ragged_tail.cu", "B"},
                          {"李 明_13_assignsubmission_file_ragged_tail.cu", "C"},
                          {"emailed/ragged_tail.cu", "D"}}) ==
          Rows{{"11", "A"}, {"12", "B"}, {"13", "C"}, {"emailed", "D"}});
    CHECK(intake.platform == Platform::moodle);
    CHECK(upload_of("13").people[0].name == "李 明");
}

TEST_CASE_FIXTURE(IntakeRig, "Blackboard") {
    const std::string ada = "HW_3_a_love_attempt_2026-03-0";
    CHECK(take_every_way({{ada + "1-10-00-00.txt",
                           as_utf16("Name: Ada (Countess) Lovelace (a_love)\r\nAssignment: HW 3 (CUDA)\r\n")},
                          {ada + "1-10-00-00_ragged_tail.cu", "first"},
                          {ada + "1-10-00-00_neighbours.cu", "N"},
                          {ada + "2-23-59-01_my ragged_tail.cu", "A"},
                          {"HW_3_bob_attempt_2026-03-01-09-00-00.txt", "Name: Bob (bob)\n"},
                          {"HW_3_cy_Versuch_2026-03-01-09-00-00_ragged_tail.cu", "C"}}) ==
          Rows{{"a_love", "A"}, {"bob", "The upload is empty."}, {"cy", "C"}});
    CHECK(intake.platform == Platform::blackboard);
    CHECK(upload_of("a_love").people[0].name == "Ada (Countess) Lovelace");
    CHECK(upload_of("a_love").submitted_at == std::chrono::sys_seconds(std::chrono::seconds(1772495941)));
    CHECK(text_of(upload_of("a_love"), 1) == "N");
    CHECK_SAYS(notes_for("a_love"), "There are 2 attempts.");
    CHECK_SAYS(intake.notes.at(0), "For 1 of the uploads, there is no receipt");
}

TEST_CASE_FIXTURE(IntakeRig, "Gradescope") {
    const std::string roster = R"(---
submission_1:
  :submitters:
  - :name: 'Ada O''Neil'
    :sid: '007'
    :email: ada@example.edu
  - :name: "Zo\xEB \U0001F600"
    :sid:
    :email: zoe@example.edu
  :created_at: 2026-03-01 15:59:01.25 -08:00
  :results:
    output: |-
      submission_2:
        :submitters:
  :history:
  - :submitters:
    - :name: Former Partner
      :sid: '9'
    :created_at: 2026-02-01 00:00:00 Z
submission_2:
  :submitters:
  - :name: Bob
    :sid: 42
)";
    for (const std::string& saved :
         {roster, "\xEF\xBB\xBF" + replaced(roster, "\n", "\r\n"), as_utf16(roster)}) {
        CHECK(take_every_way({{"export/submission_metadata.yml", saved},
                              {"export/submission_1/ragged_tail.cu", "A"},
                              {"export/submission_3/ragged_tail.cu", "C"}}) ==
              Rows{{"007", "A"},
                   {"zoe@example.edu", "A"},
                   {"42", "The upload is empty."},
                   {"submission_3", "C"}});
    }
    CHECK(intake.platform == Platform::gradescope);
    CHECK(upload_of("007").people[0].name == "Ada O'Neil");
    CHECK(upload_of("007").people[1].name == "Zoë 😀");
    CHECK(upload_of("007").submitted_at == read_timestamp("2026-03-01T23:59:01Z"));
}

TEST_CASE_FIXTURE(IntakeRig, "two uploads with one id stay apart") {
    CHECK(take_folder({{"A_bob_attempt_2026-03-01-09-00-00_ragged_tail.cu", "1"},
                       {"B_bob_attempt_2026-03-01-09-00-00_ragged_tail.cu", "2"}}) ==
          Rows{{"bob", "1"}, {"bob (2)", "2"}});
}

TEST_CASE_FIXTURE(IntakeRig, "names in a zip are read in the code page that they were written in") {
    CHECK(take_archive(packed({{"\xD5\xC5\xCE\xB0/ragged_tail.cu", "0"},
                               {"\xCD\xF5\xB7\xBC/ragged_tail.cu", "1"},
                               {"\xC0\xEE\xC4\xC8/ragged_tail.cu", "2"},
                               {"\xC1\xF5\xD1\xF3/ragged_tail.cu", "3"},
                               {"\xB3\xC2\xBE\xB2/ragged_tail.cu", "4"},
                               {"\xD1\xEE\xBE\xFC/ragged_tail.cu", "5"},
                               {"\xD5\xD4\xC3\xF4/ragged_tail.cu", "6"},
                               {"\xBB\xC6\xC7\xBF/ragged_tail.cu", "7"},
                               {"\xD6\xDC\xBD\xDC/ragged_tail.cu", "8"},
                               {"\xCE\xE2\xC3\xF7/ragged_tail.cu", "9"},
                               {"win\\src\\ragged_tail.cu", "backslashes"}})) ==
          Rows{{"张伟", "0"},
               {"王芳", "1"},
               {"李娜", "2"},
               {"刘洋", "3"},
               {"陈静", "4"},
               {"杨军", "5"},
               {"赵敏", "6"},
               {"黄强", "7"},
               {"周杰", "8"},
               {"吴明", "9"},
               {"win", "backslashes"}});
    CHECK(take_archive(
              packed({{"Jos\xE9/ragged_tail.cu", "1"}, {"J\xFCrgen M\xFCller/ragged_tail.cu", "2"}})) ==
          Rows{{"José", "1"}, {"Jürgen Müller", "2"}});
}

TEST_CASE_FIXTURE(IntakeRig, "names whose code page cannot be told stay apart, and the instructor is told") {
    const Rows rows =
        take_archive(packed({{"M\x81ller/ragged_tail.cu", "1"}, {"M\x8Fller/ragged_tail.cu", "2"}}));
    CHECK(rows.size() == 2);
    CHECK_SAYS(intake.notes.at(0), "Some names of files or folders are not UTF-8");
}

TEST_CASE_FIXTURE(IntakeRig, "Gradescope's roster may be any YAML, and is refused if it is none") {
    const std::string roster = "submission_1: {:submitters: [{:name: &name Ada, :sid: *name}]}";
    CHECK(take_folder({{"submission_metadata.yml", roster}, {"submission_1/ragged_tail.cu", "A"}}) ==
          Rows{{"Ada", "A"}});
    CHECK_THROWS_WITH(take_folder({{"submission_metadata.yml", "a:\n  - b\n c: [\n"},
                                   {"submission_1/ragged_tail.cu", "A"}}),
                      doctest::Contains("submission_metadata.yml that is not YAML (line 3"));
}
