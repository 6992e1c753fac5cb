// submatrix has cuBLAS add a product to a block of a larger matrix, in place, and changes nothing else.
#include "blas.hpp"
#include "exercises.hpp"
#include "reference.hpp"

using namespace blas;

namespace {

struct Block {
    ColumnMajor whole;
    int top;
    int left;
    int m;
    int n;
    int k;
};

// In the first, the usual wrong corners and steps all stay inside the parent, so their results can be named.
Cases<Block> blocks() {
    Cases<Block> cases;
    for (const Block& block : std::initializer_list<Block>{{{7, 6, 7}, 1, 2, 3, 3, 3},
                                                           {{7, 6, 7}, 2, 1, 4, 3, 2},
                                                           {{7, 6, 9}, 3, 1, 2, 4, 5},
                                                           {{4, 9, 5}, 0, 0, 3, 2, 4},
                                                           {{4, 9, 6}, 1, 4, 3, 5, 2},
                                                           {{5, 3, 5}, 0, 0, 5, 3, 1},
                                                           {{5, 3, 8}, 4, 2, 1, 1, 7},
                                                           {{67, 45, 70}, 31, 5, 33, 37, 19}}) {
        cases.add(block, text("m = ", block.m, ", n = ", block.n, ", k = ", block.k, ", top = ", block.top,
                              ", left = ", block.left, ", ld_parent = ", block.whole.leading));
    }
    return cases;
}

struct Problem : Block {
    explicit Problem(const Block& block) : Block(block) {}

    CallersHandle handle{};
    BufferOf<const float> a = whole_input("a", ColumnMajor{m, k});
    BufferOf<const float> b = whole_input("b", ColumnMajor{k, n});
    BufferOf<float> parent = whole_in_out("parent", whole);

    void answer() const {
        submatrix(handle.get(), a.device(), b.device(), parent.device(), whole.leading, top, left, m, n, k);
    }

    // What a gemm makes of a packed parent, given this first element, leading dimension and beta.
    std::vector<float> after_gemm(int first, int ld, float beta = 1) const {
        const std::vector<float> product = reference::with_product_added(
            a.host(), b.host(), std::vector<float>(std::size_t(m) * n), m, 0, 0, m, n, k);
        std::vector<float> result = parent.host();
        for (int i = 0; i < m * n; ++i) {
            const int at = first + i % m + i / m * ld;
            if (at >= 0 && at < std::ssize(result)) result[at] = product[i] + beta * result[at];
        }
        return result;
    }

    void verify() const {
        const int ld = whole.rows;
        const int corner = top + left * ld;
        const char* blocks_ld =
            "cuBLAS was given the leading dimension of the block, m, where it needs that of the parent. So "
            "it laid "
            "the block's columns end to end. They are pieces of the parent's columns, and lie ld_parent "
            "apart.";
        expect_equal(
            parent, reference::with_product_added(a.host(), b.host(), parent.host(), ld, top, left, m, n, k),
            {{blocks_ld, after_gemm(corner, m), "wrong-result/wrong-row-length"},
             {blocks_ld, after_gemm(top + left * m, m), "wrong-result/wrong-row-length"},
             {"The corner was found with the leading dimension of the block, m, where it needs that of the "
              "parent. Each column to the left of the block is ld_parent elements long.",
              after_gemm(top + left * m, ld), "wrong-result/wrong-row-length"},
             {"The block has landed with `top` and `left` swapped, which is what a row-major index does. In "
              "a "
              "column-major matrix, it is the column that is multiplied by the leading dimension.",
              after_gemm(top * ld + left, ld), "wrong-result/wrong-row-length"},
             {"The corner was taken to be `top + left` elements in. A step to the right is a whole column: "
              "multiply "
              "`left` by the parent's leading dimension.",
              after_gemm(top + left, ld), "wrong-result/wrong-row-length"},
             {"The block has landed in the parent's first row and column. Give cuBLAS the address of the "
              "block's own corner.",
              after_gemm(0, ld)},
             {"The block has landed one row up and one column to the left. `top` and `left` count from 0, "
              "and "
              "so do cuBLAS's arrays.",
              after_gemm(corner - 1 - ld, ld)},
             {"The block has landed one row down and one column to the right. Arrays count from 0 in cuBLAS "
              "too: only an index that it returns is one-based.",
              after_gemm(corner + 1 + ld, ld)},
             {"The block holds A·B alone, and what was there is lost. That is what beta = 0 does.",
              after_gemm(corner, ld, 0)}});
    }
};

}  // namespace

TEST_CASE("adds to blocks of every shape and place, with no copy") {
    for (const Block& block : blocks()) {
        const Problem problem{block};
        const auto run = observe_borrower([&] { problem.answer(); });
        problem.verify();
        const char* advice =
            "One call of cublasSgemm will do: give it the block's corner and the parent's "
            "leading dimension.";
        rule::used_in_place(run, "gemm", {&problem.a, &problem.b, &problem.parent}, advice);
        rule::few_library_calls(run, 3, advice);
    }
}
