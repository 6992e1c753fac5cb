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
    Page page = page_for_html();
    page.line({{"a"}, {"b", Ink::bold}, {"c", Ink::faint}, {"d", Ink::red}});
    page.line({{"e", Ink::green}, {"f", Ink::yellow}, {"g", Ink::cyan}});
    CHECK(html_of(page) ==
          "<p>a<span class=\"bold\">b</span><span class=\"faint\">c</span><span class=\"red\">d</span></p>\n"
          "<p><span class=\"green\">e</span><span class=\"yellow\">f</span>"
          "<span class=\"cyan\">g</span></p>\n");
}

TEST_CASE("a verdict's sentences are left unwrapped, and its code keeps its columns") {
    const std::string sentence = repeated("word ", 60) + "end.";
    const Position where{"a.cu", 7};
    Page page = page_for_html();
    write_verdict(page,
                  {.status = Status::failed,
                   .findings = {{.cause = Kind::race, .title = "Race", .where = where, .message = sentence}},
                   .excerpts = {{where, "  k<<<1, 2>>>();"}},
                   .output = {"\x1b[1m<b>", 7}},
                  {});
    const std::string html = html_of(page);
    CHECK(contains(html, "<p>" + sentence + "</p>"));
    CHECK(contains(html, "7 | </span><span class=\"bold\">  k&lt;&lt;&lt;1, 2&gt;&gt;&gt;();</span></pre>"));
    CHECK(contains(html, "&lt;U+001B&gt;[1m&lt;b&gt;</pre>"));
}
