import hashlib
import itertools
from urllib.parse import quote

import pytest

from lab.mediawiki import BOT_PASSWORD, MediaWiki
from product import error, run
from test_wiki_files import END, HOSTILE, block, source_after, topology

TITLE_NUMBERS = itertools.count(1)


@pytest.fixture(scope="module")
def wiki():
    with MediaWiki() as running:
        yield running


@pytest.fixture(scope="module")
def bot(wiki):
    return wiki.add_bot("graph", "basic,editpage,createeditmovepage,uploadeditmovefile")


@pytest.fixture
def title(wiki):
    yield f"Broker {next(TITLE_NUMBERS)}"
    wiki.configure("")


@pytest.fixture
def url(wiki, title):
    return f"{wiki.address}/wiki/{quote(title)}"


@pytest.fixture
def read(tmp_path):
    return topology(tmp_path, "billing")


def test_a_page_is_edited_once_and_says_why(wiki, bot, title, url, read):
    wiki.edit(title, f"Intro ünï\n{block()}{block('--format=mediawiki')}Outro")
    assert ":2: stale" in run("wiki", url, "--check", read, status=1).stdout
    run("wiki", url, read, env=bot)
    assert run("wiki", url, read, env=bot).stdout == f"{title}: up to date\n"
    latest, _ = wiki.revisions(title)
    assert latest["comment"] == "rabbitmq-graph regenerated the diagram at line 2, the tables at line 5"
    assert latest["content"].startswith("Intro ünï\n") and latest["content"].endswith(f"{END}\nOutro")
    html = wiki.api(action="parse", page=title)["parse"]["text"]
    assert "<table" in html and "billing" in html


@pytest.mark.parametrize("form", ["/wiki/{}", "/index.php/{}", "/index.php?title={}&action=view", "/wiki/Alias#Part"])
def test_every_form_of_address_works(wiki, form, read):
    wiki.edit("Help:Büro/A&B+C", block())
    wiki.edit("Alias", "#REDIRECT [[Help:Büro/A&B+C]]")
    url = wiki.address + form.format(quote("Help:Büro/A&B+C"))
    assert run("wiki", url, "--check", read, status=1).stdout.startswith("Help:Büro/A&B+C:1: stale")


def test_names_that_mediawiki_would_rewrite_stay_and_settle(wiki, bot, title, url, tmp_path):
    read = topology(tmp_path, *HOSTILE, "~~~~", "{{subst:SITENAME}}", "[[a (b)|]]", "cafe\u0301")
    wiki.edit(title, block() + block("--format=mediawiki"))
    run("wiki", url, read, env=bot)
    run("wiki", url, "--check", read)
    text = wiki.revisions(title)[0]["content"]
    assert text.count(END) == 2 and text.count("</graphviz>") == 1
    assert "User:Admin" not in text and "subst:SITENAME" in text and "|a]]" not in text


def test_a_picture_is_uploaded_only_when_it_changed(wiki, bot, title, url, read, tmp_path):
    name = f"{title}-rabbitmq-graph-1.png"
    wiki.edit(title, block("--format=png"))
    for _ in range(2):
        run("wiki", url, read, env=bot)
    run("wiki", url, "--check", read)
    run(read, "-o", tmp_path / "same.png")
    assert wiki.uploads(name) == [{"sha1": hashlib.sha1((tmp_path / "same.png").read_bytes()).hexdigest()}]
    assert "<img" in wiki.api(action="parse", page=title)["parse"]["text"]

    changed = topology(tmp_path, "refunds")
    run("wiki", url, "--check", changed, status=1)
    run("wiki", url, changed, env=bot)
    assert (len(wiki.uploads(name)), len(wiki.revisions(title))) == (2, 2)


def test_a_subpages_picture_has_a_name_that_a_file_can_have(wiki, bot, read):
    wiki.edit("Help:Lab/Broker", block("--format=png"))
    run("wiki", f"{wiki.address}/wiki/Help:Lab/Broker", read, env=bot)
    assert "<img" in wiki.api(action="parse", page="Help:Lab/Broker")["parse"]["text"]


@pytest.mark.parametrize("text", ["Theirs\n\n\n" + block(), block("--view=flow") + "Theirs"])
def test_an_edit_meanwhile_is_kept(wiki, bot, title, url, tmp_path, text):
    wiki.edit(title, "Ours\n\n\n" + block())
    run("wiki", url, source_after(tmp_path, lambda: wiki.edit(title, text)), env=bot)
    final = wiki.revisions(title)[0]["content"]
    assert "Theirs" in final and "Ours" not in final and "billing" in final


def test_an_edit_meanwhile_between_the_markers_stops_the_run(wiki, bot, title, url, tmp_path):
    wiki.edit(title, block())
    theirs = block(content="Theirs\n").strip()
    assert "their edit is kept" in error("wiki", url, source_after(tmp_path, lambda: wiki.edit(title, theirs)), env=bot)
    assert wiki.revisions(title)[0]["content"] == theirs


def test_a_private_wiki_needs_the_login_to_read(wiki, bot, title, url, read):
    wiki.edit(title, block())
    wiki.configure("$wgGroupPermissions['*']['read'] = false;")
    assert "set MEDIAWIKI_USER" in error("wiki", url, "--check", read)
    run("wiki", url, read, env=bot)
    assert len(wiki.revisions(title)) == 2


def test_refusals_are_explained_and_change_nothing(wiki, bot, title, url, read):
    assert f'no page "{title}"' in error("wiki", url, read, env=bot)
    wiki.edit(title, block("--format=png"))
    assert "set MEDIAWIKI_USER and MEDIAWIKI_PASSWORD" in error("wiki", url, read)
    wrong = BOT_PASSWORD[::-1]
    said = error("wiki", url, read, env=bot | {"MEDIAWIKI_PASSWORD": wrong})
    assert "cannot log in" in said and wrong not in said
    assert "s3cret" not in error("wiki", url.replace("://", "://Admin:s3cret@"), read, env=bot)
    assert "grants" in error("wiki", url, read, env=wiki.add_bot("reader", "basic"))
    assert "not a MediaWiki page" in error("wiki", f"{wiki.address}/composer.json", read, env=bot)
    wiki.configure("$wgEnableUploads = false;")
    assert "$wgEnableUploads" in error("wiki", url, read, env=bot)
    assert len(wiki.revisions(title)) == 1
    wiki.configure("")
    wiki.edit(title, block("--format=svg"))
    assert "use --format=png" in error("wiki", url, read, env=bot)
