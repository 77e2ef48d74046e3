"""Only the authors' own words are counted."""

import random
import re
from pathlib import Path
from textwrap import fill

import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from lscnb import LscnbWarning, find_usages, read_corpus
from lscnb.corpus import open_index
from lscnb.corpus.overview import describe_corpus
from lscnb.corpus.quality import text_quality
from lscnb.discovery.vocabulary import open_vocabulary

pytestmark = pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")

LINES = [
    "The same horse stood beside the house all summer.",
    "Some of us said that the season was so short.",
    "She must sell the last basket to a soldier.",
    "His sister seems to pass the same school.",
    "Most sailors desire such a simple supper.",
    "We saw the same person close the shop.",
]
PROSE = "\n".join(LINES)


def folder(files, language="en", **options):
    for name, text in files.items():
        Path("texts", name).parent.mkdir(parents=True, exist_ok=True)
        Path("texts", name).write_text(text, encoding="utf-8")
    return read_corpus("texts", language=language, **options)


def table(*texts, language="en", **columns):
    rows = {"text": texts, "year": range(1900, 1900 + len(texts))} | columns
    return read_corpus(pd.DataFrame(rows), language=language)


def texts(corpus):
    return [text for _, text in corpus.paragraphs()]


def reprints(corpus):
    sql = "SELECT text FROM sentences WHERE is_reprint ORDER BY document, start"
    return open_index(corpus).sql(sql)["text"].tolist()


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("We won. (Applause.) We did. (Laughter and applause)", "We won. We did."),
        ("We won (Cheers.) and [loud applause] so (laughs) left.", "We won and so left."),
        ("We won (cheers), rose (laughter) and (cheers) left.", "We won , rose and left."),
        ("Ja. (Beifall beim BÜNDNIS 90/DIE GRÜNEN) So. (Glocke der Präsidentin)", "Ja. So."),
        ("Ja. (Beifall beim SSW sowie bei der SPD – Jo Tarn [FDP]: Das ist Unsinn!)", "Ja."),
        ("Oui. (« Très bien ! » sur les bancs du groupe UMP.) (Mêmes mouvements.)", "Oui."),
        ("Sí. (Un señor diputado: ¡Muy bien!) No. (La señora Vell: ¡Nunca!)", "Sí. No."),
        ("So ist es. (Lebhafter Beifall bei der SPD – Zuruf (FDP): Nein!) Ja.", "So ist es. Ja."),
        ("C'est dit. (Vifs applaudissements à gauche.)", "C'est dit."),
        ('No. [HON. MEMBERS: "Shame!"] It is (An Hon. Member: "No!") law.', "No. It is law."),
        ("Mehr Geld. (Dr. Kohl [CDU/CSU]: Nie!) Ja. (Eva Vell (SPD): Gut.)", "Mehr Geld. Ja."),
        ("We won. (Loud cheers from the gallery.) Yes. (Mr. Tarn: Never!)", "We won. Yes."),
        ("Oui. (Très bien ! très bien !) Ja. (Sehr richtig! links.)", "Oui. Ja."),
        ("Ja. (Dr. Vell [SPD]: Wo denn? — Lachen bei den GRÜNEN) So.", "Ja. So."),
        ("Ja. (Abg. Vell: Nie! – Lebhafter Beifall links) So.", "Ja. So."),
        ('So. (A Voice: "And the rates?") It is (Voices: No, no.) law.', "So. It is law."),
        ("Oui. (On rit.) Non. (Bruit à droite.) (Une voix à gauche : Jamais !)", "Oui. Non."),
        ("He rote [sic] it [see note 3].", "He rote it."),
        ("我们赢了。（热烈鼓掌）", "我们赢了。"),
        (
            "Tak. (Oklaski) Nie. (Oklaski) Tak. (Oklaski) Nie. (Oklaski z sali)",
            "Tak. Nie. Tak. Nie.",
        ),
        ("Liberty¹ and law,² so be they³ and peace.[4]", "Liberty and law, so be they and peace."),
        ("A <i>good</i> gover<n>ment and<br>a <con>sul.", "A good government and a consul."),
        ("The law1 of the land.2 The king3 died.", "The law of the land. The king died."),
        ("A law1 in Kent.2 On area51 a king3 died4", "A law in Kent. On area51 a king died"),
        *[
            (text, text)
            for text in [
                "He left (without applause). (The laughter was over.) (Laughter is good.)",
                "We rose. (She cheers me up.) So. (There was no laughter in that house.)",
                "So. (Laughter filled the room.) (Father laughs a lot.) (Cheers to you.)",
                "See it (Oxford [UK]: Vell, 1990.) and (Dr. Johnson: Lives of the Poets).",
                "It has 10² m² or 3 km², and x³.",
                "So E = MC², (a+b)² and sin²x. ¹⁴C decays.",
                "Cells express NTPDase1 here, NTPDase2 there and NTPDase3 in the liver.",
                "See Notch1, Notch2 and Notch3, or caspase1, caspase2 and caspase3.",
                "It binds Smad1, Runx2 and Foxp3.",
                "We heard it all (cheers, boos, applause) from the street.",
                "Thanks (cheers!) for what I wanted (applause) and got (Bravo!) at last.",
                "Il rit. (« Bravo ! » dit-il.) So. (Glocke und Turm sind alt.)",
                "Oui. (On rit de tout.) (Bruit de pas.) I heard it (a voice: hers).",
                "We met user12, covid19 and user12.",
                "Read A/RES on HIV/AIDS. It is _so_.",
                "See HOUSE BILL 12, HOUSE BILL 340 and HOUSE BILL 71.",
            ]
        ],
    ],
)
def test_notes_and_numbers_are_no_words(text, left):
    assert texts(table(text)) == [left]


