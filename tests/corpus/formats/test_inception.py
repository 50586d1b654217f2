import json

import cassis
import pytest

from corpus import parts
from corpus.errors import Refusal
from corpus.formats.inception import project
from corpus.formats.inception.layers import TOKEN


def tsv(layers, *rows):
    return "\n".join(["#FORMAT=WebAnno TSV 3.3", *layers, "", *(row.replace(" ¦ ", "\t") for row in rows)]) + "\n"


def graph(review):
    words = {span.id: span.words(review.text) for span in review.gold.spans}
    return [
        (
            span.type,
            words[span.id],
            span.attrs,
            {role: [words[key] for key in keys] for role, keys in span.links.items()},
        )
        for span in review.gold.spans
    ]


def test_utf16_offsets_stacks_subtokens_escapes_and_relations(read):
    content = tsv(
        ["#T_SP=webanno.custom.Term|kind", "#T_RL=webanno.custom.About|how|BT_webanno.custom.Term"],
        "#Text=😍 unkind staff",
        r"1-1 ¦ 0-2 ¦ 😍 ¦ * ¦ _ ¦ _ ¦ ",
        r"1-2 ¦ 3-9 ¦ unkind ¦ a\_b\|c[1] ¦ _ ¦ _ ¦ ",
        r"1-2.1 ¦ 3-5 ¦ un ¦ not ¦ _ ¦ _ ¦ ",
        r"1-3 ¦ 10-15 ¦ staff ¦ a\_b\|c[1]|x\[1\][2] ¦ blames|* ¦ 1-2[1_2]|1-1[0_2] ¦ ",
        "",
        "#Text=Two",
        "#Text=lines",
        "2-1 ¦ 17-20 ¦ Two ¦ _ ¦ _ ¦ _ ¦ ",
        "2-2 ¦ 21-26 ¦ lines ¦ \\* ¦ _ ¦ _ ¦ ",
    )
    (review,) = read({"d.tsv": content}).reviews
    assert (review.text, review.sentences, len(review.tokens)) == (
        "😍 unkind staff \nTwo\nlines",
        ((0, 14), (16, 25)),
        6,
    )
    assert graph(review) == [
        ("Term", "😍", {}, {"About": ["staff"]}),
        ("Term", "un", {"kind": "not"}, {}),
        ("Term", "unkind staff", {"kind": "a_b|c"}, {"blames": ["staff"]}),
        ("Term", "staff", {"kind": "x[1]"}, {}),
        ("Term", "lines", {"kind": "*"}, {}),
    ]


def test_slots_chains_and_layers_with_no_features(read):
    content = tsv(
        [
            "#T_SP=webanno.custom.Arg|",
            "#T_SP=webanno.custom.Frame|ROLE_webanno.custom.Frame:args_webanno.custom.FrameArgsLink|webanno.custom.Arg",
            "#T_CH=webanno.custom.RefLink|referenceRelation|referenceType",
        ],
        "#Text=We like our bed",
        "1-1 ¦ 0-2 ¦ We ¦ * ¦ _ ¦ _ ¦ coref->1-1 ¦ pr[1]",
        "1-2 ¦ 3-7 ¦ like ¦ _ ¦ holder;* ¦ 1-1;1-3[4] ¦ _ ¦ _",
        "1-3 ¦ 8-11 ¦ our ¦ *[4] ¦ _ ¦ _ ¦ *->1-2 ¦ pr[1]",
        "1-4 ¦ 12-15 ¦ bed ¦ *[4] ¦ _ ¦ _ ¦ _ ¦ _",
    )
    assert graph(read({"d.tsv": content}).reviews[0]) == [
        ("Arg", "We", {}, {}),
        ("RefLink", "We", {"referenceType": "pr"}, {"coref": ["our"]}),
        ("Frame", "like", {}, {"holder": ["We"], "args": ["our bed"]}),
        ("RefLink", "our", {"referenceType": "pr"}, {}),
        ("Arg", "our bed", {}, {}),
    ]


