//! PDFs that other programs made, against another reader's words, their labels, and what a viewer shows.

use std::fs;

use extract_core::engine::source::{Input, InputFile};
use extract_core::ground::__private::words;
use extract_core::prelude::*;
use extract_tests::data;
use serde_json::Value;

const INVOICES: [&str; 7] = [
    "azure-samples/invoice_1",
    "azure-samples/invoice_2",
    "invoice2data/AzureInterior",
    "invoice2data/SammyMaystoneLinesTest",
    "invoice2data/coolblue1",
    "invoice2data/coolblue2",
    "invoice2data/saeco",
];

#[test]
fn words_and_boxes_agree_with_another_reader() {
    let (mut agreed, mut all) = (0, 0);
    for name in INVOICES {
        let input = Input::read(data(&format!("pdf-invoices/{name}.pdf"))).unwrap();
        assert!(input.file().is_none(), "{name}");
        let source = input.source();
        let theirs = fs::read(data(&format!("pdf-invoices/{name}.words.json"))).unwrap();
        let theirs: Value = serde_json::from_slice(&theirs).unwrap();
        let theirs = theirs.get("pages").unwrap_or(&theirs).as_array().unwrap();
        assert_eq!(source.pages().len(), theirs.len());
        for (page, theirs) in source.pages().iter().zip(theirs) {
            let (width, height) = page.size().unwrap();
            for word in theirs["words"].as_array().unwrap() {
                let edge = |index: usize| word["box"][index].as_f64().unwrap();
                let (x, y) = ((edge(0) + edge(2)) / 2.0 / width, (edge(1) + edge(3)) / 2.0 / height);
                let same = words(page).any(|(range, region)| {
                    word["text"] == source.text()[range]
                        && (region.left()..region.right()).contains(&x)
                        && (region.top()..region.bottom()).contains(&y)
                });
                if !same {
                    println!("{name} differs at {}", word["text"]);
                }
                (agreed, all) = (agreed + usize::from(same), all + 1);
            }
        }
    }
    println!("{agreed} of {all} words agree in text and place");
    assert!(all > 500 && agreed * 100 >= all * 98, "{agreed} of {all}");
}

#[test]
fn files_that_are_easily_misread_give_what_a_viewer_shows() {
    let cases = [
        ("clipped", "Total 61.20", "99.99"),
        (
            "empty-cells",
            "Qty | Discount | Price  | Debit | Credit\n2   |          | 150.00 |       | 300.00",
            "150.00  300.00",
        ),
        ("form-without-appearance", "Total  61.20", "Total\n"),
        ("hebrew", "IL62 0108 0000 0009 9999 999 תודה\nסך הכל 1 234.50 שקלים\nמספר:2026-0417", "234.50 1"),
        ("loose-accent", "14 août 2025", "ˆ"),
        ("tabular-digits", "Date 14.03.2025\nTotal 61.20", "\u{fffd}"),
        ("ticked-box", "TOTAL  23.80\nCredit note  ☑\nInvoice  ☐", "✓"),
        ("tilted-ocr-layer", "Work gloves  1  10.50  10.50\nTOTAL  23.80\nCASH  30.00", "TOTAL  30.00"),
        ("turned", "Wood screws 4x40  2  4.95  9.90\n", "Wood\n"),
        ("typed-note", "\nCorrected total 19.80", "19.80\nCorrected"),
        ("whited-out", "TOTAL  19.80", "23.80"),
    ];
    for (name, right, wrong) in cases {
        let input = Input::read(data(&format!("faults/{name}.pdf"))).unwrap();
        let text = input.source().text();
        assert!(text.contains(right) && !text.contains(wrong) && input.warnings().is_empty(), "{name}: {text}");
    }
}

#[test]
fn files_that_cannot_be_read_whole_say_why() {
    let read = |name: &str| Input::read(data(&format!("faults/{name}.pdf")));
    for name in ["stamped-scan", "pasted-table"] {
        let input = read(name).unwrap();
        assert!(input.file().is_some() && input.warnings()[0].contains("scanned pages (1)"), "{name}");
    }
    assert!(read("damaged-form-xobject").unwrap().warnings()[0].contains("damaged or missing part"));
    assert!(read("xfa").unwrap_err().to_string().contains("XFA"));
}

#[derive(Extract)]
#[extract(document = "item_names", providers())]
struct ItemNames {
    names: Vec<String>,
}

#[test]
fn the_item_names_of_e_invoices_are_found() {
    let (mut found, mut all) = (0, 0);
    for line in fs::read_to_string(data("zugferd/invoices.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let file = InputFile::open(data("zugferd").join(case["file"].as_str().unwrap())).unwrap();
        let input = file.decode().unwrap();
        assert_eq!(input.warnings(), [""; 0], "{}", case["name"]);
        let lines = case["expected"]["lines"].as_array().unwrap();
        let names: Vec<String> = lines.iter().filter_map(|line| line["name"].as_str()).map(str::to_owned).collect();
        all += names.len();
        found += ItemNames { names }.locate(input.source()).iter().filter(|location| location.count() > 0).count();

        let [xml] = &file.embedded_files().unwrap()[..] else { panic!("{}", case["name"]) };
        let number = case["expected"]["number"].as_str().unwrap();
        assert!(xml.name().ends_with(".xml") && String::from_utf8_lossy(xml.bytes()).contains(number));
    }
    println!("{found} of {all} item names are found");
    assert!(all > 50 && found * 100 >= all * 95, "{found} of {all}");
}