def test_the_warning_shows_a_footnote_with_its_word():
    with pytest.warns(LscnbWarning, match="'peace⁴', 'law1', 'land.2'"):
        table("The law1 of the land.2 The king3 died in peace⁴ at last.")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Does it s- it work? We go into a l- a longer file, so- me too. Sit, la, some.", None),
        ("It is the- the best, and th- is one of them. This is thethe typo.", None),
        (
            "The govern- ment came with- out its s- it seems. No government is without us.",
            "The government came without its s- it seems. No government is without us.",
        ),
    ],
)
def test_a_false_start_is_no_broken_word(text, left):
    assert texts(table(text)) == [left or text]


def test_a_mark_is_found_anywhere_and_a_head_across_files():
    pages = [f"{n} THE OLD MILL\n{LINES[n]}" for n in range(1, 5)]
    late = "\n".join([*(f"Line {n}." for n in range(99)), "End <b>here</b>."])
    found = texts(table(*pages, late))
    assert found[:4] == LINES[1:5] and found[-1] == "End here."


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("JUDGE: ", "THE WITNESS: ", ["JUDGE", "THE WITNESS"]),
        ("Ann Vell: ", "Mr. Tarn (Leeds) (Lab): ", ["Ann Vell", "Mr. Tarn"]),
        (
            "Mr. VELL of Ohio. ",
            "The PRESIDING OFFICER. ",
            ["Mr. VELL of Ohio", "The PRESIDING OFFICER"],
        ),
        (
            "Präsident Dr. Jo Tarn:\n",
            "Eva Vell, Ministerin:\n",
            ["Präsident Dr. Jo Tarn", "Eva Vell"],
        ),
        ("M. le président. – ", "Mme Vell. – ", ["M. le président", "Mme Vell"]),
        (
            "M. Jo Tarn. ",
            "Mme Eva Vell, ministre de l’économie, de l’industrie et de l’emploi. ",
            ["M. Jo Tarn", "Mme Eva Vell"],
        ),
        ("M. l'abbé Vell. ", "M. Jo d’Arne. ", ["M. l'abbé Vell", "M. Jo d’Arne"]),
        ("PARIS: ", "ROMEO: ", ["PARIS", "ROMEO"]),
        ("De voorzitter: ", "De heer Bos (PvdA): ", ["De voorzitter", "De heer Bos"]),
        ("JUDGE — ", "WITNESS — ", ["JUDGE", "WITNESS"]),
        ("Anf. 1 ANNA BERG (S): ", "Anf. 2 TALMANNEN: ", ["ANNA BERG", "TALMANNEN"]),
        ("12/03/2020, 10:12 - Ann: ", "[12.03.20, 10:13:05] Bo: ", ["Ann", "Bo"]),
        ("Q. ", "A. ", ["Q", "A"]),
        ("KARIN.\n", "OLOF (sakta).\n", ["KARIN", "OLOF"]),
        ("KARIN\n\n", "OLOF\n\n", ["KARIN", "OLOF"]),
        ("_Karin._ ", "_Olof._ ", ["Karin", "Olof"]),
        ("[00:12] Speaker 1: ", ">> Иван: ", ["Speaker 1", "Иван"]),
        ("记者：", "王明：", ["记者", "王明"]),
    ],
)
def test_a_label_becomes_the_author_of_its_turn(first, second, names):
    turns = [(second if n % 2 else first) + line for n, line in enumerate(LINES)]
    corpus = folder({"1900.txt": "\n\n".join(["The sitting began.", *turns])})
    author = dict(corpus.documents[["id", "author"]].to_numpy())
    assert [(author[id], text) for id, text in corpus.paragraphs()] == [
        ("", "The sitting began."),
        *((names[0], line) for line in LINES[::2]),
        *((names[1], line) for line in LINES[1::2]),
    ]
    assert find_usages(corpus, ["horse"], where={"author": names[0]})["context"].item() == LINES[0]