def test_a_relation_from_nowhere_names_the_file_and_the_line(read):
    layers = ["#T_SP=webanno.custom.Term|", "#T_RL=webanno.custom.About|BT_webanno.custom.Term"]
    with pytest.raises(Refusal, match=r"d\.tsv, line 6: a link leads to 1-9"):
        read({"d.tsv": tsv(layers, "#Text=Bed", "1-1 ¦ 0-3 ¦ Bed ¦ * ¦ 1-9")})


def test_a_project_keeps_states_and_texts_that_nobody_opened(read):
    marked, opened = (tsv(["#T_SP=webanno.custom.Term|"], "#Text=Bed", f"1-1 ¦ 0-3 ¦ Bed ¦ {cell}") for cell in "*_")
    states = {"a": "FINISHED", "b": "IN_PROGRESS", "c": "NEW"}
    project = {
        "source_documents": [
            {"name": name, "format": "text", "state": "CURATION_FINISHED"} for name in ("d.txt", "e.txt")
        ],
        "annotation_documents": [{"name": "d.txt", "user": by, "state": state} for by, state in states.items()],
    }
    files = {f"p/annotation/d.txt/{by}.tsv": opened if by == "c" else marked for by in (*states, "INITIAL_CAS")}
    files |= {
        "p/curation/d.txt/CURATION_USER.tsv": marked,
        "p/source/e.txt": "Bar",
        "p/exportedproject.json": json.dumps(project),
    }
    found = {review.id: {work.by: work.finished for work in review.annotations} for review in read(files).reviews}
    assert found == {"d": {"a": ("expression",), "b": (), "gold": ("expression",)}, "e": {}}


@pytest.mark.parametrize("form", ["xmi", "json"])
def test_a_cas_with_dkpro_types_and_an_emoji(read, form):
    types = cassis.load_dkpro_core_typesystem()
    cas, core = cassis.Cas(types, sofa_string="😍 nice bed"), "de.tudarmstadt.ukp.dkpro.core.api."

    def add(name, begin, end, **features):
        cas.add(made := types.get_type(core + name)(begin=begin, end=end, **features))
        return made

    nice = add("segmentation.type.Token", 2, 6, pos=add("lexmorph.type.pos.POS_ADJ", 2, 6, PosValue="JJ"))
    bed = add("segmentation.type.Token", 7, 10)
    add("syntax.type.dependency.AMOD", 2, 6, Governor=bed, Dependent=nice, DependencyType="amod", flavor="basic")
    files = {"d.xmi": cas.to_xmi(), "TypeSystem.xml": types.to_xml()} if form == "xmi" else {"d.json": cas.to_json()}
    assert graph(read(files).reviews[0]) == [
        ("POS", "nice", {"PosValue": "JJ"}, {}),
        ("Token", "bed", {}, {"amod": ["nice"]}),
    ]


def test_xmi_needs_its_type_system(read):
    with pytest.raises(Refusal, match=r"d\.xmi: its TypeSystem\.xml is not among the files"):
        read({"d.xmi": cassis.Cas(sofa_string="Bed").to_xmi()})


def test_a_sentence_whose_spacing_was_changed_is_rebuilt_from_its_tokens(read):
    content = tsv(["#T_SP=a.Term|"], "#Text=Good bed", "1-1 ¦ 0-4 ¦ Good ¦ _", "1-2 ¦ 7-10 ¦ bed ¦ *")
    found = read({"d.tsv": content})
    assert (found.reviews[0].text, graph(found.reviews[0]), len(found.told)) == (
        "Good   bed",
        [("Term", "bed", {}, {})],
        1,
    )


def test_labels_of_a_whole_document_are_listed_as_skipped(read):
    types = cassis.TypeSystem()
    rating = types.create_type("webanno.custom.Rating", "uima.cas.AnnotationBase")
    cas = cassis.Cas(types, sofa_string="Fine bed")
    cas.add(rating())
    found = read({"a.xmi": cas.to_xmi(), "TypeSystem.xml": types.to_xml()})
    assert found.told == {"annotations of a whole document (Rating)": 1}


