//! The table of languages. To add one, add a row: its names, its files, and its rules.
//!
//! Markers are written in the comment of the first rule, unless `writing` names another. Where two
//! rules fit, the later one wins.

use super::lexer::context::*;
use super::lexer::rule::{Rule, between, block, hook, line, nested, string};
use super::lexer::template_tags as tags;
use super::lexer::{
    Language, heredoc, html, indented, javascript, lines, markdown, ruby, strings, templates, yaml,
};

const SLASHES: Rule = line("//");
const HASH: Rule = line("#");
const DASHES: Rule = line("--");
const STARS: Rule = block("/*", "*/");
const NESTED_STARS: Rule = nested("/*", "*/");
const HTML_COMMENT: Rule = block("<!--", "-->").banning("--!>");
const ML_COMMENT: Rule = nested("(*", "*)").holding_strings();

const DOUBLE: Rule = string("\"");
const SINGLE: Rule = string("'");
const BACKTICKS: Rule = string("`");
const TRIPLE: Rule = string("\"\"\"").multiline();
const TRIPLE_SINGLE: Rule = string("'''").multiline();
const VERBATIM: Rule = between("@\"", "\"").multiline().escaped_by(b'"');
const CHARACTER: Rule = hook("'", strings::character);
const ML_CHARACTER: Rule = CHARACTER.when(not_after_word);
const ESCAPE: Rule = hook("\\", strings::escape);

const DOLLAR: &[&str] = &["${"];
const BRACE: &[&str] = &["{"];
const POUND: &[&str] = &["#{"];

const REGEX: Rule = hook("/", javascript::regex);
const TEMPLATE: Rule = BACKTICKS.multiline().holes(DOLLAR);
const DOUBLE_BRACES: Rule = hook("{{", tags::double_braces);
const STATEMENT: Rule = hook("{%", tags::statement);
const GO_COMMENT: Rule = hook("{{", tags::go_comment);
/// For a file that may be no template.
const PLAIN_JINJA_COMMENT: Rule = hook("{#", tags::plain_jinja_comment);
const PERCENT_COMMENT: Rule = block("<%#", "%>");
const EEX_COMMENT: Rule = block("<%!--", "--%>");
const SERVER_COMMENT: Rule = block("<%--", "--%>");
const ELIXIR_CODE: Rule = hook("<%", |lexer| tags::percent_code(lexer, "elixir"));

const TEXT: &[Rule] = &[
    HASH.when(plainly_a_comment),
    SLASHES.when(plainly_a_comment),
    DASHES.when(plainly_a_comment),
    line(";").when(plainly_a_comment),
    line("%").when(plainly_a_comment),
    STARS.when(plainly_a_comment),
    block("(*", "*)").when(plainly_a_comment),
    block("{-", "-}").when(plainly_a_comment),
    block("{#", "#}").when(plainly_a_comment),
    line("REM").when(|lexer| line_start(lexer) && lexer.sees("REM ")),
    line("\"").when(quote_before_marker),
    line("'").when(quote_before_marker),
    line("!").when(before_marker),
    line("*>").when(before_marker),
    line("dnl").when(|lexer| line_start(lexer) && lexer.sees("dnl ")),
    block("#|", "|#").when(before_marker),
    block("{*", "*}").when(before_marker),
    block("{{!", "}}").when(before_marker),
    block("{{--", "--}}").when(before_marker),
    GO_COMMENT.when(apart_from_code),
    block("{{/*", "*/}}").banning("*/").when(before_marker),
    block("<#--", "-->").when(before_marker),
    block("@*", "*@").when(before_marker),
    PERCENT_COMMENT.when(before_marker),
    SERVER_COMMENT.when(before_marker),
    HTML_COMMENT,
];

const fn row(names: &'static str, files: &'static str, rules: &'static [Rule]) -> Language {
    Language::new(names, files, rules)
}

pub static UNKNOWN: Language = row("unknown", "", TEXT).read_by(lines::plain_text);