@pytest.mark.parametrize(
    "openings",
    [
        ["Note: ", "Example: "],
        ["Mr. Vell knew it. ", "Mrs. Tarn knew it. "],
        ["But: ", "Then: "],
        ["Okay.\n", "Cheers.\n"],
        ["J. Vell wrote. ", "A. Tarn wrote. "],
        ["CHAPTER I.\n", "CHAPTER II.\n"],
        ["WANTED: ", "LOST: ", "FOR SALE: "],
        ["Brexit: so ", "Covid: so "],
        ["LONDON: ", "PARIS: ", "LEEDS: "],
        ["NEW YORK.—", "BERLIN.—"],
        ["Monday: ", "Friday: "],
        ["Apples: ", "Pears: ", "Plums: ", "Figs: ", "Nuts: ", "Limes: "],
    ],
)
def test_other_openings_are_no_labels(openings):
    text = "\n".join(openings[n % len(openings)] + line for n, line in enumerate(LINES))
    corpus = table(text)
    assert " ".join(texts(corpus)).split() == text.split() and "author" not in corpus.documents


def spoken(corpus):
    speaker = dict(corpus.documents[["id", "speaker"]].to_numpy())
    return [(speaker[id], text) for id, text in corpus.paragraphs()]


@pytest.mark.parametrize("before", [3, 9, 18])
def test_one_scene_in_dialogue_does_not_divide_a_novel(before):
    scene = [f"{['VELL', 'TARN'][n % 2]}: {line}" for n, line in enumerate(LINES)]
    novel = [*(LINES * 3)[:before], *scene, *(LINES * 3)[before:]]
    corpus = table("\n".join(novel), "\n".join(scene))
    assert [text for id, text in corpus.paragraphs() if id == "row1"] == novel
    assert corpus.documents["speaker"].tolist() == ["", "VELL", "TARN"]


@pytest.mark.parametrize("heads", [["Brexit", "Covid"], ["BREXIT", "COVID"]])
def test_headlines_keep_their_first_word(heads):
    headlines = [f"{heads[n % 2]}: {line[:-1]}" for n, line in enumerate(LINES)]
    assert texts(table(*headlines)) == headlines


def test_a_dateline_stays_but_people_may_be_named_as_cities_are():
    reports = [f"{['LONDRES', 'VIENNE'][n % 2]} : Le roi a {n} fils." for n in range(4)]
    assert texts(table(*reports, language="fr")) == reports
    chat = "Sofia: Are you in?\nSydney: I am.\nSofia: Good.\nSydney: Come."
    assert table(chat).documents["speaker"].tolist() == ["Sofia", "Sydney"]


@pytest.mark.parametrize("name", ["An HON. MEMBER", "Several Hon. Members", "A VOICE"])
def test_an_unnamed_member_may_speak_once(name):
    debate = f"Mr. VELL: Go.\nMr. TARN: No.\n{name}: Why not?\nMr. VELL: Come."
    assert (name, "Why not?") in spoken(table(debate))


def test_the_turns_of_a_chat_need_not_be_sentences():
    said = spoken(table("Ann: are you there\nBo: yes\nAnn: it broke\nBo: oh no\nAnn: see you"))
    assert said[2:] == [("Ann", "see you"), ("Bo", "yes"), ("Bo", "oh no")]


