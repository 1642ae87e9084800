import os
import threading

import pytest

from declared import bind, exchange, queue, source
from product import error, run

END = "<!-- /rabbitmq-graph -->"
HOSTILE = [END, "</graphviz>", f"a\n{END}\n", "```", "\n```\n", "<pre>", "<!-- rabbitmq-graph -->"]


def block(options="", content="old\n"):
    return f"<!-- rabbitmq-graph {options} -->\n{content}{END}\n"


def topology(folder, *queues):
    return source(folder, exchange("orders"), *map(queue, queues), *(bind("orders", name, "k") for name in queues))


def source_after(folder, action):
    """A pipe as the source, so that `action` runs after the command has read its pages and before it saves."""
    topology(folder, "billing")
    os.mkfifo(folder / "pipe")

    def feed():
        with open(folder / "pipe", "w") as pipe:
            action()
            pipe.write((folder / "definitions.json").read_text())

    threading.Thread(target=feed, daemon=True).start()
    return f"--read-topology={folder / 'pipe'}"


@pytest.fixture
def read(tmp_path):
    return topology(tmp_path, "billing", "mail")


@pytest.fixture
def page(tmp_path):
    def write(text, name="README.md"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


def test_each_block_of_each_page_is_what_the_options_would_print(read, page):
    first = page(f"# A\n{block('--format=mermaid')}between\n{block('--format=markdown --exclude=mail')}end")
    second = page(block("--view=flow") + block("--format=mediawiki", ""), "Broker.wiki")
    assert run("wiki", first, second, read).stdout == (
        f"{first}: regenerated the diagram at line 2, the tables at line 6\n"
        f"{second}: regenerated the diagram at line 1, the tables at line 4\n"
    )

    def printed(*options):
        return run(read, *options).stdout.strip()

    assert first.read_text() == (
        "# A\n"
        + block("--format=mermaid", f"```mermaid\n{printed('--format=mermaid')}\n```\n")
        + "between\n"
        + block("--format=markdown --exclude=mail", f"\n{printed('--format=markdown', '--exclude=mail')}\n\n")
        + "end"
    )
    assert second.read_text() == block("--view=flow", f"<graphviz>\n{printed()}\n</graphviz>\n") + block(
        "--format=mediawiki", printed("--format=mediawiki") + "\n"
    )


def test_bytes_line_endings_mode_and_links_are_kept(read, page, tmp_path):
    head, tail = b"\xef\xbb\xbf<!--rabbitmq-graph-->  \r\n", END.encode() + b"\r\ncaf\xe9\n\x00 "
    file = page(head + tail)
    file.chmod(0o640)
    (tmp_path / "link.md").symlink_to(file)
    run("wiki", tmp_path / "link.md", read)
    content = file.read_bytes()
    assert content.startswith(head + b"```dot\r\n") and content.endswith(b"```\r\n" + tail)
    assert content.count(b"\n") == content.count(b"\r\n") + 1
    assert file.stat().st_mode & 0o777 == 0o640 and (tmp_path / "link.md").is_symlink()


def test_a_page_with_lone_carriage_returns_keeps_them(read, page):
    plain, old_mac = page(block()), page(block().replace("\n", "\r"), "mac.md")
    run("wiki", plain, old_mac, read)
    assert old_mac.read_bytes() == plain.read_bytes().replace(b"\n", b"\r")


def test_line_ends_and_trailing_blanks_alone_do_not_make_a_page_stale(read, page):
    file = page(block())
    run("wiki", file, read)
    page(file.read_text().replace("{\n", "{ \r\n"))
    assert b"\r" in file.read_bytes() and run("wiki", file, "--check", read).stdout.endswith("up to date\n")


def test_a_utf_16_page_is_named_as_such(read, page):
    assert "is UTF-16; save it as UTF-8" in error("wiki", page(block().encode("utf-16")), read)


def test_check_shows_what_is_stale_and_a_fresh_page_is_not_touched(read, page, tmp_path):
    file = page("\n" + block("--format=markdown"))
    assert run("wiki", file, file, read).stdout.endswith(": up to date\n")
    os.utime(file, (1, 1))
    assert run("wiki", file, read).stdout == run("wiki", file, "--check", read).stdout == f"{file}: up to date\n"
    lines = run("wiki", file, "--check", topology(tmp_path, "billing", "refunds"), status=1).stdout.splitlines()
    assert lines[0] == f"{file}:2: stale"
    assert any(line.startswith("  - ") and "mail" in line for line in lines)
    assert any(line.startswith("  + ") and "refunds" in line for line in lines)
    assert file.stat().st_mtime == 1


@pytest.mark.parametrize(
    "name, example",
    [
        ("a.md", "```html\n{}```\n"),
        ("a.md", "~~~\n```\n{}~~~\n"),
        ("a.md", "````\n```\n{}```\n````\n"),
        ("a.md", "- ```\n  {}  ```\n"),
        ("a.md", "```inline``` and `<!-- rabbitmq-graph -->`\n\n    <!-- rabbitmq-graph -->\n"),
        ("a.md", "- item\n\n      <!-- rabbitmq-graph -->\n\n* * *\n    <!-- rabbitmq-graph -->\n"),
        ("a.md", "> ```\n> <!-- rabbitmq-graph -->\n> ```\n"),
        ("a.wiki", "Write <nowiki><!-- rabbitmq-graph --></nowiki>.\n"),
        ("a.wiki", "<pre>\n{}</pre><nowiki />\n"),
        ("a.wiki", '<SyntaxHighlight lang="html">\n{}</syntaxhighlight>\n'),
    ],
)
def test_markers_in_code_are_examples(read, page, name, example):
    example = example.format(block("--url=x"))
    file = page(example + block() + example, name)
    run("wiki", file, read)
    text = file.read_text()
    assert text.startswith(example) and text.endswith(example) and "billing" in text


@pytest.mark.parametrize(
    "before, lead, margin",
    [
        ("- item\n", "  ", "  "),
        ("- item\n  - deeper\n", "    ", "    "),
        ("1. item\n    - deeper\nlazy\n\n", "        ", "        "),
        ("- item\n\n", "\t", "\t"),
        ("", "10. ", "    "),
        ("> quote\n", "> ", "> "),
        ("> ```\n> unclosed\n\n", "> - > ", ">   > "),
        ("!!! note\n\n", "    ", "    "),
    ],
)
def test_a_block_in_a_list_or_a_quote_stays_in_it(read, page, before, lead, margin):
    plain = page(block() + block("--format=markdown"), "plain.md")
    start = f"{before}{lead}<!-- rabbitmq-graph -->\n"
    file = page(f"{start}{margin}{END}\n{margin}<!-- rabbitmq-graph --format=markdown -->\n{margin}{END}\n")
    run("wiki", file, "--check", read, status=1)
    run("wiki", plain, file, read)
    lines = plain.read_text().splitlines()[1:]
    assert file.read_text() == start + "".join((margin + line).rstrip() + "\n" for line in lines)
    run("wiki", file, "--check", read)


@pytest.mark.parametrize(
    "text, line, message",
    [
        ("nothing\n", 1, "no marker"),
        ("\n<!-- rabbitmq-graph -->\n", 2, "has no end"),
        (f"<!-- rabbitmq-graph -->\ntext\n{block()}", 1, "has no end"),
        (f"<!-- rabbitmq-graph -->\ntext\n```\n{END}\n```\n", 1, "has no end"),
        (f"<!-- rabbitmq-graph -->\n    {END}\n\nprose\n\n    {block()}", 8, "no marker before it"),
        (f"<!-- rabbitmq-graph -->\n    {END}\nprose\n    {block()}", 4, "indent it less"),
        (f"<!-- rabbitmq-graph -->\nold {END}\nprose {block()}", 2, "one whole line"),
        (f"<!-- rabbitmq-graph -->\n```\n{END}\nprose\n" + block("", "```dot\n```\n"), 1, "close the code"),
        (f"{block()}| <!-- rabbitmq-graph --> |\n", 4, "one whole line"),
        (f"{block()}```\n{block()}", 5, "never closed"),
        (f"{block()}{END}\n", 4, "no marker before it"),
        (f"<!-- rabbitmq-graph -->{END}\n", 1, "one whole line"),
        ("\n" + block("--url=http://u:s3cret@127.0.0.1:1/"), 2, "--url"),
        (block("http://u:s3cret@127.0.0.1:1/"), 1, ""),
        (block("--read-topology=x.json"), 1, "--read-topology"),
        (block("--with=notes.yaml"), 1, "--with"),
        (block("-o x.png"), 1, "-o"),
        (block("--help"), 1, "--help"),
        (block("--format=html"), 1, "cannot show --format=html"),
        (block("--include=("), 1, "not a regular expression"),
        (block("--focus=biling"), 1, 'did you mean "billing"?'),
        (block("--vhost=other"), 1, 'no vhost "other"'),
    ],
)
def test_a_bad_marker_is_an_error_with_its_line_and_no_page_changes(read, page, text, line, message):
    good, bad = page(block()), page(text, "bad.md")
    said = error("wiki", good, bad, read)
    assert f"bad.md:{line}: " in said and message in said and "s3cret" not in said
    assert (good.read_text(), bad.read_text()) == (block(), text)


def test_a_marker_cannot_widen_the_command_lines_filter(read, page):
    file = page(block("--include=mail|billing"))
    run("wiki", file, read, "--exclude=mail")
    assert "billing" in file.read_text() and "mail" not in file.read_text().split("\n", 1)[1]


@pytest.mark.parametrize(
    "name, format",
    [("a.md", "dot"), ("a.md", "mermaid"), ("a.md", "markdown"), ("a.wiki", "dot"), ("a.wiki", "mediawiki")],
)
@pytest.mark.parametrize("view", ["flow", "apps --dot-label-detail=queue_name"])
def test_no_name_breaks_the_page(tmp_path, page, name, format, view):
    hostile = topology(tmp_path, *HOSTILE)
    file = page(block(f"--format={format} --view={view}") + "after\n", name)
    run("wiki", file, hostile)
    text = file.read_text()
    assert text.count(END) == 1 and text.count("</graphviz>") == text.count("<graphviz>") and "<pre>" not in text
    run("wiki", file, "--check", hostile)


def test_pictures_go_beside_the_page_and_change_only_with_the_broker(read, page, tmp_path):
    file = page(block("--format=png") + block("--format=svg"), "My page.md")
    png, svg = tmp_path / "My page-rabbitmq-graph-1.png", tmp_path / "My page-rabbitmq-graph-2.svg"
    run("wiki", file, "--check", read, status=1)
    assert not png.exists()
    run("wiki", file, read)
    assert "](My%20page-rabbitmq-graph-1.png)\n" in file.read_text()
    assert png.read_bytes().startswith(b"\x89PNG") and "billing" in svg.read_text()
    for each in (file, png):
        os.utime(each, (1, 1))
    run("wiki", file, read)
    assert png.stat().st_mtime == 1

    changed = topology(tmp_path, "refunds")
    assert f"{png.name} is missing or out of date" in run("wiki", file, "--check", changed, status=1).stdout
    run("wiki", file, changed)
    assert "refunds" in svg.read_text() and file.stat().st_mtime == 1


def test_no_page_changes_if_one_cannot_be_written(read, page, tmp_path):
    first, second = page(block()), page(block("--format=svg"), "b.md")
    (tmp_path / "b-rabbitmq-graph-1.svg").mkdir()
    assert "cannot write" in error("wiki", first, second, read)
    assert first.read_text() == block()
    assert not list(tmp_path.glob(".rabbitmq-graph-*"))


def test_a_picture_is_not_written_through_a_link(read, page, tmp_path):
    other = page("precious", "other.txt")
    (tmp_path / "README-rabbitmq-graph-1.svg").symlink_to(other)
    assert "symbolic link" in error("wiki", page(block("--format=svg")), read)
    assert other.read_text() == "precious"


def test_an_edit_meanwhile_is_kept(page, tmp_path):
    file = page(block())
    run("wiki", file, source_after(tmp_path, lambda: page("Theirs\n" + block())))
    assert file.read_text().startswith("Theirs\n") and "billing" in file.read_text()
