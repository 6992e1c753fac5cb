// `sample-class FOLDER STUDENTS` writes the outputs for a made-up class, without judging anything.
#include <iostream>

#include "grader/outputs/outputs.hpp"
#include "grader/tests/samples.hpp"

using namespace warpbook;
using namespace grader;
using namespace samples;

int main(int count, char** arguments) {
    if (count != 3) {
        std::cerr << "Usage: sample-class FOLDER STUDENTS\n";
        return 2;
    }
    const std::string markup = "</title></script><img src=x onerror=\"document.title='run'\">";
    const std::vector<std::string> names{"Student A", "Étudiant B", "学生",
                                         "طالب",      markup,       std::string(90, 'S')};
    report::Result marked_up = failed(report::Kind::compile_error, markup);
    marked_up.excerpts[0].text = markup + markup + markup;
    const std::vector<report::Result> results{
        passed,  failed(report::Kind::race, "Data race"),      passed,
        missing, failed(report::Kind::rule, "Bank conflicts"), marked_up,
        passed};

    Outputs outputs({},
                    rubric_from("title = \"Homework <1>\"\n[points]\n01 = 2\n02 = 8\n[partial]\nrule = 0.5"),
                    {.folder = arguments[1]});
    for (std::size_t index = 0; index < std::stoul(arguments[2]); ++index) {
        const auto result = [&](std::size_t step) { return results[index * step % results.size()]; };
        outputs.add(student(std::to_string(1001 + index), names[index % names.size()],
                            {result(1), index == 2 ? not_judged : result(2), result(3)}));
    }
    std::cout << outputs.close({}).text;
}