#[rustfmt::skip]
pub static LANGUAGES: &[Language] = &[
    // Prose
    row("markdown pandoc rmd quarto", "*.md *.markdown *.mdown *.mkd *.mdc *.rmd *.qmd", &[
        HTML_COMMENT,
    ]).markdown(markdown::read),
    row("mdx", "*.mdx", &[
        block("{/*", "*/}").banning("*/"), HTML_COMMENT,
    ]).markdown(markdown::read),
    row("text", "*.txt", TEXT).read_by(lines::plain_text),
    row("tex plaintex latex context bib", "*.tex *.sty *.ltx *.bib", &[
        line("%"), hook("\\", lines::tex_command),
    ]),
    row("rst", "*.rst", &[line("..").when(line_start)]),
    row("org", "*.org", &[
        HASH.when(line_start), between("#+begin_src", "#+end_src").multiline().raw(),
        between("#+BEGIN_SRC", "#+END_SRC").multiline().raw(),
    ]),
    row("asciidoc", "*.adoc *.asciidoc", &[
        SLASHES.when(column_zero), between("\n----", "\n----").multiline().raw(),
    ]).flush(),
    row("typst", "*.typ", &[
        SLASHES.when(after_space), NESTED_STARS, ESCAPE, BACKTICKS.raw(),
        string("```").multiline().raw(),
    ]),

    // Markup and styles
    row("html xhtml htmlangular", "*.html *.htm *.xhtml", &[
        HTML_COMMENT, hook("<", html::element),
    ]).read_by(templates::html),
    row("xml svg xslt xsd",
        "*.xml *.svg *.xsl *.xslt *.xsd *.plist *.xaml *.resx *.csproj *.fsproj *.vbproj \
         *.vcxproj *.proj *.props *.targets *.nuspec *.wxs", &[
        block("<!--", "-->").banning("--"), hook("<", html::xml_tag),
        between("<![CDATA[", "]]>").multiline().raw(),
    ]),
    row("vue", "*.vue", &[HTML_COMMENT, hook("<", html::element), hook("{{", html::expression)]),
    row("svelte", "*.svelte", &[
        HTML_COMMENT, hook("<", html::component), hook("{", html::expression),
    ]),
    row("astro", "*.astro", &[
        HTML_COMMENT, hook("<", html::component), hook("{", html::expression),
        hook("---", html::front_matter),
    ]),
    row("css", "*.css *.pcss", &[STARS, DOUBLE, SINGLE, ESCAPE, hook("(", strings::css_url)]),
    row("scss less stylus", "*.scss *.less *.styl", &[
        SLASHES, STARS, DOUBLE, SINGLE, ESCAPE, hook("(", strings::css_url),
    ]),
    row("sass", "*.sass", &[
        SLASHES, STARS, DOUBLE, SINGLE, ESCAPE, hook("(", strings::css_url),
    ]).indented(),

    // Templates. A comment is listed again where it must win over a tag that starts alike.
    row("jinja htmldjango twig nunjucks tera",
        "*.j2 *.jinja *.jinja2 *.djhtml *.twig *.njk *.nunjucks *.tera *.peb", &[
        DOUBLE_BRACES, STATEMENT, hook("{#", tags::jinja_comment),
    ]).read_by(templates::with_braces).writing(&tags::JINJA_COMMENT),
    row("liquid", "*.liquid", &[
        DOUBLE_BRACES, STATEMENT,
    ]).read_by(templates::html_with_braces).writing(&tags::LIQUID_COMMENT),
    row("handlebars mustache", "*.hbs *.handlebars *.mustache", &[
        DOUBLE_BRACES, hook("{{", tags::handlebars_comment),
    ]).read_by(templates::html_with_braces).writing(&tags::HANDLEBARS_COMMENT),
    row("gotmpl gohtmltmpl gotexttmpl", "*.tmpl *.gotmpl *.gohtml _helpers.tpl", &[
        DOUBLE_BRACES, GO_COMMENT,
    ]).read_by(templates::with_braces).writing(&tags::GO_COMMENT),
    // YAML in a folder called `templates`, as in a Helm chart or an Ansible role.
    row("helm", "", &[
        DOUBLE_BRACES, GO_COMMENT, PLAIN_JINJA_COMMENT, PERCENT_COMMENT,
    ]).read_by(templates::yaml_with_braces),
    row("blade", "*.blade.php", &[
        block("{{--", "--}}").banning("@php"), DOUBLE_BRACES.when(|lexer| !lexer.sees("{{--")),
        hook("{!!", |lexer| tags::tag(lexer, "{!!", "!!}")), hook("@", tags::blade_directive),
        hook("<?php", tags::php_code), hook("<?=", tags::php_code),
    ]).read_by(templates::blade),
    row("eruby", "*.erb *.rhtml *.ecr", &[
        PERCENT_COMMENT, hook("<%", |lexer| tags::percent_code(lexer, "ruby")), PERCENT_COMMENT,
    ]).read_by(templates::with_percent_tags),
    row("ejs", "*.ejs", &[
        PERCENT_COMMENT, hook("<%", |lexer| tags::percent_code(lexer, "javascript")),
        PERCENT_COMMENT,
    ]).read_by(templates::with_percent_tags),
    row("eelixir", "*.eex *.leex", &[
        PERCENT_COMMENT, ELIXIR_CODE, PERCENT_COMMENT, EEX_COMMENT,
    ]).read_by(templates::with_percent_tags),
    row("heex", "*.heex", &[
        EEX_COMMENT, ELIXIR_CODE, PERCENT_COMMENT, EEX_COMMENT, hook("{", tags::heex_expression),
    ]).read_by(templates::html_with_percent_tags),
    row("jsp", "*.jsp *.jspf", &[
        SERVER_COMMENT, hook("<%", |lexer| tags::percent_code(lexer, "java")), SERVER_COMMENT,
    ]).read_by(templates::html_with_percent_tags),
    row("aspx", "*.aspx *.ascx", &[
        SERVER_COMMENT, hook("<%", |lexer| tags::percent_code(lexer, "cs")), SERVER_COMMENT,
    ]).read_by(templates::html_with_percent_tags),
    row("razor", "*.cshtml *.vbhtml *.razor *.scala.html", &[
        block("@*", "*@"), HTML_COMMENT, SLASHES.when(plainly_a_comment),
        STARS.when(plainly_a_comment),
    ]),
    row("smarty latte", "*.tpl *.smarty *.latte", &[
        block("{*", "*}"), between("{literal}", "{/literal}").multiline().raw(), DOUBLE_BRACES,
        GO_COMMENT,
    ]).read_by(templates::smarty),
    row("freemarker", "*.ftl *.ftlh *.ftlx", &[
        block("<#--", "-->"), block("[#--", "--]"),
        between("<#noparse>", "</#noparse>").multiline().raw(),
    ]).read_by(templates::freemarker),
    row("velocity", "*.vm *.vtl", &[
        line("##"), block("#*", "*#"), between("#[[", "]]#").multiline().raw(),
    ]).read_by(templates::velocity),
    row("templ", "*.templ", &[
        SLASHES.when(after_space), STARS.when(after_space), HTML_COMMENT, DOUBLE,
        BACKTICKS.multiline().raw().when(starts_go_value), hook("<", html::element),
    ]),
    row("pug jade", "*.pug *.jade", &[line("//-"), SLASHES]).read_by(indented::pug).indented(),
    row("haml", "*.haml", &[line("-#"), line("/")]).read_by(indented::haml).indented(),
    row("slim", "*.slim", &[line("/")]).read_by(indented::slim).indented(),

    // Braces
    row("c cpp objc objcpp cuda arduino glsl hlsl",
        "*.c *.h *.cc *.cpp *.cxx *.c++ *.hh *.hpp *.hxx *.inl *.ipp *.tcc *.cppm *.m *.mm \
         *.cu *.cuh *.ino *.glsl *.vert *.frag *.hlsl *.metal", &[
        SLASHES.spliced(), STARS, DOUBLE, hook("\"", strings::cpp_raw), CHARACTER, ESCAPE,
    ]),
    row("cs", "*.cs *.csx *.cake", &[
        SLASHES, STARS, DOUBLE, CHARACTER, VERBATIM, hook("\"\"\"", strings::csharp_raw),
        between("$\"", "\"").holes(BRACE).when(|lexer| !lexer.sees("$\"\"\"")),
        between("$@\"", "\"").multiline().escaped_by(b'"').holes(BRACE),
        between("@$\"", "\"").multiline().escaped_by(b'"').holes(BRACE),
    ]),
    row("java", "*.java", &[
        SLASHES.banning("\\u"), STARS.banning("\\u"), DOUBLE, TRIPLE, CHARACTER,
    ]),
    row("kotlin", "*.kt *.kts", &[
        SLASHES, NESTED_STARS, DOUBLE.holes(DOLLAR), TRIPLE.raw().greedy().holes(DOLLAR), CHARACTER,
        BACKTICKS.raw(),
    ]),
    row("scala sbt", "*.scala *.sc *.sbt", &[
        SLASHES, NESTED_STARS, DOUBLE, DOUBLE.holes(DOLLAR).when(after_word), TRIPLE.raw().greedy(),
        CHARACTER,
    ]),
    row("groovy", "*.groovy *.gradle Jenkinsfile", &[
        SLASHES.banning("\\u"), STARS, DOUBLE.holes(DOLLAR), SINGLE, TRIPLE, TRIPLE_SINGLE,
    ]),
    row("swift", "*.swift", &[
        SLASHES, NESTED_STARS, DOUBLE.holes(&["\\("]), TRIPLE.holes(&["\\("]),
        hook("#", strings::swift_raw),
    ]),
    row("dart", "*.dart", &[
        SLASHES, NESTED_STARS, DOUBLE.holes(DOLLAR), SINGLE.holes(DOLLAR),
        DOUBLE.raw().when(after_r), SINGLE.raw().when(after_r), TRIPLE.holes(DOLLAR),
        TRIPLE_SINGLE.holes(DOLLAR), TRIPLE.raw().when(after_r), TRIPLE_SINGLE.raw().when(after_r),
    ]),
    row("go gomod", "*.go go.mod go.work", &[
        SLASHES, STARS, DOUBLE, BACKTICKS.multiline().raw(), CHARACTER,
    ]),
    row("rust", "*.rs *.ron", &[
        SLASHES, NESTED_STARS, DOUBLE.multiline(), hook("\"", strings::rust_raw), CHARACTER,
    ]),
    row("zig", "*.zig *.zon", &[SLASHES, DOUBLE, CHARACTER, hook("\\\\", strings::to_line_end)]),
    row("d", "*.d", &[
        SLASHES, STARS, nested("/+", "+/"), DOUBLE.multiline(),
        DOUBLE.multiline().raw().when(after_r), BACKTICKS.multiline().raw(), CHARACTER,
    ]),
    row("javascript javascriptreact tsx typescriptreact node nodejs bun",
        "*.js *.jsx *.mjs *.cjs *.tsx", &[
        SLASHES, STARS, DOUBLE, SINGLE, TEMPLATE, REGEX.when(not_a_comment),
        hook("<", javascript::jsx), hook("<<", strings::pair),
    ]),
    row("typescript deno ts-node qml", "*.ts *.mts *.cts *.qml", &[
        SLASHES, STARS, DOUBLE, SINGLE, TEMPLATE, REGEX.when(not_a_comment),
    ]),
    row("php", "*.php *.phtml", &[
        SLASHES, STARS, HASH.when(|lexer| !lexer.sees("#[")), DOUBLE.multiline(),
        SINGLE.multiline(), BACKTICKS.multiline(), hook("<<<", heredoc::php), heredoc::BODIES,
    ]).read_by(html::php),
    row("proto solidity prisma dot wgsl thrift gleam",
        "*.proto *.sol *.prisma *.dot *.gv *.wgsl *.thrift *.gleam", &[
        SLASHES, STARS, DOUBLE, SINGLE,
    ]),
    row("systemverilog verilog", "*.sv *.svh *.vh", &[SLASHES, STARS, DOUBLE, ESCAPE]),
    row("odin", "*.odin", &[SLASHES, NESTED_STARS, DOUBLE, BACKTICKS.multiline().raw(), CHARACTER]),
    row("haxe actionscript", "*.hx *.as", &[
        SLASHES, STARS, DOUBLE.multiline(), SINGLE.multiline(),
    ]),
    row("vala cairo move hare gdshader", "*.vala *.vapi *.cairo *.move *.ha *.gdshader", &[
        SLASHES, STARS, DOUBLE, TRIPLE.raw(), CHARACTER,
    ]),

    // Scripts
    row("python pyrex starlark bzl pypy uv",
        "*.py *.pyi *.pyw *.pyx *.pxd *.bzl *.bazel *.star BUILD WORKSPACE SConstruct", &[
        HASH.when(outside_strings), ESCAPE, DOUBLE, SINGLE, DOUBLE.holes(BRACE).when(after_f),
        SINGLE.holes(BRACE).when(after_f), TRIPLE, TRIPLE_SINGLE, TRIPLE.holes(BRACE).when(after_f),
        TRIPLE_SINGLE.holes(BRACE).when(after_f),
    ]),
    row("ruby crystal jruby",
        "*.rb *.rake *.gemspec *.ru *.podspec *.cr Gemfile Rakefile Vagrantfile Podfile \
         Brewfile", &[
        HASH, block("=begin", "\n=end").when(column_zero), ESCAPE, DOUBLE.multiline().holes(POUND),
        SINGLE.multiline(), BACKTICKS.holes(POUND), hook("/", ruby::regex),
        hook("%", ruby::percent), hook("?", ruby::character), hook("$", ruby::special_variable),
        hook("<<", heredoc::tight), heredoc::BODIES, hook("__END__", ruby::data).when(column_zero),
    ]),
    row("perl", "*.pl *.pm", &[
        HASH, DOUBLE.multiline(), SINGLE.multiline(), BACKTICKS, hook("/", ruby::regex),
        hook("$", ruby::special_variable), hook("q", ruby::quote_operator),
        hook("m", ruby::quote_operator), hook("s", ruby::quote_operator),
        hook("tr", ruby::quote_operator), hook("y", ruby::quote_operator),
        hook("=", ruby::pod).when(column_zero), hook("<<", heredoc::tight), heredoc::BODIES,
        hook("__END__", ruby::data).when(column_zero),
        hook("__DATA__", ruby::data).when(column_zero),
    ]),
    row("lua luau teal luajit nvim", "*.lua *.luau *.tl *.rockspec .luacheckrc", &[
        DASHES, hook("--[", strings::long_comment), DOUBLE, SINGLE,
        hook("[", strings::long_bracket),
    ]),
    row("sh bash zsh ksh dash ash bats",
        "*.sh *.bash *.zsh *.ksh *.bats *.ebuild .bashrc .bash_profile .profile .zshrc \
         .zshenv .envrc PKGBUILD", &[
        HASH.when(shell_word_start), ESCAPE, DOUBLE.multiline().holes(&["$("]),
        SINGLE.multiline().raw(), between("$'", "'").multiline(),
        hook("${", strings::shell_expansion), between("((", "))"), hook("<<", heredoc::shell),
        heredoc::BODIES,
    ]),
    row("fish", "*.fish", &[
        HASH.when(shell_word_start), ESCAPE, DOUBLE.multiline(), SINGLE.multiline(),
    ]),
    row("ps1 pwsh", "*.ps1 *.psm1 *.psd1", &[
        HASH.when(not_after_word), block("<#", "#>"), hook("`", strings::escape),
        DOUBLE.multiline().escaped_by(b'`').holes(&["$("]), SINGLE.multiline().raw(),
        between("@\"", "\n\"@").multiline().raw(), between("@'", "\n'@").multiline().raw(),
    ]),
    row("dosbatch", "*.bat *.cmd", &[
        line("REM").when(line_start), line("rem").when(line_start), line("@REM").when(line_start),
        line("@rem").when(line_start), line("::").when(line_start), hook("^", strings::escape),
    ]),
    row("awk gawk", "*.awk", &[HASH, DOUBLE, REGEX, ESCAPE]),
    row("tcl tclsh wish expect", "*.tcl", &[HASH.spliced().when(shell_word_start), DOUBLE, ESCAPE]),
    row("vim", "*.vim .vimrc vimrc .gvimrc", &[
        line("\"").when(line_start), hook("\"", lines::vim_quote), SINGLE.raw(),
        hook("<<", heredoc::vim), hook("\n", lines::vim_line_end),
        hook("vim9script", lines::vim9).when(column_zero),
    ]),
    row("vim9script", "", &[
        HASH.when(after_space), DOUBLE, SINGLE.raw(), hook("<<", heredoc::vim),
        hook("\n", lines::vim_line_end),
    ]),
    row("r Rscript", "*.r .Rprofile", &[
        HASH, DOUBLE.multiline(), SINGLE.multiline(), BACKTICKS, hook("\"", strings::r_raw),
        hook("'", strings::r_raw),
    ]),
    row("julia", "*.jl", &[
        HASH, nested("#=", "=#"), ML_CHARACTER, BACKTICKS.multiline(),
        DOUBLE.multiline().holes(&["$("]), DOUBLE.multiline().when(after_word),
        TRIPLE.holes(&["$("]), TRIPLE.when(after_word),
    ]),
    row("nim", "*.nim *.nims *.nimble", &[
        HASH, nested("#[", "]#"), DOUBLE, DOUBLE.raw().when(after_word), TRIPLE.raw().greedy(),
        CHARACTER,
    ]),
    row("vb", "*.vb *.vbs *.bas", &[line("'"), DOUBLE.raw()]),
    row("fortran", "*.f90 *.f95 *.f03 *.f08", &[line("!"), DOUBLE.raw(), SINGLE.raw()]),
    row("ada vhdl", "*.adb *.ads *.vhd *.vhdl", &[DASHES, DOUBLE.raw(), ML_CHARACTER]),
    row("pascal", "*.pas *.dpr", &[SLASHES, block("{", "}"), block("(*", "*)"), SINGLE.raw()]),
    row("gdscript mojo", "*.gd *.mojo", &[HASH, ESCAPE, DOUBLE, SINGLE, TRIPLE, TRIPLE_SINGLE]),
    row("coffee", "*.coffee", &[
        HASH, block("###", "###").when(|lexer| !lexer.sees("####")),
        DOUBLE.multiline().holes(POUND), SINGLE.multiline(), TRIPLE.holes(POUND), TRIPLE_SINGLE,
        REGEX,
    ]),
    row("nu", "*.nu", &[
        HASH.when(after_space), DOUBLE.multiline(), SINGLE.multiline().raw(), BACKTICKS.raw(),
    ]),

    // Functional
    row("fsharp", "*.fs *.fsi *.fsx *.fsl *.fsy", &[
        SLASHES, ML_COMMENT.when(|lexer| !lexer.sees("(*)")), ML_CHARACTER, DOUBLE.multiline(),
        VERBATIM, TRIPLE.raw(), string("``").raw(),
    ]),
    row("fstar", "*.fst *.fsti", &[SLASHES, nested("(*", "*)"), DOUBLE.multiline(), ML_CHARACTER]),
    row("sml", "*.sml", &[nested("(*", "*)"), DOUBLE]),
    row("ocaml", "*.ml *.mli *.mll", &[
        ML_COMMENT.banning("{|"), DOUBLE.multiline(), ML_CHARACTER,
        hook("{", strings::ocaml_quoted),
    ]),
    row("haskell runghc runhaskell", "*.hs *.hsc", &[
        DASHES.when(not_in_operator), nested("{-", "-}"), DOUBLE, ML_CHARACTER,
        hook("[", strings::quasi_quote),
    ]),
    row("elm purescript idris", "*.elm *.purs *.idr", &[
        DASHES, nested("{-", "-}"), DOUBLE, TRIPLE, ML_CHARACTER,
    ]),
    row("lean", "*.lean", &[DASHES, nested("/-", "-/"), DOUBLE.multiline(), ML_CHARACTER]),
    row("elixir", "*.ex *.exs", &[
        HASH, DOUBLE.multiline().holes(POUND), SINGLE.multiline().holes(POUND), TRIPLE.holes(POUND),
        TRIPLE_SINGLE.holes(POUND), hook("~", ruby::sigil), hook("~H\"\"\"", templates::heex_sigil),
        hook("?", strings::character_code).when(not_after_word),
    ]),
    row("erlang escript", "*.erl *.hrl rebar.config", &[
        line("%"), DOUBLE.multiline(), TRIPLE.raw(), SINGLE, hook("$", strings::character_code),
    ]),
    // These two share their extensions with Objective-C and Perl, so a file's text tells them.
    row("matlab octave", "", &[
        line("%"), HASH, block("%{", "%}"), DOUBLE.raw(), SINGLE.raw().when(not_after_word),
    ]),
    row("prolog swipl", "", &[line("%"), STARS, DOUBLE, SINGLE.when(not_after_word)]),
    row("lisp scheme racket sbcl guile", "*.lisp *.lsp *.asd *.scm *.ss *.sld *.rkt", &[
        line(";;"), line(";"), nested("#|", "|#"), DOUBLE.multiline(), ESCAPE,
        hook("#;", strings::pair),
    ]),
    row("elisp emacs", "*.el .emacs", &[
        line(";;"), line(";"), DOUBLE.multiline(), ESCAPE,
        hook("?", strings::character_code).when(starts_lisp_atom),
    ]),
    row("clojure fennel query dune bb", "*.clj *.cljs *.cljc *.edn *.bb *.fnl dune", &[
        line(";;"), line(";"), DOUBLE.multiline(), ESCAPE,
    ]),
    row("nix", "*.nix", &[
        HASH, STARS, DOUBLE.multiline().holes(DOLLAR),
        hook("''", strings::nix_indented).when(not_after_word),
    ]),
    row("rescript reason", "*.res *.resi *.rei", &[
        SLASHES, NESTED_STARS, DOUBLE.multiline(), TEMPLATE, ML_CHARACTER,
    ]),
    row("agda dhall", "*.agda *.dhall", &[DASHES, nested("{-", "-}"), DOUBLE]),
    row("wat", "*.wat *.wast", &[line(";;"), nested("(;", ";)"), DOUBLE]),

    // Data, queries and builds
    row("sql plsql mysql pgsql", "*.sql *.psql *.pgsql *.ddl", &[
        DASHES, STARS.banning("/*"), HASH.when(line_start), hook("'", strings::sql_string),
        DOUBLE.raw(), BACKTICKS.raw(), hook("$", strings::dollar_quoted).when(not_after_word),
        GO_COMMENT, PLAIN_JINJA_COMMENT,
    ]),
    row("graphql", "*.graphql *.gql", &[HASH, DOUBLE, TRIPLE]),
    row("yaml", "*.yml *.yaml *.cff .clang-format .clang-tidy", &[
        HASH, GO_COMMENT, PLAIN_JINJA_COMMENT, PERCENT_COMMENT,
    ]).read_by(yaml::read),
    row("toml", "*.toml Cargo.lock Pipfile", &[
        HASH, DOUBLE, SINGLE.raw(), TRIPLE.greedy(), TRIPLE_SINGLE.raw().greedy(),
        GO_COMMENT, PLAIN_JINJA_COMMENT,
    ]),
    row("jsonc json5 jsonnet",
        "*.jsonc *.json5 *.jsonnet *.libsonnet *.code-workspace tsconfig.json tsconfig.*.json \
         jsconfig.json devcontainer.json", &[
        SLASHES, STARS, DOUBLE, SINGLE,
    ]),
    row("terraform hcl", "*.tf *.tfvars *.hcl", &[
        HASH, SLASHES, STARS, DOUBLE.holes(DOLLAR), hook("<<", heredoc::tight), heredoc::BODIES,
    ]),
    row("make automake", "*.mk *.mak *.make Makefile makefile GNUmakefile Makefile.*", &[
        HASH.spliced(), ESCAPE, between("$(", ")"), hook("\t", lines::recipe).when(column_zero),
        hook("define ", lines::define).when(line_start),
    ]).flush(),
    row("cmake", "*.cmake CMakeLists.txt", &[
        HASH, hook("#[", strings::long_comment), DOUBLE.multiline(), ESCAPE,
        hook("[", strings::long_bracket),
    ]),
    row("dockerfile", "*.dockerfile Dockerfile Containerfile Dockerfile.* Containerfile.*", &[
        HASH.when(line_start), hook("<<", heredoc::shell), heredoc::BODIES,
    ]),
    row("just meson nginx", "*.just justfile Justfile meson.build nginx.conf", &[
        HASH.when(after_space), DOUBLE, SINGLE.raw(), TRIPLE_SINGLE.raw(), ESCAPE,
    ]),
    row("dosini gitconfig editorconfig systemd",
        "*.ini *.cfg *.service .editorconfig .gitconfig .gitmodules", &[
        HASH.when(plainly_a_comment), line(";").when(plainly_a_comment), ESCAPE,
        GO_COMMENT, PLAIN_JINJA_COMMENT,
    ]).flush(),
    row("gitignore gitattributes jproperties",
        "*.properties .gitignore .dockerignore .gitattributes CODEOWNERS", &[
        HASH.when(line_start), ESCAPE,
    ]).flush(),
    row("bicep bicep-params", "*.bicep *.bicepparam", &[
        SLASHES, STARS, SINGLE.holes(DOLLAR), TRIPLE_SINGLE.raw().greedy(),
    ]),
    row("cue pkl kdl typespec smithy fbs", "*.cue *.pkl *.kdl *.tsp *.smithy *.fbs", &[
        SLASHES, STARS, DOUBLE, TRIPLE, hook("#", strings::swift_raw),
    ]),
    row("rego capnp gn", "*.rego *.capnp *.gn *.gni", &[HASH, DOUBLE, BACKTICKS.multiline().raw()]),
    row("dotenv", "*.env .env.*", &[
        HASH.when(after_space), DOUBLE.multiline().when(after_equals),
        SINGLE.multiline().raw().when(after_equals),
    ]),
    row("cucumber", "*.feature", &[HASH.when(line_start), TRIPLE.raw()]),
    row("cabal", "*.cabal cabal.project", &[DASHES.when(line_start)]),
    row("plantuml", "*.puml *.plantuml", &[line("'").when(line_start), block("/'", "'/")]),
    row("mermaid", "*.mmd *.mermaid", &[line("%%").when(line_start)]),

    // No comments at all. A patch or a notebook only quotes those of other files.
    row("json jsonl", "*.json *.jsonl *.ndjson *.geojson *.ipynb *.map", &[]),
    row("csv tsv", "*.csv *.tsv", &[]),
    row("diff", "*.diff *.patch", &[]),
];
