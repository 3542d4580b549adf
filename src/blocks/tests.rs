//! In each case `|` marks the lines of one block, and `>` those of them that are asked about.

use super::*;

#[track_caller]
fn check(path: &str, picture: &str) {
    let lines: Vec<_> = picture.lines().skip(1).collect();
    let text: String = lines
        .iter()
        .map(|it| format!("{}\n", it.get(1..).unwrap_or("")))
        .collect();
    let blocks = Blocks::of(&RelPath::new(path).unwrap(), text.as_bytes());
    let rows_with = |signs: &[char]| -> Vec<_> {
        (0..lines.len())
            .filter(|&row| lines[row].starts_with(signs))
            .collect()
    };
    for row in rows_with(&['>']) {
        let block = blocks.around(&(row..row + 1));
        let found: Vec<_> = block.take_while(|&row| row < lines.len()).collect();
        assert_eq!(found, rows_with(&['>', '|']), "from {:?}", lines[row]);
    }
}

#[test]
fn a_method_has_its_comment_its_annotations_and_all_that_is_nested_in_it() {
    check(
        "A.java",
        r#"
 public class A {
   void before() { one(); }
>  /** Says why. */
>  @Test(timeout = 5)
>  public <T> List<T> wanted(int a,
>      int b) throws java.io.IOException {
>// old();
>    run(new Runnable() {
|      public void run() {
>        inner();
|      }
|    });
>
|    if (a > b) { // why
>      log("}");
|    }
>  }
   @Override
   void after() {
   }
 }"#,
    );
}

#[test]
fn an_access_label_joins_no_methods_in_a_file_that_does_not_parse() {
    check(
        "a.cc",
        "
 class Cache {
  public:
   void Insert() {
     one(((;
   }

  private:
>  void Evict() {
>    two();
>  }

   void Clear() {
     three();
   }
 };",
    );
}

#[test]
fn a_property_with_a_body_is_a_function() {
    check(
        "a.swift",
        "
 struct Page: View {
>    @ViewBuilder private var header: some View {
>        Text(title)
|    }

     var footer: [Row]? {
         rows
     }
 }",
    );
    check(
        "A.cs",
        "
 class A
 {
>    public List<int> First
|    {
>        get { return first; }
|    }
     public int Second { get; set; }
 }",
    );
    check(
        "a.dart",
        "
 class A {
>  int get first {
>    return 1;
|  }
   int second = 2;
 }",
    );
}

#[test]
fn a_brace_or_a_return_type_may_have_a_line_of_its_own() {
    check(
        "a.c",
        "
 int before(void) { return 1; }

>static struct item *
>wanted(int a)
|{
|#ifdef FAST
>    step();
|#endif
|out:
>    return a;
|}
 int after(void)
 {
 }",
    );
}

#[test]
fn a_function_of_python_runs_through_a_string_that_is_not_indented() {
    check(
        "a.py",
        r#"
 class A:
     def before(self):
         pass

>    @property
>    def wanted(
|        self,
|    ):
|        text = """
>flush left
|"""
>        return text

     def after(self):
         pass"#,
    );
}

#[test]
fn functions_are_told_from_what_holds_them() {
    check(
        "a.rs",
        "
 impl<T> A<T> {
     fn before() {}
>    #[inline]
>    pub(crate) fn wanted<F>(f: F)
|    where
|        F: Fn(),
|    {
>        f();
|    }
 }",
    );
    check(
        "a.js",
        "
 describe('a', () => {
   it('before', () => {
   });
>  it('wanted', async () => {
>    await one();
|  });
 });",
    );
    check(
        "a.js",
        "
 export default {
   before() {
   },
|  wanted(a) {
>    one();
|  },
 };",
    );
    check(
        "a.lua",
        "
 local M = {}
|function M.wanted()
|  if a then
>    one()
|  end
|end
 return M",
    );
}

#[test]
fn a_long_function_is_whole_and_a_long_wrapper_is_not() {
    let filler = "|  step();\n".repeat(100);
    check(
        "a.js",
        &format!("\n|function f() {{\n{filler}>  last();\n|}}"),
    );
    let filler = "   step();\n".repeat(100);
    let inner = "|  function wanted() {\n>    one();\n|  }";
    check(
        "a.js",
        &format!("\n (function () {{\n{filler}{inner}\n }})();"),
    );
}

#[test]
fn outside_a_function_it_is_a_small_block_or_the_nearest_statements() {
    check(
        "a.rs",
        "\n use a;\n|struct A {\n>    one: u8,\n\n|    two: u8,\n|}\n struct B;"
            .replace("\n\n", "\n|\n")
            .as_str(),
    );
    check(
        "a.js",
        "\n a();\n|b();\n|c();\n|d();\n>e();\n|f();\n\n g();",
    );
    check(
        "A.java",
        "
 class A {
|  int one;
>  int two;
   void method() {
   }
 }",
    );
}

#[test]
fn a_section_runs_to_the_next_heading_of_any_level() {
    check(
        "a.md",
        "\n ## One\n text\n>### Two\n|\n>```\n|# code\n|```\n #### Three\n text",
    );
}

#[test]
fn a_class_with_a_bare_header_is_not_one_function() {
    check(
        "a.rb",
        "
 class A
|  def a
>    x
|  end

   def b
     z
   end
 end",
    );
}

#[test]
fn a_function_in_a_wrapper_that_has_no_name_stands_alone() {
    check(
        "a.js",
        "
 (function () {
|  function a() {
>    x();
|  }
   function b() {
     z();
   }
 })();",
    );
}

#[test]
fn a_comment_before_a_header_and_a_string_in_a_string_hide_no_function() {
    check(
        "a.js",
        r#"
 before();
|/* exported */ function wanted() {
>  const text = `${`one
|two`}
|three`;
|
>  after();
|}
 other();
"#,
    );
}

#[test]
fn a_function_is_found_however_it_is_indented() {
    check(
        "a.rs",
        "\n fn before() {}\n|fn wanted() {\n>one();\n|\n>two();\n|}\n fn after() {}",
    );
}

#[test]
fn a_text_that_does_not_parse_goes_by_its_indentation() {
    let filler = "|        step()\n".repeat(100);
    let method = format!("|    @property\n|    def wanted(self):\n{filler}>        if (");
    check(
        "a.py",
        &format!("\n class A(B):\n     def before(self):\n         pass\n{method}"),
    );
    check(
        "a.c",
        "\n int before(void) {\n }\n|static struct item *\n|wanted(int a) LOCKED(b) = \n|{\n|out:\n>    return a;\n|}\n int after;",
    );
}
