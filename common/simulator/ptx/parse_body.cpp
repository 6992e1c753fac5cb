#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>

#include "simulator/ptx/declaration.hpp"
#include "simulator/ptx/parser.hpp"

namespace warpbook::simulator::ptx {
namespace {

using Kind = Operand::Kind;

constexpr int deepest_operand = 4;

// What one pair of braces declares.
struct Scope {
    struct Declared {
        int bits = 32;
        std::int64_t count = 0;  // Of "%r<count>"; 0 for a single register.
    };

    std::size_t first_instruction = 0;
    std::unordered_map<std::string_view, Declared> registers{};
    std::unordered_map<std::string_view, Operand> names{};  // Variables, and registers once they are used.
    std::unordered_map<std::string_view, std::uint32_t> labels{};

    std::optional<int> register_bits(std::string_view name) const {
        if (const auto single = registers.find(name);
            single != registers.end() && single->second.count == 0) {
            return single->second.bits;
        }
        const std::size_t stem = name.find_last_not_of("0123456789") + 1;
        const auto range = registers.find(name.substr(0, stem));
        std::int64_t number = 0;
        const auto parsed = std::from_chars(name.data() + stem, name.data() + name.size(), number);
        if (range == registers.end() || parsed.ec != std::errc{} || number >= range->second.count) return {};
        return range->second.bits;
    }
};

class BodyParser {
public:
    explicit BodyParser(const Function& function) : lexer_(function.text), scopes_(1) {
        for (const Variable& result : function.results) declare(result);
        for (const Variable& parameter : function.parameters) declare(parameter);
    }

    Body parse() && {
        while (!lexer_.at_end()) statement();
        if (scopes_.size() != 1) lexer_.fail("`}`");
        close_scope();
        return std::move(body_);
    }

private:
    void statement() {
        if (lexer_.accept(";")) return;
        if (lexer_.accept("{")) {
            scopes_.push_back({.first_instruction = body_.instructions.size()});
        } else if (scopes_.size() > 1 && lexer_.accept("}")) {
            close_scope();
        } else if (lexer_.peek().kind == Token::Kind::directive) {
            directive(lexer_.next().text);
        } else if (lexer_.accept("@")) {
            Operand guard = operand();
            instruction(lexer_.word(), std::move(guard));
        } else if (const std::string_view word = lexer_.word(); lexer_.accept(":")) {
            scopes_.back().labels[word] = body_.instructions.size();
        } else {
            instruction(word, std::nullopt);
        }
    }

    void directive(std::string_view name) {
        if (name == ".loc") {
            location();
        } else if (name == ".reg") {
            registers();
        } else if (name == ".branchtargets") {
            instruction(name, std::nullopt);
        } else if (const auto space = space_declared_by(name)) {
            declare(parse_variable(lexer_, *space));
        } else {
            lexer_.skip_statement();
        }
    }

    void declare(const Variable& variable) {
        const auto index = static_cast<std::uint32_t>(body_.variables.size());
        scopes_.back().names[variable.name] = {.kind = Kind::variable, .index = index};
        body_.variables.push_back(variable);
    }

    void registers() {
        const std::string_view spelling = lexer_.peek().text;
        const auto type = spelling.starts_with('.') ? type_named(spelling.substr(1)) : std::nullopt;
        if (!type) lexer_.fail("a register's type");
        lexer_.next();
        do {
            Scope::Declared& declared = scopes_.back().registers[lexer_.word()];
            declared = {type->bits * type->count};
            if (lexer_.accept("<")) {
                declared.count = lexer_.integer();
                lexer_.expect(">");
            }
        } while (lexer_.accept(","));
    }

    using Place = std::array<int, 3>;  // File, line and column.

    Place place() {
        Place place{};
        for (int& part : place) part = static_cast<int>(lexer_.integer());
        return place;
    }

