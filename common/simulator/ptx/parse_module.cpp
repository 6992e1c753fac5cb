#include "simulator/ptx/declaration.hpp"
#include "simulator/ptx/parser.hpp"

namespace warpbook::simulator::ptx {
namespace {

std::vector<Variable> parse_parameters(Lexer& lexer) {
    std::vector<Variable> parameters;
    if (!lexer.accept("(") || lexer.accept(")")) return parameters;
    do {
        lexer.expect(".param");
        parameters.push_back(parse_variable(lexer, StateSpace::parameter));
    } while (lexer.accept(","));
    lexer.expect(")");
    return parameters;
}

// Nothing for a mere declaration.
std::optional<Function> parse_function(Lexer& lexer, bool is_kernel) {
    Function function{.is_kernel = is_kernel};
    function.results = parse_parameters(lexer);
    function.name = lexer.word();
    function.parameters = parse_parameters(lexer);
    while (lexer.peek().text != "{") {
        if (lexer.at_end()) lexer.fail("a function's body");
        const std::string_view token = lexer.next().text;
        if (token == ";") return std::nullopt;
        if (token == ".pragma") lexer.skip_statement();
        if (token == ".maxntid" || token == ".reqntid") {
            function.max_threads = 1;
            do {
                function.max_threads *= static_cast<std::uint64_t>(lexer.integer());
            } while (lexer.accept(","));
        } else if (token == ".reqnctapercluster") {
            for (unsigned& side : function.cluster.emplace(std::array{1U, 1U, 1U})) {
                side = static_cast<unsigned>(lexer.integer());
                if (!lexer.accept(",")) break;
            }
        }
    }
    function.text = lexer.braced();
    return function;
}

void parse_section(Lexer& lexer, Module& module) {
    const std::string_view name = lexer.next().text;
    const std::string_view contents = lexer.braced();
    if (name == ".debug_abbrev") module.debug_abbreviations = contents;
    if (name == ".debug_loc") module.debug_locations = contents;
    if (name == ".debug_info") module.debug_entries = contents;
}

}  // namespace

bool is_for_hopper(std::string_view text) {
    const std::size_t target = text.find("\n.target ");
    return target != std::string_view::npos && text.substr(target).starts_with("\n.target sm_90");
}

Module parse_module(std::string_view text) {
    Module module{.is_for_hopper = is_for_hopper(text)};
    Lexer lexer(text);
    while (!lexer.at_end()) {
        const bool external = lexer.accept(".extern");
        const bool visible = lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common");
        if (lexer.peek().kind != Token::Kind::directive) lexer.fail("a directive");
        const std::string_view directive = lexer.next().text;
        if (directive == ".entry" || directive == ".func") {
            if (auto function = parse_function(lexer, directive == ".entry")) {
                function->visible = visible;
                module.functions.push_back(std::move(*function));
            }
        } else if (const auto space = space_declared_by(directive)) {
            Variable& variable = module.variables.emplace_back(parse_variable(lexer, *space));
            variable.external = external;
            variable.visible = visible;
            lexer.expect(";");
        } else if (directive == ".file") {
            const auto number = static_cast<int>(lexer.integer());
            module.files[number] = lexer.quoted();
            while (lexer.accept(",")) lexer.integer();
        } else if (directive == ".section") {
            parse_section(lexer, module);
        } else if (directive == ".version" || directive == ".target" || directive == ".address_size") {
            do {
                lexer.next();
            } while (lexer.accept(","));
        } else {
            lexer.skip_statement();
        }
    }
    return module;
}

}  // namespace warpbook::simulator::ptx
