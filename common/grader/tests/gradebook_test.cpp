#include "grader/outputs/gradebook.hpp"

#include <doctest/doctest.h>
#include <iconv.h>

#include <ostream>

#include "base/strings.hpp"
#include "grader/tests/samples.hpp"

using namespace warpbook;
using namespace grader;

namespace {

struct Filling {
    Platform download = Platform::canvas;
    std::string column{};
    std::string rubric = "[points]\nadd = 10";
    std::vector<std::pair<std::string, std::optional<double>>> totals{{"101", 7.5}, {"102", 0}};

    Gradebook::Filled into(const std::string& bytes) const {
        const ScratchFolder folder;
        write_file(folder.path() / "export.csv", bytes);
        Gradebook gradebook(folder.path() / "export.csv", column, samples::rubric_from(rubric), download);
        for (const auto& [id, total] : totals) gradebook.add({.id = id}, total);
        return gradebook.fill();
    }

    std::string refusal(const std::string& bytes) const {
        return samples::refusal_of([&] { into(bytes); });
    }
};

std::string notices_of(const Gradebook::Filled& filled) {
    std::string text;
    for (const Notice& notice : filled.notices)
        text += notice.sentence + " " + joined(notice.students, "|") + "\n";
    return text;
}

std::string saved_as(const char* encoding, std::string text) {
    iconv_t converter = iconv_open(encoding, "UTF-8");
    std::string bytes(4 * text.size(), '\0');
    char* in = text.data();
    char* out = bytes.data();
    std::size_t in_left = text.size();
    std::size_t out_left = bytes.size();
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    REQUIRE(in_left == 0);
    return bytes.substr(0, bytes.size() - out_left);
}

// In these, $1 and $2 are the cells to fill, | separates cells and ~ is the decimal mark.
const std::string canvas =
    "Student|ID|SIS User ID|SIS Login ID|Section|Homework (55)|Current Score\n"
    "|||||Manual Posting|\n"
    "    Points Possible|||||\"10~00\"|(read only)\n"
    "\"A, NAME\"|101|0071|student-a|One|$1|\"1~50\"\n"
    "\"B; \"\"NAME\"\"\"|102|0072|student-b|One|$2|\n";
const std::string moodle =
    "Identifier|Full name|Email address|Status|Grade|Maximum Grade|Grade can be changed|Feedback comments\n"
    "Participant 101|NAME A|a@example.org|Submitted|$1|\"10~00\"|Yes|\"Two\nlines\"\n"
    "Participant 102|NAME B|b@example.org|Submitted|$2|\"10~00\"|Yes|\n";
const std::string german_moodle =
    "ID|Vollständiger Name|ID-Nummer|Status|Bewertung|Bestwertung|Bewertung kann geändert werden\n"
    "Teilnehmer/in101|NAME A|71|Abgegeben|$1|\"10~00\"|Ja\n"
    "Teilnehmer/in102|NAME B|72|Abgegeben|$2|\"10~00\"|Ja\n";
const std::string blackboard =
    "Last Name|First Name|Username|Student ID|Total [Total Pts: up to 10 Score] !9|Quiz 3 [Total Pts: 10 "
    "Score] !12\n"
    "A|NAME|101|71|\"1~5\"|$1\n"
    "B|NAME|102|72||$2";

std::string with(const std::string& form, const std::string& first, const std::string& second,
                 const std::string& separator = ",", const std::string& mark = ".",
                 const std::string& name = "Student") {
    const std::string filled = replaced(replaced(replaced(form, "$1", first), "$2", second), "NAME", name);
    return replaced(replaced(replaced(filled, "|", separator), "~", mark), "!", "|");
}

}  // namespace

TEST_CASE("UTF-16 without a mark is filled in, whichever letter it starts with") {
    for (const char* encoding : {"UTF-16BE", "UTF-16LE"}) {
        const std::string text = "学生,Student,ID,Section,One (1)\nA,B,101,S,";
        CHECK(Filling{}.into(saved_as(encoding, text)).bytes == saved_as(encoding, text + "7.5"));
    }
}

