from verifier.children import Probes
from verifier.expectations import expect

app = Probes("probes.mjs")


def reads(text, *rows):
    """However the text is cut, it gives these rows: (line, field...), or an error's description."""
    wanted = [row if isinstance(row, str) else {"line": row[0], "fields": list(row[1:])} for row in rows]
    expect(app.outcomes("readRows", text), [wanted], repr(text))


def check_characters_survive_any_cut():
    reads("café,日本,🙂\n", (1, "café", "日本", "🙂"))


def check_only_a_leading_mark_is_dropped():
    reads('\ufeff"a",\ufeffb\n\ufeffc', (1, "a", "\ufeffb"), (2, "\ufeffc"))


def check_line_endings():
    reads('a,b\r\n\r\n"c"\r\nd\re\r\r\nf\r', (1, "a", "b"), (3, "c"), (4, "d\re\r"), (5, "f\r"))


def check_quoted_commas_and_quotes():
    reads('"a,b","say ""hi""","""",""', (1, "a,b", 'say "hi"', '"', ""))


def check_quoted_line_endings_are_kept_and_counted():
    reads('"a\r\n\nb",c\nd\n', (1, "a\r\n\nb", "c"), (4, "d"))


def check_quote_inside_a_plain_field_is_ordinary():
    reads('6",a""b, "c\nd\n', (1, '6"', 'a""b', ' "c'), (2, "d"))


def check_unclosed_quote_is_an_error():
    reads('a\n\n"b\nc""', (1, "a"), "error on line 3")


def check_text_after_a_quote_is_an_error():
    reads('a\n"b\n"x\nc\n', (1, "a"), "error on line 2")
    reads('"a"\rb\n', "error on line 1")


def check_record_of_the_wrong_width_is_an_error():
    for row in ("3", "3,4,5"):
        seen = app.outcomes("readRecords", f"a,b\n1,2\n\n{row}\n")
        expect(seen, [[{"a": "1", "b": "2"}, "error on line 4"]])


def check_empty_fields_are_not_empty_lines():
    reads('\n,\n""\n \na,', (2, "", ""), (3, ""), (4, " "), (5, "a", ""))
    reads("")


def check_rows_arrive_early():
    expect(app.chunksReadAtEachRow(["a\nb", "\n", '"c"\r\n', "d"]), [1, 2, 3, 4])
