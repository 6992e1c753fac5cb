// Grades a generated class, checks every verdict, and compares the time with that of the compiles alone. Then
// measures the grader's own memory on a class with many more rows.
//
//     grader_benchmark [STUDENTS [ROWS]]
#include <fmt/format.h>
#include <sys/resource.h>

#include <array>
#include <chrono>
#include <future>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "grader/judging/confined_judge.hpp"
#include "grader/tests/fixtures.hpp"
#include "judge/judge.hpp"
#include "toolchain/compiler.hpp"

namespace warpbook::grader::testing {
namespace {

constexpr double most_time_ratio = 1.5;
constexpr long most_megabytes = 200;
constexpr std::size_t sampled_students = 10;
constexpr std::array<const char*, 2> exercises{"ragged_tail", "neighbours"};

struct Kind {
    std::array<const char*, 2> kernels;  // For each exercise.
    const char* verdict;
    const char* before = "";
};

constexpr std::array right_kernels{"if (i < n) sum[i] = a[i] + b[i];",
                                   "if (i < n) sum[i] = i > 0 && i < n - 1 ? a[i + 1] - a[i - 1] : 0;"};
constexpr Kind right{right_kernels, "passed"};
constexpr Kind hanging{right_kernels, "failed: timeout", "for (volatile int k = 0; k < 1;) {}"};
constexpr std::array<Kind, 3> wrong{{
    {{"sum[i] = a[i] + b[i];", "if (i < n) sum[i] = a[i + 1] - a[i - 1];"}, "failed: out-of-bounds"},
    {{"if (i < n) sum[i] = a[i] - b[i];", "if (i < n) sum[i] = a[i];"}, "failed: wrong-result"},
    {{"if (i < n) sum[i] = 0", "if (i < n) sum[i] = 0；"}, "failed: compile-error"},
}};

// Of 100 answers, 1 hangs, 30 are otherwise wrong, and the rest are right.
const Kind& kind_of(std::size_t student, std::size_t exercise) {
    const std::size_t number = 2 * student + exercise;
    if (number % 100 == 50) return hanging;
    return number % 10 % 3 == 1 ? wrong.at(number % 10 / 3) : right;
}

// No two are the same, even after preprocessing.
std::string answer_text(std::size_t student, std::size_t exercise) {
    const Kind& kind = kind_of(student, exercise);
    std::string text = Addition{.top = fmt::format("int student_{} = 0;", student),
                                .kernel = kind.kernels.at(exercise),
                                .before = kind.before}
                           .text();
    if (exercise == 0) return text;
    return replaced(
        replaced(text, "ragged_tail(const float* a, const float* b,", "neighbours(const float* a,"),
        "(a, b, sum", "(a, a, sum");
}

std::string id_of(std::size_t student) {
    return std::to_string(100'000 + student);
}

// As Canvas's download. Half of the students' files are messy. Row N has the answers of student N %
// `students`.
std::string download(std::size_t students, std::size_t rows) {
    Files files;
    for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t student = row % students;
        const std::string start = fmt::format("student{}_{}_{}_", row, id_of(row), 900'000 + row);
        Files own;
        for (std::size_t exercise = 0; exercise < exercises.size(); ++exercise) {
            const std::string text = answer_text(student, exercise);
            const bool from_notepad = student % 6 == 1 && !contains(text, "；");
            own[exercises.at(exercise) + std::string(from_notepad ? " (1).cu.txt" : ".cu")] =
                from_notepad ? as_utf16(replaced(text, "\n", "\r\n")) : text;
        }
        if (student % 6 == 3) own = {{"work.tar-1.gz", packed(own, Format::tar_gz)}};
        if (student % 6 == 5)
            own = {
                {"work.zip", packed({{"inner.7z", packed(own, Format::seven_zip)}, {"__MACOSX/._x", ""}})}};
        for (const auto& [name, content] : own) files[start + name] = content;
    }
    return packed(files);
}

struct Time {
    double cpu = 0;  // Of child processes.
    double wall = 0;
};

Time time_of(const std::function<void()>& work) {
    const auto now = [] {
        rusage usage{};
        ::getrusage(RUSAGE_CHILDREN, &usage);
        return Time{
            usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
                (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
            std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count()};
    };
    const Time start = now();
    work();
    return {now().cpu - start.cpu, now().wall - start.wall};
}

// Unconfined and on all cores: those that the verdicts need, which is the optimised one only for a right
// answer.
Time time_of_compiles(std::size_t students, const fs::path& folder,
                      const std::vector<const book::Exercise*>& graded) {
    const std::size_t sample = std::min(students, sampled_students);
    const fs::path chapter = graded[0]->folder();
    const Time time = time_of([&] {
        for_each_in_parallel(2 * sample, [&](std::size_t number) {
            const toolchain::Source source{"answer.cu", folder / "answer.cu",
                                           answer_text(number / 2, number % 2)};
            toolchain::Compilation compilation{.header_folders = {chapter}, .nvcc_flags = {"-std=c++20"}};
            try {
                compile({folder / "cache"}, source, compilation);
            } catch (const toolchain::Mistake&) {
                return;
            }
            compilation.purpose = toolchain::Purpose::measure;
            if (&kind_of(number / 2, number % 2) == &right) compile({folder / "cache"}, source, compilation);
        });
    });
    const double scale = static_cast<double>(students) / static_cast<double>(sample);
    return {time.cpu * scale, time.wall * scale};
}

// Returns the grader's own peak memory in MB, without its children's.
long grade(const fs::path& folder) {
    const Command command{.arguments = {"sh", "-c", "echo $$ > pid; exec \"$@\" > summary.txt", "sh",
                                        installation().command(), "grade", "class.zip", "--out", "graded",
                                        "--on", "sim", "--only", exercises[0], exercises[1]},
                          .folder = folder,
                          .in_foreground = true};
    fs::remove(folder / "pid");
    auto outcome = std::async(std::launch::async, run_process, command);
    long kibibytes = 0;
    while (outcome.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
        const std::string id(trimmed(read_file(folder / "pid").value_or("")));
        const std::string status = read_file("/proc/" + id + "/status").value_or("");
        if (const std::size_t at = status.find("VmHWM:"); at != nowhere)
            kibibytes = std::stol(status.substr(at + 6));
    }
    if (outcome.get().exit_code != 0)
        throw Error("The grader failed.\n" + read_file(folder / "summary.txt").value_or(""));
    return kibibytes * 1024 / 1'000'000;
}

bool verdicts_are_right(const fs::path& folder, std::size_t students, std::size_t rows) {
    const auto verdicts = verdicts_in(folder / "graded");
    std::size_t right_ones = 0;
    for (std::size_t number = 0; number < 2 * rows; ++number) {
        const Verdict& verdict = verdicts.at(id_of(number / 2)).at(number % 2);
        const std::string expected = kind_of(number / 2 % students, number % 2).verdict;
        right_ones += verdict.summary() == expected ? 1 : 0;
        if (verdict.summary() != expected)
            fmt::print("{} should be {}: {}\n", id_of(number / 2), expected, verdict.json);
    }
    fmt::print("{} of {} verdicts are right.\n", right_ones, 2 * rows);
    return right_ones == 2 * rows && verdicts.size() == rows;
}

// The further rows get copies of the judged students' verdicts, so that they cost no compiles.
void copy_verdicts(const fs::path& folder, std::size_t students, std::size_t rows) {
    const auto verdicts_of = [&](std::size_t row) {
        return folder / "graded/.work/verdicts" / (id_of(row) + "-" + digest_of(id_of(row)));
    };
    for (std::size_t row = students; row < rows; ++row)
        fs::copy(verdicts_of(row % students), verdicts_of(row));
}

int benchmark(std::size_t students, std::size_t rows) {
    const ScratchFolder scratch;
    const fs::path& folder = scratch.path();
    const book::Book book = book::read_book(book::book_root());
    const auto graded = book.find_all({exercises.begin(), exercises.end()});
    warpbook::grader::compile_checks(graded);

    const Time compiles = time_of_compiles(students, folder, graded);
    write_file(folder / "class.zip", download(students, students));
    long megabytes = 0;
    const Time grading = time_of([&] { megabytes = grade(folder); });
    bool is_right = verdicts_are_right(folder, students, students);
    fmt::print("{} students on {} cores, in {} MB:\n", students, usable_cores(), megabytes);
    fmt::print("  wall  {:7.1f} s, compiles alone {:7.1f} s: {:.2f} times (target {})\n", grading.wall,
               compiles.wall, grading.wall / compiles.wall, most_time_ratio);
    fmt::print("  CPU   {:7.1f} s, compiles alone {:7.1f} s: {:.2f} times\n", grading.cpu, compiles.cpu,
               grading.cpu / compiles.cpu);

    write_file(folder / "class.zip", download(students, rows));
    copy_verdicts(folder, students, rows);
    const Time large = time_of([&] { megabytes = grade(folder); });
    is_right = verdicts_are_right(folder, students, rows) && is_right;
    fmt::print("{} rows with stored verdicts: {} MB (target {}), {:.1f} s of CPU\n", rows, megabytes,
               most_megabytes, large.cpu);
    return is_right && grading.wall <= most_time_ratio * compiles.wall && megabytes < most_megabytes ? 0 : 1;
}

}  // namespace
}  // namespace warpbook::grader::testing

int main(int argc, char** argv) {
    warpbook::catch_interrupts();
    try {
        const std::size_t students = std::max(argc > 1 ? std::stoul(argv[1]) : 300, 1UL);
        return warpbook::grader::testing::benchmark(
            students, std::max(argc > 2 ? std::stoul(argv[2]) : 3000, students));
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 2;
    }
}