@pytest.mark.parametrize("names", [("a.tsv", "b.tsv"), ("b.tsv", "a.tsv")])
def test_a_relation_is_a_span_in_every_document_if_one_shows_that_it_has_two_features(read, names):
    def document(word, why):
        return tsv(
            ["#T_SP=webanno.custom.Term|kind", "#T_RL=webanno.custom.About|how|why|BT_webanno.custom.Term"],
            f"#Text={word} bed",
            f"1-1 ¦ 0-4 ¦ {word} ¦ x ¦ _ ¦ _ ¦ _ ¦ ",
            f"1-2 ¦ 5-8 ¦ bed ¦ y ¦ well ¦ {why} ¦ 1-1 ¦ ",
        )

    reviews = read(dict(zip(names, [document("Soft", "*"), document("Hard", "age")], strict=True))).reviews
    assert {review.text: graph(review)[-1] for review in reviews} == {
        "Soft bed": ("About", "bed", {"how": "well"}, {"from": ["Soft"], "to": ["bed"]}),
        "Hard bed": ("About", "bed", {"how": "well", "why": "age"}, {"from": ["Hard"], "to": ["bed"]}),
    }


def test_work_that_exists_only_in_binary_is_listed(read):
    states = [{"name": "d.txt", "user": by, "state": "FINISHED"} for by in "ab"]
    files = {
        "p/exportedproject.json": json.dumps({"annotation_documents": states}),
        "p/annotation/d.txt/a.tsv": tsv(["#T_SP=webanno.custom.Term|"], "#Text=Bed", "1-1 ¦ 0-3 ¦ Bed ¦ *"),
        "p/annotation_ser/d.txt/b.ser": b"\xac\xed\0\5",
    }
    assert [each.places for each in read(files).findings if ".ser" in each.message] == [["b on d.txt"]]


def test_a_json_cas_may_leave_dkpro_types_undeclared(read):
    types = cassis.load_dkpro_core_typesystem()
    cas = cassis.Cas(types, sofa_string="Nice bed")
    cas.add(types.get_type("de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence")(begin=0, end=4))
    cas.add(types.get_type("de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS_ADJ")(begin=0, end=4))
    cas.add(types.create_type("custom.Term")(begin=5, end=8))
    whole = json.loads(cas.to_json())
    whole["%TYPES"] = {"custom.Term": whole["%TYPES"]["custom.Term"]}
    (review,) = read({"d.json": json.dumps(whole)}).reviews
    assert (graph(review), review.sentences) == ([("POS", "Nice", {}, {}), ("Term", "bed", {}, {})], ((0, 4),))


@pytest.mark.parametrize("form", ["xmi", "json"])
@pytest.mark.parametrize("shared", [False, True])
def test_features_of_every_kind_slots_and_chains(read, form, shared):
    types = cassis.TypeSystem()
    term, slot = types.create_type("a.Term"), types.create_type("a.Slot", "uima.cas.TOP")
    link, chain = types.create_type("a.RefLink"), types.create_type("a.RefChain", "uima.cas.AnnotationBase")
    features = {
        "a.Term": {"kind": "uima.cas.String", "sure": "uima.cas.Boolean", "weight": "uima.cas.Double"},
        "a.Slot": {"role": "uima.cas.String", "target": "uima.tcas.Annotation"},
        "a.RefLink": {"next": "a.RefLink", "referenceRelation": "uima.cas.String"},
        "a.RefChain": {"first": "a.RefLink"},
    }
    for kind, ranges in features.items():
        for name, range_ in ranges.items():
            types.create_feature(kind, name, range_)
    types.create_feature(term, "tags", "uima.cas.StringArray", multipleReferencesAllowed=shared)
    types.create_feature(term, "args", "uima.cas.FSArray", elementType="a.Slot", multipleReferencesAllowed=shared)
    strings, array = types.get_type("uima.cas.StringArray"), types.get_type("uima.cas.FSArray")
    cas = cassis.Cas(types, sofa_string="We 😍 our bed")
    bed, our = term(begin=9, end=12, sure=False), link(begin=5, end=8)
    slots = array(elements=[slot(role="what", target=bed), slot(target=bed)])
    like = term(begin=3, end=4, kind="a b", weight=0.5, tags=strings(elements=["x y", "z"]), args=slots)
    we = link(begin=0, end=2, next=our, referenceRelation="coref")
    cas.add_all([bed, our, like, we, chain(first=we)])
    other = cas.create_view("translation")
    other.sofa_string = "Bett"
    other.add(term(begin=0, end=4))
    files = {"d.xmi": cas.to_xmi(), "TypeSystem.xml": types.to_xml()} if form == "xmi" else {"d.json": cas.to_json()}
    found = read(files)
    assert graph(found.reviews[0]) == [
        ("RefLink", "We", {}, {"coref": ["our"]}),
        ("Term", "😍", {"kind": "a b", "weight": "0.5", "tags": "x y; z"}, {"what": ["bed"], "args": ["bed"]}),
        ("RefLink", "our", {}, {}),
        ("Term", "bed", {"sure": "false"}, {}),
    ]
    assert not found.told


