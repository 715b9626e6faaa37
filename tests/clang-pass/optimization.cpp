// What the pass makes of a kernel, read in LLVM's text form.
#include "commands.hpp"
#include "setup/clang_options.hpp"
#include "support/unit.hpp"

#include <cstdlib>

namespace {

std::string compiled(const std::string &source, const std::string &options = "")
{
    return output_of(clang_command + "-S -fpass-plugin=\"$PLUGIN\" " + options, source);
}

std::string kernel(const std::string &body, const std::string &options = "")
{
    return compiled("kernel void k(global int *a, int n) {\n" + body + "\n}", options);
}

int count(const std::string &text, const std::string &part)
{
    int found = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
        ++found;
    return found;
}

} // namespace

TEST(a_private_array_becomes_registers_through_calls_and_loops)
{
    const std::string code = compiled(R"(
        void add_row(int *sums, global int *row, int count) { for (int i = 0; i < count; i++) sums[i] += row[i]; }
        kernel void k(global int *a, int n)
        {
            int sums[64] = {0};
            for (int y = 0; y < n; y++)
                add_row(sums, a + 64 * y, 64);
            for (int i = 0; i < 16; i++)
                vstore4(vload4(i, sums), i, a);
        })");
    assert_int_equal(count(code, "alloca"), 0);
}

TEST(an_inner_bound_may_depend_on_the_outer_counter)
{
    const std::string code = kernel("int t[6] = {1}; for (int i = 1; i < 6; i++) for (int j = i; j > 0; j--) "
                                    "t[j] += t[j - 1] * n; *a = t[3];");
    assert_int_equal(count(code, "alloca") + count(code, "br "), 0);
}

TEST(a_struct_of_wide_vectors_passed_by_value_becomes_registers)
{
    const std::string code = compiled(R"(
        typedef struct { float16 x, y, z; } Triple;
        float16 sum(Triple t) { return t.x + t.y + t.z; }
        kernel void k(global float16 *a, int n)
        {
            Triple t;
            t.x = a[0], t.y = a[1], t.z = a[2];
            for (int i = 0; i < n; i++)
                t.y = sum(t);
            a[0] = t.y;
        })");
    assert_int_equal(count(code, "alloca"), 0);
}

TEST(only_short_loops_unroll_unasked)
{
    assert_int_equal(count(kernel("for (int i = 0; i < 9; i++) a[i] = n;"), "store"), 9);
    assert_int_equal(count(kernel("for (int i = 0; i < 90; i++) a[i] = n;"), "store"), 1);
    assert_int_equal(count(kernel("for (int i = 0; i < n; i++) a[i] = n;"), "store"), 1);
    assert_int_equal(count(kernel("for (int i = 0; i < 9; i++) { a[i] = n; barrier(1); }"), "store"), 1);
}

TEST(pragmas_are_honoured)
{
    const std::string loop = "\nfor (int i = 0; i < 90; i++) a[i] = n;";
    assert_int_equal(count(kernel("#pragma unroll" + loop), "store"), 90);
    assert_int_equal(count(kernel("#pragma unroll 6" + loop), "store"), 6);
    assert_int_equal(count(kernel("#pragma unroll 1\nfor (int i = 0; i < 3; i++) a[i] = n;"), "store"), 1);
    assert_int_equal(count(kernel("#pragma unroll\nfor (int i = 0; i < 1000000; i++) a[i] = n;"), "store"),
                     1);
}

TEST(a_barrier_keeps_restrict_accesses_apart)
{
    const std::string code =
        compiled("kernel void k(global int *restrict a) { a[0] = 1; barrier(2); a[1] = a[0]; }");
    assert_int_equal(count(code, "load"), 1);
}

TEST(a_table_is_read_in_place_unless_it_is_written)
{
    assert_int_equal(count(kernel("int t[4] = {3, 1, 4, 1}; *a = t[n];"), "alloca"), 0);
    assert_int_equal(count(kernel("int t[4] = {3, 1, 4, 1}; t[*a] = 0; *a = t[n];"), "alloca"), 1);
}

TEST(a_large_function_is_translated_once)
{
    const std::string code = kernel("global float16 *f = (global float16 *)a; *f = pow(sin(f[1]), f[2]);");
    assert_int_equal(count(code, "define "), 3);
}

TEST(without_optimization_every_access_stays)
{
    const std::string body = "int t[2], i = 2; t[i] = a[-1]; n = a[-1];";
    assert_int_equal(count(kernel(body), "load"), 0);
    const std::string code = kernel(body, "-Xclang -default-function-attr -Xclang gensw-unoptimized");
    assert_int_equal(count(code, "load"), 2);
    assert_int_equal(count(code, "store"), 1);
}

TEST(other_targets_are_left_alone)
{
    assert_contains(kernel("*a = rotate(n, 3);", "-target amdgcn-mesa-mesa3d -nogpulib"), "optnone");
}

TEST(options_keep_the_users_and_replace_a_parents)
{
    const char *variable = "CLOVER_EXTRA_BUILD_OPTIONS";
    setenv(variable, "-DBEFORE", true);
    gensw::clover_compat::set_clang_options("-DPARENT");
    setenv(variable, (std::string(getenv(variable)) + " -DAFTER").c_str(), true);
    gensw::clover_compat::set_clang_options();

    const std::string options = getenv(variable);
    assert_true(options.starts_with("-DBEFORE ") && options.ends_with(" -DAFTER"));
    assert_int_equal(count(options, "-fpass-plugin="), 1);
    assert_int_equal(count(options, "PARENT"), 0);
}

TEST(a_sine_and_a_cosine_share_their_angle_only_if_it_is_the_same)
{
    const auto angles_reduced = [](const std::string &body) {
        return count(compiled("kernel void k(global float *a) { float x = *a; " + body + " }"), "fpext");
    };
    assert_int_equal(angles_reduced("a[1] = sin(x); a[2] = cos(x);"), 1);
    assert_int_equal(angles_reduced("a[1] = sin(x); x += 1; a[2] = cos(x);"), 2);
}

TEST(only_an_inexact_division_by_a_root_becomes_a_product)
{
    const auto inverse_roots = [](const std::string &value, const std::string &options = "") {
        return count(compiled("kernel void k(global float *a) { *a = " + value + "; }", options),
                     "@_Z5rsqrtf(");
    };
    assert_int_equal(inverse_roots("a[1] / sqrt(a[2])"), 0);
    assert_int_equal(inverse_roots("sqrt(a[2]) / a[1]", "-cl-fast-relaxed-math"), 0);
    assert_int_not_equal(inverse_roots("a[1] / sqrt(a[2])", "-cl-fast-relaxed-math"), 0);
    assert_int_not_equal(inverse_roots("a[1] / native_sqrt(a[2])"), 0);
    assert_int_not_equal(inverse_roots("native_recip(sqrt(a[2]))"), 0);
}
