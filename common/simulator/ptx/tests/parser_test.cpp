#include "simulator/ptx/parser.hpp"

#include <doctest/doctest.h>

#include <random>

#include "simulator/ptx/debug_info.hpp"
#include "simulator/ptx/fat_binary.hpp"

namespace warpbook::simulator::ptx {
namespace {

using Kind = Operand::Kind;

constexpr std::string_view sample = R"(
.version 9.0
.target sm_80, debug
.address_size 64
.extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 arguments);
.const .align 4 .b8 weights[8] = {1, 2};
.global .attribute(.managed) .align 8 .u64 table[2] = {7, generic(weights)+4};
.extern .shared .align 16 .b8 dynamic[];
.visible .entry kernel(.param .u64 .ptr .align 1 data, .param .align 8 .b8 pair[16]) .maxntid 16, 8, 1 {
    .reg .b32 %r<3>;
    .reg .pred %p<2>;
    .loc 1 10 3
again:
    { .reg.b32 t; again: add.s32 t, %r1, -1; /* } */ @!%p1 bra again; }
    .loc 2 99 1, function_name $L__info_string0, inlined_at 1 10 3
    shfl.sync.up.b32 %r1|%p1, %r2, 0x10U, 0f3F800000, WARP_SZ;
    ld.global.L1::no_allocate.v2.u32 {%r1, _}, [table+-8];
    bra again;
}
.file 1 "/home/a \"b\"/caf\303\251.cu"
.section .debug_abbrev { .b8 1,52,0,3,8,73,19,2,10,0,0, 2,1,1,73,19,0,0, 3,33,0,55,11,0,0, 4,36,0,11,11,0,0, 0 }
.section .debug_info {
.b32 0 .b8 2,0 .b32 .debug_abbrev .b8 8
.b8 4,2 .b8 2 .b32 11 .b8 3,3, 3,5, 0
.b8 1,119,0 .b32 13 .b8 11,3 .b64 depot .b8 35,16
}
)";

TEST_CASE("a module's variables, functions and files are read") {
    const Module module = parse_module(sample);
    REQUIRE(module.variables.size() == 3);
    CHECK(module.variables[0].bytes == 8);
    CHECK(module.variables[0].initial == std::vector<std::uint8_t>{1, 2});
    CHECK(module.variables[1].managed);
    REQUIRE(module.variables[1].relocations.size() == 1);
    CHECK(module.variables[1].relocations[0].offset == 8);
    CHECK(module.variables[1].relocations[0].addend == 4);
    CHECK(module.variables[2].external);
    REQUIRE(module.functions.size() == 1);
    CHECK(module.functions[0].max_threads == 128);
    CHECK(module.functions[0].parameters[1].bytes == 16);
    CHECK(module.files.at(1) == "/home/a \"b\"/café.cu");
}

TEST_CASE("a body's labels are scoped, and its lines know where they were inlined") {
    const Body body = parse_body(parse_module(sample).functions[0]);
    REQUIRE(body.instructions.size() == 5);
    CHECK(body.instructions[1].guard->negated);
    CHECK(body.instructions[1].operands[0].kind == Kind::label);
    CHECK(body.instructions[2].operands[0].kind == Kind::two_results);
    CHECK(body.instructions[2].operands[3].kind == Kind::float32);
    CHECK(body.instructions[2].operands[4].value == 32);
    CHECK(body.instructions[3].operands[1].value == -8);
    const Location& inlined = body.locations[body.instructions[2].location];
    CHECK(inlined.line == 99);
    CHECK(body.locations[inlined.inlined_at].line == 10);
}

TEST_CASE("a source variable's shape comes from the debug information") {
    DebugInfo info(parse_module(sample));
    const SourceVariable variable = info.variables_at("depot").at(0);
    CHECK(variable.name == "w");
    CHECK(variable.offset == 16);
    CHECK(variable.extents == std::vector<std::uint64_t>{3, 5});
    CHECK(variable.bytes == 30);
}

struct Generated {
    std::string text;
    Kind kind;
    std::int64_t value = 0;
    std::size_t items = 0;
};

Generated random_operand(std::mt19937_64& random) {
    const auto number = static_cast<std::int64_t>(random()) >> random() % 64;
    const std::string reg = "%r" + std::to_string(random() % 100);
    switch (random() % 5) {
        case 0: return {reg, Kind::reg};
        case 1: return {std::to_string(number), Kind::integer, number};
        case 2: return {"[" + reg + "+" + std::to_string(number) + "]", Kind::address, number, 1};
        case 3: return {"{" + reg + ",_}", Kind::list, 0, 2};
        default: return {"%tid.y", Kind::special};
    }
}

TEST_CASE("property: instructions parse back to what was written, however they are spaced") {
    constexpr const char* gaps[] = {" ", "\t", "\r\n", " // a; } comment\n", " /* { , */ "};
    for (unsigned seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        std::mt19937_64 random(seed);
        const auto gap = [&] { return std::string(gaps[random() % std::size(gaps)]); };
        std::vector<std::vector<Generated>> instructions(1 + random() % 8);
        std::string text = ".func f() { .reg .b32 %r<100>;";
        for (auto& operands : instructions) {
            text += gap() + "some.op.b32";
            for (std::size_t count = random() % 5; operands.size() < count;) {
                text += (operands.empty() ? "" : ",") + gap();
                text += operands.emplace_back(random_operand(random)).text;
            }
            text += gap() + ";";
        }
        text += "}";
        const Body body = parse_body(parse_module(text).functions.at(0));
        REQUIRE(body.instructions.size() == instructions.size());
        for (std::size_t i = 0; i < instructions.size(); ++i) {
            REQUIRE(body.instructions[i].operands.size() == instructions[i].size());
            for (std::size_t j = 0; j < instructions[i].size(); ++j) {
                const Operand& got = body.instructions[i].operands[j];
                const Generated& want = instructions[i][j];
                CHECK((got.kind == want.kind && got.value == want.value && got.items.size() == want.items));
            }
        }
    }
}

TEST_CASE("property: damaged text is parsed or refused, and nothing else") {
    int parsed = 0;
    int refused = 0;
    for (unsigned seed = 0; seed < 3000; ++seed) {
        std::mt19937 random(seed);
        std::string text(sample);
        for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
            const std::size_t at = random() % text.size();
            text.replace(at, random() % 6, sample.substr(random() % sample.size(), random() % 6));
        }
        try {
            const Module module = parse_module(text);
            for (const Function& function : module.functions) parse_body(function);
            const DebugInfo info(module);
            ++parsed;
        } catch (const ParseError&) {
            ++refused;
        }
    }
    CHECK(parsed > 300);
    CHECK(refused > 300);
}

TEST_CASE("the container gives up its PTX, and is refused when cut short") {
    std::string container("\x50\xED\x55\xBA\x01\x00\x10\x00\x28\0\0\0\0\0\0\0", 16);
    container += std::string("\x01\0\0\0\x20\0\0\0\x08\0\0\0\0\0\0\0", 16) + std::string(16, '\0') +
                 std::string("ptx\0\0\0\0\0", 8);
    CHECK(fat_binary_bytes(container) == container.size());
    CHECK(find_ptx(container) == "ptx");
    for (std::size_t size = 0; size < container.size(); ++size) {
        CHECK_THROWS_AS(find_ptx(std::string_view(container).substr(0, size)), ParseError);
    }
}

}  // namespace
}  // namespace warpbook::simulator::ptx
