// Groups, rosters and lateness: whose grade each upload becomes.
#include "grader/intake/moodle_lateness.hpp"
#include "grader/tests/intake_rig.hpp"
#include "grader/tests/says.hpp"

using namespace warpbook;
using namespace grader;
using namespace testing;

namespace {

struct ListRig : IntakeRig {
    Rows take_with(const Files& files, const std::string& gradebook, const std::string& roster = "") {
        const auto saved = [&](const char* name, const std::string& text) {
            write_file(root() / name, text);
            return text.empty() ? fs::path() : root() / name;
        };
        write_file(root() / "class.zip", packed(files));
        return take({.path = root() / "class.zip",
                     .gradebook = saved("gradebook.csv", gradebook),
                     .roster = saved("roster.csv", roster)});
    }

    std::string refusal_with(const Files& files, const std::string& gradebook,
                             const std::string& roster = "") {
        return refusal_of([&] { take_with(files, gradebook, roster); });
    }
};

// Each group's id is also the number of a participant in the other group.
const Files moodle_groups{{"Red pandas_3_assignsubmission_file/ragged_tail.cu", "red"},
                          {"Blue 2_1_assignsubmission_file_ragged_tail.cu", "blue"},
                          {"Default group_assignsubmission_file/ragged_tail.cu", "rest"}};
const std::string moodle_rows =
    "Participant 1,Ada A,Submitted,Red pandas,,10\nParticipant 2,Bob B,Submitted,Red pandas,,10\n"
    "Participant 3,Cy C,Submitted,Blue_2,,10\nParticipant 4,Di D,Submitted,Default group,,10\n";
const std::string moodle_header = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n";

}  // namespace

TEST_CASE_FIXTURE(ListRig, "Moodle's groups are joined through the worksheet, in any language") {
    const Rows expected{{"1", "red"}, {"2", "red"}, {"3", "blue"}, {"4", "rest"}};
    CHECK(take_with(moodle_groups, moodle_header + moodle_rows) == expected);
    CHECK(upload_of("1").group == "Red pandas");
    CHECK(take_with(moodle_groups, "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung\n" +
                                       replaced(replaced(moodle_rows, ",", ";"), "Participant ",
                                                "Teilnehmer/in")) == expected);
    // Older versions give each member a copy.
    CHECK(take_with({{"Red pandas-Bob B_2_assignsubmission_file_ragged_tail.cu", "red"}},
                    moodle_header + moodle_rows) == Rows{{"2", "red"}});
}

TEST_CASE_FIXTURE(ListRig, "a Moodle upload that may be a group's goes to nobody") {
    const std::string no_groups =
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ada A,,10\nParticipant 3,Cy C,,10\n";
    const Files red{*moodle_groups.rbegin()};
    CHECK_SAYS(refusal_with(moodle_groups, ""), "only the grading worksheet says who belongs");
    CHECK_SAYS(refusal_with({{"Team 1_3_assignsubmission_file/ragged_tail.cu", ""}}, ""),
               "not known whose work");
    CHECK_SAYS(refusal_with(red, no_groups), "but participant 3 is Cy C");
    CHECK_SAYS(refusal_with(red, moodle_header + replaced(moodle_rows, "Red pandas", "Green")),
               "has no group or participant of that name");
    CHECK_SAYS(
        refusal_with(moodle_groups, moodle_header + moodle_rows + "Participant 5,E,Submitted,Blue 2,,10\n"),
        "could be");
    CHECK(take_with({{"C Cy_3_assignsubmission_file/ragged_tail.cu", "C"}}, no_groups) == Rows{{"3", "C"}});
    CHECK(take_with({{"Participant_3_assignsubmission_file/ragged_tail.cu", "C"}}, no_groups) ==
          Rows{{"3", "C"}});
}