@pytest.mark.parametrize(
    ("form", "sound", "damaged", "cause"),
    [
        ("xmi", "a:Term", "a:Other", "its type a.Other is not in its TypeSystem.xml"),
        ("xmi", "kind=", "sort=", "the feature sort of a.Term is not in its TypeSystem.xml"),
        ("xmi", 'members="2"', 'members="2 9"', "the element with the xmi:id 9, which is absent"),
        ("xmi", 'end="3"', 'end="three"', "a number in it cannot be read"),
        ("xmi", "_InitialView", "other", "it holds no text"),
        ("xmi", "<xmi:XMI", '<!DOCTYPE x [<!ENTITY e "x">]><xmi:XMI', "uses XML entities"),
        ("json", '"%MEMBERS": [2', '"%MEMBERS": [9', "with the %ID 9, which is absent"),
        ("json", '"end": 3', '"end": "three"', "cannot be read as a UIMA CAS"),
    ],
)
def test_a_damaged_cas_is_refused_with_the_cause(read, form, sound, damaged, cause):
    types = cassis.TypeSystem()
    types.create_feature(term := types.create_type("a.Term"), "kind", "uima.cas.String")
    cas = cassis.Cas(types, sofa_string="Bed")
    cas.add(term(begin=0, end=3, kind="x"))
    content = (cas.to_xmi() if form == "xmi" else cas.to_json()).replace(sound, damaged)
    with pytest.raises(Refusal, match=cause):
        read({f"d.{form}": content, "TypeSystem.xml": types.to_xml()})


def test_other_processes_read_what_this_one_would(read, monkeypatch):
    types = cassis.TypeSystem()
    term, files = types.create_type("a.Term"), {}
    for number in range(6):
        cas = cassis.Cas(types, sofa_string=f"Bed {number}")
        cas.add(term(begin=0, end=number % 2 * 3))
        files[f"d{number}.xmi"] = cas.to_xmi()
    files["TypeSystem.xml"] = types.to_xml()
    alone = read(files)
    monkeypatch.setattr(project, "PART_SIZE", 1)
    monkeypatch.setattr(parts, "SECONDS_PER_HELPER", 1e-9)
    shared = read(files)
    assert shared.reviews == alone.reviews
    assert [each.count for each in shared.findings] == [3]
    assert list(shared.findings) == list(alone.findings)


def test_the_tokens_of_another_view_are_not_the_texts(read):
    types = cassis.TypeSystem()
    token = types.create_type(TOKEN)
    cas = cassis.Cas(types, sofa_string="Sea-view bed")
    cas.add_all([token(begin=0, end=8), token(begin=9, end=12)])
    other = cas.create_view("translation")
    other.sofa_string = "Bett"
    other.add(token(begin=0, end=4))
    assert read({"d.xmi": cas.to_xmi(), "TypeSystem.xml": types.to_xml()}).reviews[0].tokens == ((0, 8), (9, 12))