    void location() {
        const Place here = place();
        Location location{here[0], here[1]};
        while (lexer_.accept(",")) {
            if (lexer_.word() != "inlined_at") {
                lexer_.next();
                lexer_.offset();
                continue;
            }
            const Place caller = place();
            const auto [known, added] = latest_.try_emplace(caller, body_.locations.size());
            if (added) body_.locations.push_back({caller[0], caller[1]});
            location.inlined_at = known->second;
        }
        has_line_ = location.line != 0;
        if (!has_line_) return;
        // Debug builds do not say where a function was inlined: take the last line of the function's own
        // file.
        const bool at_home = home_ < 0 || body_.locations[home_].file == location.file;
        if (location.inlined_at < 0 && !at_home) location.inlined_at = home_;
        location_ = latest_[here] = static_cast<int>(body_.locations.size());
        if (location.inlined_at < 0) home_ = location_;
        body_.locations.push_back(location);
    }

    void instruction(std::string_view opcode, std::optional<Operand> guard) {
        Instruction instruction{opcode, std::move(guard), operands(";", 0), location_, has_line_};
        body_.instructions.push_back(std::move(instruction));
    }

    std::vector<Operand> operands(std::string_view closer, int depth) {
        std::vector<Operand> list;
        if (lexer_.accept(closer)) return list;
        do {
            list.push_back(operand(depth));
            if (lexer_.accept("|"))
                list.back() = {.kind = Kind::two_results, .items = {list.back(), operand(depth)}};
        } while (lexer_.accept(","));
        lexer_.expect(closer);
        return list;
    }

    Operand operand(int depth = 0) {
        if (depth > deepest_operand) lexer_.fail("a simpler operand");
        if (lexer_.accept("{")) return {.kind = Kind::list, .items = operands("}", depth + 1)};
        if (lexer_.accept("(")) return {.kind = Kind::list, .items = operands(")", depth + 1)};
        if (lexer_.accept("[")) {
            Operand address{.kind = Kind::address, .items = operands("]", depth + 1)};
            if (address.items.empty()) lexer_.fail("an address");
            std::swap(address.value, address.items[0].value);
            return address;
        }
        const bool negated = lexer_.accept("!");
        if (lexer_.peek().kind != Token::Kind::word) return lexer_.number();
        Operand named = look_up(lexer_.word());
        named.negated = negated;
        if (named.kind != Kind::integer) named.value = lexer_.offset();
        return named;
    }

    Operand look_up(std::string_view name) {
        for (std::size_t depth = scopes_.size(); depth-- > 0;) {
            Scope& scope = scopes_[depth];
            if (const auto known = scope.names.find(name); known != scope.names.end()) return known->second;
            if (const auto bits = scope.register_bits(name)) {
                const auto index = static_cast<std::uint32_t>(body_.registers.size());
                body_.registers.push_back({name, *bits});
                return scope.names[name] = {.kind = Kind::reg, .index = index};
            }
        }
        if (name == "_") return {};
        if (name == "WARP_SZ") return {.kind = Kind::integer, .value = 32};
        return {.kind = name.starts_with('%') ? Kind::special : Kind::symbol, .name = name};
    }

    // A label may be used before it is defined, so uses are symbols until their scope ends.
    void close_scope() {
        const Scope& scope = scopes_.back();
        for (std::size_t i = scope.first_instruction; i < body_.instructions.size(); ++i) {
            for (Operand& operand : body_.instructions[i].operands) {
                if (operand.kind != Kind::symbol) continue;
                if (const auto label = scope.labels.find(operand.name); label != scope.labels.end()) {
                    operand = {.kind = Kind::label, .index = label->second};
                }
            }
        }
        body_.labels.insert(scope.labels.begin(), scope.labels.end());
        scopes_.pop_back();
    }

    Lexer lexer_;
    Body body_;
    std::vector<Scope> scopes_;
    std::map<Place, int> latest_;
    int location_ = -1;
    int home_ = -1;
    bool has_line_ = true;
};

}  // namespace

Body parse_body(const Function& function) {
    return BodyParser(function).parse();
}

}  // namespace warpbook::simulator::ptx