def test_a_character_may_speak_once_and_a_heading_does_not():
    play = "KARIN. Go.\nOLAF. No.\nMARTA. Supper.\nKARIN. Come.\nOLAF. Yes.\nTHE END."
    said = spoken(table(play))
    assert said[2:] == [("OLAF", t) for t in ["No.", "Yes.", "THE END."]] + [("MARTA", "Supper.")]


def test_a_word_before_a_colon_and_half_a_sentence_is_no_speaker_among_titled_ones():
    debate = (
        "Mr. TARN: I say this.\nLiberty: that is all.\nMr. VELL: No.\nMr. TARN: Yes.\nMr. VELL: No."
    )
    assert any("Liberty: that is all." in text for _, text in spoken(table(debate)))


@pytest.mark.parametrize(
    ("language", "line", "speaker"),
    [
        ("en", "Problem: we have no money.", "Bob"),
        ("en", "Main Point: We have no money.", "Bob"),
        ("en", "It is late. UK: We have no money.", "Bob"),
        ("de", "Frage: Wer zahlt?", "Bob"),
        ("de", "Erstens: Es ist teuer.\nErstens: Es ist spät.", "Bob"),
        ("en", "Sarah: We have no money.", "Sarah"),
        ("de", "Fischer (SPD): Wer zahlt?", "Fischer"),
    ],
)
def test_a_head_in_a_dialogue_is_no_speaker_but_a_name_is(language, line, speaker):
    said = spoken(table(f"Ann: Oh.\nBob: Ah.\n{line}\nAnn: Hm.\nBob: Ha.", language=language))
    for text in line.split("\n"):
        assert (speaker, text if speaker == "Bob" else text.partition(": ")[2]) in said


@pytest.mark.parametrize(
    "text",
    [
        "I like rain. RT: It is on. We go. UK: It is back. My cat sleeps. RT: What a day.",
        "I like rain. USA: It is on. We go. UK: It is back. My cat sleeps. USA: What a day.",
        " ".join(f"{name}: Awk!{' WILL Go on.' * 300}" for name in ["PARROT", "COOK"] * 2),
    ],
    ids=["retweets", "countries", "script"],
)
def test_a_few_labels_within_a_line_do_not_divide_it(text):
    assert texts(table(text)) == [text]


def test_no_speaker_begins_inside_a_bracket():
    debate = "JUDGE: Go.\nVELL: No. [Noise. USHER: Hush] I stay.\nJUDGE: Go!\nVELL: Never."
    assert table(debate).documents["speaker"].tolist() == ["JUDGE", "VELL"]


def test_the_voices_of_subtitles_are_speakers():
    cues = ["<v.loud Will>We saw", "it</v> <v bo b>so", "<v bo b>did I.", "Night fell."]
    timed = (f"00:0{n}.000 --> 00:0{n}.500\n{cue}" for n, cue in enumerate(cues))
    files = {"1990.vtt": "\n\n".join(["WEBVTT", *timed])}
    said = [("Will", "We saw it"), ("bo b", "so did I."), ("", "Night fell.")]
    assert spoken(folder(files)) == said
    assert texts(folder(files, clean=["as-written"])) == [text for _, text in said]


def test_labels_are_found_where_a_transcript_has_lost_its_lines():
    corpus = table("JUDGE: Speak. MR. TARN: I will. So: listen. JUDGE: Good.")
    assert corpus.documents["author"].tolist() == ["JUDGE", "MR. TARN"]
    assert texts(corpus) == ["Speak.", "Good.", "I will. So: listen."]


def test_the_built_in_addresses_lose_their_notes():
    def notes(**options):
        noise = re.compile(r"\[Laughter]|^The President\. |Audience members?\. |Liar, liar!")
        return {found for t in texts(read_corpus("sotu", **options)) for found in noise.findall(t)}

    assert not notes() and len(notes(clean=["as-written"])) == 5
    whole = " ".join(texts(read_corpus("sotu")))
    assert "APP" not in whole.split() and "the last of the two objects; but" in whole
    assert "enact a sunshine law" in whole and "each of them [the States] against" in whole