TEST_CASE("each platform's export is filled in, however it was saved, and no other byte changes") {
    struct Saving {
        const char* encoding;
        std::string start, separator, mark, line_end, name, grade;
    };
    const std::vector<Saving> savings{
        {"UTF-8", "", ",", ".", "\n", "Student", "7.5"},
        {"UTF-8", "\uFEFF", ";", ",", "\r\n", "学生", "7,5"},
        {"UTF-8", "", ",", ",", "\r", "طالب", "\"7,5\""},
        {"UTF-8", "sep=;\nAutumn term;;\n\n", ";", ".", "\n", "Student", "7.5"},
        {"UTF-16LE", "\uFEFF", "\t", ".", "\r\n", "上∢ⰬĊ", "7.5"},  // With the bytes of ", LF and a comma.
        {"UTF-16BE", "\uFEFF", "\t", ",", "\n", "학생", "7,5"},
        {"UTF-16LE", "", ",", ".", "\n", "Student", "7.5"},
        {"CP1252", "", ";", ",", "\r\n", "Élève", "7,5"},
        {"CP1251//TRANSLIT", "", ";", ",", "\r\n", "Студент", "7,5"},
        {"GBK//TRANSLIT", "", ",", ".", "\r\n", "学生", "7.5"},
        {"CP932//TRANSLIT", "", ",", ".", "\r\n", "がくせい", "7.5"},
    };
    const std::vector<std::pair<Platform, std::string>> forms{{Platform::canvas, canvas},
                                                              {Platform::moodle, moodle},
                                                              {Platform::moodle, german_moodle},
                                                              {Platform::blackboard, blackboard}};
    for (const auto& form : forms) {
        for (const Saving& saving : savings) {
            const auto file = [&](const std::string& first, const std::string& second) {
                const std::string text =
                    with(form.second, first, second, saving.separator, saving.mark, saving.name);
                return saved_as(saving.encoding, replaced(saving.start + text, "\n", saving.line_end));
            };
            CHECK(Filling{form.first}.into(file("", "")).bytes == file(saving.grade, "0"));
        }
    }
}

TEST_CASE("whoever gets no grade is listed, and their cell stays as it was") {
    const std::string rows = "C,103,,,One,4,\nD,104,,,One,,\n";
    const Filling filling{.totals = {{"101", 9}, {"102", 5}, {"103", std::nullopt}, {"999", 1}}};
    const auto filled = filling.into(with(canvas, "3", "EX") + rows);
    CHECK(filled.bytes == with(canvas, "9", "EX") + rows);
    CHECK(filled.summary == "1 grade in \"Homework\"");
    for (const char* line :
         {"yourself: 999\n", "gradebook are unchanged: C (103)\n", "cells are unchanged: D (104)\n",
          "left so: B; \"Student\" (102)\n", "replaced: A, Student (101), 3 → 9\n"}) {
        CHECK_MESSAGE(contains(notices_of(filled), line), notices_of(filled));
    }
}

TEST_CASE("grades are scaled to the column's full marks, unless the rubric says no") {
    const auto scaled = Filling{.rubric = "[points]\nadd = 45"}.into(with(canvas, "", ""));
    CHECK(scaled.bytes == with(canvas, "1.67", "0"));
    CHECK(
        contains(notices_of(scaled), "out of 10 and the exercises are out of 45, so its grades are scaled"));
    CHECK(Filling{.rubric = "scale = false"}.into(with(canvas, "", "")).bytes == with(canvas, "7.5", "0"));
    const std::string thousand = replaced(canvas, "10~00", "1,000");
    CHECK(Filling{}.into(with(thousand, "2.5", "")).bytes == with(thousand, "750", "0"));
    CHECK(contains(Filling{}.refusal(with(replaced(thousand, "1~50", ""), "", "")),
                   "\"1,000\" as the full marks"));
}

TEST_CASE("folders' names are looked for among all of a student's ids") {
    const std::string empty = with(canvas, "", "");
    CHECK(Filling{.download = Platform::plain, .totals = {{"Student-A", 1}, {"72", 2}}}.into(empty).bytes ==
          with(canvas, "1", "2"));
    CHECK(Filling{.download = Platform::gradescope, .totals = {{"101", 1}, {"0072", 2}}}.into(empty).bytes ==
          with(canvas, "", "2"));

    const auto twice =
        Filling{.download = Platform::plain, .totals = {{"101", 1}, {"student-a", 2}}}.into(empty);
    CHECK(twice.bytes == empty);
    CHECK(contains(notices_of(twice), "is theirs, so enter their grades yourself: 101|student-a"));
    const std::string crossed = replaced(empty, "0072", "101");
    CHECK(Filling{.download = Platform::plain, .totals = {{"101", 1}}}.into(crossed).bytes == crossed);
}

