import io
import json
from datetime import date

import openpyxl
import pytest

from corpus.errors import Refusal

CLEAN = 'id,hotel,text\n007,Harbour,"Good, cheap."\n008,Summit,Noisy\n'


def brief(found):
    return [(review.id, review.topic, review.text, review.meta) for review in found.reviews]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_the_usual_encodings_give_the_same_text(read, encoding, name):
    text = "Café “great” €5"
    content = f"id,text\n1,{text}\n" if name == "a.csv" else text
    assert [review.text for review in read({name: content.encode(encoding)}).reviews] == [text]


@pytest.mark.parametrize("text", ["€5", "£5", "é", "👍"])
def test_a_very_short_text_in_utf_8_is_not_taken_for_another_encoding(read, text):
    assert read({"a.txt": text}).reviews[0].text == text


def test_another_encoding_can_be_named(read):
    assert read({"a.csv": "text\nОтлично\n".encode("cp1251")}, encoding="cp1251").reviews[0].text == "Отлично"


def test_semicolons_quotes_leading_zeros_and_na(read):
    found = read({"a.csv": 'id;text\n007;"Good, cheap; ""ok""\nreally"\n008;NA\n'})
    assert brief(found) == [("007", "", 'Good, cheap; "ok"\nreally', {}), ("008", "", "NA", {})]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("id,hotel,text", " ID , Hotel ,TEXT "),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        "Reviews of 2024,,\nExported by the front desk\n\n" + CLEAN,
        "sep=|\nid|hotel|text\n007|Harbour|Good, cheap.\n008|Summit|Noisy",
        "id\thotel\ttext\n007\tHarbour\tGood, cheap.\n008\tSummit\tNoisy\n",
        'id, hotel, text\n007, Harbour, "Good, cheap."\n008, Summit, Noisy\n',
        CLEAN + 'id,hotel,text\n007,Harbour,"Good, cheap."\n',
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "pasted text"])
def test_a_table_as_people_save_it(read, saved, name):
    assert brief(read({name: saved})) == [("007", "Harbour", "Good, cheap.", {}), ("008", "Summit", "Noisy", {})]


def test_a_workbook_with_a_title_and_a_cover_sheet(read):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["About"])
    sheet = book.create_sheet("Data")
    for row in [["Guest reviews"], [], ["ID", "Date", "Stars", "Review"], [7, date(2024, 1, 2), 5.0, "A fine stay"]]:
        sheet.append(row)
    book.save(out)
    found = read({"a.xlsx": out.getvalue()})
    assert brief(found) == [("7", "", "A fine stay", {"date": "2024-01-02", "stars": "5"})]
    assert found.told == {"sheets other than “Data”": 1, "rows above the header": 1}


RECORDS = [{"reviewText": "Fine bed", "by": {"name": "x"}, "ok": True}, {"by": {"name": "y"}}]


@pytest.mark.parametrize(
    "saved",
    [
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps(RECORDS, indent=1),
        json.dumps({"count": 2, "reviews": RECORDS}),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
        json.dumps([RECORDS[0], RECORDS[1] | {"reviewText": float("nan")}]),
    ],
)
def test_json_rows_are_flattened_and_those_with_no_text_are_listed(read, saved):
    found = read({"a.json": saved})
    assert [(r.text, r.meta) for r in found.reviews] == [("Fine bed", {"by.name": "x", "ok": "true"})]
    assert found.told == {"rows with no text": 1}


def test_half_an_emoji_in_json_is_replaced_and_reported(read):
    found = read({"a.json": '{"text": "Nice \\ud83d"}\n{"text": "Fine"}'})
    assert (found.reviews[0].text, sum(found.told.values())) == ("Nice \ufffd", 1)


def test_one_column_keeps_its_commas(read):
    assert [r.text for r in read({"a.csv": 'text\nGood, cheap\n"Bad, dear"\nSo, so\n'}).reviews] == [
        "Good, cheap",
        "Bad, dear",
        "So, so",
    ]


