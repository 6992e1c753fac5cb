#include "report/html/html.hpp"

#include <doctest/doctest.h>

#include <ostream>

#include "base/strings.hpp"
#include "report/document/verdict.hpp"

using namespace warpbook;
using namespace warpbook::report;

TEST_CASE("markup in a text stays text") {
    CHECK(escaped("<a href=\"x\" b='y'>&") == "&lt;a href=&quot;x&quot; b=&#39;y&#39;&gt;&amp;");
    CHECK(escaped("学生\x01\xFF") == "学生\uFFFD\uFFFD");
}

TEST_CASE("every ink becomes a class") {
    Document document = Document::unbounded();
    document.line({{"a"}, {"b", Style::bold}, {"c", Style::faint}, {"d", Style::red}});
    document.line({{"e", Style::green}, {"f", Style::yellow}, {"g", Style::cyan}});
    CHECK(html_of(document) ==
          "<p>a<span class=\"bold\">b</span><span class=\"faint\">c</span><span class=\"red\">d</span></p>\n"
          "<p><span class=\"green\">e</span><span class=\"yellow\">f</span>"
          "<span class=\"cyan\">g</span></p>\n");
}

TEST_CASE("a verdict's sentences are left unwrapped, and its code keeps its columns") {
    const std::string sentence = repeated("word ", 60) + "end.";
    const Position where{"a.cu", 7};
    Document document = Document::unbounded();
    write_verdict(document,
                  {.status = Status::failed,
                   .findings = {{.cause = report::Cause::other(Kind::race),
                                 .title = "Race",
                                 .where = where,
                                 .message = sentence}},
                   .excerpts = {{where, "  k<<<1, 2>>>();"}},
                   .output = {"\x1b[1m<b>", 7}},
                  {});
    const std::string html = html_of(document);
    CHECK(contains(html, "<p>" + sentence + "</p>"));
    CHECK(contains(html, "7 | </span><span class=\"bold\">  k&lt;&lt;&lt;1, 2&gt;&gt;&gt;();</span></pre>"));
    CHECK(contains(html, "&lt;U+001B&gt;[1m&lt;b&gt;</pre>"));
}
