#include "toolchain/source.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include <ostream>

#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"
#include "book/book.hpp"
#include "toolchain/code.hpp"

using namespace warpbook;
using namespace toolchain;
using namespace std::string_literals;

namespace {

Source saved_as(const std::string& bytes) {
    const ScratchFolder folder;
    write_file(folder.path() / "a.cu", bytes);
    return read_source(folder.path() / "a.cu", "a.cu");
}

template <class Read>
std::string refusal_of(Read read) {
    try {
        read();
    } catch (const Mistake& mistake) {
        return mistake.finding.title;
    }
    return "none";
}

report::Finding stray_in(const std::string& text) {
    return find_stray_character({.name = "a.cu", .text = text}).value_or(report::Finding{.title = "none"});
}

}  // namespace

TEST_CASE("a file gives the same text however it was saved") {
    for (const std::string& bytes :
         {"a;\nb\n"s, "a;\r\nb\r\n"s, "a;\rb\r"s, "\xEF\xBB\xBF"s + "a;\r\nb\n",
          "\xFF\xFE"s + "a\0;\0\r\0\n\0b\0\n\0"s, "\xFE\xFF\0a\0;\0\n\0b\0\n"s, "a\0;\0\n\0b\0\n\0"s,
          "\xFF\xFE\0\0a\0\0\0;\0\0\0\n\0\0\0b\0\0\0\n\0\0\0"s}) {
        CHECK(saved_as(bytes).text == "a;\nb\n");
    }
}

TEST_CASE("a comment whose last byte is a backslash's does not swallow the next line") {
    // Big5, Big5, Shift-JIS and GBK, each too short to be told by.
    for (const std::string comment :
         {"\xA6\xA8\xA5\x5C", "\xA5\x5C", "\x82\xB1\x82\xCC\x8B\x40\x94\x5C", "\xBC\xD3\xB7\xA8\xD5\x5C"}) {
        for (const char* line_end : {"\n", " \r\n"}) {
            const std::string text = saved_as("y; // " + comment + line_end + "x;").text;
            CHECK(text.starts_with("y; // "));
            CHECK(text.ends_with("\nx;"));
            CHECK_FALSE(contains(text, "\\"));
        }
    }
    CHECK(saved_as("#define A \"caf\xE9\" \\\n  B // a \\\nb").text ==
          "#define A \"café\" \\\n  B // a \\\nb");
}

TEST_CASE("old encodings keep their letters and their escapes") {
    const auto read_back = [](const std::string& comment, const char* encoding) {
        const std::string text = "// " + comment + "\nputs(\"~\\n\");\n";
        const ScratchFolder folder;
        write_file(folder.path() / "a", text);
        const Outcome saved =
            run_process({.arguments = {"iconv", "-f", "UTF-8", "-t", encoding, folder.path() / "a"}});
        CHECK(saved_as(saved.output.text).text == text);
    };
    read_back("每个线程负责一个元素，先检查下标是否越界", "GBK");
    read_back("每個執行緒負責一個元素，最後回報是否成功", "BIG5");
    read_back("それぞれのスレッドが一つの要素を足すこの機能", "CP932");
    read_back("Größe der Blöcke, für später", "CP1252");
    const Source western = saved_as(
        "// Gr\xF6\xDF"
        "e\nputs(\"caf\xE9\\n\");");
    CHECK(western.text == "// Größe\nputs(\"café\\n\");");
    CHECK_FALSE(western.encoding.empty());
}

TEST_CASE("the fingerprint ignores line ends and nothing else, and never changes") {
    CHECK(book::fingerprint_of(saved_as("a").text) == "af63dc4c8601ec8c");
    CHECK(book::fingerprint_of(saved_as("a\r\nb\r\n\r\n").text) ==
          book::fingerprint_of(saved_as("a\nb").text));
    CHECK(book::fingerprint_of(saved_as("a \nb").text) != book::fingerprint_of(saved_as("a\nb").text));
}

TEST_CASE("what is no source file is refused by name") {
    CHECK(refusal_of([] { saved_as(" \n"); }) == "The file is empty");
    CHECK(refusal_of([] { saved_as("PK\3\4\0\0 and more of an archive"s); }) == "The file is not plain text");
    CHECK(refusal_of([] { saved_as("{\\rtf1\\ansi int x;}"); }) == "The file is not plain text");

    const ScratchFolder folder;
    const fs::path path = folder.path() / "a.cu";
    CHECK(refusal_of([&] { read_source(path, "a.cu"); }) == "The file is missing");
    write_file(path, "x");
    fs::resize_file(path, largest_source_bytes + 1);
    CHECK(refusal_of([&] { read_source(path, "a.cu"); }) == "The file is too large");
    fs::remove(path);
    ::mkfifo(path.c_str(), 0600);
    CHECK(refusal_of([&] { read_source(path, "a.cu"); }) == "Not a file");
}

TEST_CASE("a lookalike character is named with its line, but only in code") {
    CHECK(stray_in("// “fine”\nputs(\"a\u00A0b\"); /* ； */ int größe = 1'000; auto r = R\"(\"“)\";").title ==
          "none");
    const report::Finding quote = stray_in("int a;\nputs(“hi”);");
    CHECK(quote.title == "A curly quote in the code");
    CHECK(quote.where.line == 2);
    CHECK(contains(quote.message, "Column 6"));
    CHECK(stray_in("int\u00A0a;").title == "A no-break space in the code");
    CHECK(stray_in("char c = '\"'; int a；").title == "A full-width character in the code");
    CHECK(stray_in("void f\u200B();").title == "A zero-width character in the code");
}

TEST_CASE("a function is found in code, with all of its parameters") {
    const Source source{.text = "// add(a)\nvoid my_add();\nvoid add(int a,\n  int (*b)());\n"};
    const Mention found = find_function(source, "add").value_or(Mention{});
    CHECK(found.line == 3);
    CHECK(found.text == "void add(int a,\n  int (*b)())");
}

TEST_CASE("a header's line is quoted, unless the run was confined") {
    const ScratchFolder folder;
    write_file(folder.path() / "b.h", "one\ntwo\n");
    for (const bool confined : {false, true}) {
        report::Result result{
            .findings = {{.where = {"/x/a.cu", 1}, .related = {{{folder.path() / "b.h", 2}}}}}};
        attach_sources(result, {{"a.cu", "/x/a.cu", "mine"}}, confined);
        CHECK(result.findings[0].where.file == "a.cu");
        CHECK(result.excerpts.back().text == (confined ? "mine" : "two"));
    }
}