def test_a_table_with_no_header_keeps_its_first_row(read):
    assert [r.text for r in read({"a.tsv": 'Wow, "loved" this place.\t1\n"Not" good.\t0\n'}).reviews] == [
        'Wow, "loved" this place.',
        '"Not" good.',
    ]


def test_a_column_of_repeating_ids_is_metadata_unless_it_was_asked_for(read):
    files = {"a.csv": "id,text\n1,Good\n1,Bad\n"}
    assert [review.meta for review in read(files).reviews] == [{"id": "1"}, {"id": "1"}]
    with pytest.raises(Refusal, match=r"a\.csv, line 3: the id “1” is also that of another text \(a\.csv, line 2\)"):
        read(files, id_column="ID")


def test_files_that_each_number_their_rows_keep_all_of_them(read):
    assert [r.id for r in read({"a.csv": "id,text\n1,Good\n", "b.csv": "id,text\n1,Bad\n"}).reviews] == ["a/1", "b/1"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("id,text\n1,Good, cheap\n2,Bad\n3,So, so\n", {}, r"a\.csv, line 2, line 4: the row has more cells"),
        ('id,text\n1,"Good\n2,Bad\n', {}, r"a\.csv, line 2: a quotation mark is unclosed"),
        (CLEAN, {"text_column": "body"}, "no column “body”; its columns are id, hotel, text"),
        ("id,text\n", {}, "no rows of reviews"),
        ("", {}, "empty"),
        (b"\x81\x8d\xff", {}, "not text in UTF-8"),
        ("id,text\n1,Go\0od\n", {}, "line 2 holds a NUL"),
        ("id,hotel,text\n1,Harbour Hotel,\n", {}, "no column seems to hold the reviews"),
        ("text\n" + "word " * 100_001, {}, r"line 2: the text has 500,005 characters, and the limit"),
        ('{"text": "a"}\n{"text": \n', {}, r"a\.csv, line 2: it is not valid JSON"),
    ],
    ids=range(10),
)
def test_a_bad_table_is_refused_with_the_place_and_the_cause(read, content, options, message):
    with pytest.raises(Refusal, match=message):
        read({"a.csv": content}, **options)


def test_a_folder_of_texts(read):
    files = {"all/pos/1.txt": "Good.\r\nVery.", "all/neg/1.txt": "Bad, bad", "all/neg/2.txt": " ", "all/README.md": "x"}
    found = read(files, topic_column="folder")
    assert brief(found) == [("neg/1", "neg", "Bad, bad", {}), ("pos/1", "pos", "Good.\r\nVery.", {})]
    assert sorted(found.told.values()) == [1, 1]
    assert [review.text for review in read(files, split="line").reviews] == ["Bad, bad", "Good.", "Very."]


def test_a_json_file_with_a_stray_line_is_not_taken_for_a_column_of_text(read):
    with pytest.raises(Refusal, match=r"a\.jsonl, line 1: it is not valid JSON"):
        read({"a.jsonl": '// reviews\n{"text": "Good"}\n'})


def test_an_empty_text_file_is_no_review(read):
    with pytest.raises(Refusal, match="no review with any text"):
        read({"a.txt": ""})


def test_a_value_in_the_far_corner_of_a_sheet_costs_nothing(read):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["B2"], book.active["B4"], book.active["XFD1048576"] = "text", "A fine stay", "stray"
    book.save(out)
    found = read({"a.xlsx": out.getvalue()})
    assert [review.text for review in found.reviews] == ["A fine stay"]
    assert list(map(str, found.findings)) == ["Skipped: rows with no text (1): a.xlsx, row 1048576"]


