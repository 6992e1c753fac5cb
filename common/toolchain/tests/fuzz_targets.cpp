// What a learner hands to the command: a source file, and nvcc's flags.
#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/tests/fuzzing/target.hpp"
#include "base/unicode.hpp"
#include "toolchain/code.hpp"
#include "toolchain/flags.hpp"

namespace warpbook::fuzz {
namespace {

void read_source_text(std::string_view bytes) {
    const std::optional<Decoded> decoded = toolchain::decode_source(bytes);
    if (!decoded) return;
    require(is_utf8(decoded->text) && !contains(decoded->text, "\r"), "text comes out clean");
    const toolchain::Source source{.name = "a.cu", .text = decoded->text};
    require(toolchain::code_of(source.text).size() == source.text.size(), "blanking keeps offsets");
    toolchain::find_function(source, "main");
    toolchain::find_stray_character(source);
    toolchain::may_have_device_lambda(source);
}

void read_flags(std::string_view bytes) try {
    const auto words = split(bytes, '\n');
    toolchain::parse_nvcc_arguments({words.begin(), words.end()});
} catch (const Error&) {
}

const Registration toolchain_targets({{"source", read_source_text}, {"flags", read_flags}});

}  // namespace
}  // namespace warpbook::fuzz
