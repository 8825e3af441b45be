// A record is edited only where all the code that could rely on its order has been seen.
#include <string>
#include <utility>
#include <vector>

#include "harness/sandbox.h"
#include "support/format.h"
#include "support/strings.h"

namespace structlayout {
namespace {

using testing::HasSubstr;

constexpr const char* kJob = "struct job { char state; long deadline; char retries; };\n";

struct Project {
  const char* name;
  const char* held;    // Part of the reason. Null for a project whose record must be rewritten.
  const char* source;  // a.c, which includes job.h.
  std::vector<std::pair<std::string, std::string>> files = {};  // The build compiles those that start with b.
  const char* flags = "";
};

void write_project(const Sandbox& box, const Project& project) {
  box.write("job.h", kJob);
  box.write("a.c", text("#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n#include "
                        "<unistd.h>\n#include \"job.h\"\n{}\n",
                        project.source));
  std::vector<std::string> entries;
  const auto build = [&](const std::string& source) {
    entries.push_back(text(R"({{"directory": "{0}", "file": "{1}", "command": "gcc {2} -c {1}"}})",
                           box.path(""), source, project.flags));
  };
  build("a.c");
  for (const auto& [name, contents] : project.files) {
    box.write(name, contents);
    if (name.starts_with("b") && name.ends_with(".c")) build(name);
  }
  box.write("compile_commands.json", text("[{}]", join(entries, ",")));
}

class ClosedWorld : public testing::TestWithParam<Project> {};

TEST_P(ClosedWorld, DecidesWhetherARecordIsEdited) {
  const Sandbox box;
  write_project(box, GetParam());
  const std::string before = box.read("job.h");
  const Outcome outcome = box.run("reorder -p . --write --width=400");
  EXPECT_THAT(outcome, Says(0, GetParam().held != nullptr ? GetParam().held : "Rewrote"));
  EXPECT_EQ(box.read("job.h") == before, GetParam().held != nullptr) << outcome;
}

#define ONE "static struct job one; "

INSTANTIATE_TEST_SUITE_P(
    Projects, ClosedWorld,
    testing::ValuesIn(std::vector<Project>{
        // Code that no parse has read.
        {"other_platform",
         "a file that was not read",
         ONE,
         {{"win.c", "#include \"job.h\"\nstruct job j = {1, 2, 3};"}}},
        {"holder_elsewhere",
         "through `queue`",
         ONE,
         {{"job.h", text("{}typedef struct {{ struct job first; }} queue;", kJob)},
          {"x.m", "#import \"job.h\"\nqueue q = {{1, 2, 3}};"}}},
        {"inactive_branch", "an inactive #if branch", "#ifdef TINY\nstruct job j = {1, 2, 3};\n#endif"},
        {"untyped_in_a_branch", "reaches an inactive #if branch",
         ONE "static void save(const void *p, int n) {\n#ifdef DUMP\n write(1, p, n);\n#endif\n}\n"
             "int main(void) { save(&one, sizeof one); }"},
        {"freed_in_a_branch", nullptr,
         "static void drop(void *p) {\n#ifdef FREES\n if (p) free((char *)p);\n#endif\n}\n"
         "int main(void) { struct job *j = malloc(sizeof *j); drop(j); }"},
        {"variable_in_a_branch", "uses `last`",
         ONE "static void *last;\n#ifdef DUMP\nvoid dump(void) { write(1, last, 24); }\n#endif\n"
             "int main(void) { last = &one; }"},
        {"body_for_another_platform",
         "also defines `save`",
         ONE "void save(const void *p, int n); int main(void) { save(&one, sizeof one); }",
         {{"b.c", "void save(const void *p, int n) {}"},
          {"flash.c", "void save(const void *p, int n) { flash_write(0, p, n); }"}}},
        {"macro_for_another_platform", "another definition of this macro",
         "#ifdef DUMP\n#define SAVE(p) write(1, (p), sizeof *(p))\n#else\n#define SAVE(p) (void)0\n#endif\n"
         "int main(void) {\n struct job j;\n SAVE(&j);\n}"},
        {"macro_that_only_tests", nullptr,
         "#ifdef DEBUG\n#define CHECK(p) if (!(p)) die(#p)\n#else\n#define CHECK(p) (void)0\n#endif\n"
         "int main(void) {\n struct job j;\n CHECK(&j);\n}"},
        // Its bytes seen as another record's.
        {"union_with_wrapped_bytes", "a union may show",
         "union u { struct job j; struct { char b[24]; } raw; } both;"},
        {"union_of_pointer_and_bytes", "reaches `write`",
         ONE "union u { struct job *j; void *raw; };"
             "int main(void) { union u u = {&one}; return write(1, u.raw, 24); }"},
        {"union_of_two_pointers", "`view`",
         ONE "struct view { long words[3]; }; union u { struct job *j; struct view *v; };"
             "int main(void) { union u u; u.j = &one; return u.v->words[1]; }"},
        {"union_of_pointer_and_number", "also the number `n`",
         ONE "union u { void *p; uintptr_t n; }; int main(void) { union u u; u.p = &one; return u.n > 9; }"},
        {"union_that_takes_turns", nullptr,
         ONE "struct note { int *at; }; union u { struct job *j; struct note *n; short code; } u;"
             "int main(int c, char **v) { static struct note n; if (c) u.j = &one; else u.n = &n;"
             "return c > 2 ? u.j->state : c ? u.code : *u.n->at; }"},
        {"union_of_pointer_and_struct", "reaches `write`",
         ONE "union u { struct job *j; struct { void *base; long n; } s; };"
             "int main(void) { union u u = {&one}; return write(1, u.s.base, 24); }"},
        {"union_of_two_structs", "its bytes are read as another type",
         ONE "struct a { int k; struct job *j; }; struct b { int k; long *l; }; union u { struct a a; struct "
             "b b; } u;"
             "int main(void) { struct a *a = &u.a; struct b *b = &u.b; a->j = &one; return b->l[1]; }"},
        {"union_with_pointers_apart", nullptr,
         ONE "union u { struct { struct job *j; } a; struct { struct job *j; char *name; } b; } u;"
             "int main(void) { u.a.j = &one; return u.b.j->state + u.b.name[0]; }"},
        {"pointer_copied_within_a_record", "its bytes are read as another type",
         ONE "union a { struct job *j; float f; }; struct b { long *l; };"
             "int main(void) { union a a = {&one}; struct b b; memcpy(&b, &a, sizeof b); return b.l[1]; }"},
        {"pointer_in_a_cast_record", "its bytes are read as another type",
         ONE "struct a { struct job *j; }; struct b { long *l; };"
             "int main(void) { struct a a = {&one}; return ((struct b *)&a)->l[1]; }"},
        {"unions_do_not_make_a_container", "its bytes are read as another type",
         ONE "struct x { int i; }; struct y { int i; }; struct z { int i; };"
             "union u { void *p; struct x *x; struct y *y; struct z *z; } u;"
             "int main(int c, char **v) { u.p = &one; "
             "if (c > 1) { u.x = malloc(4); u.y = malloc(4); u.z = malloc(4); }"
             "return c ? ((long *)u.p)[1] : u.x || u.y || u.z; }"},
        {"getter_in_a_branch", "uses `get`, which gives out its address",
         ONE "static void *get(void) { return &one; } int main(void) { get();\n#ifdef TRACE\n"
             "write(1, get(), 24);\n#endif\n}"},
        {"out_parameter_in_a_branch", "uses `get`, which gives out its address",
         ONE "static void get(void **out) { *out = &one; } int main(void) { void *p; get(&p);\n#ifdef TRACE\n"
             "void *q; get(&q); write(1, q, 24);\n#endif\n}"},
        {"callback_in_a_branch", "uses `each`, which gives out its address",
         ONE "static void each(void (*f)(void *)) { f(&one); } static void skip(void *p) {}"
             "int main(void) { each(skip);\n#ifdef TRACE\neach(dump);\n#endif\n}"},
        {"pointer_copied_through_a_buffer", "it is pointed to by `a`",
         ONE "struct a { struct job *j; }; struct b { long *l; }; int main(void) { struct a a = {&one};"
             "struct b b; char t[8]; memcpy(t, &a, 8); memcpy(&b, t, 8); return b.l[1]; }"},
        {"pointer_in_a_record_behind_void", "it is pointed to by `a`",
         ONE "struct a { struct job *j; }; struct b { long *l; };"
             "static long get(void *p) { return ((struct b *)p)->l[1]; }"
             "int main(void) { struct a a = {&one}; return get(&a); }"},
        {"macro_in_a_branch", "a macro, where unread code expands it, uses it, through `one`",
         ONE
         "\n#define FIRST (&one)\n#define CURRENT FIRST\nint main(void) { CURRENT->state = 1;\n#ifdef TRACE\n"
         "write(1, CURRENT, 24);\n#endif\n}"},
        {"macro_that_selects_in_a_branch", nullptr,
         ONE "\n#define STATE one.state\nint main(void) { STATE = 1;\n#ifdef TRACE\nSTATE = 2;\n#endif\n}"},
        {"member_read_in_a_branch", "an inactive #if branch uses `cookie`",
         ONE "struct task { void *cookie; } t; int main(void) { t.cookie = &one;\n#ifdef TRACE\n"
             "write(1, t.cookie, 24);\n#endif\n}"},
        {"member_set_in_a_branch", nullptr,
         ONE "struct task { void *cookie; } t; int main(void) { t.cookie = &one;\n#ifdef TRACE\n"
             "t.cookie = 0;\n#endif\n}"},
        {"member_read_in_another_file",
         "a file that was not read uses `cookie`",
         "#include \"task.h\"\n" ONE "int main(void) { static struct task t = {&one}; }",
         {{"task.h", "struct task { void *cookie; };"},
          {"win.c", "#include \"task.h\"\nvoid dump(struct task *t) { send(t->cookie, 24); }"}}},
        {"namesake_of_a_member",
         nullptr,
         "#include \"task.h\"\n" ONE "int main(void) { static struct task t = {&one}; }",
         {{"task.h", "struct task { void *cookie; };"},
          {"web.c", "struct page { char *cookie; }; char *get(struct page *p) { return p->cookie; }"}}},
        {"callback_of_another_record", "cast to or from",
         ONE "struct view { long words[3]; }; static long second(struct view *v) { return v->words[1]; }"
             "int main(void) { return ((long (*)(struct job *))second)(&one); }"},
        {"pointer_copied_as_bytes", "`view`",
         ONE "struct view { long words[3]; }; int main(void) { struct job *j = &one; struct view *v;"
             " memcpy(&v, &j, sizeof v); return v->words[1]; }"},
        {"row_in_a_branch", "an inactive #if branch",
         "struct job all[] = {\n{1, 2, 3},\n#ifdef MORE\n{4, 5, 6},\n#endif\n};"},
        {"function_in_rom", "through a pointer",
         ONE "void f(void) { ((void (*)(struct job *))0x1FFF1FF1)(&one); }"},
        {"local_in_a_branch", "through `p`",
         "void f(struct job *p) {\n#ifdef DUMP\n write(1, p, sizeof *p);\n#endif\n}"},
        {"member_in_a_branch", nullptr, "void f(struct job *p) {\n#ifdef DUMP\n p->state = 0;\n#endif\n}"},
        {"branch_of_another_entry",
         nullptr,
         "#define WIDE\n#include \"more.h\"",
         {{"more.h", "#ifdef WIDE\nstatic struct job wide;\n#else\nstatic struct job narrow;\n#endif\n"},
          {"b.c", "#include \"job.h\"\n#include \"more.h\""}}},
        {"unused_macro", "`DEFAULTS`", ONE, {{"job.h", text("{}#define DEFAULTS {{1, 2, 3}}\n", kJob)}}},
        {"assembly", "assembly code", "struct job *current;", {{"switch.S", "  ldr r0, =current\n"}}},
        {"binding",
         "mirror.py:2",
         ONE,
         {{"mirror.py",
           "class Work(Structure):\n _fields_ = [('state', c_char), ('deadline', c_long), ('retries', "
           "c_char)]"}}},
        {"generator", "generator", ONE, {{"make.sh", "echo 'struct job all[] = {{1, 2, 3}};'"}}},
        {"prose_and_comments",
         nullptr,
         ONE,
         {{"README.md", "struct job j = {1, 2, 3};"},
          {"run.py", "job = 1  # struct job j = {}"},
          {"win.c", "#include \"job.h\"\n/* struct job */"}}},
        // Public records.
        {"exported",
         "a shared library exports",
         "long due(struct job *j) { return j->deadline; }",
         {},
         "-fPIC"},
        {"hidden",
         nullptr,
         "long due(struct job *j) { return j->deadline; }",
         {},
         "-fPIC -fvisibility=hidden"},
        {"behind_a_pointer",
         "a shared library exports",
         "struct pool all;",
         {{"job.h", text("{}struct pool {{ struct job *first; }};", kJob)}},
         "-fPIC"},
        {"defined_elsewhere", "definition we cannot see", "void run(struct job *); void f(void) { run(0); }"},
        // Where its bytes go.
        {"unknown_function", "`keep`", ONE "void keep(void *); void f(void) { keep(&one); }"},
        {"variadic", "variadic", ONE "void say(int n, ...) {} void f(void) { say(1, &one); }"},
        {"integer", "a cast to an integer", ONE "uintptr_t f(void) { return (uintptr_t)&one; }"},
        {"alignment_test", nullptr, ONE "int f(void) { return (uintptr_t)&one % 8; }"},
        {"another_unit",
         "b.c:2",
         ONE "void keep(void *); void f(void) { keep(&one); }",
         {{"b.c", "#include <unistd.h>\nvoid keep(void *p) { write(1, p, 24); }"}}},
        {"stored_then_sent", "`write`",
         ONE "struct { void *data; } out; void f(void) { out.data = &one; } void g(int n) { write(1, "
             "out.data, n); }"},
        {"out_parameter", "`write`",
         ONE
         "static void get(void **to) { *to = &one; } void g(int n) { void *p; get(&p); write(1, p, n); }"},
        {"callback", "read as another type",
         ONE "static int sum(void *p) { char *c = p; return c[9]; } int (*hook)(void *) = sum; int f(void) { "
             "return hook(&one); }"},
        {"plugin", "through a pointer",
         ONE "void (*hook)(void *); void *load(void); void f(void) { hook = load(); hook(&one); }"},
        {"own_hook", nullptr,
         ONE "void on_exit_call(void (*)(void *)); static void other(void *p) {} static void tick(void *p) { "
             "((struct job *)p)->state++; }"
             "static void (*hook)(void *) = tick; void f(void) { on_exit_call(other); hook(&one); }"},
        {"called_by_others", "laid over bytes",
         "void listen_with(void (*)(void *)); static void got(void *p) { ((struct job *)p)->state++; } void "
         "f(void) { listen_with(got); }"},
        {"filled_first", "laid over memory",
         "long f(void) { void *p = malloc(64); read(0, p, 64); struct job *j = p; return j->deadline; }"},
        {"received", "laid over bytes",
         "void *next(void); long f(void) { struct job *j = next(); return j->deadline; }"},
        {"member_to_unknown", "address of `deadline`",
         ONE "void fill(long *); void f(void) { fill(&one.deadline); }"},
        {"member_to_own", nullptr,
         ONE "static void fill(long *n) { *n = 1; } void f(void) { fill(&one.deadline); }"},
        {"array_member",
         nullptr,
         ONE "void name(char *); void f(void) { name(one.text); }",
         {{"job.h", "struct job { char state; long deadline; char text[3]; };"}}},
        {"own_allocator",
         nullptr,
         "void *get(size_t); void put(void *); static void f(void) { struct job *j = get(sizeof *j); put(j); "
         "} int main(void) { char *s = get(9); write(1, s, 9); f(); }",
         {{"b.c",
           "#include <stdlib.h>\nvoid *get(size_t n) { void *p = malloc(n); return p; } void put(void *p) { "
           "free(p); }"}}},
        {"sorted", nullptr,
         "static struct job all[4]; static int by(const void *a, const void *b) { const struct job *x = a, "
         "*y = b; return x->state - y->state; }"
         "void f(void) { qsort(all, 4, sizeof *all, by); }"},
        {"past_the_end", nullptr, "void f(struct job *j, const char *s) { memcpy(j + 1, s, strlen(s)); }"},
        {"second_element", "`memcpy`",
         "static struct job all[2]; void f(const char *s, int n) { memcpy(all + 1, s, n); }"},
    }),
    [](const auto& row) { return row.param.name; });

TEST(Unproven, IsSuggestedAndCountsAndYieldsToTheUsersWord) {
  const Sandbox box;
  write_project(box, {"", "", ONE "void keep(void *);\nvoid f(void) { keep(&one); }"});
  const Outcome checked = box.run("reorder -p . --check --format=json");
  EXPECT_EQ(checked.exit, 1);
  EXPECT_EQ(checked.json()["records"][0]["not_proven_safe"]["line"].whole(), 7);
  EXPECT_THAT(box.run("reorder -p . --diff -r job"), Says(0, "--vouch=job"));
  EXPECT_THAT(box.run("reorder -p . --diff --vouch=job").out, HasSubstr("+struct job"));
  EXPECT_THAT(box.run("reorder -p . --diff '--vouch=j*'"), Says(2, "names no struct"));
}

TEST(Unproven, AVastUnionHoldsWhatItPointsTo) {
  const Sandbox box;
  std::string source = "union u { struct job *j;";
  for (int i = 0; i < 2000; ++i) append(source, " struct {{ int *p; }} m{};", i);
  source += " };";
  write_project(box, {"", "", source.c_str()});
  EXPECT_THAT(box.run("reorder -p . --width=400"), Says(0, "a union with too many members to follow"));
}

TEST(Unproven, AWordDoesNotLiftWhatIsShown) {
  const Sandbox box;
  write_project(box, {"", "", ONE "void f(void) { write(1, &one, sizeof one); }"});
  EXPECT_EQ(box.run("reorder -p . --diff --vouch=job -r job --no-pins").out, "");
}

TEST(Unproven, WithoutABuildTheTreeIsSearchedToo) {
  const Sandbox box;
  write_project(box, {"", "", "struct job j = {1, 2, 3};"});
  EXPECT_THAT(box.run("reorder job.h --diff"), Says(0, "a.c:6: warning: struct job is skipped"));
  EXPECT_THAT(box.run("reorder job.h a.c --diff").out, HasSubstr("{1, 3, 2}"));
  EXPECT_THAT(box.run("reorder job.h a.c --format=html").out,
              HasSubstr("/* change too: an initialiser must be put in the new order (a.c:6) */"));
}

TEST(Unproven, ASkippedOrExcludedSourceHoldsIt) {
  const Sandbox box;
  write_project(
      box, {"", "", ONE, {{"b.c", "#include \"later.h\"\n#include \"job.h\"\nstruct job j = {1, 2, 3};"}}});
  for (const char* option : {"--skip-unreadable", "--exclude=b.c"})
    EXPECT_THAT(box.run(text("reorder -p . --write {}", option)), Says(0, "not proven safe"));
  EXPECT_EQ(box.read("job.h"), kJob);
}

TEST(Unproven, EachBuildIsSearched) {
  const Sandbox box;
  write_project(box, {"", "", ONE, {{"tool/t.c", "#include \"../job.h\"\nstruct job j = {1, 2, 3};"}}});
  box.write("out/compile_commands.json",
            text(R"([{{"directory": "{}", "file": "t.c", "command": "gcc -c t.c"}}])", box.path("tool")));
  EXPECT_EQ(box.run("reorder job.h -p . --diff").out, "");
  EXPECT_THAT(box.run("reorder job.h -p . -p out --diff").out, HasSubstr("{1, 3, 2}"));
}

}  // namespace
}  // namespace structlayout
