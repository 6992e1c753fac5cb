// Which of several files is the answer, and which others go with it.
#include "grader/tests/intake_rig.hpp"
#include "grader/tests/says.hpp"

using namespace warpbook;
using namespace grader;
using namespace testing;

TEST_CASE_FIXTURE(IntakeRig, "the newer of two resubmissions is graded, whatever it is called") {
    const std::string older = "void ragged_tail() { old(); }";
    const std::string newer = "void ragged_tail() { better(); }";
    CHECK(take_every_way({{"ada_101_9001_ragged_tail.cu", older},
                          {"ada_101_9050_my_answer.cu", newer},
                          {"bob_102_9002_ragged_tail.cu", newer},
                          {"bob_102_9003_ragged_tail_old.cu", older},
                          {"cy_103_9004_ragged_tail.cu", newer},
                          {"cy_103_9005_test_ragged_tail.cu", "int main() {}"}}) ==
          Rows{{"101", newer}, {"102", newer}, {"103", newer}});
    CHECK(take_folder({{"ada/ragged_tail.cu", older},
                       {"ada/ragged_tail_v2.cu", newer},
                       {"bob/hw.zip", packed({{"ragged_tail.cu", older}})},
                       {"bob/hw (1).zip", packed({{"ragged_tail.cu", newer}})},
                       {"cy/ragged_tail.cu", older},
                       {"cy/resubmission/ragged_tail.cu", newer},
                       {"di.zip", packed({{"ragged_tail.cu", older}})},
                       {"di (1).zip", packed({{"ragged_tail.cu", newer}})},
                       {"eve/chapters/03-bounds/ragged_tail.cu", newer},
                       {"eve/chapters/03-bounds/ragged_tail_v2.cu", older}}) ==
          Rows{{"ada", newer}, {"bob", newer}, {"cy", newer}, {"di", newer}, {"eve", newer}});
}

TEST_CASE_FIXTURE(IntakeRig, "an answer brings along the student's own headers, and only those") {
    const auto beside = [&](const std::string& id, const char* name) {
        return read_file(root() / "answers" / upload_of(id).folder / "03-bounds" / name).value_or("none");
    };
    Files files{
        {"ada/src/ragged_tail.cu", "#include \"exercises.hpp\"\n# include \"../inc/My Util.h\" // mine\n"},
        {"ada/src/exercises.hpp", "edited"},
        {"ada/inc/my util.h", "#include \"deep.cuh\"\n"},
        {"ada/inc/deep.cuh", "near"},
        {"ada/other/deep.cuh", "far"},
        {"ada/unused.h", "unused"},
        {"bob/ragged_tail.cu", "#include \"deep.cuh\"\n"}};
    CHECK(take_every_way(files) ==
          Rows{{"ada", "#include \"exercises.hpp\"\n# include \"my_util.h\" // mine\n"},
               {"bob", "#include \"deep.cuh\"\n"}});
    CHECK(upload_of("ada").answers.at(0).companions == std::vector<std::string>{"my_util.h", "deep.cuh"});
    CHECK(beside("ada", "deep.cuh") == "near");
    CHECK(beside("ada", "exercises.hpp") == "none");
    CHECK(beside("bob", "deep.cuh") == "none");

    const std::string digest = upload_of("ada").answers.at(0).digest;
    files["ada/inc/deep.cuh"] = "changed";
    take_folder(files);
    CHECK(upload_of("ada").answers.at(0).digest != digest);

    take_folder({{"cy_103_9001_util.h", "old"},
                 {"cy_103_9002_util-1.h", "new"},
                 {"cy_103_9003_ragged_tail-1.cu", "#include \"util.h\""}});
    CHECK(beside("103", "util-1.h") == "new");
    CHECK(text_of(upload_of("103"), 0) == "#include \"util-1.h\"");
}