def test_a_row_with_one_turn_keeps_its_id_and_a_playwright_stays_the_author():
    rows = table(*(f"{['VELL', 'TARN'][n % 2]}: {line}" for n, line in enumerate(LINES)))
    assert rows.documents[["id", "author"]].to_numpy().tolist()[:2] == [
        ["row1", "VELL"],
        ["row2", "TARN"],
    ]
    play = table("\n".join(f"{'AB'[n % 2]}: {line}" for n, line in enumerate(LINES)), author="Bo")
    assert play.documents[["author", "speaker"]].to_numpy().tolist() == [["Bo", "A"], ["Bo", "B"]]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Yes.\n\nOn 3 May, Bo wrote:\n> Is it?\n>\n>> It is.\nSo.", "Yes. So."),
        ("Am 3. Mai schrieb Bo:\n\n&gt; Ist es so?\n\nJa.", "Ja."),
        ("Subject: it\n\n> Is it?\nYes.\n>From here, yes.", "Subject: it Yes. >From here, yes."),
        ("On 3 May, Bo wrote: > Is it? Yes.", "On 3 May, Bo wrote: > Is it? Yes."),
        ("It fell.\n> he farmers left.\nSo.", "It fell. > he farmers left. So."),
        ("> be me", "> be me"),
        *[(t, t) for t in [">So<, he said.", ">> Good evening.", "> 5 mg is much.", "Bo wrote:"]],
    ],
)
def test_a_quoted_reply_is_left_out(text, left):
    assert " ".join(texts(table(text))) == left


ASKED = f"Hi Bo,\n\n{LINES[0]} {LINES[1]}\n\nAnn"
OUTLOOK = "From: Ann [mailto:ann@example.org]\nSent: Monday 10:12\nTo: Bo\nSubject: RE: Horse\n\n"
GERMAN = "-----Ursprüngliche Nachricht-----\nVon: Ann\nAn: Bo\nBetreff: AW: Horse\n\n"
REPLIES = [
    f"-----Original Message-----\n{OUTLOOK}{ASKED}\n\nOkay. Come.",
    f"Okay.\n\n________________\n{OUTLOOK}{fill(ASKED, 25)}\nCome.",
    OUTLOOK.join(["Okay.\n", ASKED.replace("summer. ", "summer.\nCome.\n")]),
    f"Okay. Come.\n{GERMAN}{ASKED}",
    f"{OUTLOOK}Okay.\nOn 3 May 1900, Ann wrote:\n{ASKED}\nCome.",
    "> The same horse stood beside the\nhouse\n> all summer.\nOkay.\n> Hi Bo,\nCome.",
    " ".join(f"Okay. -----Original Message----- {OUTLOOK}{ASKED} // Come.".split()),
    f"Okay. On 3 May, Ann wrote: > {LINES[0]} > {LINES[1]} Come.",
]


def test_a_reply_loses_the_quotation_and_keeps_the_answer_wherever_it_stands():
    first = f"From: ann@example.org\nSubject: Horse\n\n{ASKED}"
    corpus = table(*REPLIES, first, year=[1900] * (len(REPLIES) + 1))
    said = pd.DataFrame(corpus.paragraphs()).groupby(0, sort=False)[1].agg(" ".join).tolist()
    assert said == ["Okay. Come."] * len(REPLIES) + [" ".join(["Horse", *ASKED.split()])]


def test_a_quotation_stays_once_if_no_earlier_text_has_it():
    reply = f"Okay.\n-----Original Message-----\n{LINES[0]}\nCome."
    found = texts(table(reply, reply, LINES[0]))
    assert found == ["Okay.", LINES[0], "Come.", "Okay.", LINES[0]]


def test_an_answer_between_the_quoted_lines_of_a_web_page_stays():
    page = (
        '<pre>Ann wrote:\n&gt; Is it?\nYes.</pre><p>&gt; Sure?<br>Quite.<div class="gmail_quote">'
        '<blockquote class="gmail_quote">Why?</blockquote>Because.</div>'
    )
    assert texts(folder({"1900.html": page})) == ["Yes.", "Quite.", "Because."]


@pytest.mark.parametrize(
    "text",
    [
        "People type RT @ann before a tweet to give credit for it.",
        "> be me",
        ">> Good evening.",
        "From: Paris to: Rome",
        "From: London, where the old king died\nTo: Paris, where the queen was\nDate: 1 May",
        "From: London\nTo: Paris\nDate: the first of May",
        "A: The mail was marked From: ann@example.org To: Bo",
        "Van: where now\nAn: to the mill",
        f"He wrote:\n{LINES[0]}",
    ],
)
def test_what_only_looks_like_a_quotation_stays_each_time(text):
    assert " ".join(texts(table(text, text))).split() == text.split() * 2