TEST_CASE("of several columns, --column or the rubric's title chooses one") {
    const std::string head = "Student,ID,Section,One (1),Two (2)\nA,101,S";
    CHECK(contains(Filling{}.refusal(head), "--column:\n    One (1)\n    Two (2)"));
    CHECK(Filling{.column = "two"}.into(head).bytes == head + ",,7.5");
    CHECK(Filling{.column = "One (1)"}.into(head).bytes == head + ",7.5");
    CHECK(Filling{.rubric = "title = \"Two\""}.into(head).bytes == head + ",,7.5");
    CHECK(contains(Filling{.column = "Three"}.refusal(head), "no column for grades called \"Three\""));
    CHECK(contains(Filling{.column = "ID"}.refusal(head), "no column for grades called \"ID\""));
}

TEST_CASE("an export from which columns were deleted is still Canvas's") {
    CHECK(Filling{}.into("Student,ID,One (1)\nA,101,").bytes == "Student,ID,One (1)\nA,101,7.5");
    const std::string nameless = "ID,SIS Login ID,One (1),Final Score\n,,20,(read only)\n101,a,";
    CHECK(Filling{}.into(nameless).bytes == nameless + "15");
}

TEST_CASE("a list with no column for grades gets one") {
    CHECK(Filling{}.into("Student,ID,Section\nPoints Possible,,\nA,101,S\nC,103,S\n").bytes ==
          "Student,ID,Section,Warpbook\nPoints Possible,,,10\nA,101,S,7.5\nC,103,S,\n");
    CHECK(Filling{Platform::plain}.into("name;id\nA;00101\n").bytes == "name;id;Warpbook\nA;00101;7,5\n");
}

TEST_CASE("a file that cannot be filled in is refused with the cause") {
    CHECK(contains(Filling{}.refusal("PK\3\4 a workbook"), "save it as CSV"));
    CHECK(contains(Filling{Platform::moodle}.refusal("Bewertung,ID\n,Teilnehmer/in101"), "no header row"));
    CHECK(contains(Filling{}.refusal("a,b\n1,2\n"), "no header row"));
    CHECK(contains(Filling{}.refusal("Student,ID,Section,One (1)\n"), "lists no student"));
    CHECK(contains(Filling{}.refusal(with(canvas, "", "") + "\"C,103\n"), "quote in row 6"));
    CHECK(contains(Filling{}.refusal(with(moodle, "", "")),
                   "is from Moodle, but the submissions are from Canvas"));
    CHECK(
        contains(Filling{Platform::moodle}.refusal(with(replaced(moodle, "Maximum Grade", "Scale"), "", "")),
                 "not on a scale"));
    CHECK(contains(Filling{Platform::blackboard}.refusal("Username,Availability\n101,Yes"), "Create one"));
}

TEST_CASE("another assignment's column is never taken for the title's") {
    const std::string sheet = "Student,ID,SIS User ID,Homework 1 (55)\nA,101,,9\n";
    const Filling second{.rubric = "title = \"Homework 2\"\n[points]\nadd = 10"};
    CHECK(contains(second.refusal(sheet), "has no column called \"Homework 2\""));
    CHECK(contains(Filling{.download = Platform::blackboard, .rubric = second.rubric}.refusal(
                       "Username,Homework 1 [Total Pts: 10] |55\n101,9\n"),
                   "has no column called"));
    CHECK(Filling{.column = "Homework 1", .rubric = second.rubric}.into(sheet).bytes ==
          replaced(sheet, ",9", ",7.5"));
}

TEST_CASE("full-width brackets are brackets") {
    const Filling filling{.rubric = "title = \"作业（二）\"\n[points]\nadd = 10"};
    for (const char* heading : {"作业（二）（56）", "作业 (二) (56)"}) {
        const std::string start =
            "Student,ID,SIS User ID,作业（一） (55)," + std::string(heading) + "\nA,101,,9,";
        CHECK(filling.into(start + "\n").bytes == start + "7.5\n");
    }
}