def test_a_hidden_sheet_is_read_only_when_it_is_named(read):
    book, out = openpyxl.Workbook(), io.BytesIO()
    old = book.create_sheet("Old")
    old.sheet_state = "hidden"
    for sheet, text in ((book.active, "Fine"), (old, "A much longer draft")):
        sheet["A1"], sheet["A2"] = "text", text
    book.save(out)
    assert read({"a.xlsx": out.getvalue()}).reviews[0].text == "Fine"
    assert read({"a.xlsx": out.getvalue()}, sheet="Old").reviews[0].text == "A much longer draft"


def test_another_tools_labels_are_not_taken_for_metadata_in_silence(read):
    found = read({"a.jsonl": '{"text": "Good", "label": [[0, 4, "praise"]]}'}, format="table")
    assert found.told == {"“label” is in no form that is read as annotations, so it is metadata": 1}


GOOD, BAD = {"id": "a", "text": "Good bed"}, {"id": "b", "text": "Bad food"}


@pytest.mark.parametrize(
    "saved",
    [
        {"id": {"0": "a", "1": "b"}, "text": {"0": "Good bed", "1": "Bad food"}},
        {"id": ["a", "b"], "text": ["Good bed", "Bad food"]},
        {"a": {"text": "Good bed"}, "b": {"text": "Bad food"}},
        {"status": "ok", "data": {"reviews": [GOOD, BAD]}},
        [{"id": "h1", "name": "The Harbour Inn", "reviews": [GOOD, BAD]}],
        {"train": [GOOD], "test": [BAD]},
        {"message": "success", "reviews": [GOOD, BAD]},
    ],
    ids=[
        "by column and row",
        "by column",
        "by id",
        "deep in a wrapper",
        "under their hotel",
        "in groups",
        "beside a message",
    ],
)
def test_json_in_other_layouts_gives_the_same_reviews(read, saved):
    found = read({"a.json": json.dumps(saved)})
    assert [{"id": review.id, "text": review.text} for review in found.reviews] == [GOOD, BAD]


def test_reviews_listed_under_a_hotel_have_it_as_their_topic(read):
    found = read({"a.json": json.dumps([{"hotel": "Harbour", "city": "Oslo", "reviews": [GOOD]}])})
    assert brief(found) == [("a", "Harbour", "Good bed", {"parent.city": "Oslo"})]


@pytest.mark.parametrize(
    "content", ["id,text,stars\n1,Good bed\nand food,5\n2,Bad,1\n", "id,text\n1,Good\nbed\n2,Bad\n"]
)
def test_a_row_cut_by_an_unquoted_line_break_is_refused(read, content):
    with pytest.raises(Refusal, match="line 3: the row seems to go on from the last"):
        read({"a.csv": content})


def test_rows_may_leave_off_their_empty_last_cells(read):
    assert [r.text for r in read({"a.csv": "id,text,stars\n1,Good\n2,Bad\n3,Fine,4\n"}).reviews] == [
        "Good",
        "Bad",
        "Fine",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", "# text = Good\n1\tGood\tgood\n", "in no format that can be read"),
        ("a.tsv", " # webanno.custom.Aspect | value\n\n#text=Good\n1-1\tGood\tO\n", "not WebAnno TSV 3"),
    ],
)
def test_a_token_on_each_line_is_not_taken_for_reviews(read, name, content, message):
    with pytest.raises(Refusal, match=message):
        read({name: content})


def test_semeval_is_recognised_with_its_keys_in_any_order(read):
    opinions = [{"Polar_expression": [["Good"], ["0:4"]], "Polarity": "Positive"}] * 50
    saved = json.dumps([{"opinions": opinions, "sent_id": "a-1", "text": "Good bed"}])
    assert read({"a.json": saved}).format == "semeval"


def test_an_id_from_the_content_does_not_depend_on_the_spacing(read):
    spacings = ["Clean room. Good bed.", " Clean room.  Good bed. ", "Clean\u00a0room.\tGood\nbed."]
    ids = {read({"a.csv": f'topic,text\nInn,"{text}"\n'}).reviews[0].id for text in spacings}
    assert len(ids) == 1