@pytest.mark.parametrize("before", ["Bo said...", "This is a good post about the old mill."])
def test_a_short_sentence_far_from_the_sign_is_no_quotation(before):
    comments = f"> {before} Wow! I am speechless."
    assert texts(table("Wow!", comments)) == ["Wow!", comments]


@pytest.mark.parametrize("joint", ["\n", " "])
def test_a_header_may_stand_on_one_line(joint):
    header = (
        "Date: Tue, 25 Sep 2001 10:35:20 -0700 (PDT) From: a@example.org To: b@example.org "
        "Subject: Question Mime-Version: 1.0 Content-Type: text/plain; charset=us-ascii "
        "Content-Transfer-Encoding: 7bit"
    )
    assert texts(table(f"{header}{joint}Thanks, Ken")) == ["Question", "Thanks, Ken"]


def test_a_retweet_counts_once_whether_or_not_its_original_is_there():
    tweets = ["Rain again!", "RT @bo: Rain again!", "RT @cy: Snow.", "So true RT @cy: Snow."]
    assert texts(table(*tweets)) == ["Rain again!", "Snow.", "So true"]


@pytest.mark.parametrize("tweet", [LINES[0], " ".join(LINES[:3])])
def test_a_retweet_may_be_cut_short_or_have_a_comment(tweet):
    endings = [f"{tweet[:27]}…", f"{tweet} // I saw it", f"{tweet} htt…", "The same to you"]
    found = texts(table(tweet, *(f"RT @bo: {ending}" for ending in endings)))
    assert found == [tweet, "I saw it", "The same to you"]


def test_a_copy_is_left_out_and_a_reprint_or_a_namesake_is_not():
    files = {
        "1860 a.txt": PROSE,
        "1860 z.txt": PROSE.replace("\n", "\r\n\r\n"),
        "1860 a - Copy.txt": PROSE.replace("shop", "shed"),
        "1860 a (2).txt": "\n".join(" ".join(line.split()[::-1]) for line in LINES),
        "1900 a.txt": PROSE,
        "1900 b.txt": "Okay.",
        "1900 c.txt": "Okay.",
    }
    with pytest.warns(LscnbWarning, match="second copy of 2 texts"):
        kept = set(folder(files).documents["id"])
    assert set(files) - kept == {"1860 z.txt", "1860 a - Copy.txt"}


NOTICE = "Readers in the country may have this paper sent by post for {} shillings a quarter."


@pytest.mark.parametrize(
    ("first", "second", "is_repeat"),
    [
        (NOTICE.format(3), NOTICE.format(12), True),
        (NOTICE.format("three"), NOTICE.format("seven"), True),
        (NOTICE, NOTICE.replace("this paper", "tliis pa per").upper(), True),
        (
            "本报每日出版，外埠读者可以在各地邮局订阅，每月三元。",
            "本报每日出版，外埠读者可以在各地邮局订阅，每月五元。",
            True,
        ),
        (NOTICE, NOTICE.replace("Readers in the country", "All our friends abroad"), False),
        (NOTICE, NOTICE.replace("may", "may not"), False),
        (NOTICE, NOTICE.replace("sent", "lent"), False),
        (NOTICE.replace("may", "may not"), NOTICE.replace("may", "may uot"), True),
        ("Lot 12 was sold at noon.", "Lot 13 was sold at noon.", False),
        ("Thank you very much.", "Thank you very much.", False),
        ("1 2 3 4 5 6 7 8", "9 8 7 6 5 4 3 2", False),
    ],
)
def test_a_notice_is_a_repeat_in_spite_of_small_differences(first, second, is_repeat):
    assert reprints(table(first, second)) == [second] * is_repeat


def test_a_short_sentence_is_a_repeat_only_within_a_repeated_passage():
    corpus = table(f"Ho! {LINES[0]} Okay. Fine.", f"Ho! {LINES[0]} Okay. No.", f"{LINES[1]} Okay.")
    assert reprints(corpus) == ["Ho!", LINES[0], "Okay."]
    assert reprints(corpus.select(corpus.documents["year"] > 1900)) == []