TEST_CASE_FIXTURE(ListRig, "a number in the name of a Canvas group is nobody's id") {
    const Files files{{"team_1_4711_9001_ragged_tail.cu", "one"},
                      {"team_2_LATE_4713_9002_ragged_tail.cu", "two"},
                      {"eve_4714_9003_20270301_ragged_tail.cu", "E"}};
    const std::string gradebook =
        "Student,ID,SIS User ID,Section\n\"A, Ada\",4711,,\nBob,4712,,\nCy,4713,,\nEve,4714,,\nFay,1,,\n";
    for (const std::string& sheet : {gradebook, std::string()}) {
        CHECK(take_with(files, sheet) == Rows{{"4711", "one"}, {"4713", "two"}, {"4714", "E"}});
        CHECK_SAYS(joined(intake.notes, " "), "only that one was graded for team_1, team_2");
    }
    CHECK(upload_of("4713").marked_late);
    const std::string groups =
        "name,canvas_user_id,user_id,login_id,sections,group_name\nAda,4711,s1,a,,Team "
        "1\nBob,4712,s2,b,,Team 1\nCy,4713,s3,c,,Team 2\nEve,4714,s4,e,,\n";
    CHECK(take_with(files, gradebook, groups) ==
          Rows{{"4711", "one"}, {"4712", "one"}, {"4713", "two"}, {"4714", "E"}});
    CHECK_SAYS(refusal_with({{"pandas_101_4711_9001_ragged_tail.cu", ""}}, gradebook + "Gus,101,,\n"),
               "could be the work of the student 101 or 4711");
}

TEST_CASE_FIXTURE(ListRig, "a roster says whose each clone is") {
    const Files clones{{"hw-2-ada/ragged_tail.cu", "A"},
                       {"hw-2-mary-ada/ragged_tail.cu", "M"},
                       {"hw-2-team-one/ragged_tail.cu", "T"}};
    const std::string roster =
        "identifier,github_username,group_name\n007,Ada,\n008,mary-ada,\n009,bob,Team One\n010,cy,Team "
        "One\n011,di,\n";
    const Rows expected{{"007", "A"}, {"008", "M"}, {"009", "T"}, {"010", "T"}};
    CHECK(take_with(clones, "", roster) == expected);
    CHECK(take_with(clones, "", as_utf16(replaced(replaced(roster, ",", "\t"), "\n", "\r\n"))) == expected);
    CHECK_SAYS(refusal_with(clones, "", replaced(roster, "mary-ada", "mary")), "hw-2-mary-ada/");
    CHECK_SAYS(refusal_with(clones, "", replaced(roster, "Ada,", "Ada,Team One")), "has two uploads");
    CHECK_SAYS(refusal_with(clones, "", "who,what\n1,2\n"), "needs a column called id");
}

TEST_CASE_FIXTURE(ListRig, "and who is in a group on Blackboard") {
    CHECK(take_with({{"HW 3_Team 1_attempt_2026-03-01-10-00-00_ragged_tail.cu", "T"},
                     {"HW 3_cy_attempt_2026-03-01-10-00-00_ragged_tail.cu", "C"}},
                    "", "username,group\nada,Team 1\nbob,Team 1\ncy,Team 2\ndi,Team 2\n") ==
          Rows{{"ada", "T"}, {"bob", "T"}, {"cy", "C"}, {"di", "C"}});
}

TEST_CASE("Moodle's worksheet says who was late") {
    const auto person_with = [](const std::string& status, const std::string& modified) {
        std::vector<Upload> uploads{{.people = {{"1"}}}};
        add_moodle_lateness(uploads, {.headings = {"status", "last modified (submission)"},
                                      .rows = {{.id = "1", .cells = {status, modified}}}});
        return uploads[0].people[0];
    };
    CHECK(person_with("Submitted for grading - Graded", "-").days_late == 0);
    CHECK(person_with("Submitted for grading - 5 mins 3 secs late", "-").days_late == 1);
    CHECK(person_with("Submitted for grading - 2 days late - Graded", "-").days_late == 2);
    CHECK(person_with("Submitted for grading - 2 days 3 hours late", "-").days_late == 3);

    using namespace std::chrono;
    const sys_seconds midnight = sys_days(2027y / 3 / 1);
    CHECK(person_with("Submitted", "Monday, 1 March 2027, 5:30 PM").submitted_at == midnight + 17h + 30min);
    CHECK(person_with("Submitted", "Monday, March 1, 2027, 12:05 AM").submitted_at == midnight + 5min);
    CHECK_FALSE(person_with("Submitted - Extension granted until: Friday", "Monday, 1 March 2027, 17:30")
                    .submitted_at);
}
