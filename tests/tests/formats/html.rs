//! HTML reads as a browser shows it.

use base64::prelude::{BASE64_STANDARD, Engine as _};

use crate::samples::{assert_warns, blank, bytes, text};

#[test]
fn an_empty_cell_keeps_its_column() {
    let table = "| Item | Debit | Credit |\n| Nails | 30.00 | |\n| Refund | | 6.20 |\n| Total | | 23.80 |";
    let expected = format!("Miller & Sons\nBill R-1042 of 2025-03-17\n{table}\nPay within a month");
    assert_eq!(text("bill.html", bytes("bill.html")), expected);
}

#[test]
fn only_what_shows_is_read_and_nothing_runs_together() {
    for (html, shown) in [
        ("<script>if (a<b) '</p>9.99'</script><!-- 9.99 -->8.25", "8.25"),
        ("<p hidden>9.99<p style='DISPLAY: none !important'>9.99<p>8.25", "8.25"),
        ("<style>/* x */ .old, #b { display: none }</style><i class='a old'>9</i><i id=b>9</i>8.25", "8.25"),
        ("<style>@media print { .web { display: none } }</style><i class=web>8.25</i>", "8.25"),
        ("<style>.tab { display: none } div.open { display: block }</style><div class='tab open'>8.25", "8.25"),
        ("<b>1</b>,2<span>34</span>.50&nbsp;&euro; &#128; &#x20AC; R&D", "1,234.50\u{a0}€ € € R&D"),
        ("<div style='display:flex'><span>2</span><span>15.00</span></div>", "2 15.00"),
        (
            "<style>.row > span { display: inline-block }</style><p class=row><span>2</span><span>15.00</span>",
            "2 15.00",
        ),
        ("2<span style='float:right'>15.00</span>", "2 15.00"),
        ("$12<sup>50</sup> on March 1<sup>st</sup>", "$12^50 on March 1st"),
        (
            "<style>.c { vertical-align: super }</style>$12<i class=c>50</i> $3<i style='top:-.5em'>99</i>",
            "$12^50 $3^99",
        ),
        ("<i>6</i><i style='margin-left:2em'>7.00</i>", "6 7.00"),
        (
            "<style>.d { display: none } @media (min-width: 600px) { .d { display: block } }</style><p class=d>8.25",
            "8.25",
        ),
        ("<table><tr><td rowspan=2>A<td>1<tr><td>2</table>", "| A | 1 |\n| | 2 |"),
        ("<table><tr><td><table><tr><td>Total<td>8.25</table><td>Thanks</table>", "| Total | 8.25 |\nThanks"),
        ("<input value=8.25><input type=hidden value=9><input type=checkbox checked>", "8.25 ☒"),
        ("<select><option>USD<option selected>EUR</select>", "EUR"),
        ("<pre>Nails   4.00\nNuts    5.50</pre>", "Nails   4.00\nNuts    5.50"),
    ] {
        assert_eq!(text("page.html", html), shown, "{html}");
    }
    assert_eq!(text("page.htm", *b"<meta charset=windows-1251><p>\xC8\xF2\xEE\xE3\xEE"), "Итого");
}

#[test]
fn a_large_picture_or_a_frame_gives_a_warning_and_a_logo_none() {
    let page = |png: Vec<u8>| format!("<img alt=Miller src='data:image/png;base64,{}'>", BASE64_STANDARD.encode(png));
    assert_eq!(text("page.html", page(blank(200, 60))), "Miller");
    assert_warns("page.html", page(blank(500, 500)), "a large picture");
    assert_warns("page.html", "Your bill: <iframe src=bill.pdf></iframe>", "another file");
}

#[test]
fn a_style_that_may_change_a_figure_gives_a_warning() {
    assert_warns(
        "page.html",
        "<style>.bill .old { display: none }</style><p class=bill><i class=old>9.99</i>",
        "styles",
    );
    assert_warns("page.html", "<style>.debit::before { content: '-' }</style><i class=debit>9.99</i>", "styles");
    assert_eq!(text("page.html", "<style>.row::after { content: '' }</style><i class=row>8.25</i>"), "8.25");
}

#[test]
fn deep_nesting_loses_no_text() {
    assert_eq!(text("page.html", "<div><b>".repeat(2000) + "8.25"), "8.25");
}
