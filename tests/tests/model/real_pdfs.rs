//! Real invoices, against the words and boxes that pdfplumber finds in them.

use std::fs;

use extract_core::engine::source::Input;
use extract_core::ground::__private::words;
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
