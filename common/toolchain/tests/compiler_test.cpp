#include "toolchain/compiler.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ostream>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/lean_headers.hpp"

using namespace warpbook;
using namespace toolchain;

TEST_CASE("each tool's messages are read, once") {
    const std::vector<Diagnostic> expected{
        {false, {"/a (1).cu", 3}, "variable \"x\" is used before its value is set"},
        {true, {"/a.cu", 7}, "no instance of \"max\" matches; argument types are: (int, double)"},
        {true, {"/a.cu", 1}, "b.h: No such file or directory"},
        {true, {"/a.cu", 9}, "no operator \"<\" matches; operand types are: A < A"},
        {true, {}, "Entry function uses too much shared data"},
    };
    CHECK(parse_diagnostics(R"log(/a (1).cu(3): warning #549-D: variable "x" is used before its value is set
  printf("a: error: b");
  ^
Remark: The warnings can be suppressed with "-diag-suppress <warning-number>"
/a (1).cu(3): warning #549-D: variable "x" is used before its value is set
/a.cu(7): error: no instance of "max" matches
            argument types are: (int, double)
/usr/include/algo.h(5): note #3327-D: candidate failed deduction
/a.cu:1:10: fatal error: b.h: No such file or directory
/usr/include/ops.h(45): error: no operator "<" matches
            operand types are: A < A
          detected during:
            instantiation of "void sort()" at line 1807 of /usr/include/algo.h
            instantiation of "void sort()" at line 9 of /a.cu
ptxas error   : Entry function uses too much shared data
2 errors detected in the compilation of "source.cu".
)log") == expected);
}

TEST_CASE("an unset variable becomes the root cause only of a failure that nothing else explains") {
    const std::vector<Diagnostic> warnings{
        {false, {"/a.cu", 3}, "variable \"x\" is used before its value is set"}};
    report::Result failed{.findings = {{.cause = report::Cause::other(report::Kind::wrong_result)}}};
    add_warnings(failed, warnings, true);
    REQUIRE(failed.findings.size() == 2);
    CHECK(failed.findings[0].kind() == report::Kind::uninitialized);
    CHECK(failed.findings[0].where.line == 3);

    report::Result passed;
    add_warnings(passed, warnings, false);
    CHECK(passed.findings.empty());
    CHECK(passed.remarks.size() == 1);
}

TEST_CASE("a dropped flag that could matter on a GPU gets a remark") {
    const auto remarks = [](const char* flag) { return parse_nvcc_arguments({"a.cu", flag}).remarks; };
    for (const char* flag :
         {"-O3", "-arch=sm_80", "-arch=sm_90a", "-gencode=arch=compute_80,code=sm_80", "-Xptxas=-v"})
        CHECK(remarks(flag).empty());
    for (const char* flag : {"-arch=sm_90", "-arch=native", "-code=sm_80,sm_90", "-Xptxas=-dlcm=cg"})
        CHECK(remarks(flag).size() == 1);
    CHECK(parse_nvcc_arguments({"a.cu", "-Xptxas", "-v,--maxrregcount=40"}).assembler_flags ==
          Arguments{"-maxrregcount=40"});
}

TEST_CASE("an nvcc command line is sorted") {
    const ProgramBuild build = parse_nvcc_arguments({"-O3",
                                                     "-arch=sm_90",
                                                     "-gencode",
                                                     "arch=compute_90,code=sm_90",
                                                     "-o",
                                                     "a.out",
                                                     "a.cu",
                                                     "-DN=4",
                                                     "-D",
                                                     "FAST",
                                                     "-I/x y",
                                                     "-lcublas",
                                                     "-lm",
                                                     "--std=c++17",
                                                     "-Xcompiler",
                                                     "-fopenmp,-O2,-Wall",
                                                     "b.cpp",
                                                     "c.c",
                                                     "--use_fast_math",
                                                     "--default-stream",
                                                     "per-thread",
                                                     "-rdc=true",
                                                     "-lineinfo",
                                                     "-m64"});
    REQUIRE(build.files.size() == 3);
    CHECK(build.files[1].language == Language::cpp);
    CHECK(build.files[2].language == Language::c);
    CHECK(build.host_flags == Arguments{"-DN=4", "-DFAST", "-I", "/x y", "-fopenmp"});
    CHECK(build.link_flags == Arguments{"-lm", "-fopenmp"});
    CHECK(build.nvcc_flags == Arguments{"-use_fast_math", "-default-stream", "per-thread"});
    CHECK(build.standard == "c++17");
    CHECK(build.relocatable);

    CHECK(parse_nvcc_arguments({"-x", "cu", "a.cpp"}).files[0].language == Language::cuda);
    for (const Arguments& bad : {Arguments{},
                                 {"a.cu", "-I"},
                                 {"a.cu", "-Xcompiler", "-I"},
                                 {"a.cu", "1024"},
                                 {"a.cu", "--size=3"},
                                 {"a.cu", "-threshold"}}) {
        CHECK_THROWS_AS(parse_nvcc_arguments(bad), Error);
    }
}

TEST_CASE("a dependency rule's paths may hold spaces") {
    CHECK(prerequisites_in("a.o : a.cu \\\n    /x\\ y/b.h \\\n    /c.h\n") ==
          Arguments{"a.cu", "/x y/b.h", "/c.h"});
}

TEST_CASE("nvcc runs only when the text, a flag or a header has changed") {
    const ScratchFolder scratch;
    const fs::path folder = scratch.path() / "a$b `c`, d";
    const Toolchain toolchain{scratch.path() / "cache"};
    const auto runs = [&] {
        return std::count_if(fs::directory_iterator(toolchain.cache / "objects"), {},
                             [](const auto& file) { return file.path().extension() == ".o"; });
    };
    // Always the same size and time, so that only the content can tell.
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
    const auto set_header = [&](const char* text) {
        write_file(folder / "value.h", text);
        fs::last_write_time(folder / "value.h", long_ago);
    };
    write_file(folder / "a$b.c", "#include \"value.h\"\nint value = VALUE;\n");
    Source source = read_source(folder / "a$b.c", "a$b.c");
    Compilation compilation{.language = Language::c};

    set_header("#define VALUE 1");
    const fs::path first = compile(toolchain, source, compilation).path;
    // A new object would be a new file, and no longer the one that has this second name.
    fs::create_hard_link(first, folder / "first");
    CHECK(fs::equivalent(compile(toolchain, source, compilation).path, folder / "first"));

    set_header("#define VALUE 2");
    CHECK(compile(toolchain, source, compilation).path != first);
    set_header("#define VALUE 1");
    CHECK(fs::equivalent(compile(toolchain, source, compilation).path, folder / "first"));
    CHECK(runs() == 2);

    compilation.host_flags = {"-DOTHER=\"a b\""};
    compile(toolchain, source, compilation);
    source.text += "int more;";
    compile(toolchain, source, compilation);
    CHECK(runs() == 4);
}

TEST_CASE("a damaged entry of the cache is made again") {
    const ScratchFolder scratch;
    const fs::path made = scratch.path() / "made.o";
    write_file(made, "the object");
    const ObjectCache cache(scratch.path(), "recipe");
    const std::array<void (*)(const fs::path&), 4> damages{
        [](const fs::path& file) { fs::remove(file); },
        [](const fs::path& file) { write_file(file, "the obJect"); },
        [](const fs::path& file) { fs::resize_file(file, 3); },
        [](const fs::path& file) {
            fs::remove(file);
            write_file(file / "inside", "");
        }};
    for (const auto damage : damages) {
        for (const char* extension : {".o", ".log", ".headers"}) {
            cache.store(made, "a warning", {made}, fs::file_time_type::max());
            REQUIRE(cache.find());
            CHECK(read_file(cache.find()->path) == "the object");
            CHECK(cache.find()->log == "a warning");
            for (const fs::path& file :
                 std::vector<fs::path>(fs::directory_iterator(scratch.path() / "objects"), {})) {
                if (file.extension() == extension) damage(file);
            }
            CHECK_FALSE(cache.find());
        }
    }
}

TEST_CASE("an object for a GPU holds plain PTX for the simulator and each known card's own code") {
    const ScratchFolder scratch;
    const Source source{"a.cu", scratch.path() / "a.cu", "__global__ void k(int* p) { int unused; *p = 1; }"};
    const Object object =
        compile({scratch.path()}, source, {.purpose = Purpose::measure, .cards = {75, 86, 990}});
    const std::string content = read_file(object.path).value_or("");
    CHECK(contains(content, "\n.target sm_80"));
    CHECK(contains(content, "-arch sm_75"));
    CHECK(contains(content, "-arch sm_86"));
    CHECK(object.warnings.empty());
}

TEST_CASE("a directive or an alias for namespace std is found, and its definition is not taken for one") {
    for (const char* text :
         {"using namespace std;", "void f() { using  namespace\n::std ; }", "namespace s = std;",
          "// A namespace\nusing namespace std;", "namespace a {}\nusing namespace std;"})
        CHECK_MESSAGE(may_use_namespace_std(text), std::string(text));
    for (const char* text : {"", "std::min(1, 2);", "namespace std { int a; }  // namespace std",
                             "using namespace std::chrono;", "using namespace nvcuda;"})
        CHECK_FALSE_MESSAGE(may_use_namespace_std(text), std::string(text));
}

TEST_CASE("what <cmath> brings along counts, as it does for nvcc by itself") {
    const ScratchFolder folder;
    const auto compiles = [&](const char* text) {
        write_file(folder.path() / "a.cu", text);
        try {
            compile({.cache = folder.path() / "cache"}, read_source(folder.path() / "a.cu", "a.cu"),
                    {.nvcc_flags = {"-std=c++17"}});
            return true;
        } catch (const Mistake&) {
            return false;
        }
    };
    CHECK(compiles("int smaller = std::min(1, 2);"));
    write_file(folder.path() / "all.h", "using namespace std;");
    CHECK_FALSE(compiles("#include \"all.h\"\nint beta;\nint get() { return beta; }"));
}