@settings(max_examples=5)
@given(st.lists(st.lists(st.sampled_from(LINES), min_size=1, max_size=4), min_size=1, max_size=4))
def test_every_printing_but_the_first_is_a_repeat(documents):
    printed = pd.Series([line for lines in documents for line in lines])
    assert reprints(table(*map(" ".join, documents))) == printed[printed.duplicated()].tolist()


def test_a_long_s_is_put_right_only_in_texts_that_have_it():
    old = re.sub(r"s(?=[a-z])", "f", PROSE) + "\nThe fox fled from a fine field."
    true = "Her fame is as sure as the first of these."
    with pytest.warns(LscnbWarning, match="long s as f in 2 texts"):
        corpus = table(old, "The fame day.", true, PROSE, year=[1760, 1761, 1762, 1900])
    mended = PROSE.replace("sell", "fell").split("\n")  # too rare here to be plain
    expected = [*mended, "The fox fled from a fine field.", "The same day.", true, *LINES]
    assert texts(corpus) == expected


def test_a_text_of_today_has_no_long_s():
    text = "Drop the fips patch, as fips mode and the fips tests are gone."
    assert texts(table(text, year=[2022])) == [text]


def test_the_heads_of_a_lists_items_are_no_speakers():
    items = ["ALSA: fix the mixer", "USB: free the port", "ALSA: add a quirk", "USB: drop a lock"]
    corpus = table("\n".join(f"- {item}" for item in items * 2) + "\nCloses: #1" * 4)
    assert len(corpus.documents) == 1 and " ".join(texts(corpus)).count("ALSA") == 4


def test_a_rarity_of_the_dictionary_gives_way_but_an_everyday_word_does_not():
    corpus = table("His fon muft fix the houfe, and fet the horfe free.")
    assert texts(corpus) == ["His son must fix the house, and set the horse free."]


def test_a_text_in_another_language_is_set_aside_even_if_it_comes_first():
    french = "Le pain est cher dans la ville, et nous ne sommes pas contents de notre sort."
    quoting = f"{PROSE} He said: le pain est cher dans la ville."
    with pytest.warns(LscnbWarning, match=r"set aside 1 text .* row1 \(fr\)"):
        corpus = table(french, quoting, PROSE, language=None)
    assert corpus.language == "en" and corpus.documents["id"].tolist() == ["row2", "row3"]
    assert texts(table(french, PROSE, PROSE + " So.", language="fr")) == [french]


def test_nothing_is_taken_out_if_the_user_says_so():
    text = "\n".join(f"{'AB'[n % 2]}: {line} (Applause.)" for n, line in enumerate(LINES))
    corpus = folder({"1900.txt": text, "1900 (1).txt": text}, clean=["as-written"])
    assert texts(corpus) == text.split("\n") * 2


def test_a_file_without_text_is_named():
    with pytest.warns(LscnbWarning, match="No text was found in 1900.html"):
        folder({"1850.txt": "Rain.", "1900.html": "<script>write('Snow.')</script>"})


def test_the_table_of_quality():
    first = f"{LINES[0]} (Applause.) Qzx Ann 12 qzx."
    french = "Le pain est cher dans la ville, et nous ne sommes pas contents."
    corpus = table(first, LINES[0], french, LINES[1], year=[1850, 1900, 1901, 1902])
    quality = text_quality(open_index(corpus.in_periods(["1800-1899", "1900-1999"])))
    assert quality.to_dict("list") == {
        "period": ["1800-1899", "1900-1999"],
        "documents": [1, 2],
        "words": [13, 19],
        "known words": [8 / 9, 1],
        "repeats": [0, 9 / 19],
        "out: other languages": [0, 13],
        "out: stage notes": [1, 0],
    }
    assert "47.4%" in "".join(describe_corpus(corpus.in_periods(["1800-1899", "1900-1999"])))


def test_poor_ocr_is_named_and_its_misreadings_are_not_listed():
    draw = random.Random(0)
    early, late = (" ".join(draw.choices(PROSE.lower().split(), k=600)) for _ in range(2))
    corpus = table(early.replace("h", "li") + " quokkaish" * 5, late + " hause" * 5)
    with pytest.warns(LscnbWarning, match=r"knows \d\d% of the words of 1900, .* OCR"):
        find_usages(corpus, ["house"])
    listed = set(open_vocabulary(open_index(corpus)).lemma_of)
    assert {"house", "hause", "quokkaish"} <= listed and not {"liouse", "tlie", "sliort"} & listed
